"""Finds the leaf under a user's strokes where there is no sheet behind it.

A small network weighs colour, edges, focus and nearness to the strokes: first over the whole photo, then
close up, with the colours learnt from the first look. The graph cut then settles the edge at full size.
"""

from functools import partial

import numpy as np

from leafseg_core.graphcut.cut import cut_grid
from leafseg_core.imaging.colour import grey
from leafseg_core.imaging.components import fill_holes, label
from leafseg_core.imaging.filters import blur
from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.imaging.resize import fit, resize
from leafseg_core.models import load_weights
from leafseg_core.nn import run
from leafseg_core.nn.unet import unet
from leafseg_core.outline.edges import grid_weights
from leafseg_core.outline.natural_cues import find_cues, in_blocks
from leafseg_core.outline.strokes import at_size

MODEL = "natural.npz"
LONGEST_SIDE = 1024
WIDE_PIXELS, CLOSE_PIXELS = 256 * 192, 320 * 288
STRIDE = 32  # the network halves its picture five times
NETWORK = partial(unet, widths=(16, 24, 48, 64, 64), local=4, whole=1)
CUT_BUDGET = 4000
MOST_CLOSE_LOOKS = 3  # the window grows while the leaf runs out of it
SURE = 8  # log-odds
ONE_BLADE_ABOVE = 0.5  # the log-odds that the leaf is simple


def find_among_foliage(rgb: np.ndarray, strokes: np.ndarray) -> np.ndarray:
    """A mask of the photo's aspect, `LONGEST_SIDE` at most. `strokes` marks some leaf: see `outline.strokes`."""
    if max(rgb.shape[:2]) > LONGEST_SIDE:
        rgb = resize(rgb, fit(rgb.shape, LONGEST_SIDE))
    strokes = at_size(strokes, rgb.shape[:2])
    believed = (resize(_look(rgb, strokes, strokes > 0, WIDE_PIXELS), strokes.shape) > 0) | (strokes > 0)
    for _ in range(MOST_CLOSE_LOOKS):
        window = _window(believed, 0.1)
        odds = resize(_look(rgb[window], strokes[window], believed[window], CLOSE_PIXELS), strokes[window].shape)
        believed[window] = (odds > 0) | (strokes[window] > 0)
        needed = _window(believed, 0.0)
        if all(old.start <= new.start and new.stop <= old.stop for old, new in zip(window, needed, strict=True)):
            break
    right, down = grid_weights(grey(rgb[window]), 5)
    believed[window] = cut_grid(odds + 2 * SURE * strokes[window], 0.5 * right, 0.5 * down, CUT_BUDGET)
    return believed


def _look(rgb: np.ndarray, strokes: np.ndarray, believed: np.ndarray, pixels: int) -> np.ndarray:
    """The log-odds of belonging to the stroked leaf, in a picture of about so many pixels."""
    side = int(np.clip(round(max(strokes.shape) * np.sqrt(pixels / strokes.size) / STRIDE), 2, 16)) * STRIDE
    height, width = shape = fit(strokes.shape, side)
    strokes = at_size(strokes, shape)
    cues = find_cues(resize(rgb, shape), strokes, (resize(believed, shape) > 0.5) | (strokes > 0))
    cues = np.pad(cues, ((0, -height % STRIDE), (0, -width % STRIDE), (0, 0)), "edge")
    local, ((simplicity,),) = run(NETWORK, load_weights(MODEL), in_blocks(cues).transpose(2, 0, 1)[None])
    blocks = local[0].transpose(1, 2, 0)
    odds = blocks.reshape(*blocks.shape[:2], 2, 2).swapaxes(1, 2).reshape(cues.shape[:2])[:height, :width]
    odds = np.where(strokes == 0, np.clip(odds, -SURE, SURE), SURE * strokes)
    return (_one_blade if simplicity > ONE_BLADE_ABOVE else _linked_parts)(odds, strokes > 0)


def _linked_parts(odds: np.ndarray, stroked: np.ndarray) -> np.ndarray:
    """Keep what joins the strokes: by a doubtful stalk, across a short gap, or a longer one between sure leaflets."""
    likely, sure = odds > 0, erode(odds > 3)
    kept = _holding(dilate(likely, 2) | dilate(sure, 12) | (odds > -1.5), stroked) & _holding(
        odds > -0.5, sure | stroked
    )
    return np.where(dilate(kept, 2), odds, np.minimum(odds, -4))


def _one_blade(odds: np.ndarray, stroked: np.ndarray) -> np.ndarray:
    """A simple leaf is one body: close doubtful holes, and part it from neighbours that only touch it."""
    body = fill_holes((blur(odds, 2) > 0) | stroked)
    radius = max(round(0.07 * np.sqrt(np.count_nonzero(body))), 1)
    blade = dilate(_holding(erode(body, radius) | stroked, stroked), radius) & body
    # Its own teeth and tips lie close by, where the network's word stands.
    inlets = erode(dilate(blade, 3 * radius), 3 * radius)
    odds = odds + 1.5 * erode(inlets, 2) + 1.5 * erode(blade, 3)
    return np.where(_holding(dilate(inlets, radius) & (odds > -2), stroked), odds, np.minimum(odds, -4))


def _holding(mask: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """The mask's pieces that hold a seed."""
    parts, count = label(mask)
    return mask & (np.bincount(parts[seeds], minlength=count + 1) > 0)[parts]


def _window(mask: np.ndarray, margin: float) -> tuple[slice, ...]:
    """The mask's surroundings: a little, and `margin` of its own size more."""
    spans = [np.flatnonzero(mask.any(1 - axis))[[0, -1]] for axis in (0, 1)]
    reach = int((margin + 0.01) * (max(np.ptp(span) for span in spans) + 0.3 * max(mask.shape))) + 1
    return tuple(
        slice(max(low - reach, 0), min(high + reach + 1, size))
        for (low, high), size in zip(spans, mask.shape, strict=True)
    )
