"""The polygonal leaflet model: ten corners from a base, an apex and four shape numbers.

In a leaflet's own frame the midrib runs from (0, 0) at the base to (1, 0) at the apex.
"""

import math
from dataclasses import dataclass

import numpy as np

SHOULDER = 0.6  # the base and apex angles are taken where the blade has this share of its width
FLANK = 0.55  # the straight flank starts this far from a shoulder to the widest point


@dataclass(frozen=True)
class Shape:
    """What all leaflets of one leaf share."""

    width: float  # over the length from base to apex
    widest: float  # where it is widest: 0 at the base, 1 at the apex
    base_angle: float  # degrees; above 180 the base is heart-shaped
    apex_angle: float

    @staticmethod
    def from_stations(stations: np.ndarray) -> "Shape":
        half_width, lower, widest, upper = map(float, stations)
        base, apex = (2 * math.degrees(math.atan2(SHOULDER * half_width, run)) for run in (lower, 1 - upper))
        return Shape(2 * half_width, widest, base, apex)

    @property
    def stations(self) -> np.ndarray:
        """Half the width, then the places of the lower shoulder, the widest point and the upper shoulder.

        The corners are linear in these, so the fit varies them and not the angles.
        """
        rise = SHOULDER * self.width / 2
        lower, upper = (rise / math.tan(math.radians(angle / 2)) for angle in (self.base_angle, self.apex_angle))
        return np.array([self.width / 2, lower, self.widest, 1 - upper])

    def polygon(self, base: np.ndarray, apex: np.ndarray) -> np.ndarray:
        """The (10, 2) corners, starting at the base."""
        return place(corners(self.stations), base, apex)


def corners(stations: np.ndarray) -> np.ndarray:
    """The ten corners in the leaflet's frame: the base, one side, the apex, the other side."""
    half_width, lower, widest, upper = stations
    along = [lower, lower + FLANK * (widest - lower), upper + FLANK * (widest - upper), upper]
    side = np.array([along, half_width * np.array([SHOULDER, 1, 1, SHOULDER])]).T
    return np.concatenate([[[0, 0]], side * [1, -1], [[1, 0]], side[::-1]])


def place(points: np.ndarray, base: np.ndarray, apex: np.ndarray) -> np.ndarray:
    """Carry (N, 2) points from the leaflet's frame into the picture, for one leaflet or a stack of them."""
    midrib = (apex - base)[..., None, :]
    return base[..., None, :] + points[:, :1] * midrib + points[:, 1:] * (midrib[..., ::-1] * [-1, 1])


def to_frame(points: np.ndarray, base: np.ndarray, apex: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The inverse of `place`: how far along and across the midrib each of (N, 2) points lies."""
    midrib = apex - base
    unit = midrib / np.maximum((midrib**2).sum(-1, keepdims=True), 1e-9)
    x, y = points[:, 0] - base[..., :1], points[:, 1] - base[..., 1:]
    return x * unit[..., :1] + y * unit[..., 1:], y * unit[..., :1] - x * unit[..., 1:]


def measure_shape(contour: np.ndarray, base: np.ndarray, apex: np.ndarray) -> Shape:
    """The polygon whose width, shoulders and widest point are those of an evenly sampled contour."""
    along, across = to_frame(contour, base, apex)
    sides = []
    for reach in (across, -across):
        half_width = reach.max()
        if half_width > 0:
            shoulders = along[reach >= SHOULDER * half_width]
            sides.append([half_width, shoulders.min(), along[reach >= 0.9 * half_width].mean(), shoulders.max()])
    stations = np.array(sides or [[1e-3, 0.25, 0.5, 0.75]])
    return Shape.from_stations(np.append(np.ptp(across) / 2 + 1e-6, np.average(stations[:, 1:], 0, stations[:, 0])))
