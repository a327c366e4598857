from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.leaflets.structure import Leaflet, Structure
from leafseg_core.outline import Leaf
from leafseg_core.scale.plane import Scale, project
from leafseg_core.traits.edits import TraitEdits
from leafseg_core.traits.measure import measure
from tests import pictures
from tests.traits.shapes import TENTH_MM, circle, dense, ellipse, measured, mirrored, pointed, points, simple

ELLIPSE_CM2 = np.pi * 3 * 1.5
ELLIPSE_PERIMETER_CM = 14.5327


def test_an_ellipse_with_a_stalk():
    traits = measured(simple(ellipse(), stalk=200))
    assert traits.area.cm == approx(ELLIPSE_CM2 + 0.16, rel=1e-3)
    assert traits.blade_area.cm == approx(ELLIPSE_CM2, rel=1e-3)
    assert traits.stalk_length.cm == approx(2, rel=0.005)
    sizes = traits.sizes
    assert (sizes.length.cm, sizes.width.cm, sizes.perimeter.cm) == approx((6, 3, ELLIPSE_PERIMETER_CM), rel=1e-3)
    assert sizes.solidity == approx(1, abs=0.002)
    assert sizes.circularity == approx(4 * np.pi * ELLIPSE_CM2 / ELLIPSE_PERIMETER_CM**2, rel=0.002)
    assert (traits.colour, traits.px_per_cm, traits.warnings) == ((60, 110, 40), approx(100), ())


def test_solidity_of_an_arrowhead():
    flank = dense(np.array([0, -200 + 200j, 400]))
    assert measured(simple(flank[: flank.real.argmax() + 1])).sizes.solidity == approx(2 / 3, abs=0.015)


def test_without_a_scale_there_are_pixels_alone():
    traits = measured(simple(ellipse(), stalk=200), scale=None)
    assert (traits.area.cm, traits.sizes.length.cm, traits.holes.cm, traits.px_per_cm) == (None,) * 4
    assert (traits.sizes.length.px, traits.stalk_length.px, traits.holes.px) == approx((600, 200, 0), rel=0.005)


def test_perspective_is_corrected_before_anything_is_measured():
    to_photo = np.array([[90, 25, 500], [-10, 60, 600], [0.03, 0.02, 1]])

    def tilt(numbers):
        x, y = project(to_photo, points(numbers) / 100).T
        return x + 1j * y

    shape = {"flank": pointed(skew=0.7), "stalk": 150, "holes": [circle(300, 40)]}
    flat = measured(simple(**shape))
    tilted = measured(simple(**shape, move=tilt), Scale("dots", "", np.linalg.inv(to_photo)))
    for name in ("area", "blade_area", "holes", "stalk_length"):
        assert getattr(tilted, name).cm == approx(getattr(flat, name).cm, rel=0.015)
    for name in ("length", "width", "perimeter"):
        assert getattr(tilted.sizes, name).cm == approx(getattr(flat.sizes, name).cm, rel=0.005)
    assert tilted.words == flat.words


def test_colour_is_that_of_the_blades_tissue_in_a_reduced_photo():
    leaf, structure = simple(ellipse(), stalk=200, holes=[circle(300, 100)])
    rgb = np.full((500, 500, 3), 255, np.uint8)
    rgb[polygons.fill([ring / 4 for ring in leaf.rings], (500, 500))] = (150, 40, 30)
    assert measure(Photo(rgb, 2000, 2000), leaf, structure).colour == approx((150, 40, 30), abs=3)


def test_a_tap_moves_the_junction():
    traits = measured(simple(ellipse(), stalk=200), junctions=[(100, 100), (350, 500), (400, 510)])
    assert (traits.stalk_length.cm, traits.sizes.length.cm) == approx((1, 7), rel=0.01)
    assert traits.blade_area.cm == approx(ELLIPSE_CM2 + 0.08, rel=1e-3)


def test_a_tap_at_the_other_end_turns_the_leaf_round():
    ovate = simple(pointed(skew=0.7))
    assert [measured(ovate, junctions=taps).words.shape for taps in ([], [(1100, 500)])] == ["ovate", "obovate"]


def test_a_tap_finds_a_stalk_that_the_axis_missed():
    leaf, structure = simple(ellipse(), stalk=200)
    base, apex = np.array([[800.0, 350], [800, 650]])
    crosswise = replace(structure, axis=np.array([base, apex]), leaflets=(Leaflet(leaf.outline, base, apex),))
    traits = measured((leaf, crosswise), junctions=[(495, 500)])
    assert (traits.stalk_length.cm, traits.sizes.length.cm) == approx((1.95, 6.05), rel=0.02)


