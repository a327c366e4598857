"""The stage's way through: read the outline, decide what kind of leaf it is, fit it, and weigh the count."""

from dataclasses import replace

import numpy as np

from leafseg_core.leaflets import seeds
from leafseg_core.leaflets.axis import Midribs
from leafseg_core.leaflets.belief import CLOSE_CALL, find_doubt, is_only_lobed
from leafseg_core.leaflets.bites import find_bites
from leafseg_core.leaflets.blade import simple_leaf
from leafseg_core.leaflets.canvas import Canvas
from leafseg_core.leaflets.compound import compound_leaf
from leafseg_core.leaflets.pose import Pose
from leafseg_core.leaflets.reading import Reading, read_rim
from leafseg_core.leaflets.rim import Rim
from leafseg_core.leaflets.stalk import follow_stalk
from leafseg_core.leaflets.structure import Arrangement, LeafletEdits, Structure
from leafseg_core.leaflets.tissue import Tissue
from leafseg_core.leaflets.veins import Veins
from leafseg_core.outline import Leaf, Segmentation

RAGGED = "The outline is too ragged to read. Mend it with more strokes, or lay the leaf on paper."
NO_COUNT = {
    "bipinnate": "The leaflets are themselves divided, so they are not counted.",
    "needles": "Needles and scales are not counted.",
}


def find_leaflets(segmentation: Segmentation, leaf: Leaf, edits: LeafletEdits | None = None) -> Structure:
    """The arrangement, axis and leaflets of one of the segmentation's leaves."""
    tissue = Tissue.of(segmentation.photo, leaf)
    rim = Rim.of(leaf.outline, leaf.holes, Veins.of(tissue))
    edits = (edits or LeafletEdits()).on(leaf, segmentation.leaves)
    reading = read_rim(rim)
    kind, doubt = _decide_kind(reading, edits, segmentation.plain_background)

    if kind in NO_COUNT and not edits.added:
        ends = rim.points[[reading.foot, np.abs(rim.points - rim.points[reading.foot]).argmax()]]
        return Structure(kind, None, rim.in_photo(ends), (), None, doubt=NO_COUNT[kind])
    structure = None
    if kind != "simple" or edits.added:
        structure = _fit(segmentation, leaf, rim, reading, kind, edits)
    bites = find_bites(rim, reading, is_simple=structure is None)
    structure = replace(structure or simple_leaf(leaf.outline, rim, reading, tissue), bites=bites)
    is_users_count = edits.added or edits.removed or edits.confirmed or kind == "trifoliate"
    doubt = None if is_users_count else doubt or structure.doubt
    if doubt:
        return replace(structure, count=None, model=None, doubt=doubt, is_close_call=False)
    other_chance = 1 - reading.kinds["simple"] if structure.arrangement == "simple" else reading.kinds["simple"]
    is_close_kind = not edits.arrangements and other_chance > CLOSE_CALL
    is_close_call = not is_users_count and (structure.is_close_call or is_close_kind)
    return replace(structure, doubt=None, is_close_call=is_close_call)


def _decide_kind(reading: Reading, edits: LeafletEdits, is_on_sheet: bool) -> tuple[Arrangement, str | None]:
    if edits.arrangements:
        return edits.arrangements[-1][1], None
    odds = dict(reading.kinds)
    divided = odds["pinnate"] + odds["palmate"]  # three leaflets split their odds between these two
    odds["palmate" if odds["palmate"] > odds["pinnate"] else "pinnate"] = divided
    ranked = sorted(odds, key=odds.__getitem__, reverse=True)
    if is_on_sheet or ranked[0] not in NO_COUNT:
        return ranked[0], None
    # Among foliage, so frayed an outline is more often a failed one than a conifer's.
    return next(kind for kind in ranked if kind not in NO_COUNT), RAGGED


def _fit(
    segmentation: Segmentation,
    leaf: Leaf,
    rim: Rim,
    reading: Reading,
    kind: Arrangement,
    edits: LeafletEdits,
) -> Structure | None:
    """The compound leaf, with any doubt of its count; None if it turns out to be simple."""
    canvas = Canvas.of(segmentation.photo, leaf)
    is_palmate = kind == "palmate" or (kind != "pinnate" and reading.kinds["palmate"] > reading.kinds["pinnate"])
    pose = Pose.of(canvas, rim, follow_stalk(rim, reading.foot), is_palmate)
    added, removed = (canvas.from_photo(np.reshape(taps, (-1, 2))) for taps in (edits.added, edits.removed))
    midribs, mistakes = _read_midribs(canvas, reading, kind)
    midribs = seeds.with_points(canvas, pose, seeds.without(canvas, midribs, removed), added)
    if len(midribs) < 2:
        return None
    structure = compound_leaf(canvas, leaf, pose, midribs)
    is_ours = not (edits.added or edits.removed or edits.arrangements)
    if len(structure.leaflets) < 2 or (is_ours and is_only_lobed(leaf, structure, reading.kinds["simple"])):
        return None
    others = [other for other in segmentation.leaves if other is not leaf]
    return replace(
        structure, doubt=find_doubt(leaf, others, structure, mistakes), is_close_call=bool(mistakes > CLOSE_CALL)
    )


def _read_midribs(canvas: Canvas, reading: Reading, kind: Arrangement) -> tuple[Midribs, float]:
    """The leaflets that the outline shows, and how many mistakes to expect among them."""
    midribs = Midribs(canvas.from_photo(reading.bases), canvas.from_photo(reading.tips))
    is_long = np.abs(midribs.vectors) > seeds.SHORTEST
    midribs, beliefs = midribs[is_long], seeds.weigh(canvas, midribs[is_long], reading.beliefs[is_long])
    if kind == "trifoliate":
        return midribs[np.sort(np.argsort(beliefs)[-3:])], 0.0
    return midribs[(beliefs > 0.5) & (kind in ("pinnate", "palmate"))], np.minimum(beliefs, 1 - beliefs).sum()
