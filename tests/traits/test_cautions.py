from dataclasses import replace

import numpy as np
import pytest

from leafseg_core.analysis import analyze
from leafseg_core.export.result import result_json
from leafseg_core.imaging.contours import trace
from leafseg_core.imaging.photo import as_photo
from leafseg_core.imaging.polygons import area
from leafseg_core.leaflets import LeafletEdits, find_leaflets, seeds
from leafseg_core.leaflets.tissue import Tissue
from leafseg_core.outline import Leaf, judge, segment
from leafseg_core.traits import cautions
from leafseg_core.traits.edits import TraitEdits
from leafseg_core.traits.measure import measure
from leafseg_core.traits.palette import Palette
from tests import pictures
from tests.leaflets import compound_pictures as drawn
from tests.pictures import GREEN, PAPER
from tests.traits.spotted import spotted

LEAF, PATCH = pictures.leaf(), pictures.disc((350, 262), 28)
OUTLINE = max(trace(LEAF > 0.5), key=area)


def codes(rgb, **options):
    return result_json(analyze(rgb, skip="species", **options))["leaves"][0]["cautions"]


def with_patch(colour):
    photo = as_photo(pictures.photo((LEAF, GREEN), (pictures.coverage([PATCH]), colour)))
    return photo, Tissue.of(photo, Leaf(OUTLINE, (), area(OUTLINE)))


def test_an_ordinary_leaf_has_none():
    assert codes(spotted()) == codes(pictures.photo((drawn.coverage(drawn.pinnate()), GREEN))) == ""


def test_a_brown_leaf_is_not_called_healthy_in_silence_unless_its_colours_were_taught():
    brown = (130, 85, 40)
    assert codes(spotted((), brown)) == "not-green"
    assert codes(spotted((), brown), palette=Palette((brown,), ((30, 20, 10),))) == ""


@pytest.mark.parametrize(
    ("shade", "is_cautioned"), [(np.multiply(PAPER, 0.35), True), (np.multiply(GREEN, 0.6), False)]
)
def test_a_filled_hole_in_shade_is_told_from_shaded_tissue(shade, is_cautioned):
    assert cautions.against_background(*with_patch(shade), [], np.array(PAPER)) == [cautions.PALE] * is_cautioned


@pytest.mark.parametrize(("seen", "is_cautioned"), [((200, 140, 115), True), (np.multiply(PAPER, 0.6), False)])
def test_a_finger_is_told_from_a_shaded_hole(seen, is_cautioned):
    photo, _ = with_patch(seen)
    tissue = Tissue.of(photo, Leaf(OUTLINE, (PATCH[::-1],), area(OUTLINE)))
    assert cautions.against_background(photo, tissue, [PATCH], np.array(PAPER)) == [cautions.COVERED] * is_cautioned


def test_mildew_is_mentioned_unless_it_was_counted():
    _, tissue = with_patch((170, 190, 160))
    assert cautions.of_colour(tissue, tissue.mask) == [cautions.DISCOLOURED]
    assert cautions.of_colour(tissue, tissue.mask & ~tissue.within(PATCH)) == []


def test_outdoors_the_stalk_and_the_share_eaten_are_doubted():
    found = segment(spotted())
    traits = measure(found.photo, found.leaves[0], find_leaflets(found, found.leaves[0]), is_on_paper=False)
    assert traits.cautions == (cautions.STALK_UNSEEN, cautions.OUTDOORS)


def test_needles_are_not_called_unbitten_in_silence():
    found = segment(spotted())
    structure = find_leaflets(found, found.leaves[0], LeafletEdits(arrangements=(((350, 262), "needles"),)))
    assert cautions.of_shape(found.leaves[0], structure, TraitEdits(), True) == [cautions.MARGIN_UNREAD]


def test_a_hole_that_the_judge_is_unsure_of_is_mentioned_for_its_own_leaf(monkeypatch):
    left, right = (
        pictures.coverage([pictures.blade((x, 480), (x, 60), width)]) for x, width in ((190, 220), (510, 180))
    )
    rgb = pictures.photo((left + right - pictures.coverage([pictures.disc((510, 280), 20)]), GREEN))
    assert [found.traits.cautions for found in analyze(rgb, skip="species").leaves] == [(), ()]

    def unsure_of_holes(regions, *rest, verdicts=judge.verdicts):
        found = verdicts(regions, *rest)
        return replace(found, is_leaf=np.where(regions.areas() < 2000, -0.5, found.is_leaf))

    monkeypatch.setattr(judge, "verdicts", unsure_of_holes)
    assert [found.traits.cautions for found in analyze(rgb, skip="species").leaves] == [(), (cautions.HOLES,)]


def test_a_count_is_a_close_call_until_the_user_has_checked_it(monkeypatch):
    found = segment(pictures.photo((drawn.coverage(drawn.pinnate()), GREEN)))
    leaf = found.leaves[0]
    monkeypatch.setattr(seeds, "weigh", lambda _canvas, _midribs, beliefs: np.minimum(beliefs, 0.9))
    structure = find_leaflets(found, leaf)
    assert (structure.count, measure(found.photo, leaf, structure, is_on_paper=True).cautions) == (
        7,
        (cautions.CLOSE_COUNT,),
    )
    assert not find_leaflets(found, leaf, LeafletEdits(confirmed=(tuple(leaf.outline[0]),))).is_close_call


def test_what_another_leaf_hides_is_not_eaten():
    cover = pictures.disc((400, 150), 60)
    found = segment(pictures.photo((LEAF * (1 - pictures.coverage([cover])), GREEN)))
    (leaf,) = found.leaves
    structure = find_leaflets(found, leaf)
    alone, covered = (
        measure(found.photo, leaf, structure, is_on_paper=True, leaves=leaves)
        for leaves in ([leaf], [leaf, Leaf(cover, (), area(cover))])
    )
    assert alone.eaten_with_margin_percent > 5
    assert (covered.eaten_with_margin_percent, covered.cautions) == (0, (cautions.HIDDEN,))
