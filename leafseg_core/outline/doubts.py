"""Know when the outline may be wrong, and say what to do about it."""

from collections.abc import Sequence

import numpy as np

from leafseg_core.imaging.polygons import area
from leafseg_core.outline.evidence import Evidence
from leafseg_core.outline.pyramid import green, pixel_size, under
from leafseg_core.outline.refine import UNIT
from leafseg_core.outline.result import Doubt, Leaf
from leafseg_core.outline.spreading import around

MOST_LEAVES = 50

NO_LEAF = Doubt(
    "no-leaf", "No leaf was found. Lay it on plain paper and fill half the frame, or draw on it to mark it."
)
BUSY = Doubt("busy-background", "The background is not plain. Draw on the leaf to mark it, or lay it on paper.")
CUT_OFF = Doubt("leaf-cut-off", "The leaf runs out of the frame. Step back and take the photo again.")
TOO_DARK = Doubt("too-dark", "There is too little light. Move into the open and take the photo again.")
BLURRED = Doubt("blurred", "The leaf's edge is blurred. Hold still, tap to focus, and take the photo again.")
SHADOW = Doubt("shadow", "A deep shadow crosses the leaf. Move your hand or the phone out of the light.")
CROWDED = Doubt("crowded", f"Some leaves may be missed or merged. Photograph {MOST_LEAVES} or fewer at a time.")
DOUBTFUL = Doubt("doubtful-boundary", "Part of the outline is uncertain. Check it, and correct it with a stroke.")

_PROBES = 96  # places along the outline at which its edge is examined
_PROBE_DEPTHS = np.array([-7, -1.5, 1.5, 7])  # outwards, in pixels of a 700 px photo
_DARKEST = 45  # green level of the brighter of leaf and paper
_LEAST_SHARPNESS = 0.42  # share of an edge's contrast that lies within three pixels
_DEEPEST_SHADE = 0.42  # the darker quarter of the paper around the leaf, over the brighter quarter
_LIGHTEST_SHADE = 0.7
_MOST_UNSURE = 1.15  # undecided pixels for each pixel of outline; a clean edge has about 0.4
_MOST_UNSURE_SURVEY = 0.62  # the same at the coarsest level, where a clean edge has about 0.3
_MOST_LEFT_OUT = 0.2  # share of what looks like leaf that is in no leaf
_NOTABLE_HOLE = 0.005  # of its leaf's area
_MOST_EDGELESS = 0.35  # share of such a hole's rim at which the photo shows no edge


def find_doubts(evidence: Evidence, leaves: Sequence[Leaf], zoom: np.ndarray, is_corrected: bool) -> tuple[Doubt, ...]:
    """`zoom` is the photo's pixels for each of the finest level's. Whoever corrects an outline has checked it."""
    if not leaves:
        return (NO_LEAF,)
    size = np.array(evidence.mask.shape[::-1])
    deep, inner, outer, far = _across_edge(evidence.levels[-1], leaves[0].outline / zoom)
    steps = np.abs(outer - inner)
    sharpness = steps / (np.abs(far - deep) + 1)
    found = {
        CUT_OFF: any(_meets_frame(leaf.outline, size * zoom) for leaf in leaves),
        TOO_DARK: _quartiles(np.maximum(deep, far))[2] < _DARKEST,
        BLURRED: _quartiles(sharpness)[1] < _LEAST_SHARPNESS and _quartiles(np.abs(far - deep))[1] > 10,
        CROWDED: len(leaves) > MOST_LEAVES,
        SHADOW: not is_corrected and _is_shaded(far, _DEEPEST_SHADE),
        DOUBTFUL: not is_corrected and _is_doubtful(evidence, leaves, zoom, steps),
    }
    return tuple(doubt for doubt, holds in found.items() if holds)


def is_lightly_shaded(evidence: Evidence, leaf: Leaf, zoom: np.ndarray) -> bool:
    """A shadow that is worth moving a hand for, though not worth taking a finished photo again."""
    return _is_shaded(_across_edge(evidence.levels[-1], leaf.outline / zoom)[-1], _LIGHTEST_SHADE)


def _meets_frame(outline: np.ndarray, size: np.ndarray) -> bool:
    """A tip that only grazes the frame is not cut off."""
    x, y = outline.T
    return bool(np.count_nonzero((x < 1e-6) | (y < 1e-6) | (x > size[0] - 1e-6) | (y > size[1] - 1e-6)) > 1)


def _across_edge(pixels: np.ndarray, outline: np.ndarray) -> np.ndarray:
    """(depths, probes) green levels on lines that cross the outline."""
    at = np.arange(_PROBES) * len(outline) // _PROBES
    along = outline[(at + 3) % len(outline)] - outline[(at - 3) % len(outline)]
    outwards = along[:, ::-1] * (1, -1) * (pixel_size(pixels) / (np.hypot(*along.T)[:, None] + 1e-9))
    points = outline[at] + outwards * _PROBE_DEPTHS[:, None, None]
    return green(under(pixels, points))


def _is_shaded(paper: np.ndarray, deepest: float) -> bool:
    darker, _, brighter = _quartiles(paper)
    return darker + 10 < deepest * (brighter + 10)


def _is_doubtful(evidence: Evidence, leaves: Sequence[Leaf], zoom: np.ndarray, steps: np.ndarray) -> bool:
    """Much is undecided near the leaves, a hole is split, or much that looks like leaf is left out."""
    length = sum(len(ring) for leaf in leaves for ring in leaf.rings)
    coarse, factor = evidence.survey.log_odds, 1 << (len(evidence.levels) - 1)
    x, y = (np.concatenate([leaf.outline[::8] for leaf in leaves]) / zoom / factor).astype(np.intp).T
    rows, columns = around(y, x, 4)
    fine = evidence.log_odds[rows.start * factor : rows.stop * factor, columns.start * factor : columns.stop * factor]
    unsure = np.count_nonzero(np.abs(fine) < UNIT) / pixel_size(evidence.mask)
    unsure_survey = np.count_nonzero(np.abs(coarse[rows, columns]) < 1) * factor
    if unsure > _MOST_UNSURE * length or unsure_survey > _MOST_UNSURE_SURVEY * length:
        return True
    if _splits_hole(evidence, leaves, zoom, steps):
        return True
    kept = sum(leaf.area_px for leaf in leaves) / zoom.prod()
    return bool(kept < (1 - _MOST_LEFT_OUT) * np.count_nonzero(coarse > 1) * factor**2)


def _splits_hole(evidence: Evidence, leaves: Sequence[Leaf], zoom: np.ndarray, steps: np.ndarray) -> bool:
    """Paper in a hole can pass for glare. The rim then crosses bare paper, with none of the outline's `steps`."""
    holes = (hole for leaf in leaves for hole in leaf.holes if area(hole) > _NOTABLE_HOLE * leaf.area_px)
    rims, faint = (_across_edge(evidence.levels[-1], hole / zoom) for hole in holes), 0.2 * _quartiles(steps)[1]
    return any(np.mean(np.abs(outer - inner) < faint) > _MOST_EDGELESS for _, inner, outer, _ in rims)


def _quartiles(values: np.ndarray) -> list[float]:
    return np.sort(values)[_PROBES // 4 :: _PROBES // 4].tolist()
