import numpy as np
import pytest

from leafseg_core.imaging.photo import Photo, as_photo
from leafseg_core.imaging.polygons import area, area_moments, fill
from leafseg_core.outline import Leaf
from leafseg_core.species.cutout import cut_out
from leafseg_core.species.hocs import BINS, RADII, hocs, intersection, soft_histograms, without_stalk
from leafseg_core.species.model import EMBEDDING_STEPS, shipped_model
from leafseg_core.species.pose import FRAME, find_pose
from leafseg_core.species.typical import typical_outline
from tests import pictures

BLADE = pictures.blade((180, 290), (560, 220), 200, teeth=14)


def cutout(photo, ring):
    return cut_out(as_photo(photo), Leaf(ring, (), area(ring)), find_pose(ring))


def veined(paper=pictures.PAPER, colour=pictures.GREEN):
    vein = pictures.coverage([pictures.line((220, 283), (520, 227), 4)])
    return pictures.photo((pictures.coverage([BLADE]), colour), (vein, np.multiply(colour, 1.4)), paper=paper)


def likeness(one, other):
    return shipped_model().embed(one).astype(float) @ shipped_model().embed(other) / EMBEDDING_STEPS**2


def test_moments_of_a_rectangle():
    centre, covariance = area_moments(np.array([[1.0, 2], [13, 2], [13, 8], [1, 8]]))
    assert centre == pytest.approx([7, 5])
    assert covariance == pytest.approx(np.diag([12, 3]))


@pytest.mark.parametrize("angle", [0.4, 2, 4.5])
def test_the_pose_undoes_turning_and_scaling(angle):
    moved = BLADE @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) * 7 + 900
    assert find_pose(moved).to_frame(moved) == pytest.approx(find_pose(BLADE).to_frame(BLADE), abs=1e-6)


def test_the_network_never_sees_the_paper():
    white, pink = (cutout(veined(paper), BLADE) for paper in (pictures.PAPER, (230, 30, 130)))
    assert np.array_equal(white.planes, pink.planes)
    assert white.veins[FRAME[0] // 2 - 1 : FRAME[0] // 2 + 1, 70:120].min() > 0


def test_colour_and_resolution_hardly_change_an_embedding():
    green = cutout(veined(), BLADE)
    large = Photo(veined().repeat(3, 0).repeat(3, 1), 4200, 3150)
    assert likeness(green, cutout(veined(colour=(150, 70, 30)), BLADE)) > 0.95
    assert likeness(green, cutout(large, BLADE * 6)) > 0.95
    assert likeness(green, cutout(veined(), pictures.blade((180, 290), (560, 220), 50))) < 0.5


@pytest.mark.parametrize(
    "ring",
    [pictures.line((5, 5), (690, 500), 0.6), pictures.disc((1, 1), 1.5), np.array([[0, 0], [700, 0], [0, 525.0]])],
)
def test_any_outline_has_an_embedding(ring):
    assert likeness(*[cutout(veined(), ring)] * 2) == pytest.approx(1, abs=0.03)


def test_a_value_is_shared_between_two_bins():
    assert soft_histograms(np.array([[0.125, 1.0]]), 3).tolist() == [[0.375, 0.125, 0.5]]


def test_hocs_of_a_disc_is_just_under_a_half_at_every_scale():
    histograms = hocs(fill([pictures.disc((60, 60), 50)], (120, 120))).reshape(len(RADII), 2, BINS)
    means = histograms @ np.linspace(0, 1, BINS) / histograms.sum(axis=2)
    radius, common = RADII[-1], np.sqrt(30_000 / np.pi)
    assert means[-1] == pytest.approx(
        [0.5 - radius / common / 3 / np.pi, np.arccos(radius / common / 2) / np.pi], abs=0.01
    )
    assert hocs(np.zeros((5, 5), bool)).sum() == 0


def test_a_stalk_goes_and_a_link_between_blades_stays():
    discs = [pictures.disc((100, 60), 45), pictures.disc((260, 60), 45)]
    mask = pictures.coverage([*discs, pictures.line((5, 60), (260, 60), 4)], (320, 120)) > 0.5
    trimmed = without_stalk(mask)
    assert not trimmed[60, 30]
    assert trimmed[60, 180]


def test_hocs_ignores_size_and_stalk_but_not_teeth():
    smooth = pictures.blade((180, 290), (560, 220), 200)
    stalked = pictures.coverage([smooth / 2, pictures.line((30, 156), (100, 143), 3)]) > 0.5
    same, other = intersection(
        hocs(fill([smooth], (525, 700))), np.array([hocs(stalked), hocs(fill([BLADE], (525, 700)))])
    )
    assert same > 0.95 > 0.9 > other


def test_a_typical_outline_has_the_middle_width_and_keeps_its_teeth():
    rings = [pictures.blade((0, 0), (0, -300), width, teeth) for width, teeth in ((120, 9), (150, 10), (210, 11))]
    typical = typical_outline(rings)
    assert np.ptp(typical, axis=0) == pytest.approx([0.49, 1], abs=0.03)
    half_width = np.abs(typical[:, 0] - 0.5)
    assert np.count_nonzero(np.diff(np.sign(np.diff(half_width))) < 0) >= 12
