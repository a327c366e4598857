import numpy as np
import pytest

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.outline import Leaf, Segmentation
from leafseg_core.scale.find import find_scale
from leafseg_core.scale.plane import from_rectangle, project
from leafseg_core.scale.spec import ScaleSpec
from tests import pictures

SIZE = (700, 525)
INK, TABLE = (30, 30, 30), (110, 70, 40)
SQUARE = np.array([[0, 0], [17, 0], [17, 17], [0, 17]], float)
BLADE = pictures.blade((4, 9), (13, 7), 5)  # centimetres
DOTS = ScaleSpec("dots", 17)


def camera(tilt, middle=(8.5, 8.5), distance=27):
    """From centimetres to the photo."""
    cos, sin = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
    lens = np.array([[560, 0, 350], [0, 560, 262.5], [0, 0, 1]])
    turn = np.array([[0.985, -0.174, 0], [0.174, 0.985, 0], [0, 0, 1]])
    pose = np.array([[1, 0, 0], [0, cos, 0], [0, sin, distance]])
    return lens @ pose @ turn @ np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, 1]])


def segmented(rgb, *rings, dpi=None, zoom=1):
    leaves = tuple(Leaf(ring, (), polygons.area(ring)) for ring in rings)
    return Segmentation(Photo(rgb, SIZE[0] * zoom, SIZE[1] * zoom, dpi), leaves, (), True, None)


def dotted(to_photo, corners=SQUARE, ink=INK, zoom=1):
    """With each dot taken for a leaf."""
    dots = [project(to_photo, pictures.disc(corner, 0.3)) for corner in corners]
    blade = project(to_photo, BLADE)
    rgb = pictures.photo((pictures.coverage(dots), ink), (pictures.coverage([blade]), pictures.GREEN))
    return segmented(rgb, *(ring * zoom for ring in (blade, *dots)), zoom=zoom)


def on_paper(width, height, tilt=0, distance=34):
    to_photo = camera(tilt, (width / 2, height / 2), distance)
    page, blade = project(to_photo, SQUARE / 17 * (width, height)), project(to_photo, BLADE)
    layers = (pictures.coverage([page]), pictures.PAPER), (pictures.coverage([blade]), pictures.GREEN)
    return segmented(pictures.photo(*layers, paper=TABLE), blade, pictures.disc((25, 25), 15))


def area_error(scaling):
    return abs(polygons.area(scaling.scale.to_cm(scaling.leaves[0].outline)) / polygons.area(BLADE) - 1)


def refusal(scaling):
    assert scaling.scale is None
    (warning,) = scaling.warnings
    return warning.code


@pytest.fixture(scope="module")
def bare():
    return segmented(pictures.photo((pictures.leaf(), pictures.GREEN)))


@pytest.mark.parametrize(
    ("tilt", "ink", "zoom"), [(0, INK, 1), (30, INK, 1), (15, (190, 30, 30), 4), (10, (155, 155, 155), 1)]
)
def test_dots_give_the_true_area_and_are_no_leaves(tilt, ink, zoom):
    scaling = find_scale(dotted(camera(tilt), ink=ink, zoom=zoom), DOTS)
    assert area_error(scaling) < 0.002
    assert (scaling.scale.origin, len(scaling.leaves), scaling.warnings) == ("dots", 1, ())


def test_dots_that_were_not_asked_for_give_no_scale():
    scaling = find_scale(dotted(camera(0)))
    assert (scaling.scale, scaling.warnings) == (None, ())


def test_a_stray_dot_is_passed_over():
    assert area_error(find_scale(dotted(camera(10), [*SQUARE, (3, 15)]), DOTS)) < 0.002


@pytest.mark.parametrize(
    ("corners", "code"),
    [
        (SQUARE * (1, 0.85), "scale-bad-fit"),
        (SQUARE[:3], "scale-not-found"),
        ([*SQUARE[:3], (3, 13)], "scale-bad-fit"),
        ([(x, y) for x in (0, 8.5, 17) for y in (0, 3, 14, 17)], "scale-bad-fit"),
    ],
    ids=["oblong", "three", "one astray", "dotted paper"],
)
def test_dots_that_are_no_square_are_refused(corners, code):
    assert refusal(find_scale(dotted(camera(0), corners), DOTS)) == code


def test_placed_marks_serve_in_any_order(bare):
    to_photo = camera(25)
    marks = project(to_photo, SQUARE)[[2, 0, 3, 1]]
    scale = find_scale(bare, ScaleSpec("dots", 17, tuple(map(tuple, marks)))).scale
    assert polygons.signed_area(scale.to_cm(project(to_photo, BLADE))) == pytest.approx(polygons.signed_area(BLADE))


