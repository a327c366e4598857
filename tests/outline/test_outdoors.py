import numpy as np
import pytest

from leafseg_core.imaging.resize import resize
from leafseg_core.leaflets import find_leaflets
from leafseg_core.outline import correct, segment
from leafseg_core.outline.strokes import Stroke
from tests import pictures
from tests.leaflets import compound_pictures as drawn

UPPER, LOWER = (pictures.coverage([pictures.blade((130, y), (540, y), 180)]) for y in (150, 385))


def test_one_leaf_among_foliage_needs_no_touch():
    found = segment(drawn.among_foliage(pictures.leaf()))
    assert (found.plain_background, len(found.leaves), found.warnings) == (False, 1, ())
    assert pictures.overlap(found.mask, pictures.leaf() > 0.5) > 0.95


def test_a_compound_leaf_comes_whole_with_its_count():
    true = drawn.coverage(drawn.pinnate())
    found = segment(drawn.among_foliage(true))
    assert pictures.overlap(found.mask, true > 0.5) > 0.9
    assert find_leaflets(found, found.leaves[0]).count == 7


@pytest.mark.parametrize(("true", "y"), [(UPPER, 150), (LOWER, 385)], ids=["upper", "lower"])
def test_a_tap_or_a_dot_picks_one_of_two(true, y):
    first = segment(drawn.among_foliage(UPPER + LOWER))
    dot = (pictures.coverage([pictures.disc((330, y), 8)]) > 0.5).astype(np.int8)
    for found in (correct(first, taps=[(330, y)]), correct(first, dot)):
        assert len(found.leaves) == 1
        assert pictures.overlap(found.mask, true > 0.5) > 0.93


def test_a_not_leaf_stroke_only_ever_takes_away():
    picked = correct(segment(drawn.among_foliage(UPPER + LOWER)), taps=[(330, 150)])
    for x in (200, 330, 480):
        mask = correct(picked, [Stroke([(x, 120), (x + 20, 180)], 8, is_leaf=False)], [(330, 150)]).mask
        assert not (mask & ~picked.mask)[260:].any()
        assert not mask[150, x + 10]


@pytest.mark.parametrize("shape", [(3, 4), (40, 1500), (1400, 1100)])
def test_one_marked_pixel_is_enough_at_any_size(shape):
    strokes = np.zeros(shape, np.int8)
    strokes[-1, -1] = 1
    assert segment(resize(drawn.among_foliage(pictures.leaf()), shape), strokes).leaves
