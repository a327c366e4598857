from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from leafseg_core.analysis import Edits, advance
from leafseg_core.imaging.photo import as_photo
from tests import pictures
from tests.traits.shapes import ellipse, mirrored, points
from tests.traits.test_words import oak

PALE = (120, 165, 85)


def traits_of(rings, veins):
    leaf = pictures.coverage(rings)
    lines = pictures.coverage([pictures.line(*points(np.array(ends)), width) for *ends, width in veins])
    rgb = pictures.photo((leaf, pictures.GREEN), (lines * leaf, PALE))
    return advance(as_photo(rgb), Edits(), "traits").leaves[0].traits


@pytest.mark.parametrize("way", [1, -1])
def test_the_veins_tell_base_from_apex_where_the_outline_cannot(way):
    middle = 350 + 262j
    sides = [
        (middle + way * x, middle + way * (x + 110) + side * 110j, 2) for x in range(-220, 160, 45) for side in (-1, 1)
    ]
    blade = points(mirrored(ellipse(480, 250)) + middle - 240)
    traits = traits_of([blade], [(middle - 240, middle + 240, 3), *sides])
    assert traits.parts.blade.apex == approx((350 + way * 240, 262), abs=12)


def test_a_bent_midrib_is_followed():
    along = np.linspace(0, 1, 30)
    midrib = 200 + 400 * along + 1j * (262 + 100 * along * (1 - along))
    rings = [pictures.blade((200, 262), (600, 262), 220), pictures.line((100, 262), (220, 262), 5)]
    traits = traits_of(rings, [(*ends, 3) for ends in pairwise(midrib)])
    x, y = traits.veins[0].T
    assert y == approx(np.interp(x, midrib.real, midrib.imag), abs=4)
    assert traits.midrib_length.px == approx(np.abs(np.diff(midrib)).sum(), rel=0.02)


def test_palmate_lobes_get_their_main_veins_and_pinnate_ones_a_midrib():
    base, stalk = 200 + 262j, pictures.line((70, 262), (215, 262), 5)
    corners = np.array([0, -45 + 50j, -50 + 130j, -15 + 210j, 50 + 180j, 100 + 140j, 160 + 200j, 255 + 225j])
    corners = np.append(corners, [245 + 145j, 215 + 90j, 290 + 70j, 370])
    tips = np.array([370, 255 + 225j, 255 - 225j, -15 + 210j, -15 - 210j])
    maple = traits_of(
        [points(np.concatenate([corners, corners[-2:0:-1].conj()]) + base), stalk],
        [(base, base + tip, 3) for tip in tips],
    )
    assert (maple.venation, maple.words.shape) == ("palmate", "palmately lobed")
    ends = np.array([vein[-1] for vein in maple.veins]) @ (1, 1j)
    assert np.sort(np.angle(ends - base)) == approx(np.sort(np.angle(tips)), abs=0.1)

    sides = [(base + x, base + x + 90 + side * 130j, 2) for x in range(30, 380, 70) for side in (-1, 1)]
    lobed = traits_of([points(mirrored(oak()) * 0.75 + base), stalk], [(base, base + 450, 3), *sides])
    assert (lobed.venation, lobed.words.shape, len(lobed.veins)) == ("pinnate", "pinnately lobed", 1)
