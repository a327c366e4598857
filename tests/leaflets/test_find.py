from dataclasses import replace

import numpy as np
import pytest

from leafseg_core.imaging import polygons
from leafseg_core.leaflets import LeafletEdits, find_leaflets
from leafseg_core.leaflets.circles import anneal_circles
from leafseg_core.outline import Leaf, segment
from tests import pictures
from tests.leaflets import compound_pictures as drawn

SHAPE = drawn.SIZE[::-1]


def structure_of(rgb, edits=None):
    found = segment(rgb)
    return find_leaflets(found, found.leaves[0], edits)


@pytest.fixture(scope="module")
def ash():
    found = segment(drawn.on_paper(drawn.pinnate(), teeth=12))
    return found, found.leaves[0]


LEAVES = {
    "odd-pinnate": (drawn.pinnate(), "pinnate"),
    "even-pinnate": (drawn.pinnate(4, top=False), "pinnate"),
    "alternate": (drawn.pinnate(stagger=45), "pinnate"),
    "one missing": (drawn.pinnate(4)[:1] + drawn.pinnate(4)[2:], "pinnate"),
    "growing": (drawn.pinnate(lowest=0.5), "pinnate"),
    "overlapping": (drawn.pinnate(5, spacing=52, width=60), "pinnate"),
    "many": (drawn.pinnate(9, spacing=42, length=95, width=28), "pinnate"),
    "trifoliate": (drawn.pinnate(1, length=170, width=85), "trifoliate"),
    "palmate": (drawn.palmate(5), "palmate"),
}


@pytest.mark.parametrize("name", LEAVES)
def test_every_leaflet_is_found_in_order_and_outlined(name):
    leaflets, arrangement = LEAVES[name]
    structure = structure_of(drawn.on_paper(leaflets))
    assert (structure.arrangement, structure.count) == (arrangement, len(leaflets))
    assert (structure.model and 2 * structure.model.pairs + 1) == (len(leaflets) if len(leaflets) % 2 else None)
    masks = [polygons.fill([found.contour], SHAPE) for found in structure.leaflets]
    for found, mask, (base, apex, width) in zip(structure.leaflets, masks, leaflets, strict=True):
        assert pictures.overlap(mask, polygons.fill([drawn.blade(base, apex, width)], SHAPE)) > 0.8
        assert np.hypot(*(found.apex - apex)) < 8
        assert np.hypot(*(found.base - base)) < 18
    assert (np.sum(masks, 0) > 1).sum() < 0.005 * np.sum(masks)
    assert np.hypot(*(structure.axis[0] - (60, 262))) < 6


def test_free_margins_are_the_leafs_own_outline(ash):
    for leaflet in find_leaflets(*ash).leaflets:
        apart = np.linalg.norm(leaflet.contour[:, None] - ash[1].outline, axis=2).min(1)
        assert (apart < 1e-6).mean() > 0.9
        assert leaflet.is_clear


def test_overlapping_leaflets_are_marked():
    leaflets = structure_of(drawn.on_paper(LEAVES["overlapping"][0])).leaflets
    assert not leaflets[2].is_clear
    assert leaflets[5].overlap < leaflets[2].overlap


def test_the_models_describe_the_leaf(ash):
    structure = find_leaflets(*ash)
    assert structure.shape.width == pytest.approx(56 / 140, abs=0.06)
    assert structure.model.pairs == 3
    assert abs(structure.model.curvature) < 0.03
    # From the foot at 60 to the top leaflet's middle at 578.
    assert structure.model.positions == pytest.approx([0.54, 0.725, 0.91], abs=0.02)
    assert (structure.model.distance, structure.model.radius) == pytest.approx((66 / 518, 28 / 518), rel=0.15)


def test_the_papers_circles_settle_on_the_leaflets_when_asked(ash):
    frames = anneal_circles(ash[0].photo, ash[1], find_leaflets(*ash))
    assert len(frames[0].rings) > len(frames[-1].rings) == 7
    assert polygons.contains(ash[1].outline, np.mean(frames[-1].rings, axis=1)).all()


def test_the_same_photo_gives_the_same_result(ash):
    first, second = find_leaflets(*ash), find_leaflets(*ash)
    assert first.model == second.model
    assert all(np.array_equal(a.contour, b.contour) for a, b in zip(first.leaflets, second.leaflets, strict=True))