@pytest.mark.parametrize("kind", ["sheet", "dots", "a4"])
@pytest.mark.parametrize(
    "marks",
    [((9, 9),) * 4, ((0, 0), (100, 0), (200, 0), (300, 0)), ((0, 0), (600, 0), (600, 200), (0, 200))],
    ids=["heaped", "in line", "oblong"],
)
def test_badly_placed_marks_are_refused_and_kept_for_dragging(bare, kind, marks):
    scaling = find_scale(bare, ScaleSpec(kind, 17, marks))
    assert refusal(scaling) == "scale-bad-fit"
    assert len(scaling.marks) == 4


@pytest.mark.parametrize(("kind", "size", "tilt"), [("a4", (29.7, 21), 0), ("letter", (21.59, 27.94), 25)])
def test_a_plain_sheet_gives_the_true_area_and_the_table_holds_no_leaf(kind, size, tilt):
    scaling = find_scale(on_paper(*size, tilt), ScaleSpec(kind))
    assert area_error(scaling) < 0.003
    assert len(scaling.leaves) == 1
    assert np.linalg.norm(np.diff(scaling.scale.to_cm(scaling.leaves[0].outline[[0, 399]]), axis=0)) == pytest.approx(
        np.hypot(9, 2), rel=0.003
    )


def test_a_tilted_letter_sheet_is_not_taken_for_a4_in_silence():
    for tilt in (15, 25, 35):
        assert len(find_scale(on_paper(21.59, 27.94, tilt, 44), ScaleSpec("a4")).warnings) == 1
        assert not find_scale(on_paper(21, 29.7, tilt, 44), ScaleSpec("a4")).warnings


def test_ruled_paper_is_found_on_its_board_among_clutter():
    to_photo = camera(10, (14.85, 10.5), 40)
    page = SQUARE / 17 * (29.7, 21)
    shapes = (
        ([page * 1.09 - (1.3, 0.9)], (150, 150, 150)),
        ([page], pictures.PAPER),
        ([pictures.line((0, y), (29.7, y), 0.07) for y in range(1, 21)], (120, 140, 200)),
        ([pictures.disc((10, 0), 2)], (170, 110, 90)),  # a thumb
    )
    layers = [(pictures.coverage([project(to_photo, ring) for ring in rings]), colour) for rings, colour in shapes]
    clutter = (pictures.noise((35, 35)) / 2 + 0.5).repeat(15, 0).repeat(20, 1), (200, 200, 190)
    rgb = pictures.photo(clutter, *layers, paper=(30, 50, 20))
    scale = find_scale(segmented(rgb), ScaleSpec("a4")).scale
    assert polygons.area(scale.to_cm(project(to_photo, BLADE))) == pytest.approx(polygons.area(BLADE), rel=0.005)


def test_the_wrong_paper_is_refused():
    assert refusal(find_scale(on_paper(29.7, 21), ScaleSpec("letter"))) == "scale-bad-fit"


@pytest.mark.parametrize(
    "spec", [DOTS, ScaleSpec("a4"), ScaleSpec("dpi"), ScaleSpec("ruler", 5), ScaleSpec.parse("sheet:9.4")]
)
def test_a_scale_that_is_not_there_is_not_guessed(bare, spec):
    assert refusal(find_scale(bare, spec)) == "scale-not-found"


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (40, 30)])
@pytest.mark.parametrize("spec", [DOTS, ScaleSpec("a4")])
def test_blank_and_tiny_photos_have_no_scale(shape, spec):
    photo = Photo(np.full((*shape, 3), 200, np.uint8), shape[1], shape[0])
    assert refusal(find_scale(Segmentation(photo, (), (), True, None), spec)) == "scale-not-found"


def test_a_dpi_tag_counts_only_when_asked_for_and_above_nominal(bare):
    rgb = bare.photo.rgb
    assert find_scale(segmented(rgb, dpi=254)).scale is None
    assert find_scale(segmented(rgb, dpi=254), ScaleSpec("dpi")).scale.px_per_cm(np.zeros(2)) == pytest.approx(100)
    for nominal in (1, 72, 72.009, 96):
        assert refusal(find_scale(segmented(rgb, dpi=nominal), ScaleSpec("dpi"))) == "scale-not-found"


def test_two_marks_on_a_ruler(bare):
    scale = find_scale(bare, ScaleSpec("ruler", 5, ((10, 10), (310, 410)))).scale
    assert scale.px_per_cm(np.zeros(2)) == pytest.approx(100)
    assert refusal(find_scale(bare, ScaleSpec("ruler", 5, ((10, 10), (12, 10))))) == "scale-bad-fit"


def test_a_rectangle_lands_on_its_corners():
    corners = np.array([[10, 20], [400, 5], [350, 300], [40, 280]], float)
    assert project(from_rectangle(corners, 3, 2), SQUARE / 17 * (3, 2)) == pytest.approx(corners)