def test_a_stalkless_blade_is_measured_along_its_long_axis():
    leaf, structure = simple(ellipse())
    base, apex = np.array([[780.0, 350], [800, 650]])
    crosswise = replace(structure, axis=np.array([base, apex]), leaflets=(Leaflet(leaf.outline, base, apex),))
    sizes = measured((leaf, crosswise)).sizes
    assert (sizes.length.cm, sizes.width.cm) == approx((6, 3), rel=1e-3)


def test_the_apex_is_moved_and_at_the_other_end_turns_the_leaf_round():
    ovate = simple(pointed(skew=0.7))
    assert measured(ovate, apexes=[(1060, 470)]).parts.blade.apex == approx((1060, 478), abs=6)
    assert measured(ovate, apexes=[(505, 500)]).words.shape == "obovate"


def test_the_foot_is_moved_along_the_stalk_or_to_the_other_end():
    leaf, structure = simple(ellipse(), stalk=200)
    assert measured((leaf, structure), feet=[(380, 502)]).stalk_length.cm == approx(1.2, abs=0.02)
    base, apex = structure.axis[[-1, 0]]
    upside_down = replace(structure, axis=np.array([base, apex]), leaflets=(Leaflet(leaf.outline, base, apex),))
    traits = measured((leaf, upside_down), feet=[(295, 500)])
    assert (traits.stalk_length.cm, traits.sizes.length.cm) == approx((2, 6), abs=0.08)


def test_a_tap_on_another_leaf_changes_nothing():
    assert measured(simple(ellipse(), stalk=200), junctions=[(500, 900)]).stalk_length.cm == approx(2, rel=0.005)


def test_holes_and_the_share_eaten():
    leaf = simple(ellipse(), stalk=200, holes=[circle(200, 50), circle(400, 25)])
    traits = measured(leaf)
    assert (traits.hole_count, traits.holes.cm, traits.gaps.cm) == (2, approx(np.pi * 0.3125, rel=1e-3), 0)
    assert traits.eaten_percent == approx(100 * 0.3125 / 4.5, rel=1e-3)
    assert traits.area_with_holes.cm == approx(ELLIPSE_CM2 + 0.16, rel=1e-3)
    assert (traits.restored.cm, traits.eaten_with_margin_percent) == (0, traits.eaten_percent)

    corrected = measured(leaf, openings=[{"at": (700, 500), "is_gap": True}])
    assert (corrected.hole_count, corrected.gaps.cm) == (1, approx(np.pi / 4, rel=1e-3))
    assert corrected.area.cm == approx(traits.area.cm)


@pytest.mark.parametrize(
    "lines",
    [
        [[(700, 400), (900, 400)]],
        [[(905, 400), (800, 400), (690, 400)]],
        [[(700, 400), (900, 400)], [(700, 400.1), (900, 400.1)]],
    ],
    ids=["exact", "backwards and too long", "twice"],
)
def test_a_line_restores_a_bite(lines):
    bitten = dense(
        np.array([0, -100j, 200 - 100j, 250 - 40j, 350 - 40j, 400 - 100j, 600 - 100j, 600, 600 + 100j, 100j])
    )
    leaf = Leaf(points(bitten + 500 + 500j), (), 111000)
    traits = measured((leaf, simple(ellipse())[1]), margins=lines)
    assert traits.restored.cm == approx(0.9, rel=0.01)
    assert traits.eaten_with_margin_percent == approx(7.5, rel=0.01)
    assert (traits.area.cm, traits.eaten_percent) == (approx(11.1), 0)


@pytest.mark.parametrize("line", [[(600, 500), (900, 500)], [(100, 100), (200, 100)], [(800, 500)], [(800, 340)] * 2])
def test_a_line_that_bridges_nothing_restores_nothing(line):
    assert measured(simple(ellipse()), margins=[line]).restored.px == 0


def traced(rings, cut=()):
    outline, *holes = sorted(
        pictures.trace_level(pictures.coverage(rings) - pictures.coverage(cut), 0.5),
        key=polygons.signed_area,
        reverse=True,
    )
    return Leaf(outline, tuple(holes), polygons.area(outline) - sum(map(polygons.area, holes)))


