"""Recover the stalks that the networks took for shadows or pen lines.

A dark or reddish stalk can look just like a shadow, above all on coloured paper. But a thin dark line is a stalk
if it runs from one piece of leaf to another, or leads well away from a leaf that has none.
"""

import numpy as np

from leafseg_core.imaging.components import Components, find_components
from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.outline.evidence import Evidence
from leafseg_core.outline.pyramid import green
from leafseg_core.outline.refine import doubled
from leafseg_core.outline.survey import Survey

_WIDEST_LEVEL = 560
_HALF_WIDTH = 1 / 110  # of the long side: the thickest line that is looked for
_LINKING, _LONE = 0.1, 0.27  # how much darker than the paper on both sides, in some channel
_LONG = 0.08  # of the long side
_RULED_OUT = -5.5  # survey log-odds; where many long lines lie below it, they are the paper's own


def missed_stalks(evidence: Evidence, pieces: Components, is_leaf: np.ndarray) -> np.ndarray | None:
    """Their mask at the finest level, or None if there are none."""
    if not is_leaf.any() or (is_leaf.sum() == 1 and not _has_stray_line(evidence, pieces.mask(is_leaf))):
        return None
    level = max(number for number, pixels in enumerate(evidence.levels) if max(pixels.shape) <= _WIDEST_LEVEL)
    pixels, factor = evidence.levels[level], 1 << (len(evidence.levels) - 1 - level)
    leaves = pieces.runs.paint((np.cumsum(is_leaf) * is_leaf).astype(np.int16)[pieces.owner])[::factor, ::factor]
    radius = max(1, round(_HALF_WIDTH * max(pixels.shape)))
    channels = ((pixels >> shift).astype(np.uint8) for shift in (0, 8, 16))
    darkness = np.maximum.reduce([_darkness(channel, radius) for channel in channels])
    lines = find_components((darkness > _LINKING) & (leaves == 0))

    line_at, beside = lines.runs.paint((lines.owner + 1).astype(np.int32)), dilate(leaves, 2)
    touching = np.flatnonzero((beside > 0) & (line_at > 0))
    least, most = np.full(lines.count + 1, pieces.count + 1), np.zeros(lines.count + 1, int)
    np.minimum.at(least, line_at.take(touching), beside.take(touching))
    np.maximum.at(most, line_at.take(touching), beside.take(touching))
    links, is_lone = (least < most)[1:], (most[1:] > 0) & (lines.mean_at(darkness, 0.5) > _LONE)
    if is_lone.any():
        is_lone &= _lead_away(lines, leaves > 0, radius)
    is_stalk = (links | is_lone) & ~_are_the_background(lines, evidence.survey, max(pixels.shape))
    if not is_stalk.any():
        return None
    found = lines.mask(is_stalk)
    core = found & (darkness >= 0.5 * dilate(darkness * found))  # the darker half of a line's blurred profile
    core |= lines.mask(is_stalk & links)  # but a link must not break
    last_step = dilate(core, 3) & erode(dilate(core | (leaves > 0), 2), 2)  # a line fades as it nears the leaf
    found = (core | last_step).view(np.int8)
    for finer in evidence.levels[level + 1 :]:
        found = doubled(found, finer.shape)
    return found.view(bool)


def _lead_away(lines: Components, leaves: np.ndarray, radius: int) -> np.ndarray:
    # A line no longer than the stalk that the leaf already has is that stalk's shadow.
    known = find_components(leaves & ~dilate(erode(leaves, radius), 3 * radius)).extents().max(initial=0)
    return (lines.mean_at(~dilate(leaves, 2 * radius), 0.5) > 0.4) & (lines.extents() > 1.3 * known)


def _are_the_background(lines: Components, survey: Survey, long_side: int) -> np.ndarray:
    """Lines beyond the sheet, and those of ruled paper."""
    on_sheet = lines.mean_at(survey.classes[0], 0.5) < 0.5
    is_ruled_out = lines.mean_at(survey.log_odds, 0.5) <= _RULED_OUT
    is_ruled = np.count_nonzero(on_sheet & is_ruled_out & (lines.extents() > _LONG * long_side)) > 3
    return ~on_sheet | (is_ruled_out & is_ruled)


def _has_stray_line(evidence: Evidence, mask: np.ndarray) -> bool:
    """A quick look at the coarsest level, which spares most photos the search."""
    factor = 1 << (len(evidence.levels) - 1)
    near = dilate(mask[:: factor // 4, :: factor // 4], 4)[::4, ::4]
    is_line = _darkness(green(evidence.levels[0]), 1) > 0.04
    return bool(np.count_nonzero(is_line & ~near & dilate(near, 2)) > 1)


def _darkness(channel: np.ndarray, radius: int) -> np.ndarray:
    around = erode(dilate(channel, radius), radius).astype(np.float32)
    return (around - channel) / (around + 30)
