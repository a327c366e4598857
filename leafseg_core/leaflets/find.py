"""The stage's way through: read the outline, decide what kind of leaf it is, fit it, and weigh the count."""

from dataclasses import replace

import numpy as np

from leafseg_core.imaging.polygons import area, contains
from leafseg_core.leaflets import seeds
from leafseg_core.leaflets.axis import Midribs
from leafseg_core.leaflets.blade import simple_leaf
from leafseg_core.leaflets.canvas import Canvas
from leafseg_core.leaflets.compound import compound_leaf
from leafseg_core.leaflets.pose import Pose
from leafseg_core.leaflets.reading import Reading, read_rim
from leafseg_core.leaflets.rim import Rim, as_complex
from leafseg_core.leaflets.stalk import follow_stalk
from leafseg_core.leaflets.structure import Arrangement, LeafletEdits, Structure
from leafseg_core.outline import Leaf, Segmentation

MOST_MISTAKES = 1.5  # the number of wrong decisions that the tips' own probabilities lead us to expect
LEAST_EXPLAINED = 0.75  # the share of the leaf that its leaflets must cover
NO_COUNT = {
    "bipinnate": "The leaflets are themselves divided, so they are not counted.",
    "needles": "Needles and scales are not counted.",
}


def find_leaflets(segmentation: Segmentation, leaf: Leaf, edits: LeafletEdits | None = None) -> Structure:
    """The arrangement, axis and leaflets of one of the segmentation's leaves."""
    edits = edits or LeafletEdits()
    rim = Rim.of(leaf.outline, leaf.holes)
    reading = read_rim(rim)
    stalk = follow_stalk(rim, reading.foot)
    added, removed, confirmed = (_on_leaf(leaf, rim, taps) for taps in (edits.added, edits.removed, edits.confirmed))
    told = next((name for point, name in reversed(edits.arrangements) if len(_on_leaf(leaf, rim, (point,)))), None)
    kind = told or _likeliest(reading)

    if kind in NO_COUNT and not len(added):
        far_end = rim.points[np.abs(rim.points - stalk.path[0]).argmax()]
        return Structure(kind, None, rim.in_photo(np.append(stalk.path[0], far_end)), (), None, doubt=NO_COUNT[kind])
    if kind == "simple" and not len(added):
        return simple_leaf(leaf.outline, rim, stalk)

    is_palmate = kind == "palmate" or (kind != "pinnate" and reading.kinds["palmate"] > reading.kinds["pinnate"])
    canvas = Canvas.of(segmentation.photo, leaf)
    pose = Pose.of(canvas, rim, stalk, is_palmate)
    midribs, mistakes = _read_midribs(canvas, reading, kind)
    midribs = seeds.without(midribs, canvas.from_photo(removed))
    midribs = seeds.with_points(canvas, pose, midribs, canvas.from_photo(added))
    is_users_count = bool(len(added) or len(removed) or len(confirmed)) or told == "trifoliate"
    spared = None if told == "trifoliate" else canvas.from_photo(removed)
    if len(midribs) >= 2:
        structure = compound_leaf(canvas, leaf, pose, midribs, spared)
        if len(structure.leaflets) >= 2:
            doubt = None if is_users_count else _doubt(leaf, structure, mistakes)
            return replace(structure, count=None, doubt=doubt) if doubt else structure
    return simple_leaf(leaf.outline, rim, stalk)


def _likeliest(reading: Reading) -> Arrangement:
    odds = dict(reading.kinds)
    divided = odds["pinnate"] + odds["palmate"]  # three leaflets split their odds between these two
    odds["palmate" if odds["palmate"] > odds["pinnate"] else "pinnate"] = divided
    return max(odds, key=odds.__getitem__)


def _on_leaf(leaf: Leaf, rim: Rim, taps: tuple[tuple[float, float], ...]) -> np.ndarray:
    """The taps that are meant for this leaf: on it, or a finger's slip from it."""
    points = np.array(taps, float).reshape(-1, 2)
    if not len(points):
        return points
    slip = np.abs(as_complex(points)[:, None] - as_complex(leaf.outline)).min(1)
    return points[contains(leaf.outline, points) | (slip < 0.04 * rim.radius)]


def _read_midribs(canvas: Canvas, reading: Reading, kind: Arrangement) -> tuple[Midribs, float]:
    """The leaflets that the outline shows, and how many mistakes to expect among them."""
    midribs = Midribs(canvas.from_photo(reading.bases), canvas.from_photo(reading.tips))
    is_long = np.abs(midribs.vectors) > seeds.SHORTEST
    midribs, beliefs = midribs[is_long], seeds.weigh(canvas, midribs[is_long], reading.beliefs[is_long])
    if kind == "trifoliate":
        return midribs[np.sort(np.argsort(beliefs)[-3:])], 0.0
    return midribs[(beliefs > 0.5) & (kind in ("pinnate", "palmate"))], np.minimum(beliefs, 1 - beliefs).sum()


def _doubt(leaf: Leaf, structure: Structure, mistakes: float) -> str | None:
    if mistakes > MOST_MISTAKES:
        return "The leaflets are too hard to tell apart for a sure count."
    if sum(area(leaflet.contour) for leaflet in structure.leaflets) < LEAST_EXPLAINED * leaf.area_px:
        return "Much of the leaf fits no leaflet, so there is no sure count."
    return None
