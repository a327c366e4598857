"""Know when the outline may be wrong, and say what to do about it."""

from collections.abc import Sequence

import numpy as np

from ..imaging.photo import Photo
from .evidence import Evidence
from .pyramid import green
from .refine import UNIT
from .result import Doubt, Leaf
from .survey import CELL

NO_LEAF = Doubt(
    "no-leaf", "No leaf was found. Lay it on plain paper and fill half the frame, or draw on it to mark it."
)
BUSY = Doubt("busy-background", "The background is not plain. Draw on the leaf to mark it, or lay it on paper.")
CUT_OFF = Doubt("leaf-cut-off", "The leaf runs out of the frame. Step back and take the photo again.")
TOO_DARK = Doubt("too-dark", "There is too little light. Move into the open and take the photo again.")
BLURRED = Doubt("blurred", "The leaf's edge is blurred. Hold still, tap to focus, and take the photo again.")
SHADOW = Doubt("shadow", "A deep shadow crosses the leaf. Move your hand or the phone out of the light.")
DOUBTFUL = Doubt("doubtful-boundary", "Part of the outline is uncertain. Check it, and correct it with a stroke.")

_PROBES = 96  # points of the outline at which its edge is examined


def has_plain_background(evidence: Evidence) -> bool:
    """Whether enough of what is not leaf is sheet, and smooth."""
    return sheet_share(evidence) > 0.12


def sheet_share(evidence: Evidence) -> float:
    survey, grey = evidence.survey, green(evidence.levels[0])
    rough = np.abs(grey[1::CELL, 1::CELL] - grey[:-1:CELL, :-1:CELL]) > 3 + 0.02 * grey[1::CELL, 1::CELL]
    clutter = survey.classes[0, : rough.shape[0], : rough.shape[1]] > 0.5
    is_background = survey.log_odds[1::CELL, 1::CELL] < 0
    sheet = np.count_nonzero(is_background & ~clutter & ~rough)
    return sheet / max(np.count_nonzero(is_background), 0.4 * rough.size) if rough.size else 1


def measures(photo: Photo, evidence: Evidence, log_odds: np.ndarray, leaves: Sequence[Leaf]) -> dict:
    pixels = evidence.levels[-1]
    size = np.array(pixels.shape[::-1])
    zoom = size / (photo.width, photo.height)
    outline = leaves[0].outline
    at = np.arange(_PROBES) * len(outline) // _PROBES
    points, along = outline[at] * zoom, outline[(at + 3) % len(outline)] - outline[at - 3 % len(outline)]
    outwards = along[:, ::-1] * (1, -1) / (np.hypot(*along.T)[:, None] + 1e-9)
    step = max(1.0, size.max() / 700)
    x, y = np.clip(points + outwards * step * np.array([-7, -1.5, 1.5, 7])[:, None, None], 0, size - 1).astype(int).T
    deep, inner, outer, far = green(pixels[y, x]).T
    sharp = np.abs(outer - inner) / (np.abs(far - deep) + 1)
    far_sorted = np.sort(far)
    length = sum(len(ring) for leaf in leaves for ring in leaf.rings)
    unsure = np.count_nonzero(np.abs(log_odds) < UNIT) / length / step
    area = sum(leaf.area_px for leaf in leaves) * zoom.prod()
    coarse = evidence.survey.log_odds
    return dict(
        sharp=np.sort(sharp)[_PROBES // 2],
        light=np.sort(np.maximum(far, deep))[_PROBES * 3 // 4],
        shade=(far_sorted[_PROBES // 4] + 5) / (far_sorted[_PROBES * 3 // 4] + 5),
        unsure=unsure,
        dropped=1 - area / max(1, np.count_nonzero(log_odds > 0)),
        sheet=sheet_share(evidence),
        coarse=np.count_nonzero(np.abs(coarse) < 1) * size.max() / max(coarse.shape) / length,
        weak=np.mean(np.abs(outer - inner) < 6),
    )


def find_doubts(photo: Photo, evidence: Evidence, log_odds: np.ndarray, leaves: Sequence[Leaf]) -> tuple[Doubt, ...]:
    if not leaves:
        return (NO_LEAF,)
    size = np.array([photo.width, photo.height])
    cut = any(((leaf.outline <= 0) | (leaf.outline >= size - 1e-6)).any() for leaf in leaves)
    return (CUT_OFF,) if cut else ()