@pytest.mark.parametrize("move", [np.rot90, np.fliplr, lambda rgb: rgb[::2, ::2]])
def test_pose_and_size_change_nothing(ash, move):
    structure = structure_of(np.ascontiguousarray(move(ash[0].photo.rgb)))
    assert (structure.arrangement, structure.count) == ("pinnate", 7)


def test_a_simple_leaf_is_one_blade_without_its_stalk():
    structure = structure_of(pictures.photo((pictures.leaf(), pictures.GREEN)))
    assert (structure.arrangement, structure.count, structure.model) == ("simple", 1, None)
    (blade,) = structure.leaflets
    assert np.hypot(*(structure.axis[0] - (110, 312.6))) < 5
    assert np.hypot(*(blade.base - (220, 290))) < 6
    assert np.hypot(*(blade.apex - (560, 220))) < 5
    assert blade.contour[:, 0].min() > 212
    assert structure.shape.width == pytest.approx(200 / 347, abs=0.03)


def test_a_blade_without_a_stalk_starts_at_its_base():
    blade = pictures.coverage([pictures.blade((150, 260), (550, 260), 200)])
    structure = structure_of(pictures.photo((blade, pictures.GREEN)))
    assert structure.arrangement == "simple"
    assert np.array_equal(structure.axis[0], structure.leaflets[0].base)
    assert np.ptp(structure.axis[:, 0]) == pytest.approx(400, abs=8)


def test_an_eaten_leaf_stays_simple():
    holes = pictures.coverage(
        [pictures.disc((330, 240), 28), pictures.disc((420, 275), 22), pictures.disc((470, 235), 12)]
    )
    assert structure_of(pictures.photo((pictures.leaf() * (1 - holes), pictures.GREEN))).arrangement == "simple"


def test_a_deeply_lobed_leaf_is_simple():
    turn = np.linspace(-2.6, 2.6, 501)
    reach = (90 + 160 * (np.linspace(-0.5, 4.5, 501) % 1 * 2 - 1) ** 2) * (1 - 0.07 * turn**2)
    ring = np.vstack([np.stack([330 + reach * np.cos(turn), 262 + reach * np.sin(turn)], 1), (310, 262)])
    leaf = pictures.coverage([ring, pictures.line((120, 262), (330, 262), 5)])
    assert structure_of(pictures.photo((leaf, pictures.GREEN))).arrangement == "simple"


def test_needles_are_named_and_not_counted():
    bundle = pictures.coverage([pictures.line((100, 260), (600, y), 5) for y in (180, 270, 330)])
    structure = structure_of(pictures.photo((bundle, pictures.GREEN)))
    assert (structure.arrangement, structure.count, structure.leaflets) == ("needles", None, ())


def test_a_bipinnate_leaf_is_named_and_not_counted():
    rings = [pictures.line((60, 262), (560, 262), 4)]
    for x in (230, 340, 450, 560):
        for degrees in (-70, 70):
            base, apex, _ = drawn.leaflet((x, 262), degrees, 200, 0)
            rings.append(pictures.line((x, 262), apex, 3))
            for joint in np.linspace(base, apex, 9)[1:]:
                rings += [drawn.blade(*drawn.leaflet(joint, degrees + turn, 38, 15)) for turn in (-65, 65)]
                rings += [pictures.line(joint, drawn.leaflet(joint, degrees + turn, 9, 0)[1], 3) for turn in (-65, 65)]
    structure = structure_of(pictures.photo((pictures.coverage(rings), pictures.GREEN)))
    assert (structure.arrangement, structure.count) == ("bipinnate", None)


def test_a_tap_removes_a_leaflet_and_another_brings_it_back(ash):
    point = drawn.middle(drawn.pinnate()[1])
    fewer = find_leaflets(*ash, LeafletEdits(removed=(point,)))
    assert fewer.count == 6
    assert not any(polygons.contains(leaflet.contour, np.array([point]))[0] for leaflet in fewer.leaflets)
    again = find_leaflets(*ash, LeafletEdits(added=(point,), removed=(point,)))
    assert again.count == 7
    before, after = (polygons.fill([s.leaflets[1].contour], SHAPE) for s in (find_leaflets(*ash), again))
    assert pictures.overlap(before, after) > 0.9


