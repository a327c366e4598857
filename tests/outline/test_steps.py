"""Each step of the default method earns its place: here is a picture that is right with it, and wrong without."""

import numpy as np
import pytest

from leafseg_core.imaging import polygons
from leafseg_core.outline import nomination, segment
from leafseg_core.outline.evidence import Steps
from leafseg_core.outline.refine import SURE
from leafseg_core.outline.wholes import settle_wholes
from tests.pictures import GREEN, blade, coverage, disc, leaf, line, overlap, photo

PAGE = (1170, 1654)  # half of A4 at 200 dpi


def with_and_without(step, rgb):
    return segment(rgb), segment(rgb, steps=Steps(**{step: False}))


def scan(*layers):
    return photo(
        *((polygons.fill(rings, PAGE).astype(np.float32), colour) for rings, colour in layers), paper=(245, 245, 245)
    )


def test_nomination_finds_holes_of_a_millimetre():
    holes = [disc((x, y), 4) for x in range(500, 1100, 60) for y in (480, 585, 690)]
    found, without = with_and_without("nomination", scan(([blade((200, 585), (1500, 585), 700), *holes], GREEN)))
    areas, rough = (np.array([polygons.area(hole) for hole in each.leaves[0].holes]) for each in (found, without))
    assert (len(areas), np.median(areas)) == pytest.approx((30, 50), rel=0.05)
    assert rough.sum() < 0.8 * areas.sum()


def test_tiny_leaves_are_found_beside_a_large_one():
    tiny = [blade((x, 1050), (x + 10, 1010), 18) for x in range(200, 1500, 130)]
    assert len(segment(scan(([blade((200, 450), (1300, 450), 600), *tiny], GREEN))).leaves) == 11


@pytest.mark.parametrize("colour", [(195, 150, 60), (200, 100, 75), (175, 140, 70)])
def test_a_light_vivid_leaf_is_nominated_beside_a_dark_one(colour):
    small = coverage([blade((560, 400), (640, 330), 60)])
    found = segment(photo((coverage([blade((60, 300), (450, 200), 260)]), (25, 50, 25)), (small, colour))).history.first
    contrast = nomination.contrast(found.levels[-2], len(found.levels) - 2, found.context)
    x, y = found.frame.from_photo(np.array([600.0, 365])).astype(int) // 2
    assert contrast[y, x] > nomination.EDGE


def test_judging_wholes_completes_a_leaf_and_drops_the_end_of_a_pencil():
    pencil = coverage([line((150, 470), (450, 470), 16)])
    found = segment(photo((pencil, (200, 40, 40)), (leaf(), GREEN))).history.first
    pencil_end = found.frame.from_photo(np.array([[400.0, 455], [450, 485]]))
    (left, top), (right, bottom) = np.sort(pencil_end, 0).astype(int) // 2
    levels, true = found.levels, found.mask[::2, ::2]
    partial = true.copy()
    partial[:, 160:200], partial[top:bottom, left:right] = False, True
    partial &= nomination.contrast(levels[-2], len(levels) - 2, found.context) > 0.5
    log_odds = np.where(partial, np.int8(SURE), np.int8(-SURE))
    nominees = nomination.nominate(levels[-2], len(levels) - 2, found.context, partial)
    settle_wholes(log_odds, nominees, levels, found.context)
    assert overlap(partial, true) < 0.7
    assert overlap(log_odds > 0, true) > 0.96
    assert not (log_odds[top:bottom, left:right] > 0).any()


def test_parting_makes_touching_leaves_separate_results():
    rings = [blade((60, 300), (300, 180), 150), blade((275, 205), (520, 130), 140), blade((300, 470), (420, 215), 150)]
    shares = [coverage([ring]) for ring in rings]
    found, without = with_and_without("parting", photo(*zip(shares, [GREEN, (85, 120, 40), (50, 85, 45)], strict=True)))
    assert [each.area_px for each in found.leaves] == pytest.approx(
        sorted((share.sum() for share in shares), reverse=True), rel=0.08
    )
    assert sum(each.area_px for each in found.leaves) == pytest.approx(coverage(rings).sum(), rel=0.005)
    assert len(without.leaves) == 1


def test_refinement_keeps_the_teeth():
    true = leaf(teeth=30) > 0.5
    found, without = (
        np.count_nonzero(each.mask != true) for each in with_and_without("refinement", photo((leaf(teeth=30), GREEN)))
    )
    assert found < without / 2


def test_the_graph_cut_holds_a_fine_needle_together():
    found, without = with_and_without("graph_cut", photo((coverage([line((150, 150), (520, 380), 1.5)]), (30, 55, 30))))
    assert np.ptp(found.leaves[0].outline, axis=0) == pytest.approx([370, 230], rel=0.03)
    assert all(np.ptp(each.outline[:, 0]) < 340 for each in without.leaves)
