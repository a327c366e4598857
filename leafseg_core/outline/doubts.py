"""Know when an outline may be wrong, and say why and what to do about it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from leafseg_core.outline.evidence import Evidence
from leafseg_core.outline.pyramid import green, pixel_size, under
from leafseg_core.outline.result import Doubt, Leaf

NO_LEAF = Doubt("no-leaf", "No leaf was found. Fill half the frame with one leaf, or tap it.")
CUT_OFF = Doubt("leaf-cut-off", "The leaf runs out of the frame. Step back and take the photo again.")
TOO_DARK = Doubt("too-dark", "There is too little light. Move into the open and take the photo again.")
BLURRED = Doubt("blurred", "The leaf's edge is blurred. Hold still, tap to focus, and take the photo again.")
SHADOW = Doubt("shadow", "A deep shadow crosses the leaf. Move your hand or the phone out of the light.")
CROWDED = Doubt("crowded", "There are too many small things to look at each, so the smallest leaves may be missing.")
DOUBTFUL = Doubt("doubtful-boundary", "Part of the outline is uncertain. Check it, and correct it with a stroke.")
TOUCHING = Doubt("leaves-touch", "This may be several leaves that touch. If so, part them with a Not leaf stroke.")
IN_PIECES = Doubt("leaf-in-pieces", "This may be part of another leaf. If so, join them with a Leaf stroke.")
MAYBE_NO_LEAF = Doubt("maybe-no-leaf", "This may be no leaf. If it is none, tap it to drop it.")
LEFT_OUT = Doubt(
    "leaf-left-out", "Something that is dashed may be a leaf. If so, tap it with Add or drop.", spares_leaves=True
)
UNCLEAR = Doubt(
    "leaf-unclear", "The leaf is hard to tell from what lies behind it. Tap it, or hold it against a plain background."
)

_PROBES = 96  # places along the outline at which its edge is examined
_PROBE_DEPTHS = np.array([-7, -1.5, 1.5, 7])  # outwards, in pixels of a 700 px photo
_DARKEST = 45  # green level of the brighter of leaf and paper
_LEAST_SHARPNESS = 0.42  # share of an edge's contrast that lies within three pixels
_SOFT_BELOW, _LEAST_FADE = 0.35, 0.1  # of the contrast too
_CLEAR_CONTRAST = 25
_MOST_SOFT = 0.06  # of the outline
_DEEPEST_SHADE = 0.42  # the darker quarter of the paper around the leaf, over the brighter quarter
_LIGHTEST_SHADE = 0.7
MOST_UNCERTAIN = 0.17  # see `Evidence.expected_error`
_SURELY_A_LEAF_OUTDOORS = 6.0  # log-odds
# Of the judge's log-odds:
_SURELY_LEAF, _MOST_SEVERAL, _MOST_FRAGMENT, _MOST_MISDRAWN = 1.0, 1.0, 1.0, 1.0


def find_doubts(
    evidence: Evidence, leaves: Sequence[Leaf], traced: Sequence[Leaf], confirmed: Sequence[Leaf]
) -> tuple[Doubt, ...]:
    """`traced` are the evidence's pieces, in their order. The user has said that those `confirmed` are leaves."""
    if not leaves:
        return (NO_LEAF,)
    of_pieces = dict(zip(traced, _of_each_piece(evidence), strict=True))
    edge = _across_edge(evidence, leaves[0])
    of_photo = tuple(_of_the_photo(evidence, edge))
    if not evidence.is_outdoors and BLURRED not in of_photo and _strays_from_the_edge(edge):
        of_pieces[leaves[0]] = list(dict.fromkeys([*of_pieces.get(leaves[0], ()), DOUBTFUL]))
    of_leaves = (
        replace(doubt, leaf=leaf)
        for leaf in leaves
        for doubt in of_pieces.get(leaf, ())
        if doubt != MAYBE_NO_LEAF or leaf not in confirmed
    )
    return (*of_photo, *of_leaves)