def test_taps_off_the_leaf_change_nothing(ash):
    assert find_leaflets(*ash, LeafletEdits(added=((20, 20),), removed=((680, 500),))).count == 7


@pytest.mark.parametrize(
    ("told", "count"), [("simple", 1), ("trifoliate", 3), ("palmate", 7), ("needles", None), ("bipinnate", None)]
)
def test_the_users_word_for_the_arrangement_stands(ash, told, count):
    structure = find_leaflets(*ash, LeafletEdits.from_json({"arrangements": [[[300, 262], told]]}))
    assert (structure.arrangement, structure.count) == (told, count)


def test_an_unknown_arrangement_is_refused():
    with pytest.raises(ValueError, match="'feathery' is no arrangement"):
        LeafletEdits.from_json({"arrangements": [[[1, 2], "feathery"]]})


@pytest.mark.parametrize("told", [None, "pinnate", "palmate", "trifoliate"])
@pytest.mark.parametrize(
    "ring",
    [
        np.array([[10.0, 10], [13, 10], [11, 12]]),
        np.array([[0.0, 0], [700, 0], [700, 525], [0, 525]]),
        pictures.line((5, 5), (690, 6), 1),
        pictures.disc((300, 300), 100),
    ],
)
def test_any_shape_gives_finite_numbers(ash, ring, told):
    points = tuple(map(tuple, ring[:3]))
    edits = LeafletEdits(points, points[:1], arrangements=((points[0], told),)) if told else None
    structure = find_leaflets(ash[0], Leaf(ring, (), polygons.area(ring)), edits)
    assert np.isfinite(structure.axis).all()
    assert all(np.isfinite(leaflet.contour).all() for leaflet in structure.leaflets)
    assert structure.count in (None, len(structure.leaflets))


def test_a_leaf_in_two_pieces_has_no_count_until_the_user_confirms_it(ash):
    found, leaf = ash
    piece = Leaf(pictures.disc((30, 262), 20), (), 1250.0)
    found = replace(found, leaves=(leaf, piece))
    unsure = find_leaflets(found, leaf)
    assert (unsure.count, unsure.model, len(unsure.leaflets)) == (None, None, 7)
    assert "outlined as another" in unsure.doubt
    assert find_leaflets(found, leaf, LeafletEdits(confirmed=((300, 262),))).count == 7


@pytest.mark.parametrize("name", ["odd-pinnate", "overlapping", "trifoliate", "palmate"])
def test_a_tap_on_a_counted_leaflet_adds_nothing(name):
    leaflets = LEAVES[name][0]
    found = segment(drawn.on_paper(leaflets))
    taps = [
        tuple(base + along * (apex - base) + aside * width * (apex - base)[::-1] * (1, -1) / np.hypot(*(apex - base)))
        for base, apex, width in leaflets
        for along, aside in ((0.3, 0), (0.6, 0.4), (0.6, -0.4), (0.95, 0))
    ]
    assert find_leaflets(found, found.leaves[0], LeafletEdits(added=tuple(taps))).count == len(leaflets)


def test_a_leaf_called_simple_has_as_many_leaflets_as_were_tapped():
    leaflets = LEAVES["trifoliate"][0]
    found = segment(drawn.on_paper(leaflets))
    taps = tuple(map(drawn.middle, leaflets))
    edits = [LeafletEdits((taps + taps)[:count], arrangements=((taps[0], "simple"),)) for count in range(1, 7)]
    assert [find_leaflets(found, found.leaves[0], each).count for each in edits] == [1, 2, 3, 3, 3, 3]


def test_a_tap_beside_two_leaves_goes_to_the_nearer_alone(ash):
    left, right = (Leaf(pictures.disc((x, 100), 80), (), 20000.0) for x in (100, 262))
    edits = LeafletEdits(added=((180.5, 100),), arrangements=(((182, 100), "needles"),))
    assert edits.on(left, (left, right)) == LeafletEdits(added=edits.added)
    assert edits.on(right, (left, right)) == LeafletEdits(arrangements=edits.arrangements)
