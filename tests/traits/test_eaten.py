from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from leafseg_core.analysis import Edits, advance
from leafseg_core.imaging.photo import as_photo
from leafseg_core.leaflets.structure import Bite
from leafseg_core.outline import Leaf
from tests import pictures
from tests.leaflets import compound_pictures as drawn
from tests.traits.shapes import dense, ellipse, measured, mirrored, points, simple
from tests.traits.test_words import oak, star

BITES = pictures.coverage([pictures.disc((350, 175), 38), pictures.disc((450, 315), 26)])


def traits_of(coverage, **edits):
    return advance(as_photo(pictures.photo((coverage, pictures.GREEN))), Edits(traits=edits), "traits").leaves[0].traits


@pytest.mark.parametrize("teeth", [0, 14])
def test_bites_are_restored_with_no_line(teeth):
    whole = pictures.leaf(teeth=teeth)
    traits = traits_of(whole * (1 - BITES))
    assert len(traits.patches) == 2
    assert traits.restored.px == approx((whole * BITES).sum(), rel=0.2)
    assert (traits.eaten_percent, traits.words.shape, traits.warnings) == (0, traits_of(whole).words.shape, ())


@pytest.mark.parametrize("flank", [star(), oak()], ids=["star", "oak"])
def test_sinuses_are_no_bites(flank):
    leaf = pictures.coverage([points(mirrored(flank) * 0.75 + 200 + 262j), pictures.line((90, 262), (230, 262), 5)])
    assert traits_of(leaf).eaten_with_margin_percent == 0


def test_a_bite_belongs_to_its_leaflet_and_the_gaps_to_none():
    leaflets = drawn.pinnate(2, spacing=150, length=190, width=100)
    whole, bite = drawn.coverage(leaflets), pictures.coverage([pictures.disc((610, 310), 24)])
    assert traits_of(whole).restored.px == 0
    traits = traits_of(whole * (1 - bite))
    assert [leaflet.restored.px for leaflet in traits.leaflets] == approx([0, 0, (whole * bite).sum(), 0, 0], rel=0.3)


def test_a_leaf_that_runs_out_of_the_frame_is_not_eaten_there():
    leaf, structure = notched(60, shift=-400j)
    flat = Bite(
        points(np.linspace(520, 680, 9) + 0j), points(np.linspace(520, 680, 9) - 20j * np.sin(np.linspace(0, np.pi, 9)))
    )
    assert measured((leaf, replace(structure, bites=(flat,)))).restored.px == 0


def notched(depth, half_width=100, shift=0):
    """A blade of 600 by 200 with a square notch, and the bite that would mend it."""
    notch = 300 + np.array([-half_width, -half_width + depth * 1j, half_width + depth * 1j, half_width]) - 100j
    ring = dense(np.array([0, -100j, *notch, 600 - 100j, 600, 600 + 100j, 100j])) + 500 + 500j + shift
    edge = dense(notch)[: 2 * depth + 2 * half_width + 4 : 4] + 500 + 500j + shift
    bite = Bite(points(edge), points(notch[[0, 3]] + 500 + 500j + shift))
    structure = simple(ellipse(), move=lambda numbers: numbers + 500 + 500j + shift)[1]
    return Leaf(points(ring), (), 120000 - 2 * half_width * depth), replace(structure, bites=(bite,))


def test_a_tap_rejects_a_patch_and_a_line_replaces_it():
    assert measured(notched(60)).restored.px == approx(12000, rel=0.01)
    rejected = measured(notched(60), rejected=[(800, 430)])
    assert (rejected.restored.px, len(rejected.restoration.rejected)) == (0, 1)
    for line, area in (([(690, 430), (910, 430)], 6000), ([(700, 400), (700, 380), (900, 380), (900, 400)], 16000)):
        assert measured(notched(60), margins=[line]).restored.px == approx(area, rel=0.02)


def test_a_large_guess_is_flagged_until_the_user_draws_it():
    assert [warning.code for warning in measured(notched(120, 200)).warnings] == ["much-eaten"]
    assert measured(notched(120, 200), margins=[[(600, 400), (1000, 400)]]).warnings == ()