def is_lightly_shaded(evidence: Evidence, leaf: Leaf) -> bool:
    """A shadow that is worth moving a hand for, though not worth taking a finished photo again."""
    return not evidence.is_outdoors and _is_shaded(_across_edge(evidence, leaf)[-1], _LIGHTEST_SHADE)


def _of_the_photo(evidence: Evidence, edge: np.ndarray) -> Iterator[Doubt]:
    deep, far = edge[[0, -1]]
    if _quartiles(np.maximum(deep, far))[2] < _DARKEST:
        yield TOO_DARK
    if evidence.is_outdoors:  # where the background is out of focus and in shade by nature
        return
    contrast, sharpness = _contrast_and_sharpness(edge)
    if _quartiles(sharpness)[1] < _LEAST_SHARPNESS and _quartiles(contrast)[1] > 10:
        yield BLURRED
    if _is_shaded(far, _DEEPEST_SHADE):
        yield SHADOW
    if not evidence.saw_everything:
        yield CROWDED


def _of_each_piece(evidence: Evidence) -> list[list[Doubt]]:
    pieces, verdicts = evidence.pieces, evidence.verdicts
    holds = {CUT_OFF: pieces.frame_contact() > 1}  # a tip that only grazes the frame is not cut off
    if evidence.is_outdoors:
        is_unclear = evidence.expected_error > MOST_UNCERTAIN or evidence.has_leaf < _SURELY_A_LEAF_OUTDOORS
        # A stalk goes on to the twig, and a spill into a neighbour is not the frame's fault.
        is_cut_off = (pieces.frame_contact() > 0.15 * np.sqrt(pieces.areas())) & (not is_unclear)
        holds = {CUT_OFF: is_cut_off, UNCLEAR: np.full(pieces.count, is_unclear)}
    if verdicts:
        holds[MAYBE_NO_LEAF] = verdicts.is_leaf < _SURELY_LEAF
        holds[TOUCHING] = verdicts.is_several > _MOST_SEVERAL
        holds[IN_PIECES] = (verdicts.is_fragment > _MOST_FRAGMENT) & (pieces.count > 1)
        holds[DOUBTFUL] = verdicts.is_misdrawn > _MOST_MISDRAWN
    return [[doubt for doubt, of_each in holds.items() if of_each[piece]] for piece in range(pieces.count)]


def _across_edge(evidence: Evidence, leaf: Leaf) -> np.ndarray:
    """(depths, probes) green levels on lines that cross the outline."""
    at, count = np.arange(_PROBES) * len(leaf.outline) // _PROBES, len(leaf.outline)
    here, ahead, behind = (leaf.outline[(at + step) % count] for step in (0, 3, -3))
    along, reach = ahead - behind, pixel_size(evidence.mask) * evidence.frame.zoom[0]
    outwards = along[:, ::-1] * (1, -1) * (reach / (np.hypot(*along.T)[:, None] + 1e-9))
    return green(under(evidence.levels[-1], evidence.frame.from_photo(here + outwards * _PROBE_DEPTHS[:, None, None])))


def _contrast_and_sharpness(edge: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    deep, inner, outer, far = edge
    contrast = np.abs(far - deep)
    return contrast, np.abs(outer - inner) / (contrast + 1)


def _strays_from_the_edge(edge: np.ndarray) -> bool:
    """Whether a stretch of the outline lies on a slope and not on a step, as it does round a shadow."""
    contrast, sharpness = _contrast_and_sharpness(edge)
    deep, inner, _, far = edge
    fades_within = (inner - deep) * np.sign(far - deep) > _LEAST_FADE * contrast  # or the shadow lies all outside
    is_soft = (sharpness < _SOFT_BELOW) & (contrast > _CLEAR_CONTRAST) & fades_within
    of_five = np.convolve(np.append(is_soft, is_soft[:4]), np.ones(5), "valid")
    return bool((of_five >= 4).mean() > _MOST_SOFT)


def _is_shaded(paper: np.ndarray, deepest: float) -> bool:
    darker, _, brighter = _quartiles(paper)
    return darker + 10 < deepest * (brighter + 10)


def _quartiles(values: np.ndarray) -> list[float]:
    return np.sort(values)[_PROBES // 4 :: _PROBES // 4].tolist()
