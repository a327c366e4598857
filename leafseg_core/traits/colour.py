"""The colour of a blade's tissue, as the photo shows it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.runs import ranges

SAMPLES = 2000

Colour = tuple[int, int, int]


@dataclass(frozen=True, eq=False)
class Tissue:
    """An even grid of points on the tissue, with the photo's colour at each."""

    points: np.ndarray
    rgb: np.ndarray

    def mean_colour(self, within: np.ndarray) -> Colour | None:
        rgb = self.rgb[polygons.contains(within, self.points)]
        if not len(rgb):
            return None
        red, green, blue = np.rint(rgb.mean(axis=0)).astype(int).tolist()
        return red, green, blue


def sample_tissue(photo: Photo, rings: Sequence[np.ndarray], area_px: float) -> Tissue:
    step = max((area_px / SAMPLES) ** 0.5, 1.0)
    runs = polygons.scan([ring / step for ring in rings], (int(photo.height / step), int(photo.width / step)))
    run, column = ranges(runs.start, runs.stop - runs.start)
    points = (np.column_stack([column, runs.row[run]]) + 0.5) * step
    x, y = (points * photo.zoom).astype(np.intp).T
    return Tissue(points, photo.rgb[y, x])
