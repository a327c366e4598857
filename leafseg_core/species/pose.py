"""Lays a leaf along the x axis, whatever its place, size and angle in the photo."""

from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.polygons import area_moments, resample

FRAME = (128, 192)  # rows and columns that the network sees
SIGMAS = np.array([2.6, 2.35])  # from the middle to the frame's edge; an ellipse reaches 2


@dataclass(frozen=True, eq=False)
class Pose:
    """A similarity from the photo to pixels of the frame, counted from its middle."""

    centre: np.ndarray
    turn: np.ndarray  # 2x2; the columns are the frame's axes in the photo
    zoom: float

    def to_frame(self, points: np.ndarray) -> np.ndarray:
        return (points - self.centre) @ self.turn * self.zoom


def find_pose(outline: np.ndarray) -> Pose:
    """The stalk has much outline and little area, so it sets the direction and leaves the size alone."""
    centre, covariance = area_moments(outline)
    rim = resample(outline, 256) - centre
    (xx, xy), (_, yy) = rim.T @ rim
    angle = np.arctan2(2 * xy, xx - yy) / 2
    along = np.array([np.cos(angle), np.sin(angle)])
    if ((rim @ along) ** 3).sum() > 0:
        along = -along
    turn = np.array([[along[0], -along[1]], [along[1], along[0]]])
    deviations = np.sqrt(np.maximum(np.diag(turn.T @ covariance @ turn), 1e-6))
    return Pose(centre, turn, float((np.array(FRAME[::-1]) / 2 / (SIGMAS * deviations)).min()))
