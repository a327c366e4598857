"""Finds the leaf under a user's strokes where there is no sheet behind it.

A small network weighs colour, edges, focus and nearness to the strokes: first over the whole photo, then
close up, with the colours learnt from the first look. The graph cut then settles the edge at full size.
"""

import numpy as np

from leafseg_core.graphcut.cut import cut_grid
from leafseg_core.imaging.colour import grey
from leafseg_core.imaging.components import label
from leafseg_core.imaging.morphology import dilate
from leafseg_core.imaging.resize import fit, resize
from leafseg_core.imaging.unet import load_weights, run_unet
from leafseg_core.outline.edges import grid_weights
from leafseg_core.outline.natural_cues import find_cues, in_blocks

MODEL = "natural.npz"
LONGEST_SIDE = 1024
WIDE_PIXELS, CLOSE_PIXELS = 288 * 224, 320 * 288
STRIDE = 32  # the network halves its picture five times
CUT_BUDGET = 4000


def find_among_foliage(rgb: np.ndarray, strokes: np.ndarray) -> np.ndarray:
    """A mask of the photo's aspect, `LONGEST_SIDE` at most. `strokes` marks some leaf: see `outline.strokes`."""
    if max(rgb.shape[:2]) > LONGEST_SIDE:
        rgb = resize(rgb, fit(rgb.shape, LONGEST_SIDE))
    strokes = _strokes_at(strokes, rgb.shape[:2])
    first = _stroked_part(*_look(rgb, strokes, strokes > 0, WIDE_PIXELS))
    window = _window(first, rgb.shape[:2])
    believed = resize(first, rgb.shape[:2])[window] > 0.5
    odds, small_strokes = _look(rgb[window], strokes[window], believed, CLOSE_PIXELS)
    odds = np.where(dilate(_stroked_part(odds, small_strokes), 2), odds, np.minimum(odds, -4))

    gain = resize(np.clip(odds, -8, 8), believed.shape) + 20 * strokes[window]
    right, down = grid_weights(grey(rgb[window]), 5)
    mask = np.zeros(rgb.shape[:2], bool)
    mask[window] = cut_grid(gain, 0.5 * right, 0.5 * down, CUT_BUDGET)
    return mask


def _look(rgb: np.ndarray, strokes: np.ndarray, believed: np.ndarray, pixels: int) -> tuple[np.ndarray, np.ndarray]:
    """The log-odds of leaf, and the strokes, in a picture of about so many pixels."""
    zoom = np.sqrt(pixels / strokes.size)
    height, width = (int(np.clip(round(side * zoom / STRIDE), 2, 20)) * STRIDE for side in strokes.shape)
    small = _strokes_at(strokes, (height, width))
    cues = find_cues(resize(rgb, (height, width)), small, (resize(believed, (height, width)) > 0.5) | (small > 0))
    blocks, _ = run_unet(load_weights(MODEL), in_blocks(cues))
    return blocks.reshape(height // 2, width // 2, 2, 2).swapaxes(1, 2).reshape(height, width), small


def _strokes_at(strokes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Resized so that not even a dot is lost."""
    if strokes.shape == shape:
        return strokes
    rows, columns = ((np.arange(new) * old // new) for new, old in zip(shape, strokes.shape, strict=True))
    resized = strokes[rows][:, columns]
    for marked in (strokes < 0, strokes > 0):
        y, x = np.nonzero(marked)
        resized[y * shape[0] // strokes.shape[0], x * shape[1] // strokes.shape[1]] = strokes[y, x]
    return resized


def _stroked_part(odds: np.ndarray, strokes: np.ndarray) -> np.ndarray:
    """What is likely leaf and joins the strokes, if only across a short gap or by a doubtful stalk."""
    likely = ((odds > 0) & (strokes >= 0)) | (strokes > 0)
    parts, count = label(dilate(likely, 2) | (odds > -1.5))
    is_stroked = np.bincount(parts[strokes > 0], minlength=count + 1) > 0
    return likely & is_stroked[parts]


def _window(mask: np.ndarray, shape: tuple[int, ...]) -> tuple[slice, ...]:
    """A small mask's surroundings in the picture of `shape`."""
    spans = [np.flatnonzero(mask.any(1 - axis))[[0, -1]] * shape[axis] / mask.shape[axis] for axis in (0, 1)]
    margin = 0.1 * max(np.ptp(span) for span in spans) + 0.03 * max(shape) + 1
    return tuple(slice(max(int(low - margin), 0), int(high + margin) + 1) for low, high in spans)
