import numpy as np
import pytest

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.outline import Leaf
from leafseg_core.scale.reference import from_object
from leafseg_core.scale.spec import ScaleSpec
from tests import pictures

# 30 px to the centimetre
RED, BLUE = pictures.line((40, 40), (88, 76), 60), pictures.line((200, 60), (290, 60), 90)
COIN, LABEL = pictures.disc((400, 60), 36), pictures.line((500, 60), (650, 60), 60)
BLADE = pictures.blade((200, 300), (400, 300), 190)
COLOURED = ((RED, (200, 30, 30)), (BLUE, (30, 50, 190)), (COIN, (130, 130, 130)), (BLADE, pictures.GREEN))
PHOTO = Photo(pictures.photo(*((pictures.coverage([ring]), colour) for ring, colour in COLOURED)), 700, 525)


def attempt(spec, set_aside=(RED, BLUE, COIN, LABEL), leaves=(BLADE,)):
    things = ([Leaf(ring, (), polygons.area(ring)) for ring in rings] for rings in (set_aside, leaves))
    return from_object(PHOTO, *things, ScaleSpec.parse(spec))


@pytest.mark.parametrize("spec", ["square:2:red", "square:3:blue", "disc:2.4", "area:9:blue", "area:10@600,60"])
def test_an_object_is_found_by_its_shape_its_colour_or_a_tap(spec):
    found = attempt(spec)
    assert (found.scale.px_per_cm(np.zeros(2)), found.warnings) == (pytest.approx(30, rel=0.001), ())


def test_a_green_square_serves_though_it_was_taken_for_a_leaf():
    assert attempt("square:2", (), (BLADE, RED)).objects == (RED,)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("square:2", "2 things could be"),
        ("square:2:green", "no green square"),
        ("square:2@400,60", "is no square"),
        ("area:4@5,500", "nothing is outlined"),
    ],
)
def test_the_object_is_never_guessed(spec, cause):
    found = attempt(spec)
    assert found.scale is None
    assert cause in found.warnings[0].message


def test_a_round_leaf_is_no_coin():
    assert attempt("disc:2", ()).scale is None


@pytest.mark.parametrize(("ring", "cause"), [(COIN * (1, 0.85), "tilted"), (COIN / 4, "only rough")])
def test_a_poor_view_of_the_object_is_doubted(ring, cause):
    assert cause in attempt("disc:2.4", [ring]).warnings[0].message
