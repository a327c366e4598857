"""Double a map's resolution, looking only where it is in doubt.

The map holds, for each pixel, the log-odds of the share that leaf covers, in int8 steps of 1/UNIT. Pixels that
are surely all leaf or all background pass their value on. A small network splits each of the others into four.
So the work follows the length of the boundary, not the area of the photo.
"""

from dataclasses import dataclass

import numpy as np

from leafseg_core import nn
from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.imaging.resize import resize
from leafseg_core.models import Weights
from leafseg_core.outline.coarse import CELL, Context
from leafseg_core.outline.pyramid import green, planes

MODEL = "outline-refine.npz"
UNIT = 12
SURE = 120  # never in doubt
MARKED = 127  # set by a stroke


@dataclass(frozen=True)
class Refiner:
    """One of the networks: narrower where there are more pixels to split."""

    name: str
    widths: tuple[int, int]
    doubt_below: float  # log-odds; lower at finer steps, where a stalk fills more of a pixel
    seeks_lines: bool = False

    def __call__(self, net: nn.Layers, features: nn.Tensor) -> nn.Tensor:
        for depth, width in enumerate(self.widths):
            features = net.conv(f"{self.name}.{depth}", features, width, 1, "relu")
        return net.conv(f"{self.name}.out", features, len(_CHILDREN), norm=False)


FIRST, MIDDLE, LAST = (
    Refiner("first", (64, 32), 4.2, True),
    Refiner("middle", (48, 24), 3.6),
    Refiner("last", (32, 16), 3),
)
FIRST_OUTDOORS, LATER_OUTDOORS = Refiner("first", (64, 32), 3), Refiner("later", (48, 24), 3)
FEATURES = 82
_LINE_BELOW = 7.5
_MOST_SPLITS = 0.45  # of a level's pixels. It bounds the time, and leaves room for a sheet full of leaves
_EIGHT_SURE = np.array([SURE, -SURE], np.int8).repeat(8).view(np.uint64)
_BATCH = 2048  # keeps a batch in the processor's cache, and the browser's heap small

# Offsets (row, column) from a pixel's first child: its four children, then the eight pixels beside those.
_CHILDREN = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
_PATCH = np.array([*_CHILDREN, (-1, 0), (-1, 1), (2, 0), (2, 1), (0, -1), (1, -1), (0, 2), (1, 2)])
_SIDES = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])
_AROUND = np.array([(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1) if row or column] + [(0, 0)])


