"""The outline stage from end to end: evidence, corrections, leaves and warnings."""

from dataclasses import replace
from typing import get_args

import numpy as np

from leafseg_core.imaging.photo import Photo, as_photo
from leafseg_core.models import load_weights
from leafseg_core.outline import coarse, doubts
from leafseg_core.outline.corrections import History, corrected
from leafseg_core.outline.evidence import Evidence, Steps
from leafseg_core.outline.frame import canonical_pyramid
from leafseg_core.outline.left_out import looks_like_a_leaf
from leafseg_core.outline.outdoors import outline_main_leaf
from leafseg_core.outline.result import Leaf, Method, Segmentation
from leafseg_core.outline.strokes import Strokes, marks_of
from leafseg_core.outline.surface import outline_on_surface
from leafseg_core.outline.taps import Taps, sorted_by_taps, tapped
from leafseg_core.outline.tracing import trace_leaves

_EVERY_STEP = Steps()
_SURELY_ON_A_SURFACE = -4.0  # the first look's log-odds that the photo was taken outdoors


def segment(
    photo: np.ndarray | Photo,
    strokes: Strokes = None,
    taps: Taps = (),
    method: Method = "networks",
    steps: Steps = _EVERY_STEP,
) -> Segmentation:
    """Outline the leaves in an upright sRGB photo: an (H, W, 3) uint8 array, or a `Photo`.

    Every leaf that lies on a surface is a result; outdoors only the main one is.
    `strokes` is an array of the photo's aspect, in which 1 marks leaf and -1 not leaf, or a list of `Stroke`.
    Each (x, y) of `taps` drops the leaf that is there or adds the one that was left out; outdoors it picks the leaf.
    """
    photo = as_photo(photo)
    evidence = _evidence(photo, method, steps)
    return _result(photo, History(method, evidence, (), (), evidence), strokes, taps)


def correct(segmentation: Segmentation, strokes: Strokes = None, taps: Taps = ()) -> Segmentation:
    """What `segment` gives for the same photo with these corrections in place of any earlier ones, but sooner.

    A leaf that they leave as it was stays the same object, so that later stages can keep their work on it.
    """
    found = _result(segmentation.photo, segmentation.history, strokes, taps)
    earlier = {_points_of(leaf): leaf for leaf in segmentation.leaves}
    same = {leaf: earlier.get(_points_of(leaf), leaf) for leaf in found.leaves}
    warnings = tuple(replace(doubt, leaf=doubt.leaf and same[doubt.leaf]) for doubt in found.warnings)
    return replace(found, leaves=tuple(same.values()), warnings=warnings)


def _evidence(photo: Photo, method: Method, steps: Steps) -> Evidence:
    if method not in get_args(Method):
        raise ValueError(f"The method must be one of {', '.join(get_args(Method))}, not {method!r}.")
    frame, levels = canonical_pyramid(photo)
    if method == "soares-jacobs":
        from leafseg_core.outline.paper.evidence import outline_by_paper

        return outline_by_paper(photo, frame, levels)
    context, is_outdoors = coarse.look(levels, load_weights(coarse.MODEL))
    if is_outdoors <= 0:
        evidence = outline_on_surface(frame, levels, context, steps)
        if is_outdoors < _SURELY_ON_A_SURFACE or not _may_hold_the_surroundings(evidence):
            return evidence
    return outline_main_leaf(frame, levels, [], steps)


def _may_hold_the_surroundings(evidence: Evidence) -> bool:
    """A leaf against the sky or a blur passes for one on paper. A hand or a twig then comes in from the frame."""
    on_frame = evidence.pieces.frame_contact() > 1
    return bool(on_frame.any() and np.count_nonzero(~on_frame) <= 1)


def _result(photo: Photo, history: History, strokes: Strokes, taps: Taps) -> Segmentation:
    frame, long_side = history.first.frame, max(photo.width, photo.height)
    taps = [tap for tap in taps if 0 <= tap[0] < photo.width and 0 <= tap[1] < photo.height]
    marks = marks_of(strokes, frame)
    seeds: Taps
    if history.first.is_outdoors:
        seeds, taps = taps, []
    else:
        seeds = _on_nothing(corrected(history, marks, ()).latest, taps, long_side) if taps else []
        taps = [[*tap[:2], 1] if tap in seeds else tap for tap in taps]
    history = corrected(
        history, marks, tuple(tuple(frame.from_photo(np.array(tap[:2], float)).tolist()) for tap in seeds)
    )
    evidence = history.latest
    rings, errors = trace_leaves(evidence.pieces, evidence.log_odds, frame), evidence.expected_hole_errors().tolist()
    traced = [replace(leaf, hole_error=error) for leaf, error in zip(rings, errors, strict=True)]
    leaves, set_aside = (
        sorted(part, key=lambda leaf: -leaf.area_px)
        for part in sorted_by_taps(traced, evidence.set_aside, taps, long_side)
    )
    decided = [thing for tap in taps if (thing := tapped([*leaves, *set_aside], tap, long_side))]
    warnings = doubts.find_doubts(evidence, leaves, traced, decided)
    unasked = set(set_aside).intersection(history.first.set_aside).difference(decided)
    warnings += (doubts.LEFT_OUT,) * any(looks_like_a_leaf(photo, thing) for thing in unasked)
    return Segmentation(photo, tuple(leaves), warnings, not evidence.is_outdoors, history, tuple(set_aside))


def _on_nothing(evidence: Evidence, taps: Taps, long_side: int) -> Taps:
    things = [*trace_leaves(evidence.pieces, evidence.log_odds, evidence.frame), *evidence.set_aside]
    return [tap for tap in taps if list(tap[2:]) != [0] and not tapped(things, tap, long_side)]


def _points_of(leaf: Leaf) -> bytes:
    return np.concatenate(leaf.rings).tobytes()
