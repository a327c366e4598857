"""What the classifiers may see of a photo: the leaf's shape and its veins. Paper, light and colour are left behind,
since they tell the day on which a species was photographed and nothing about the next tree."""

from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.filters import blur
from leafseg_core.imaging.morphology import erode
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.polygons import fill, resample
from leafseg_core.imaging.resize import sample, shrink
from leafseg_core.outline import Leaf
from leafseg_core.species.pose import FRAME, Pose

OUTLINE_POINTS = 1024
SUBPIXELS = 4
FAINTEST_VEINS = 0.02  # log contrast; below it, raising the gain would only raise the noise
VEIN_STEPS = 8  # stored values for each deviation
COVER_STEP, VEIN_STEP = SUBPIXELS**-2, 0.25 / VEIN_STEPS  # what one stored step is to the network


@dataclass(frozen=True, eq=False)
class Cutout:
    outline: np.ndarray  # (OUTLINE_POINTS, 2) float32, in pixels of the frame from its middle
    cover: np.ndarray  # uint8: how many of a pixel's subpixels lie in the leaf
    veins: np.ndarray  # int8: fine changes of brightness, 0 off the leaf

    @property
    def planes(self) -> np.ndarray:
        """The network's input."""
        return np.stack([self.cover * np.float32(COVER_STEP), self.veins * np.float32(VEIN_STEP)])


def cut_out(photo: Photo, leaf: Leaf, pose: Pose, shape: tuple[int, int] = FRAME) -> Cutout:
    """A larger `shape` shows more around the leaf, at the same zoom."""
    middle = np.array(shape[::-1]) / 2
    rings = [(pose.to_frame(ring) + middle) * SUBPIXELS for ring in leaf.rings]
    cover = shrink(fill(rings, (shape[0] * SUBPIXELS, shape[1] * SUBPIXELS)), SUBPIXELS)
    # The rim's pixels are partly paper, and more of them so where the photo is enlarged.
    inside = erode(cover > 0.9, int(np.clip(np.ceil(1.5 * pose.zoom / photo.zoom[0]), 2, 6)))
    return Cutout(
        resample(pose.to_frame(leaf.outline), OUTLINE_POINTS).astype(np.float32),
        np.rint(cover * SUBPIXELS**2).astype(np.uint8),
        _veins(photo, pose, inside),
    )


def _veins(photo: Photo, pose: Pose, inside: np.ndarray) -> np.ndarray:
    veins = np.zeros(inside.shape, np.int8)
    rows, columns = np.nonzero(inside)
    if len(rows) == 0:
        return veins
    across, down = (
        (index + 0.5 - side / 2)[:, None] for index, side in zip((columns, rows), inside.shape[::-1], strict=True)
    )
    points = (pose.centre + (across * pose.turn[:, 0] + down * pose.turn[:, 1]) / pose.zoom) * photo.zoom
    brightness = np.zeros(inside.shape, np.float32)
    brightness[inside] = np.log(_green(photo, points, photo.zoom[0] / pose.zoom) + 8)
    weight = inside.astype(np.float32)
    fine, coarse = (blur(brightness, sigma)[inside] / blur(weight, sigma)[inside] for sigma in (0.6, 2.5))
    detail = fine - coarse
    deviation = np.hypot(1.25 * np.abs(detail).mean(), FAINTEST_VEINS)
    veins[inside] = np.rint(np.clip(detail / deviation, -3, 3) * VEIN_STEPS)
    return veins


def _green(photo: Photo, points: np.ndarray, spacing: float) -> np.ndarray:
    """The green channel, averaged over the pixels that each point stands for."""
    factor = max(1, min(round(spacing), *photo.rgb.shape[:2]))
    last = np.array(photo.rgb.shape[1::-1]) - factor
    left, top = corner = np.clip(points.min(axis=0) - 2 * factor, 0, last).astype(int)
    right, bottom = np.maximum(points.max(axis=0).astype(int), corner) + 3 * factor
    return sample(shrink(photo.rgb[top:bottom, left:right, 1], factor), (points - corner) / factor)
