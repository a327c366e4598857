"""Applies a user's strokes one after another. A stroke only ever adds leaf, or only ever takes some away."""

from dataclasses import dataclass, replace

import numpy as np

from leafseg_core.imaging.components import Components, find_components, label
from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.outline import doubts, outdoors, surface
from leafseg_core.outline.cut import cut
from leafseg_core.outline.evidence import Evidence
from leafseg_core.outline.intent import meant_pixels
from leafseg_core.outline.pieces import are_specks
from leafseg_core.outline.refine import MARKED
from leafseg_core.outline.result import Method
from leafseg_core.outline.spreading import around, spread
from leafseg_core.outline.strokes import Mark
from leafseg_core.outline.tracing import trace_leaves

_LEAST_REMNANT = 0.1  # of the largest part that a stroke leaves of one leaf; less is set aside
_MOST_STALK = 0.6  # of a stroke's pixels
_TAP_RADIUS, _TRIM, _CLOSE = 0.005, 0.012, 0.02  # of the photo's long side


@dataclass(frozen=True, eq=False)
class History:
    """The evidence before any correction, and after those so far."""

    method: Method
    first: Evidence
    taps: tuple[tuple[float, ...], ...]  # those that changed the mask, in the canonical frame
    marks: tuple[Mark, ...]
    latest: Evidence


def corrected(history: History, marks: list[Mark], taps: tuple[tuple[float, ...], ...]) -> History:
    """With these corrections in place of the earlier ones. Where they only add to those, the work done is kept."""
    done = len(history.marks)
    goes_on = (
        done > 0 and taps == history.taps and len(marks) >= done and all(map(_same, marks, history.marks, strict=False))
    )
    evidence, done = (history.latest, done) if goes_on else (_started(history.first, marks, taps), 0)
    for number in range(done, len(marks)):
        evidence = _mended(
            evidence, marks[number], [*_tap_marks(evidence, taps[-1:]), *marks[: number + 1]], number > 0
        )
    if marks[done:] or (taps and not goes_on):
        evidence = _in_pieces(evidence)
    return replace(history, taps=taps, marks=tuple(marks), latest=evidence)


def _same(one: Mark, other: Mark) -> bool:
    return one.is_leaf == other.is_leaf and np.array_equal(one.pixels, other.pixels)


def _started(first: Evidence, marks: list[Mark], taps: tuple[tuple[float, ...], ...]) -> Evidence:
    """Outdoors, the last tap or else a first stroke of leaf says which leaf is meant. On a surface, a tap adds one."""
    if first.is_outdoors:
        prompt = _tap_marks(first, taps[-1:]) or [
            mark for mark in marks[:1] if mark.is_leaf and not _adds_to(first, mark)
        ]
        if not prompt:
            return first
        prompted = outdoors.outline_main_leaf(first.frame, first.levels, prompt, first.steps)
        # A mark on the leaf that was found already is apt to make the network take one leaflet for the leaf.
        is_on_first = first.mask.take(prompt[0].pixels).mean() > 0.5
        is_no_surer = prompted.expected_error > first.expected_error or prompted.expected_error > doubts.MOST_UNCERTAIN
        return first if is_on_first and is_no_surer else prompted
    evidence = first
    for tap in _tap_marks(first, taps):
        evidence = _with_spread(_writable(evidence), tap.pixels, True)
    return evidence


