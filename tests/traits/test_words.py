import numpy as np
import pytest
from pytest import approx

from leafseg_core.traits.descriptors import FEATURES
from tests.traits.shapes import dense, ellipse, measured, pointed, simple, toothed

TURN = np.linspace(0, np.pi, 900)


def saw(along):
    return np.minimum(along / 0.8, (1 - along) / 0.2)


def spikes(along):
    return 1 - np.abs(2 * along - 1)


def scallops(along):
    return np.sqrt(1 - (2 * along - 1) ** 2)


def heart():
    """A round lobe behind the base, and a drawn-out tip."""
    lobe = 30 + 110j + abs(30 + 110j) * np.exp(1j * np.linspace(np.angle(-30 - 110j), -1.45 * np.pi, 300))
    along = np.linspace(0, 1, 600)[1:]
    return np.append(lobe, lobe[-1].real + 560 * along + 1j * lobe[-1].imag * np.cos(np.pi / 2 * along) ** 1.5)


def star():
    corners = dense(np.array([0, 40 + 280j, 150 + 110j, 380 + 280j, 300 + 80j, 560]))
    return corners[: corners.real.argmax() + 1]


def oak():
    flank = pointed(380, skew=1.2)
    return flank.real + 1j * flank.imag * (0.7 + 0.3 * np.cos(9 * TURN - 1))


@pytest.mark.parametrize(
    ("flank", "words"),
    [
        (ellipse(600, 380), "elliptic, base rounded, apex rounded, margin entire"),
        (ellipse(600, 580), "orbicular, base rounded, apex rounded, margin entire"),
        (pointed(260), "elliptic, base cuneate, apex acute, margin entire"),
        (pointed(130, skew=0.75), "lanceolate, base cuneate, apex acute, margin entire"),
        (pointed(130, skew=1.4), "oblanceolate, base cuneate, apex acute, margin entire"),
        (pointed(30), "linear, base cuneate, apex acute, margin entire"),
        (pointed(330, skew=1.5), "obovate, base cuneate, apex obtuse, margin entire"),
        (toothed(heart(), 30, 8, saw), "ovate, base cordate, apex acuminate, margin serrate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_shapes_get_a_botanists_words(flank, words):
    assert str(measured(simple(flank)).words) == words


@pytest.mark.parametrize(("flank", "shape", "lobes"), [(star(), "palmately lobed", 5), (oak(), "pinnately lobed", 7)])
def test_lobes_are_counted(flank, shape, lobes):
    traits = measured(simple(flank))
    assert (traits.words.shape, traits.form.margin.lobes) == (shape, lobes)


@pytest.mark.parametrize(("profile", "word"), [(saw, "serrate"), (spikes, "dentate"), (scallops, "crenate")])
def test_teeth_are_counted_sized_and_named(profile, word):
    traits = measured(simple(toothed(pointed(), 20, 12, profile)))
    teeth = traits.form.margin.teeth
    assert traits.words.margin == word
    assert teeth.count == len(traits.tooth_tips) == approx(36, abs=2)
    assert teeth.height == approx(12 / 600, rel=0.3)
    assert teeth.spacing == approx(0.057, rel=0.1)


def test_the_ends_of_a_kite_have_its_angles():
    kite = dense(np.array([0, 200 + 200j, 200 + 200 * 3**0.5]))
    form = measured(simple(kite[: kite.real.argmax() + 1])).form
    assert (form.base.opening, form.apex.opening, form.base.bend, form.apex.lopsided) == approx((90, 60, 0, 0), abs=1.5)


@pytest.mark.parametrize(
    "move",
    [lambda z: z * np.exp(2j) + 900 + 900j, lambda z: z.conj() + 500 + 500j, lambda z: z * 1.7 + 500 + 900j],
    ids=["turned", "mirrored", "enlarged"],
)
def test_descriptors_ignore_turning_mirroring_and_size(move):
    flank = toothed(heart(), 30, 8, saw)
    before, after = measured(simple(flank, 150)), measured(simple(flank, 150, move=move))
    assert after.words == before.words
    for name, features in FEATURES.items():
        assert len(before.descriptors.sets[name]) == len(features)
        assert after.descriptors.sets[name] == approx(before.descriptors.sets[name], rel=0.03, abs=0.03, nan_ok=True)
