import numpy as np
import pytest

from leafseg_core.outline.paper import segment_by_paper
from leafseg_core.outline.paper.em import DRAWN_LEAF_REGION, colour_bins, leaf_log_odds
from leafseg_core.outline.paper.lighting import even_lighting
from leafseg_core.outline.paper.method import post_process
from tests.pictures import GREEN, coverage, leaf, line, overlap, photo

pytestmark = pytest.mark.desktop
LEAF = leaf()
DIM = photo((LEAF, GREEN), paper=(150, 170, 210), light=np.linspace(0.45, 1, 525)[:, None])


def test_dim_tinted_paper_becomes_evenly_white():
    assert np.percentile(even_lighting(DIM)[LEAF == 0], [1, 99]) == pytest.approx(235, abs=14)


def test_the_whole_method():
    assert overlap(segment_by_paper(DIM), LEAF > 0.5) > 0.97


def test_weighting_lets_em_find_a_needle():
    needle = coverage([line((100, 100), (300, 200), 3)])
    assert overlap(leaf_log_odds(colour_bins(photo((needle, GREEN))), DRAWN_LEAF_REGION) > 0, needle > 0.5) > 0.8


def test_post_processing_drops_the_table_and_crumbs():
    mask = LEAF > 0.5
    mask[:, 600:] = mask[20:24, 20:24] = True
    assert (post_process(mask) == (LEAF > 0.5)).all()