def _adds_to(evidence: Evidence, mark: Mark) -> bool:
    """Whether a stroke lies mostly off the leaf but comes close to it, and so mends it rather than picks another."""
    rows, columns = np.divmod(mark.pixels, evidence.mask.shape[1])
    near = dilate(evidence.mask[::4, ::4], round(_CLOSE * evidence.mask.shape[1] / 4))
    return bool(near[rows // 4, columns // 4].any() and evidence.mask.take(mark.pixels).mean() < 0.5)


def _tap_marks(evidence: Evidence, taps: tuple[tuple[float, ...], ...]) -> list[Mark]:
    height, width = evidence.mask.shape
    steps = np.arange(-(reach := max(1, round(_TAP_RADIUS * width))), reach + 1)
    boxes = (((int(y) + steps).clip(0, height - 1), (int(x) + steps).clip(0, width - 1)) for x, y in taps)
    return [Mark((rows[:, None] * width + columns).ravel(), True) for rows, columns in boxes]


def _mended(evidence: Evidence, mark: Mark, so_far: list[Mark], follows_another: bool) -> Evidence:
    evidence = _writable(evidence)
    is_trim = _is_trim(evidence, mark)
    if evidence.is_outdoors and (follows_another or not mark.is_leaf) and not is_trim:
        _follow_network(evidence, mark, so_far)
    is_wrong = evidence.mask.take(mark.pixels) != mark.is_leaf
    if mark.is_leaf and not is_wrong.all():  # so that a leaf which the user marked is never set aside
        evidence.log_odds.put(mark.pixels[~is_wrong & (evidence.log_odds.take(mark.pixels) > MARKED // 2)], MARKED)
    for wrong in _lying_together(evidence, mark.pixels[is_wrong]):
        meant = meant_pixels(evidence, wrong, mark.is_leaf)
        follows_a_stalk = mark.is_leaf and len(meant) < _MOST_STALK * len(wrong)  # whose shadow must not come too
        if not (evidence.is_outdoors or is_trim or follows_a_stalk):
            _with_spread(evidence, meant, mark.is_leaf)
        evidence.log_odds.put(meant, MARKED if mark.is_leaf else -MARKED)
        evidence.mask.put(meant, mark.is_leaf)
    return evidence


def _is_trim(evidence: Evidence, mark: Mark) -> bool:
    """Whether a stroke keeps close along the outline, and so means the strip under it and nothing beyond."""
    rows, columns = np.divmod(mark.pixels, evidence.mask.shape[1])
    window = around(rows, columns, reach := round(_TRIM * evidence.mask.shape[1]))
    is_near = dilate(evidence.mask[window] == mark.is_leaf, reach)[rows - window[0].start, columns - window[1].start]
    return bool(is_near.mean() > 0.9)


def _writable(evidence: Evidence) -> Evidence:
    uncertainty = None if evidence.uncertainty is None else evidence.uncertainty.copy()
    return replace(evidence, log_odds=evidence.log_odds.copy(), mask=evidence.mask.copy(), uncertainty=uncertainty)


def _with_spread(evidence: Evidence, seeds: np.ndarray, is_leaf: bool) -> Evidence:
    """With the whole region of the seeds' colour changed in place, and the cut made again round it."""
    if found := spread(evidence, seeds, is_leaf):
        part, mask = evidence.log_odds[found.window], evidence.mask[found.window]
        changed = np.maximum(part, found.log_odds) if is_leaf else np.minimum(part, -found.log_odds)
        part[:] = np.where(np.abs(part) == MARKED, part, changed)
        recut = cut(part.copy(), evidence.levels[-1][found.window].copy())
        mask[:] = mask | recut if is_leaf else mask & recut
    return evidence


def _follow_network(evidence: Evidence, mark: Mark, so_far: list[Mark]) -> None:
    """Take over, in place, those changes that the network proposes which the stroke touches and asks for."""
    proposal = outdoors.outline_main_leaf(evidence.frame, evidence.levels, so_far, evidence.steps)
    differs = (proposal.mask == mark.is_leaf) & (evidence.mask != mark.is_leaf)
    # Two outlines differ by a hair all along the edge, which must not tie every difference together.
    parts, count = label(erode(differs, 2))
    is_touched = np.bincount(dilate(parts, 2).take(mark.pixels), minlength=count + 1) > 0
    is_touched[0] = False
    changed = dilate(is_touched.take(parts), 4) & differs
    if not mark.is_leaf and np.count_nonzero(changed) > 0.7 * np.count_nonzero(evidence.mask):
        return  # the network went over to another leaf
    near = dilate(changed)
    evidence.log_odds[near], evidence.mask[changed] = proposal.log_odds[near], mark.is_leaf
    if evidence.uncertainty is not None:
        rows, columns = (place >> (len(evidence.levels) - 2) for place in np.nonzero(dilate(changed, 4)))
        evidence.uncertainty[rows, columns] = 0


def _lying_together(evidence: Evidence, pixels: np.ndarray) -> list[np.ndarray]:
    if not len(pixels):
        return []
    row, column = (place >> (len(evidence.levels) - 1) for place in np.divmod(pixels, evidence.mask.shape[1]))
    touched = np.zeros(evidence.levels[0].shape, bool)
    touched[row, column] = True
    labels, count = label(touched)
    return [pixels[labels[row, column] == number + 1] for number in range(count)]


def _in_pieces(evidence: Evidence) -> Evidence:
    """The corrected mask's leaves. What is left of a shadow or a neighbour that a stroke cut off is set aside."""
    pieces = find_components(evidence.mask)
    is_marked = pieces.total_at(np.flatnonzero(evidence.log_odds == MARKED)) > 0
    is_remnant = _are_remnants(pieces, evidence.pieces, 1 if evidence.is_outdoors else _LEAST_REMNANT) & ~is_marked
    is_speck = are_specks(pieces) & ~is_marked
    set_aside = [
        *evidence.set_aside,
        *trace_leaves(pieces.only(is_remnant & ~is_speck), evidence.log_odds, evidence.frame),
    ]
    pieces = pieces.only(~is_remnant & ~is_speck)
    evidence = replace(evidence, mask=pieces.runs.paint(), pieces=pieces)
    evidence = replace(
        evidence, set_aside=tuple(thing for thing in set_aside if not _is_covered(evidence, thing.outline))
    )
    return surface.judged(evidence, pieces) if evidence.steps.verdicts and not evidence.is_outdoors else evidence


def _are_remnants(pieces: Components, earlier: Components, least: float) -> np.ndarray:
    runs, areas = pieces.runs, pieces.areas()
    origin = np.zeros(pieces.count, np.intp)
    np.maximum.at(origin, pieces.owner, earlier.labels()[runs.row, runs.start])
    largest = np.zeros(earlier.count + 1)
    np.maximum.at(largest, origin, areas)
    return (origin > 0) & (areas < least * largest[origin])


def _is_covered(evidence: Evidence, ring: np.ndarray) -> bool:
    x, y = evidence.frame.from_photo(ring).astype(np.intp).T
    window = around(y, x, 2)
    near = dilate(evidence.mask[window], 2)
    return bool(
        near[(y - window[0].start).clip(0, len(near) - 1), (x - window[1].start).clip(0, near.shape[1] - 1)].mean()
        > 0.5
    )
