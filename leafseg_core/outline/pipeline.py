"""The outline stage from end to end: evidence, corrections, pieces, leaves, doubts."""

from collections.abc import Sequence

import numpy as np

from ..imaging.components import find_components
from ..imaging.photo import Photo, as_photo
from . import doubts
from .choosing import choose_leaves, draw_leaf, piece_at
from .corrections import apply_marks
from .evidence import Evidence, weigh
from .joining import join_pieces
from .natural import find_among_foliage
from .refine import MARKED, SURE
from .result import Segmentation
from .strokes import LEAF, at_size

Taps = Sequence[Sequence[float]]


def segment(photo: np.ndarray | Photo, strokes: np.ndarray | None = None, taps: Taps = ()) -> Segmentation:
    """Outline every leaf in an upright sRGB photo: an (H, W, 3) uint8 array, or a `Photo`.

    `strokes` is an array of the photo's aspect: 1 marks leaf, -1 marks not leaf, and both are always obeyed.
    Each (x, y) of `taps` drops the leaf that is there, or adds the one that was left out.
    """
    photo = as_photo(photo)
    return _outline(photo, weigh(photo.rgb), strokes, taps)


def correct(segmentation: Segmentation, strokes: np.ndarray | None = None, taps: Taps = ()) -> Segmentation:
    """What `segment` gives for the same photo with these corrections in place of any earlier ones, but sooner."""
    return _outline(segmentation.photo, segmentation.evidence, strokes, taps)


def _outline(photo: Photo, evidence: Evidence, strokes: np.ndarray | None, taps: Taps) -> Segmentation:
    is_plain = doubts.has_plain_background(evidence)
    among_foliage = not is_plain and strokes is not None and bool((strokes == LEAF).any())
    hints: list[list[float]] = []
    if strokes is not None and among_foliage:
        mask = find_among_foliage(photo.rgb, strokes)
        log_odds = np.where(mask, np.int8(SURE), np.int8(-SURE))
        marks = at_size(strokes, mask.shape)
        log_odds[marks != 0] = marks[marks != 0] * MARKED
    else:
        log_odds, mask = evidence.log_odds, evidence.mask
    zoom = np.array([photo.width, photo.height]) / mask.shape[::-1]
    points = (np.array(taps, float).reshape(-1, 2) / zoom).tolist()
    if not among_foliage and (strokes is not None or points):
        hints = _taps_on_nothing(mask, points)
        marks = np.zeros(mask.shape, np.int8) if strokes is None else at_size(strokes, mask.shape)
        log_odds, mask = apply_marks(
            evidence, marks, np.array([int(y) * mask.shape[1] + int(x) for x, y in hints], np.intp)
        )

    pieces = find_components(mask)
    if pieces.count > 1 and (joined := join_pieces(pieces, mask, log_odds, always=among_foliage)) is not None:
        pieces = find_components(joined)
    is_leaf = choose_leaves(pieces, log_odds, evidence.survey.classes[0])
    is_leaf[[piece for point in hints if (piece := piece_at(pieces, point)) is not None]] = False
    for point in points:
        if (piece := piece_at(pieces, point)) is not None:
            is_leaf[piece] ^= True
    drawn = (draw_leaf(pieces.runs[pieces.owner == piece], log_odds, zoom) for piece in np.flatnonzero(is_leaf))
    leaves = tuple(sorted(drawn, key=lambda leaf: -leaf.area_px))
    warnings = (
        (doubts.BUSY,) if not is_plain and not among_foliage else doubts.find_doubts(photo, evidence, log_odds, leaves)
    )
    return Segmentation(photo, leaves, warnings, is_plain, evidence)


def _taps_on_nothing(mask: np.ndarray, points: list[list[float]]) -> list[list[float]]:
    height, width = mask.shape
    pieces = find_components(mask) if points else None
    return [
        [x, y] for x, y in points if pieces and 0 <= x < width and 0 <= y < height and piece_at(pieces, (x, y)) is None
    ]
