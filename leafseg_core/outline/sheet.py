"""Find a white sheet that lies whole on a table. Seen from that far, the sheet itself could pass for a pale leaf."""

from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.components import fill_holes, find_components
from leafseg_core.imaging.filters import blur
from leafseg_core.imaging.morphology import erode
from leafseg_core.imaging.resize import resize, shrink
from leafseg_core.outline.pyramid import pack, planes

_BRIGHTER = 1.3  # than the table
_OTHER_HUE = 0.12  # in log ratios of channels
_PAPER_TINT = 0.3  # the most that daylight or a lamp tints white paper


@dataclass(frozen=True, eq=False)
class Sheet:
    """At the coarsest level. `covers` takes in a leaf that reaches over the sheet's edge."""

    covers: np.ndarray
    paper: np.ndarray  # RGB: the paper's colour, continued to the frame

    def without_table(self, pixels: np.ndarray) -> np.ndarray:
        """A level of the pyramid with paper in place of the table."""
        is_kept = resize(self.covers, pixels.shape) > 0.5
        return np.where(is_kept, pixels, pack(resize(self.paper, pixels.shape).astype(np.uint8)))


def find_sheet(pixels: np.ndarray) -> Sheet | None:
    """A region unlike the frame's rim, mostly white and brighter than it, with something else lying on it."""
    if min(pixels.shape) < 16:
        return None
    colours = planes(pixels) + 10
    rim = np.sort(np.concatenate([colours[:, 0], colours[:, -1], colours[:, :, 0], colours[:, :, -1]], axis=1))
    table = rim[:, rim.shape[1] // 2]
    is_bright = colours[2] > _BRIGHTER * rim[2, rim.shape[1] * 3 // 4]
    if is_bright.mean() < 0.05:
        return None
    hue = np.log(colours[::2] / colours[1])
    paper_hue = np.median(hue[:, is_bright], axis=1)
    is_paper = (np.abs(hue - paper_hue[:, None, None]).max(axis=0) < _OTHER_HUE / 2) & (colours[2] > table[2])
    is_other = np.abs(hue - np.log(table[::2] / table[1])[:, None, None]).max(axis=0) > _OTHER_HUE
    regions = find_components(is_bright | is_other)
    largest = regions.areas().argmax()
    covers = fill_holes(regions.mask(np.arange(regions.count) == largest))
    inside, edge = erode(covers, 2), erode(covers) & ~erode(covers, 2)
    if np.abs(paper_hue).max() > _PAPER_TINT or not edge.any() or covers.mean() > 0.7:
        return None
    # The lit part of a shaded sheet is bright too, but it runs into the frame and its edge is soft.
    is_sheet_edge = is_paper & (colours[2] > _BRIGHTER * erode(colours[2], 3))
    if regions.frame_contact()[largest] > 0.1 * rim.shape[1] or is_sheet_edge[edge].mean() < 0.8:
        return None
    if np.count_nonzero(inside & ~is_paper) < 0.005 * np.count_nonzero(covers):
        return None
    weight = is_paper & erode(covers)
    sums = shrink(np.stack([*((colours - 10) * weight), weight], axis=-1), 4)
    sums = blur(sums, 1) + 0.01 * blur(sums, 4) + 1e-5 * sums.mean((0, 1))
    return Sheet(erode(covers), sums[..., :3] / sums[..., 3:])
