from dataclasses import replace

import numpy as np
import pytest

import leafseg_core
from leafseg_core.export.species import shortlist_json
from leafseg_core.export.teaching import largest_leaf
from leafseg_core.models import MODELS
from leafseg_core.species import built_in_pack
from leafseg_core.species.calibration import Calibration
from leafseg_core.species.ellipsoids import DESCRIPTORS, LEAST_DEVIATION, SET_STARTS, Ellipsoids, Norms
from leafseg_core.species.names import Build, Names, built_in_species, names_of
from leafseg_core.species.naming import judge
from leafseg_core.species.reasons import give_reasons
from tests import pictures
from tests.species import trees

WIDTH = len(DESCRIPTORS)


def point(*first):
    return np.pad(np.array(first, float), (0, WIDTH - len(first)))


def test_equation_3_is_the_way_to_the_surface_along_the_line_to_the_centre():
    ellipsoid = Ellipsoids(np.zeros((1, WIDTH)), 1 + point(1, 0)[None])  # semi-axes of 2 and 1
    assert ellipsoid.distances(point(5))[0] == pytest.approx([3, 0, 0, 0], abs=0.01)
    assert ellipsoid.distances(point(6, 4))[0, 0] == pytest.approx(np.sqrt(52) * (1 - 1 / 5), abs=0.01)
    assert 0 < ellipsoid.distances(point(0.5))[0, 0] < ellipsoid.distances(point(1.9))[0, 0] < 0.01


def test_a_constant_descriptor_keeps_a_deviation():
    assert (Ellipsoids.fit(np.ones((50, WIDTH)), np.zeros(50, int)).deviations == LEAST_DEVIATION).all()


def test_the_set_that_tells_species_apart_is_the_most_significant():
    owner = np.arange(60) % 3
    descriptors = pictures.noise((60, WIDTH))
    descriptors[:, SET_STARTS[2] : SET_STARTS[3]] += 5 * owner[:, None]
    descriptors[0, 0] = np.nan
    assert Norms.fit(descriptors, owner).significance.argmax() == 2


def test_probabilities_leave_room_for_none_of_them():
    calibration, nothing = Calibration(10, 1, least_score=3), np.zeros(2)
    assert calibration.probabilities(np.array([0.3, 0.3]), nothing) == pytest.approx([0.25, 0.25])
    assert calibration.among_known(np.array([0.3, 0.3]), np.array([0, 2])) == pytest.approx([0.75, 0.25])


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [
        ([0.85, 0.1, 0, 0], ("species", None)),
        ([0.5, 0.35, 0.1, 0], ("genus", "Acer")),
        ([0.1, 0, 0.45, 0.45], ("unsure", None)),
        ([0.3, 0.1, 0, 0], ("unknown", None)),
    ],
)
def test_verdicts(probabilities, expected):
    assert judge(np.array(probabilities), ["Acer", "Acer", None, None]) == expected


@pytest.mark.parametrize(
    ("found", "build", "text", "agrees"),
    [
        (("pinnate", 7), Build("pinnate", (7, 11)), "7 leaflets, usual 7 to 11", True),
        (("trifoliate", 3), Build("palmate", (5, 7)), "3 leaflets, usual 5 to 7", False),
        (("pinnate", None), Build("pinnate", (7, 11)), "pinnate, as usual", True),
        (("palmate", 5), Build("simple"), "palmate; usual: simple leaf", False),
        (("simple", 1), Build("trifoliate", (3, 3)), "one blade, which fits only as a loose leaflet", False),
    ],
)
def test_reasons_say_what_differs(found, build, text, agrees):
    analysis = trees.measured("toothed")
    example = replace(largest_leaf(analysis), arrangement=found[0], leaflet_count=found[1])
    offsets = -4.0 * np.array([feature.name == "roughness_2" for feature in DESCRIPTORS])
    first, *rest = give_reasons(example, analysis.leaves[0].traits.words, build, np.array([0, 1, 0, 5]), offsets)
    assert (first.text[: len(text)], first.agrees) == (text, agrees)
    assert [reason.text for reason in rest if not reason.agrees] == ["margin smoother than usual"]


def test_loose_leaflets_do_not_make_a_species_simple():
    arrangements, counts = ["simple"] * 6 + ["pinnate"] * 4, [1] * 6 + [7, 9, None, 11]
    assert Build.usual(arrangements, counts) == Build("pinnate", (7, 11))


def test_taught_names():
    assert names_of("Red oak").genus is None
    assert names_of("platanus_hispanica") == Names("platanus_hispanica", "Platanus × hispanica", "London plane")
    assert names_of(" E\u0301rable ", "Acer opalus") == Names("Érable", "Acer opalus", "Érable")
    with pytest.raises(ValueError, match="blank"):
        names_of(" ")


def test_every_built_in_species_is_named_and_drawn():
    profiles = built_in_pack().profiles
    assert [profile.names.label for profile in profiles] == list(built_in_species())
    assert len({profile.names.name for profile in profiles}) == len({p.names.common for p in profiles}) == 159
    assert [np.ptp(profile.outline, axis=0).max() for profile in profiles] == pytest.approx([1] * 159, abs=0.01)
    assert sum(len(file.read_bytes()) for file in MODELS.iterdir() if file.name.startswith("species")) < 4e6


def test_a_pinnate_leaf_gets_five_compound_candidates_with_reasons():
    shortlist = trees.named("feathery", ())
    guesses = shortlist_json(shortlist)["species"]
    probabilities = [guess["probability"] for guess in guesses]
    assert len(guesses) == 5
    assert probabilities == sorted(probabilities, reverse=True)
    assert sum(probabilities) <= 1
    assert built_in_species()[guesses[0]["label"]][1].arrangement == "pinnate"
    assert guesses[0]["reasons"][0].startswith("7 leaflets, usual ")
    foot = shortlist.outline[shortlist.outline[:, 1] > 0.95]
    assert np.ptp(foot[:, 0]) < 0.03  # the stalk points down


@pytest.mark.parametrize("ring", [pictures.line((200, 200), (500, 320), 190), pictures.disc((350, 260), 150)])
def test_a_green_card_or_lid_is_named_with_no_confidence(ring):
    leaves = leafseg_core.analyze(pictures.photo((pictures.coverage([ring]), pictures.GREEN))).leaves
    assert [found.shortlist.verdict for found in leaves] in ([], ["unknown"], ["unsure"])
