from dataclasses import replace

import numpy as np
import pytest

from leafseg_core.imaging.filters import blur
from leafseg_core.outline import correct, judge, main_leaf, segment
from tests import pictures
from tests.leaflets import compound_pictures as drawn


def test_a_fragment_that_could_not_be_joined_is_warned_of(monkeypatch):
    def with_a_fragment(regions, *rest, verdicts=judge.verdicts):
        is_smallest = regions.areas() == regions.areas().min()
        return replace(verdicts(regions, *rest), is_fragment=np.where(is_smallest, 2.0, -5.0))

    monkeypatch.setattr(judge, "verdicts", with_a_fragment)
    blades = [pictures.blade((x, 480), (x, 60), width) for x, width in ((170, 220), (540, 180))]
    found = segment(pictures.photo((pictures.coverage(blades), pictures.GREEN)))
    assert [(doubt.code, doubt.leaf) for doubt in found.warnings] == [("leaf-in-pieces", found.leaves[1])]


def test_a_sure_outline_of_what_may_be_no_leaf_is_warned_of(monkeypatch):
    look = main_leaf.look
    monkeypatch.setattr(main_leaf, "look", lambda *arguments: replace(look(*arguments), has_leaf=2.0))
    assert [doubt.code for doubt in segment(drawn.among_foliage(pictures.leaf())).warnings] == ["leaf-unclear"]


def test_an_outline_that_runs_through_a_soft_edge_is_doubted():
    sharp = pictures.leaf(teeth=0)
    fading = np.where((np.arange(525)[:, None] > 300) & (np.abs(np.arange(700) - 400) < 90), blur(sharp, 6), sharp)
    warnings = [segment(pictures.photo((share, pictures.GREEN))).warnings for share in (sharp, fading)]
    assert [[doubt.code for doubt in each] for each in warnings] == [[], ["doubtful-boundary"]]


@pytest.mark.parametrize(
    ("ring", "is_mentioned"),
    [
        (pictures.blade((560, 420), (640, 400), 60), True),
        (pictures.disc((600, 410), 35), False),
        (pictures.line((550, 420), (650, 400), 50), False),
    ],
)
def test_a_brown_leaf_that_is_set_aside_is_mentioned_but_no_coin_or_label(monkeypatch, ring, is_mentioned):
    def only_the_largest(regions, *rest, verdicts=judge.verdicts):
        return replace(verdicts(regions, *rest), is_leaf=np.where(regions.areas() > 20_000, 8.0, -8.0))

    monkeypatch.setattr(judge, "verdicts", only_the_largest)
    rgb = pictures.photo((pictures.leaf(), pictures.GREEN), (pictures.coverage([ring]), (120, 70, 35)))
    found = segment(rgb)
    assert (len(found.leaves), len(found.set_aside)) == (1, 1)
    assert [doubt.code for doubt in found.warnings] == ["leaf-left-out"] * is_mentioned
    assert found.doubts_of(found.leaves[0]) == []
    assert [correct(found, taps=[(600, 410, is_leaf)]).warnings for is_leaf in (0, 1)] == [(), ()]