def test_overlapping_lobes_leave_a_gap_and_no_damage():
    lobes = [pictures.blade((350, 420), (350 + side * 62, 80), 150) for side in (-1, 1)]
    slit = pictures.blade((350, 300), (350, 190), 24)
    leaf = traced(lobes, [slit, pictures.disc((300, 230), 12)])
    base, apex = np.array([[350.0, 420], [288, 80]])
    structure = Structure("simple", 1, np.array([base, apex]), (Leaflet(leaf.outline, base, apex),), None)
    traits = measured((leaf, structure))
    assert (traits.hole_count, traits.holes.px) == (1, approx(np.pi * 144, rel=0.02))
    assert traits.gaps.px == approx(polygons.area(slit), rel=0.03)
    assert traits.perimeter.px == approx(polygons.perimeter(leaf.outline) + polygons.perimeter(slit), rel=0.02)
    assert measured((leaf, structure), openings=[{"at": (350, 260), "is_gap": False}]).hole_count == 2


@pytest.fixture(scope="module")
def pinnate():
    """Two touching leaflets on one side, one on the other and one at the top, which has a hole."""
    ends = [((250, 255), (250, 75)), ((335, 255), (335, 75)), ((450, 260), (630, 260)), ((335, 265), (335, 445))]
    blades = [pictures.blade(base, apex, 95) for base, apex in ends]
    stalks = [pictures.line((100, 260), (460, 260), 6), *(pictures.line((x, 240), (x, y), 4) for x, y in JOINTS)]
    leaflets = tuple(
        Leaflet(blade, *np.array(pair, float), overlap)
        for blade, pair, overlap in zip(blades, ends, (0.2, 0.2, 0, 0), strict=True)
    )
    leaf = traced(blades + stalks, [pictures.disc((530, 260), 15)])
    return leaf, Structure("pinnate", 4, np.array([[100.0, 260], [630, 260]]), leaflets, None)


JOINTS = ((250, 260), (335, 280))


def test_each_leaflet_is_measured_and_gaps_between_them_are_no_damage(pinnate):
    traits = measured(pinnate)
    assert [opening.is_gap for opening in sorted(traits.openings, key=lambda opening: opening.area.px)] == [False, True]
    assert traits.stalk_length.px == approx(150, abs=8)
    assert [(leaflet.number, leaflet.hole_count, leaflet.overlaps) for leaflet in traits.leaflets] == [
        (1, 0, True),
        (2, 0, True),
        (3, 1, False),
        (4, 0, False),
    ]
    whole = polygons.area(pinnate[1].leaflets[0].contour)
    assert [leaflet.area.px for leaflet in traits.leaflets] == approx([whole, whole, whole - 707, whole], rel=0.003)
    for leaflet in traits.leaflets:
        assert (leaflet.sizes.length.cm, leaflet.sizes.width.cm) == approx((1.8, 0.95), rel=0.003)
    assert traits.leaflets[0].stalk_length.px == approx(5)


def test_a_large_cut_is_damage_even_where_the_leaflets_were_misjudged(pinnate):
    leaf, structure = pinnate
    cut = points(dense(np.array([490 + 240j, 490 + 285j, 570 + 262j])))
    traits = measured((replace(leaf, holes=(cut,)), replace(structure, leaflets=structure.leaflets[:2])))
    assert (traits.hole_count, traits.gaps.px) == (1, 0)


def test_overlapping_leaflets_take_no_part_in_the_descriptors(pinnate):
    leaf, structure = pinnate
    first, *others = structure.leaflets
    odd = replace(first, contour=points(mirrored(ellipse(180, 170)) * -1j + 250 + 255j))
    changed = measured((leaf, replace(structure, leaflets=(odd, *others))))
    assert changed.descriptors.polygon == approx(measured(pinnate).descriptors.polygon)


def test_a_needle_is_flagged_and_has_no_words():
    leaf, structure = simple(ellipse(600, 3))
    traits = measured((leaf, Structure("needles", None, structure.axis, (), None)))
    assert [warning.code for warning in traits.warnings] == ["too-thin"]
    assert (traits.words, traits.stalk_length) == (None, None)
    assert traits.sizes.length.cm == approx(6)
    assert np.isnan(traits.descriptors.margin).all()


def test_a_speck_of_a_leaf_is_measured_without_fault():
    ring = np.array([[1, 0.5], [1.5, 1], [1, 1.5], [0.5, 1]])
    structure = Structure("simple", 1, ring[[0, 0]], (Leaflet(ring, ring[0], ring[0]),), None)
    traits = measure(Photo(np.zeros((2, 2, 3), np.uint8), 2, 2), Leaf(ring, (), 0.5), structure, TENTH_MM, TraitEdits())
    assert (traits.area.px, traits.is_too_thin, traits.words.margin) == (0.5, True, None)
