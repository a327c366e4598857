"""The printed sheet, drawn by the command's own code and photographed by a rendered camera."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from leafseg_core.desktop.sheet import draw_sheet
from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo, as_photo
from leafseg_core.outline import Leaf, Segmentation, segment
from leafseg_core.research.evaluation.sheet_scenes import LEAF, View, random_view, render
from leafseg_core.scale.find import find_scale
from leafseg_core.scale.plane import project
from leafseg_core.scale.spec import ScaleSpec
from tests import pictures

PATCH_MM = np.array([[-30, -50], [70, -50], [70, 50], [-30, 50]], float)  # 100 cm²


@pytest.fixture(scope="module")
def scene():
    return render(View(side=900, tilt=20, turn=100, shadow=0.3))


def scaled(rgb, spec=None, rings=()):
    leaves = tuple(Leaf(ring, (), polygons.area(ring)) for ring in rings)
    return find_scale(Segmentation(as_photo(rgb), leaves, (), True, None), spec)


def codes(scaling):
    return [warning.code for warning in scaling.warnings]


def patch_cm2(scaling, to_photo):
    return polygons.area(scaling.scale.to_cm(project(to_photo, PATCH_MM)))


def covered(scene, centre_mm, radius_mm):
    image = Image.fromarray(scene.rgb)
    ImageDraw.Draw(image).polygon(project(scene.to_photo, pictures.disc(centre_mm, radius_mm)).ravel().tolist(), LEAF)
    return np.array(image)


@pytest.mark.parametrize("seed", range(6))
def test_any_view_of_either_paper_gives_the_true_size(seed):
    view = replace(random_view(np.random.default_rng(seed)), side=900)
    scene = render(view)
    scaling = scaled(scene.rgb)
    assert patch_cm2(scaling, scene.to_photo) == pytest.approx(100, rel=0.002)
    assert scaling.scale.description.lower() == f"leafseg sheet, {view.paper}"
    assert set(codes(scaling)) <= {"sheet-unchecked"}


def test_a_leaf_is_measured_from_the_photo_alone():
    scene = render(View(tilt=25, tilt_towards=40, turn=15, shadow=0.3))
    scaling = find_scale(segment(as_photo(scene.rgb)))
    (leaf,) = scaling.leaves
    assert polygons.area(scaling.scale.to_cm(leaf.outline)) == pytest.approx(scene.area_cm2, rel=0.01)


def test_a_mirrored_photo_reads_the_same(scene):
    mirror = np.array([[-1, 0, scene.rgb.shape[1]], [0, 1, 0], [0, 0, 1]])
    assert patch_cm2(scaled(scene.rgb[:, ::-1]), mirror @ scene.to_photo) == pytest.approx(100, rel=0.002)


@pytest.mark.parametrize("spec", ["dots:17", "letter", "dpi", "dpi:300", "fixed:100", "square:2"])
def test_the_sheet_outranks_a_remembered_choice_and_says_so(scene, spec):
    scaling = scaled(scene.rgb, ScaleSpec.parse(spec))
    assert (scaling.scale.origin, codes(scaling)) == ("sheet", ["scale-conflict"])


def test_a_choice_that_agrees_with_the_sheet_is_no_conflict(scene):
    assert codes(scaled(scene.rgb, ScaleSpec("a4"))) == []


def test_marks_placed_by_hand_outrank_the_sheet_and_say_so(scene):
    scaling = scaled(scene.rgb, ScaleSpec("ruler", 5, ((0, 0), (500, 0))))
    assert (scaling.scale.origin, codes(scaling)) == ("ruler", ["scale-conflict"])


def test_a_print_whose_paper_does_not_show_is_unchecked_until_a_ruler_or_a_scanner_tells():
    rgb = np.array(draw_sheet("a4", 100).convert("RGB"))
    assert codes(scaled(rgb)) == ["sheet-unchecked"]
    assert codes(scaled(rgb, ScaleSpec(check_cm=10))) == []
    assert codes(scaled(Photo(rgb, *rgb.shape[1::-1], dpi=100))) == []
    assert codes(scaled(Photo(rgb, *rgb.shape[1::-1], dpi=100 / 0.94))) == ["sheet-rescaled"]


def test_a_shrunken_print_gives_no_scale_until_its_ruler_is_measured():
    scene = render(View(side=900, tilt=10, printed_at=0.94))
    scaling = scaled(scene.rgb)
    assert scaling.scale is None
    assert [(warning.code, "94%" in warning.message) for warning in scaling.warnings] == [("sheet-rescaled", True)]
    assert patch_cm2(scaled(scene.rgb, ScaleSpec.parse("sheet:9.4")), scene.to_photo) == pytest.approx(100, rel=0.003)
    assert patch_cm2(scaled(scene.rgb, ScaleSpec("a4")), scene.to_photo) == pytest.approx(100, rel=0.003)


def test_a_correction_left_over_from_another_print_is_doubted(scene):
    assert [warning.code for warning in scaled(scene.rgb, ScaleSpec(check_cm=9.4)).warnings] == ["sheet-rescaled"]


def test_plain_paper_is_found_on_a_pale_table_under_a_shadow():
    scene = render(View(side=800, tilt=15, turn=30, shadow=0.4, has_marks=False, table=(195, 190, 180)))
    assert patch_cm2(scaled(scene.rgb, ScaleSpec("a4")), scene.to_photo) == pytest.approx(100, rel=0.003)


def test_one_strip_is_enough(scene):
    assert patch_cm2(scaled(covered(scene, (0, 120), 30)), scene.to_photo) == pytest.approx(100, rel=0.002)


def test_a_hidden_ring_warns_and_can_be_placed_by_hand(scene):
    rgb = covered(scene, (89, 130), 12)
    for spec in (None, ScaleSpec("dots", 17)):
        scaling = scaled(rgb, spec)
        assert (scaling.scale, len(scaling.warnings)) == (None, 1)
    marks = project(scene.to_photo, np.array([[-89, -130.5], [89, 130.5], [89, -130.5], [-89, 130.5]]))
    scaling = scaled(rgb, ScaleSpec(marks=tuple(map(tuple, marks))))
    assert patch_cm2(scaling, scene.to_photo) == pytest.approx(100)


def test_marks_and_bare_paper_are_no_leaves_and_a_leaf_on_the_marks_warns(scene):
    leaf, ring, bare, across = (
        project(scene.to_photo, pictures.disc(*disc))
        for disc in (((0, -80), 25), ((89, 130.5), 6), ((60, 90), 35), ((0, 110), 25))
    )
    scaling = scaled(covered(scene, (0, -80), 25), rings=(leaf, ring, bare))
    assert ([each.outline is leaf for each in scaling.leaves], scaling.warnings) == ([True], ())
    scaling = scaled(covered(scene, (0, 110), 25), rings=(across,))
    assert [warning.code for warning in scaling.warnings] == ["leaf-on-marks"]
