"""Double a map's resolution, looking only where it is in doubt.

The map holds, for each pixel, the log-odds of the share that leaf covers, in int8 steps of 1/UNIT. Pixels that
are surely all leaf or all background pass their value on. A small network splits each of the others into four.
So the work follows the length of the boundary, not the area of the photo.
"""

from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.models import Weights
from leafseg_core.nn import matmul
from leafseg_core.outline.pyramid import green, planes
from leafseg_core.outline.survey import CELL, Survey

UNIT = 12
SURE = 120  # never in doubt
MARKED = 127  # set by a stroke
STEPS = 3  # networks: one for the first doubling, one for the second, one for all later ones
_DOUBT_BELOW = (4.2, 3.6, 3.0)  # log-odds; lower at finer steps, where a stalk fills more of a pixel
_LINE_BELOW = 7.5
# For each pixel of the level's long side. They bound the time: room for a sheet full of leaves, and less for a hedge.
_MOST_SPLITS, _MOST_BUSY_SPLITS = 90, 22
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
    survey: Survey
    log_odds: np.ndarray

    @property
    def network(self) -> int:
        return min(self.number, STEPS - 1)

    def doubtful(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows and columns to split: unsure pixels, sure ones that meet their opposite, and at first thin lines."""
        log_odds, limit = self.log_odds, int(_DOUBT_BELOW[self.network] * UNIT)
        pixels, values = unsettled(log_odds)
        is_sure = np.abs(values) >= limit
        rows, columns = np.divmod(pixels[is_sure], log_odds.shape[1])
        beside = _indices(log_odds.shape, rows, columns, _SIDES)
        others = log_odds.take(beside)
        clashes = ((others > 0) != (values[is_sure] > 0)) & (np.abs(others) >= limit)
        split = np.zeros(log_odds.shape, bool)
        split.put(np.concatenate([pixels[~is_sure], pixels[is_sure][clashes.any(axis=0)], beside[clashes]]), True)
        if self.number == 0:
            split |= (np.abs(log_odds) < int(_LINE_BELOW * UNIT)) & _thin_lines(green(self.levels[0]))
        pixels = np.flatnonzero(split)
        most = (_MOST_SPLITS if self.survey.is_plain else _MOST_BUSY_SPLITS) * max(log_odds.shape)
        if len(pixels) > most:
            pixels = pixels[np.argsort(np.abs(log_odds.take(pixels)), kind="stable")[:most]]
        return np.divmod(pixels, log_odds.shape[1])

    def features(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """(features, pixels): colours at both levels against the local paper, the map so far, and the survey."""
        coarse, fine = self.levels[self.number : self.number + 2]
        cell_side = CELL << self.number
        cells = rows // cell_side * self.survey.classes.shape[2] + columns // cell_side
        leaf, paper, classes = (
            values.reshape(3, -1).take(cells, axis=1)
            for values in (self.survey.leaf_colour, self.survey.paper_colour, self.survey.classes)
        )
        around = _indices(coarse.shape, rows, columns, _AROUND)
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

    def refined(self, weights: Weights) -> np.ndarray:
        """The next level's map."""
        inherited = (self.log_odds > 0).view(np.int8) * np.int8(2 * SURE - 256) - np.int8(SURE)  # ±SURE, by wrapping
        finer = doubled(inherited, self.levels[self.number + 1].shape)
        all_rows, all_columns = self.doubtful()
        for start in range(0, len(all_rows), _BATCH):
            rows, columns = all_rows[start : start + _BATCH], all_columns[start : start + _BATCH]
            finer.put(self.children(rows, columns), quantise(self._predict(weights, self.features(rows, columns))))
        return finer

    def _predict(self, weights: Weights, values: np.ndarray) -> np.ndarray:
        for layer in range(3):
            name = f"{self.network}.{layer}"
            values = matmul(weights[name], values)
            values += weights[f"{name}.bias"][:, None]
            if layer < 2:
                np.maximum(values, 0, out=values)
        return values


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
    """Pixels darker or brighter than those on both sides. The survey can all but miss a stalk that fills so little."""
    return erode(dilate(grey)) - dilate(erode(grey)) > 0.06 * grey + 3


def quantise(log_odds: np.ndarray) -> np.ndarray:
    """To int8 steps. A value stays within SURE, which marks the pixels that were never in doubt."""
    return np.ceil(np.clip(log_odds * UNIT, 1 - SURE, SURE - 1)).astype(np.int8)


def doubled(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """An int8 image with each value repeated 2 by 2, cut to `shape`."""
    pairs = (values.view(np.uint8) * np.uint16(257)).view(np.int8)  # far quicker than `repeat` along rows
    return pairs[:, : shape[1]].repeat(2, axis=0)[: shape[0]]


def _indices(shape: tuple[int, ...], rows: np.ndarray, columns: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """(offsets, pixels) flat indices, held within the frame."""
    steps = np.arange(-1, 3)[:, None]
    rows = np.minimum(np.maximum(rows + steps, 0), shape[0] - 1) * shape[1]
    columns = np.minimum(np.maximum(columns + steps, 0), shape[1] - 1)
    return rows[offsets[:, 0] + 1] + columns[offsets[:, 1] + 1]