@dataclass(frozen=True, eq=False)
class Step:
    """What the doubling from level `number` to the next one sees."""

    number: int
    levels: list[np.ndarray]
    context: Context
    log_odds: np.ndarray
    refiner: Refiner

    def doubtful(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows and columns to split: unsure pixels, sure ones that meet their opposite, and at first thin lines."""
        log_odds, limit = self.log_odds, int(self.refiner.doubt_below * UNIT)
        pixels, values = unsettled(log_odds)
        is_sure = np.abs(values) >= limit
        rows, columns = np.divmod(pixels[is_sure], log_odds.shape[1])
        beside = _indices(log_odds.shape, rows, columns, _SIDES)
        others = log_odds.take(beside)
        clashes = ((others > 0) != (values[is_sure] > 0)) & (np.abs(others) >= limit)
        split = np.zeros(log_odds.shape, bool)
        split.put(np.concatenate([pixels[~is_sure], pixels[is_sure][clashes.any(axis=0)], beside[clashes]]), True)
        if self.refiner.seeks_lines:
            split |= (np.abs(log_odds) < int(_LINE_BELOW * UNIT)) & _thin_lines(green(self.levels[0]))
        pixels = np.flatnonzero(split)
        most = int(_MOST_SPLITS * log_odds.size)
        if len(pixels) > most:
            pixels = pixels[np.argsort(np.abs(log_odds.take(pixels)), kind="stable")[:most]]
        return np.divmod(pixels, log_odds.shape[1])

    def features(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """(features, pixels): colours at both levels against the local paper, the map so far, and the context."""
        coarse, fine = self.levels[self.number : self.number + 2]
        cell_side = CELL << self.number
        cells = rows // cell_side * self.context.classes.shape[2] + columns // cell_side
        leaf, paper, classes = (
            values.reshape(3, -1).take(cells, axis=1)
            for values in (self.context.leaf_colour, self.context.background_colour, self.context.classes)
        )
        around = neighbours(coarse.shape, rows, columns)
        pixels = np.concatenate(
            [fine.take(_indices(fine.shape, 2 * rows, 2 * columns, _PATCH)), coarse.take(around[:8])]
        )

        # Square roots of ratios act much like logarithms, and cost the browser a quarter as much.
        per_paper = 1 / (paper + 10)
        colours = planes(pixels)
        colours += 10
        colours *= per_paper[:, None]
        np.sqrt(colours, out=colours)
        leaf = np.sqrt((leaf + 10) * per_paper) - 1
        towards_leaf = leaf / ((leaf * leaf).sum(axis=0) + 0.01)
        likeness = ((colours[:, :4] - 1) * towards_leaf[:, None]).sum(axis=0)
        so_far = self.log_odds.take(around).astype(np.float32)
        so_far /= np.abs(so_far) + 2 * UNIT
        return np.concatenate([colours.reshape(-1, len(rows)), likeness, so_far, leaf, paper / 255, classes])

    def children(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """(4, pixels) flat indices into the next level."""
        return _indices(self.levels[self.number + 1].shape, 2 * rows, 2 * columns, _CHILDREN)

    def enlarged(self) -> np.ndarray:
        """The next level's map by interpolation alone."""
        rows, columns = self.levels[self.number + 1].shape
        doubled_shape = 2 * len(self.log_odds), 2 * self.log_odds.shape[1]
        return quantise(resize(self.log_odds / np.float32(UNIT), doubled_shape)[:rows, :columns])

    def refined(self, weights: Weights) -> np.ndarray:
        """The next level's map."""
        inherited = (self.log_odds > 0).view(np.int8) * np.int8(2 * SURE - 256) - np.int8(SURE)  # ±SURE, by wrapping
        finer = doubled(inherited, self.levels[self.number + 1].shape)
        all_rows, all_columns = self.doubtful()
        for start in range(0, len(all_rows), _BATCH):
            rows, columns = all_rows[start : start + _BATCH], all_columns[start : start + _BATCH]
            predicted = nn.run(self.refiner, weights, self.features(rows, columns)[None, :, None])
            finer.put(self.children(rows, columns), quantise(predicted[0, :, 0]))
        return finer


def unsettled(log_odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The flat indices and values of the few pixels that are not ±SURE. The rest are passed over eight at a time."""
    flat = log_odds.ravel()
    words = flat[: len(flat) // 8 * 8].view(np.uint64)
    mixed = np.flatnonzero((words != _EIGHT_SURE[0]) & (words != _EIGHT_SURE[1]))
    pixels = np.append(8 * mixed[:, None] + np.arange(8), np.arange(8 * len(words), len(flat)))
    values = np.append(words[mixed].view(np.int8), flat[8 * len(words) :])
    kept = np.abs(values) != SURE
    return pixels[kept], values[kept]


def _thin_lines(grey: np.ndarray) -> np.ndarray:
    """Pixels darker or brighter than those on both sides. The first look can all but miss so thin a stalk."""
    return erode(dilate(grey)) - dilate(erode(grey)) > 0.06 * grey + 3


def quantise(log_odds: np.ndarray) -> np.ndarray:
    """To int8 steps. A value stays within SURE, which marks the pixels that were never in doubt."""
    return np.ceil(np.clip(log_odds * UNIT, 1 - SURE, SURE - 1)).astype(np.int8)


def doubled(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """An int8 image with each value repeated 2 by 2, cut to `shape`."""
    pairs = (values.view(np.uint8) * np.uint16(257)).view(np.int8)  # far quicker than `repeat` along rows
    return pairs[:, : shape[1]].repeat(2, axis=0)[: shape[0]]


def neighbours(shape: tuple[int, ...], rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """(9, pixels) flat indices of the eight pixels round each, then of itself."""
    return _indices(shape, rows, columns, _AROUND)


def _indices(shape: tuple[int, ...], rows: np.ndarray, columns: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """(offsets, pixels) flat indices, held within the frame."""
    steps = np.arange(-1, 3)[:, None]
    rows = np.minimum(np.maximum(rows + steps, 0), shape[0] - 1) * shape[1]
    columns = np.minimum(np.maximum(columns + steps, 0), shape[1] - 1)
    return rows[offsets[:, 0] + 1] + columns[offsets[:, 1] + 1]
