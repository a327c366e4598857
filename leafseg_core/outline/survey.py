"""The first look: a small U-Net sees the whole photo at low resolution and says what lies where."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from leafseg_core.imaging.filters import blur, extend
from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.models import Weights
from leafseg_core.nn import run, sigmoid
from leafseg_core.nn.unet import unet
from leafseg_core.outline.pyramid import green, planes, whole_cells

CELL = 2  # a cell's side in pixels of the coarsest level
CLASSES = ("clutter", "shadow", "glare")  # told for each cell, after the leaf's share of each of its pixels
INPUTS = 3 * (2 * CELL) ** 2 + 4
NETWORK = partial(unet, widths=(20, 32, 48, 72), local=7, whole=1)
_BLOCK = 8  # the network halves its grid three times


@dataclass(frozen=True, eq=False)
class Survey:
    """`log_odds` of leaf is per pixel of the coarsest level. The rest are per cell, channels first."""

    log_odds: np.ndarray
    leaf_colour: np.ndarray  # of the leaf nearby
    paper_colour: np.ndarray  # of whatever is nearby and no leaf
    classes: np.ndarray  # the share of each of CLASSES; clutter is all that is neither leaf nor sheet
    is_plain: bool  # whether the background is a sheet


def survey(levels: list[np.ndarray], weights: Weights) -> Survey:
    rows, columns = cell_count(levels[0].shape)
    # In a narrow picture everything is near the frame, where the network expects rulers. So widen it.
    top, left = (max(0, max(rows, columns) // 2 - side) for side in (rows, columns))
    widened = extend(extend(levels[1], 2 * CELL * top, 0), 2 * CELL * left, 1)
    outputs = run(NETWORK, weights, network_inputs(widened).transpose(2, 0, 1)[None])[0][0].transpose(1, 2, 0)
    outputs = outputs[top : top + rows, left : left + columns]
    log_odds = outputs[..., : CELL**2].reshape(rows, columns, CELL, CELL).swapaxes(1, 2).reshape(rows * CELL, -1)
    classes = sigmoid(outputs[..., CELL**2 :].transpose(2, 0, 1))
    nearby = _nearby_colours(planes(whole_cells(levels[0], CELL)), sigmoid(log_odds))
    log_odds = log_odds[: len(levels[0]), : levels[0].shape[1]]
    return Survey(log_odds, *nearby, classes, _is_plain(green(levels[0]), log_odds, classes[0]))


def cell_count(shape: tuple[int, ...], side: int = CELL) -> tuple[int, int]:
    return -(-shape[0] // side), -(-shape[1] // side)


def network_inputs(second_level: np.ndarray) -> np.ndarray:
    """For each cell: its 4 by 4 pixels against the photo's usual colour, that colour, and 1 for lying in the frame."""
    side = 2 * CELL
    rows, columns = cell_count(second_level.shape, side)
    pixels = whole_cells(second_level, side).reshape(rows, side, columns, side).transpose(1, 3, 0, 2)
    red, green, blue = np.log(planes(pixels.reshape(side * side, rows, columns)) + 12)
    colours = np.stack([(red + green + blue) * (1 / 3), 3 * (green - red), 3 * (green - blue)])
    sample = np.sort(colours[:, 0, ::2, ::2].reshape(3, -1))
    usual = sample[:, sample.shape[1] // 2]
    inputs = np.zeros((rows + -rows % _BLOCK, columns + -columns % _BLOCK, INPUTS), np.float32)
    inputs[:rows, :columns, :-4] = (colours - usual[:, None, None, None]).reshape(-1, rows, columns).transpose(1, 2, 0)
    inputs[:rows, :columns, -4:] = (usual[0] - 5, usual[1], usual[2], 1)
    return inputs


def _is_plain(grey: np.ndarray, log_odds: np.ndarray, clutter: np.ndarray) -> bool:
    """Whether what lies clear of the leaves is mostly smooth sheet. Less will do if the rest raises no doubt."""
    is_smooth = (dilate(grey) - erode(grey) < 0.042 * grey + 2.8)[::CELL, ::CELL]
    beside, log_odds = dilate(log_odds > 2, 2)[::CELL, ::CELL], log_odds[::CELL, ::CELL]
    is_sheet = is_smooth & (log_odds < -3) & (clutter < 0.5)
    overall, round_leaves = (
        np.count_nonzero(is_sheet & part) / (np.count_nonzero(part) + 1) for part in (~beside, dilate(beside) & ~beside)
    )
    return bool(overall > 0.58 or (np.mean(np.abs(log_odds) < 2) < 0.08 and (overall > 0.33 or round_leaves > 0.42)))


def _nearby_colours(colours: np.ndarray, leaf: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Local means over the purest pixels of leaf and of background; far from any, the whole photo's mean."""
    purity = np.stack([leaf, 1 - leaf])
    for _ in range(3):
        purity *= purity
    purity += 1e-12
    sums = np.concatenate([purity[:, None] * colours, purity[:, None]], axis=1)
    sums = sums[:, :, ::2] + sums[:, :, 1::2]
    sums = sums[..., ::2] + sums[..., 1::2]
    near = blur(sums.transpose(2, 3, 0, 1), 0.8).transpose(2, 3, 0, 1) + 0.05 * sums.mean((2, 3), keepdims=True)
    leaf_colour, paper_colour = near[:, :3] / near[:, 3:]
    return leaf_colour, paper_colour
