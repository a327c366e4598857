import numpy as np
import pytest

from leafseg_core.imaging.resize import resize
from leafseg_core.leaflets import find_leaflets
from leafseg_core.outline import segment
from leafseg_core.outline.natural import find_among_foliage
from tests import pictures
from tests.leaflets import compound_pictures as drawn


def marks(*rings):
    return (pictures.coverage(rings) > 0.5).astype(np.int8)


def test_strokes_on_the_top_leaflets_give_the_whole_leaf():
    leaflets = drawn.pinnate()
    rgb, strokes = drawn.among_foliage(drawn.coverage(leaflets)), marks(*map(drawn.stroke_on, leaflets[2:5]))
    assert not segment(rgb).plain_background
    found = segment(rgb, strokes)
    assert pictures.overlap(found.mask, drawn.coverage(leaflets) > 0.5) > 0.93
    assert find_leaflets(found, found.leaves[0]).count == 7


def test_a_simple_leaf_is_found_and_its_twin_is_not():
    stroked, twin = (pictures.coverage([pictures.blade((150, y), (520, y), 170)]) for y in (150, 390))
    found = segment(drawn.among_foliage(stroked + twin), marks(pictures.line((230, 150), (420, 150), 20)))
    assert pictures.overlap(found.mask, stroked > 0.5) > 0.95
    assert find_leaflets(found, found.leaves[0]).arrangement == "simple"


def test_strokes_are_obeyed():
    strokes = marks(pictures.line((280, 270), (400, 250), 20)) - marks(pictures.disc((480, 235), 15))
    mask = find_among_foliage(drawn.among_foliage(pictures.leaf()), strokes)
    assert mask[strokes > 0].all()
    assert not mask[strokes < 0].any()


@pytest.mark.parametrize("shape", [(3, 4), (40, 1500), (1400, 1100)])
def test_one_marked_pixel_is_enough_at_any_size(shape):
    strokes = np.zeros(shape, np.int8)
    strokes[-1, -1] = 1
    mask = find_among_foliage(resize(drawn.among_foliage(pictures.leaf()), shape), strokes)
    assert max(mask.shape) == min(max(shape), 1024)
    assert mask[-1, -1]
