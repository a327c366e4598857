"""The outline stage from end to end: evidence, corrections, pieces, leaves, doubts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leafseg_core.imaging.components import Components, find_components
from leafseg_core.imaging.photo import Photo, as_photo
from leafseg_core.imaging.resize import resize
from leafseg_core.outline import doubts
from leafseg_core.outline.choosing import choose_leaves, draw_leaf, piece_at
from leafseg_core.outline.corrections import apply_marks
from leafseg_core.outline.evidence import Evidence, weigh
from leafseg_core.outline.joining import join_pieces
from leafseg_core.outline.natural import find_among_foliage
from leafseg_core.outline.refine import MARKED, UNIT, quantise
from leafseg_core.outline.result import Leaf, Segmentation
from leafseg_core.outline.stalks import missed_stalks
from leafseg_core.outline.strokes import LEAF, at_size

Taps = Sequence[Sequence[float]]
Gathered = tuple[Components, np.ndarray]
_STALK = 2 * UNIT  # log-odds that the cut cannot overturn
_FOLIAGE_EDGE = 8  # log-odds from one side of that mask's edge to the other


def segment(photo: np.ndarray | Photo, strokes: np.ndarray | None = None, taps: Taps = ()) -> Segmentation:
    """Outline every leaf in an upright sRGB photo: an (H, W, 3) uint8 array, or a `Photo`.

    `strokes` is an array of the photo's aspect: 1 marks leaf, -1 marks not leaf, and both are always obeyed.
    Each (x, y) of `taps` drops the leaf that is there, or adds the one that was left out.
    """
    photo = as_photo(photo)
    return _outline(photo, *_first_look(photo), strokes, taps)


def correct(segmentation: Segmentation, strokes: np.ndarray | None = None, taps: Taps = ()) -> Segmentation:
    """What `segment` gives for the same photo with these corrections in place of any earlier ones, but sooner.

    A leaf that they leave as it was stays the same object, so that later stages can keep their work on it.
    """
    corrected = _outline(segmentation.photo, segmentation.evidence, None, strokes, taps)
    earlier = {_points_of(leaf): leaf for leaf in segmentation.leaves}
    return replace(corrected, leaves=tuple(earlier.get(_points_of(leaf), leaf) for leaf in corrected.leaves))


def _points_of(leaf: Leaf) -> bytes:
    return np.concatenate(leaf.rings).tobytes()


def _first_look(photo: Photo) -> tuple[Evidence, Gathered]:
    """The evidence with any missed stalks put in, and its pieces."""
    evidence = weigh(photo.rgb)
    gathered = _gather(evidence, evidence.log_odds, evidence.mask)
    stalks = missed_stalks(evidence, *gathered)
    if stalks is None:
        return evidence, gathered
    log_odds = np.where(stalks & ~evidence.mask, np.int8(_STALK), evidence.log_odds)
    evidence = replace(evidence, log_odds=log_odds, mask=evidence.mask | stalks)
    return evidence, _gather(evidence, log_odds, evidence.mask)


def _outline(
    photo: Photo, evidence: Evidence, gathered: Gathered | None, strokes: np.ndarray | None, taps: Taps
) -> Segmentation:
    is_plain = evidence.survey.is_plain
    zoom = np.array([photo.width, photo.height]) / evidence.mask.shape[::-1]
    points = (np.array(taps, float).reshape(-1, 2) / zoom).tolist()
    marks = None if strokes is None or not strokes.any() else at_size(strokes, evidence.mask.shape)
    among_foliage = not is_plain and marks is not None and bool((marks == LEAF).any())
    hints = [] if among_foliage else _taps_on_nothing(evidence.mask, points)
    log_odds, mask = evidence.log_odds, evidence.mask
    if marks is not None and among_foliage:
        (log_odds, mask), gathered = _follow_strokes(photo, marks), None
    elif marks is not None or hints:
        (log_odds, mask), gathered = apply_marks(evidence, marks, hints), None

    pieces, is_leaf = gathered or _gather(evidence, log_odds, mask, among_foliage)
    chosen = np.flatnonzero(_toggled(pieces, is_leaf, hints, points))
    drawn = (draw_leaf(pieces.runs[pieces.owner == piece], evidence, log_odds, zoom) for piece in chosen)
    leaves = tuple(sorted(drawn, key=lambda leaf: -leaf.area_px))
    is_corrected = marks is not None or bool(points)
    warnings = doubts.find_doubts(evidence, leaves, zoom, is_corrected) if is_plain or among_foliage else (doubts.BUSY,)
    return Segmentation(photo, leaves, warnings, is_plain, evidence)


def _gather(evidence: Evidence, log_odds: np.ndarray, mask: np.ndarray, among_foliage: bool = False) -> Gathered:
    """The mask's pieces once those of one leaf are joined, and which of them are leaves."""
    pieces = find_components(mask)
    joined = join_pieces(pieces, mask, log_odds, evidence.levels[-1], among_foliage) if pieces.count > 1 else None
    if joined is not None:
        pieces = find_components(joined)
    return pieces, choose_leaves(pieces, log_odds, evidence.survey)


def _follow_strokes(photo: Photo, marks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With no sheet the evidence is of no use, and the strokes alone say which leaf is meant."""
    found = find_among_foliage(photo.rgb, marks)
    log_odds = quantise(_FOLIAGE_EDGE * (resize(found, marks.shape) - 0.5))
    log_odds[marks != 0] = marks[marks != 0] * MARKED
    return log_odds, log_odds > 0


def _taps_on_nothing(mask: np.ndarray, points: list[list[float]]) -> list[list[float]]:
    if not points:
        return []
    (height, width), pieces = mask.shape, find_components(mask)
    return [[x, y] for x, y in points if 0 <= x < width and 0 <= y < height and piece_at(pieces, (x, y)) is None]


def _toggled(pieces: Components, is_leaf: np.ndarray, hints: Taps, points: Taps) -> np.ndarray:
    """What a hint brought up starts as no leaf, so that the tap which gave the hint adds it."""
    is_leaf[[piece for point in hints if (piece := piece_at(pieces, point)) is not None]] = False
    for point in points:
        if (piece := piece_at(pieces, point)) is not None:
            is_leaf[piece] ^= True
    return is_leaf
