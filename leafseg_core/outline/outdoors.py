"""Outlines the main leaf of a photo taken outdoors: the network finds it, and the photo's colours place its edge."""

from dataclasses import replace

import numpy as np

from leafseg_core.imaging.components import Components, find_components
from leafseg_core.models import load_weights
from leafseg_core.nn import sigmoid
from leafseg_core.outline import main_leaf
from leafseg_core.outline.coarse import in_context
from leafseg_core.outline.cut import cut
from leafseg_core.outline.evidence import Evidence, Steps
from leafseg_core.outline.frame import Frame
from leafseg_core.outline.main_leaf import Look
from leafseg_core.outline.pieces import bridges, holes_of, without_specks
from leafseg_core.outline.refine import FIRST_OUTDOORS, LATER_OUTDOORS, SURE, UNIT, Step, quantise
from leafseg_core.outline.strokes import Mark

REFINE_MODEL = "outline-outdoors-refine.npz"
_LEAST_PEAK = 2.0  # log-odds; where nothing is as likely, the likeliest is still outlined, and doubted
_LEAST_PART = 0.01  # of the main piece: a leaflet whose stalk is unseen
_LEAST_HOLE = 0.0004  # of the leaf; against foliage a smaller one cannot be told from a spot
_WIDEST_GAP = 0.18  # of the photo's long side
_SHARPENING = 2  # leaves a narrower band in doubt, where the refiners would else follow the leaf's own texture


def outline_main_leaf(frame: Frame, levels: list[np.ndarray], marks: list[Mark], steps: Steps) -> Evidence:
    first, last = main_leaf.find_main_leaf(levels, marks, load_weights(main_leaf.MODEL))
    wide, close = (sigmoid(found.at_level(levels, 1)) for found in (first, last))
    uncertainty = np.abs((close > 0.5) - (0.25 * wide + 0.75 * close))
    if first is last:
        last = replace(last, log_odds=np.full_like(last.log_odds, -SURE))
    else:
        last = replace(last, log_odds=last.log_odds + max(0, _LEAST_PEAK - last.log_odds.max()))
    step = first_step(levels, last)
    while True:
        log_odds = step.refined(load_weights(REFINE_MODEL)) if steps.refinement else step.enlarged()
        if step.number + 2 == len(levels):
            break
        step = replace(step, number=step.number + 1, log_odds=log_odds, refiner=LATER_OUTDOORS)
    mask = cut(log_odds, levels[-1]) if steps.graph_cut else log_odds > 0
    holes = holes_of(mask)
    _, rows, columns = holes.pixels(holes.areas() < _LEAST_HOLE * np.count_nonzero(mask))
    mask[rows, columns], log_odds[rows, columns] = True, SURE - 1
    pieces = _as_one_leaf(mask, log_odds, last, levels)
    mask, has_leaf = pieces.runs.paint(), min(first.has_leaf, last.has_leaf)
    return Evidence(
        frame, levels, steps, step.context, log_odds, mask, pieces, has_leaf=has_leaf, uncertainty=uncertainty
    )


def first_step(levels: list[np.ndarray], found: Look) -> Step:
    """The refinement starts at the level whose pixels are most like the network's in size."""
    halvings = round(np.log2((found.box[2:] - found.box[:2]).max() / len(found.log_odds)))
    number = len(levels) - 1 - int(np.clip(halvings, 1, len(levels) - 1))
    found = replace(found, log_odds=found.log_odds * _SHARPENING)
    context = in_context(levels[0], found.at_level(levels, 0))
    return Step(number, levels, context, quantise(found.at_level(levels, number)), FIRST_OUTDOORS)


def _as_one_leaf(mask: np.ndarray, log_odds: np.ndarray, found: Look, levels: list[np.ndarray]) -> Components:
    """The largest piece, with the lesser ones near it tied on. The arrays change in place."""
    pieces = without_specks(find_components(mask))
    if pieces.count > 1:
        is_part = np.where(pieces.areas() > _LEAST_PART * pieces.areas().max(), np.inf, -np.inf)
        lines = bridges(pieces, is_part, found.at_level(levels, len(levels) - 1).take, _WIDEST_GAP)
        lines = lines[~mask.take(lines)]
        log_odds.put(lines, UNIT)
        mask.put(lines, True)
        pieces = find_components(mask)
        pieces = pieces.only(np.arange(pieces.count) == pieces.areas().argmax())
    return pieces
