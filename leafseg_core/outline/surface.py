"""Outlines every leaf that lies on a surface: refinement, nomination, the cut, and a verdict on each piece."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from leafseg_core.imaging.components import Components, find_components
from leafseg_core.imaging.morphology import dilate
from leafseg_core.models import load_weights
from leafseg_core.nn import sigmoid
from leafseg_core.outline import judge, nomination, refine, touching
from leafseg_core.outline.coarse import Context
from leafseg_core.outline.cut import cut
from leafseg_core.outline.evidence import Evidence, Steps
from leafseg_core.outline.frame import Frame
from leafseg_core.outline.intent import unlikeness
from leafseg_core.outline.pieces import (
    are_pinholes,
    are_specks,
    are_surroundings,
    bridges,
    holes_of,
    without_specks,
)
from leafseg_core.outline.pyramid import green, under
from leafseg_core.outline.refine import FIRST, LAST, MIDDLE, SURE, UNIT, Step, quantise
from leafseg_core.outline.tracing import each_piece, trace_leaves, trace_piece
from leafseg_core.outline.wholes import settle_wholes

_WORTH_A_LOOK, _WORTH_A_LOOK_ALONE = -6.5, -5.0  # log-odds that a piece is several leaves
_PART_ABOVE = 4.0  # the same, from the closer look
_MOST_PARTINGS = 2  # a long chain may come apart in two goes
_WIDEST_GAP = 0.08  # of the photo's long side, between the pieces of one leaf
_THIN = 0.006  # of the same
_FAINTEST_STALK = 0.18  # see `unlikeness`
_SURE_FROM = 1.3  # log-odds
# Of the usual area of the photo's sure leaves: at even odds, more for each unit of log-odds against, and at least.
_SCRAP, _SCRAP_SLOPE, _LEAST_SCRAP = 0.3, 0.13, 0.1
_DEEPEST_SHADE = 0.3  # of the background's light; a hole that is darker than this, and than the leaf, is a stain
# A nominee that is fainter (see `nomination.contrast`), and less likely a leaf (log-odds), is a crease or a stain.
_FAINTEST_THING, _LEAST_DOUBT = 0.5, -3.0
_MOST_CLINGING = 0.1  # of a nominee's rows, that end at a leaf; more is that leaf's shadow


def outline_on_surface(frame: Frame, levels: list[np.ndarray], context: Context, steps: Steps) -> Evidence:
    log_odds, refused = quantise(context.log_odds), None
    for number in range(len(levels) - 1):
        is_last = number + 2 == len(levels)
        if is_last and steps.nomination:
            refused = _settle_nominees(log_odds, levels, context)
            if steps.wholes:
                settle_wholes(log_odds, refused, levels, context)
        step = Step(number, levels, context, log_odds, LAST if is_last else MIDDLE if number else FIRST)
        log_odds = step.refined(load_weights(refine.MODEL)) if steps.refinement else step.enlarged()
    mask = cut(log_odds, levels[-1]) if steps.graph_cut else log_odds > 0
    evidence = Evidence(frame, levels, steps, context, log_odds, mask, without_specks(find_components(mask)))
    if steps.verdicts:
        evidence = _without_false_holes(evidence)
        evidence = _joined(_sifted(judged(evidence, evidence.pieces), _are_no_leaves))
        evidence = _sifted(_parted(evidence) if steps.parting else evidence, _are_scraps)
    return _with_things_set_aside(evidence, refused) if refused else evidence


def judged(evidence: Evidence, pieces: Components) -> Evidence:
    """With these pieces, and the verdicts on them."""
    verdicts = judge.verdicts(pieces, evidence.mask, evidence.levels, evidence.context) if pieces.count else None
    return replace(evidence, pieces=pieces, verdicts=verdicts)


def _without_false_holes(evidence: Evidence) -> Evidence:
    """Gloss, lesions, ink and stickers. The arrays change in place."""
    mask = evidence.mask
    if not (holes := holes_of(mask)).count:
        return evidence
    owner, rows, columns = holes.pixels()
    leaf, background = (each[1].mean() for each in (evidence.context.leaf_colour, evidence.context.background_colour))
    level = np.bincount(owner, green(evidence.levels[-1][rows, columns])) / holes.areas()
    is_false = are_pinholes(holes) | (level < min(leaf, _DEEPEST_SHADE * background))
    if not is_false.all():
        seen = holes.only(~is_false)
        is_leaf = judge.verdicts(seen, mask, evidence.levels, evidence.context).is_leaf
        is_false[~is_false] = is_leaf > 0
        first = np.unique(seen.owner, return_index=True)[1]
        rims = seen.runs.row[first] * mask.shape[1] + seen.runs.start[first] - 1
        evidence = replace(evidence, judged_holes=np.array([rims, seen.areas() * sigmoid(-np.abs(is_leaf))]))
    filled = rows[is_false[owner]], columns[is_false[owner]]
    mask[filled], evidence.log_odds[filled] = True, SURE - 1
    return replace(evidence, pieces=without_specks(find_components(mask))) if is_false.any() else evidence


def _settle_nominees(log_odds: np.ndarray, levels: list[np.ndarray], context: Context) -> nomination.Nominees:
    """Changes the map in place. Returns those outside the leaves that were not taken whole, and are worth a mention."""
    level, mask = len(levels) - 2, log_odds > 0
    nominees = nomination.nominate(levels[level], level, context, mask)
    regions = nominees.regions
    if not regions.count:
        return nominees
    windows = judge.windows_of(regions, level)
    maps = judge.leaf_maps(judge.network_inputs(windows, levels, context, mask), load_weights(judge.MODEL))
    is_left = (nomination.overturn(log_odds, nominees, windows, maps) < 0.9) & ~nominees.is_inside
    if is_left.any():
        is_left &= ~are_specks(regions)
        is_left &= (nominees.mean_contrasts > _FAINTEST_THING) | (windows.means(maps) > _LEAST_DOUBT)
    return nominees.only(is_left)


def _with_things_set_aside(evidence: Evidence, refused: nomination.Nominees) -> Evidence:
    """The nominees that stand clear of every leaf. They take the place of any scraps of them that were set aside."""
    evidence, regions = replace(evidence, saw_everything=refused.are_all), refused.regions
    if not regions.count:
        return evidence
    beside, runs = dilate(evidence.pieces.runs.paint()[::2, ::2], 2), regions.runs
    clinging = regions.total(beside[runs.row, runs.start] | beside[runs.row, runs.stop - 1])
    is_thing = (clinging < _MOST_CLINGING * np.bincount(regions.owner)) & ~are_surroundings(regions)
    things = regions.only(is_thing)
    traced = (
        trace_piece(runs, lambda pixels, full=depth: refused.contrast.take(pixels) / full, evidence.frame, 2)  # type: ignore[misc]
        for runs, depth in zip(each_piece(things), refused.mean_contrasts[is_thing].tolist(), strict=True)
    )
    scraps = evidence.set_aside
    if scraps:
        covered = dilate(things.runs.paint(), 2)
        scraps = tuple(
            each for each in scraps if under(covered, evidence.frame.from_photo(each.outline) / 2).mean() < 0.9
        )
    return replace(evidence, set_aside=(*traced, *scraps))


def _parted(evidence: Evidence) -> Evidence:
    """With a seam one pixel wide between leaves that touch."""
    looked_at: dict[tuple[int, ...], float] = {}
    least = _WORTH_A_LOOK if evidence.pieces.count > 1 else _WORTH_A_LOOK_ALONE  # most photos are of one leaf
    for attempt in range(_MOST_PARTINGS + 1):
        pieces, verdicts = evidence.pieces, evidence.verdicts
        if verdicts is None:
            break
        seams, boxes = [], pieces.boxes().tolist()
        for piece in np.flatnonzero(verdicts.is_several > least).tolist():
            if (box := tuple(boxes[piece])) not in looked_at:
                alone, weights = pieces.only(np.arange(pieces.count) == piece), load_weights(touching.MODEL)
                looked_at[box], seam = touching.find_seams(alone, evidence.levels, evidence.context, weights)
                seams += [seam] if looked_at[box] > _PART_ABOVE and len(seam) and attempt < _MOST_PARTINGS else []
            verdicts.is_several[piece] = looked_at[box]
        if not seams:
            break
        evidence = _with_pixels(evidence, np.concatenate(seams), is_leaf=False)
    return evidence


def _are_no_leaves(verdicts: judge.Verdicts, _: np.ndarray) -> np.ndarray:
    return verdicts.is_leaf < 0


def _are_scraps(verdicts: judge.Verdicts, areas: np.ndarray) -> np.ndarray:
    """The less likely that a piece is a whole, well-drawn leaf, the larger it must be beside the sure ones."""
    odds = verdicts.is_leaf - np.logaddexp(0, verdicts.is_misdrawn)
    is_sure = (odds > _SURE_FROM) & (verdicts.is_fragment < 0)
    usual = np.sort(areas[is_sure])[np.count_nonzero(is_sure) // 2] if is_sure.any() else 0.1 * areas.max()
    return ~is_sure & (areas < usual * np.clip(_SCRAP - _SCRAP_SLOPE * odds, _LEAST_SCRAP, 1))


def _sifted(evidence: Evidence, are_unwanted: Callable[[judge.Verdicts, np.ndarray], np.ndarray]) -> Evidence:
    """With some pieces set aside."""
    pieces, verdicts = evidence.pieces, evidence.verdicts
    if verdicts is None or (is_leaf := ~are_unwanted(verdicts, pieces.areas())).all():
        return evidence
    others = pieces.only(~is_leaf)
    set_aside = (*evidence.set_aside, *trace_leaves(others, evidence.log_odds, evidence.frame))
    is_other = others.runs.paint()
    evidence.log_odds[is_other], evidence.mask[is_other] = -SURE, False
    kept = judge.Verdicts(*(values[is_leaf] for values in vars(verdicts).values()))
    return replace(evidence, pieces=pieces.only(is_leaf), verdicts=kept if is_leaf.any() else None, set_aside=set_aside)


def _joined(evidence: Evidence, rounds: int = 3) -> Evidence:
    """With each fragment tied to its leaf, where a stalk was too faint to see."""
    if evidence.verdicts is None or evidence.pieces.count < 2 or not rounds:
        return evidence

    def support(pixels: np.ndarray) -> np.ndarray:
        return 30 * (unlikeness(evidence, pixels) - _FAINTEST_STALK)

    # Half a needle looks just like a whole one, so there the colours alone must decide.
    is_thin = evidence.pieces.areas() < _THIN * evidence.mask.shape[1] * evidence.pieces.extents()
    is_fragment = np.where(is_thin, np.maximum(evidence.verdicts.is_fragment, 0), evidence.verdicts.is_fragment)
    lines = bridges(evidence.pieces, is_fragment, support, _WIDEST_GAP)
    if not len(lines):
        return evidence
    # Two fragments may have been tied only to each other.
    return _joined(_with_pixels(evidence, lines[~evidence.mask.take(lines)], is_leaf=True), rounds - 1)


def _with_pixels(evidence: Evidence, pixels: np.ndarray, is_leaf: bool) -> Evidence:
    """The arrays change in place."""
    evidence.log_odds.put(pixels, UNIT if is_leaf else 0)  # a seam is half each leaf's, so that no area is lost
    evidence.mask.put(pixels, is_leaf)
    return judged(evidence, without_specks(find_components(evidence.mask)))
