from dataclasses import asdict

import numpy as np
import pytest
from pytest import approx

from leafseg_core.analysis import Edits, advance
from leafseg_core.imaging.colour import lab
from leafseg_core.imaging.photo import as_photo
from leafseg_core.traits.palette import Palette, colours_along
from tests import pictures
from tests.leaflets import compound_pictures as drawn
from tests.traits.spotted import BROWN, SPOTS, SPOTS_PERCENT, YELLOW, spotted


def traits_of(rgb, palette=None):
    edits = Edits(scale={"kind": "fixed", "size": 100}, palette=palette and asdict(palette))
    return advance(as_photo(rgb), edits, "traits").leaves[0].traits


def test_lesions_are_counted_sized_and_told_dead_from_yellowed():
    traits = traits_of(spotted())
    assert traits.severity.total == approx(SPOTS_PERCENT, rel=0.25)
    assert (traits.severity.count, traits.is_taught) == (2, False)
    for lesion, (centre, radius, colour) in zip(traits.disease.lesions, SPOTS, strict=True):
        assert lesion.centre == approx(centre, abs=2)
        assert lesion.area.px == approx(np.pi * radius**2, rel=0.3)
        assert lesion.area.cm == approx(lesion.area.px / traits.px_per_cm**2)
        assert lesion.dead_share == approx(float(colour == BROWN), abs=0.2)
    assert sum(lesion.area.px for lesion in traits.disease.lesions) == approx(
        traits.severity.total / 100 * traits.area.px, rel=0.02
    )


@pytest.mark.parametrize("colour", [pictures.GREEN, (140, 40, 35), (70, 35, 50), (170, 160, 50)])
def test_a_leaf_of_one_colour_is_healthy(colour):
    assert traits_of(spotted((), colour)).severity.total < 0.3


def test_a_shadow_and_pale_veins_are_no_disease():
    veins = pictures.coverage([pictures.line((x, 290 - (x - 220) / 5), (x + 40, 210), 2) for x in range(260, 460, 40)])
    light = np.interp(np.arange(700), (370, 385), (1, 0.6))
    rgb = pictures.photo((pictures.leaf(), pictures.GREEN), (veins * pictures.leaf(), (120, 160, 80)), light=light)
    assert traits_of(rgb).severity.total < 0.3


def test_each_lesion_belongs_to_its_leaflet():
    leaflets = drawn.pinnate()
    spot = pictures.coverage([pictures.disc(drawn.middle(leaflets[4]), 12)])
    traits = traits_of(pictures.photo((drawn.coverage(leaflets), pictures.GREEN), (spot, BROWN)))
    assert [lesion.leaflet for lesion in traits.disease.lesions] == [5]
    assert [leaflet.severity.count for leaflet in traits.leaflets] == [0, 0, 0, 0, 1, 0, 0]
    assert traits.leaflets[4].severity.total == approx(100 * spot.sum() / traits.leaflets[4].area.px, rel=0.3)


def test_a_palette_finds_what_the_network_would_not():
    bluish = (50, 110, 75)
    traits = traits_of(spotted([((340, 265), 24, bluish)]), Palette((pictures.GREEN,), (bluish,)))
    assert (traits.severity.count, traits.is_taught) == (1, True)
    assert traits.disease.lesions[0].area.px == approx(np.pi * 24**2, rel=0.08)


def test_one_kind_of_tissue_can_be_taught_alone():
    lesion, *blends = traits_of(spotted(), Palette(healthy=(YELLOW, pictures.GREEN))).disease.lesions
    assert sum(each.area.px for each in blends) < 0.25 * np.pi * SPOTS[1][1] ** 2  # the yellow spot's rim
    assert lesion.centre == approx(SPOTS[0][0], abs=2)
    bluish = (50, 110, 95)
    assert traits_of(spotted([*SPOTS, ((400, 290), 12, bluish)]), Palette(diseased=(bluish,))).severity.count == 3


def test_a_stroke_teaches_only_the_colours_of_the_leaf():
    analysis = advance(as_photo(spotted()), Edits(), "outline")
    colours = colours_along(analysis.photo, analysis.segmentation.leaves, [(280, 280), (280, 500)])
    assert len(colours) > 3
    assert np.abs(np.subtract(colours, pictures.GREEN)).max() < 15
    assert colours_along(analysis.photo, analysis.segmentation.leaves, [(20, 20)]) == ()


@pytest.mark.parametrize("colours", [[[1, 2]], [[0, 0, 300]], [["a", "b", "c"]]])
def test_a_bad_palette_is_refused(colours):
    with pytest.raises(ValueError, match="red, green, blue"):
        Palette.from_json({"healthy": colours})


def test_colour_is_corrected_by_the_papers_white():
    def lit(gains):
        scene = pictures.photo(
            (pictures.leaf(), pictures.GREEN), paper=(255, 255, 255), light=np.linspace(1, 1 / 0.85, 700) * 0.97
        )
        return np.rint(((scene + 14.025) * gains - 14.025).clip(0, 255)).astype(np.uint8)

    neutral, warm = traits_of(lit(np.ones(3))), traits_of(lit(np.array([0.85, 0.78, 0.68])))
    assert (warm.is_white_balanced, warm.colour == approx(neutral.colour, abs=10)) == (True, False)
    for traits in (neutral, warm):
        assert (traits.lab.lightness, traits.lab.a, traits.lab.b) == approx(lab(np.array(pictures.GREEN)), abs=1.5)


def test_coloured_card_is_not_taken_for_white():
    traits = traits_of(spotted((), paper=(235, 90, 170)))
    assert not traits.is_white_balanced
    assert traits.lab.a == approx(lab(np.array(traits.colour))[1], abs=0.5)
