import io

import numpy as np
import pytest
from PIL import Image

from leafseg_core.export.png import mask_png
from leafseg_core.export.svg import outline_svg
from leafseg_core.imaging.polygons import fill

RESULT = {
    "width": 6,
    "height": 300,
    "leaves": [
        {"outline": [[1, 100], [6, 100], [6, 200], [1, 200]], "holes": [[[2, 127], [2, 130.25], [3, 130.25], [3, 127]]]}
    ],
}


def test_the_mask_is_white_on_the_leaf_and_black_in_its_holes():
    expected = np.zeros((300, 6), np.uint8)
    expected[100:200, 1:] = 255
    expected[127:130, 2] = 0
    assert (np.array(Image.open(io.BytesIO(mask_png(RESULT)))) == expected).all()


@pytest.mark.parametrize("width", range(1, 18))
def test_the_mask_of_any_rings_is_their_filling(width):
    rings = np.random.default_rng(width).uniform(-2, 19, (width % 4, 30, 2))
    result = {"width": width, "height": 15, "leaves": [{"outline": ring, "holes": []} for ring in rings]}
    assert (np.array(Image.open(io.BytesIO(mask_png(result)))) == 255 * fill(rings, (15, width))).all()


def test_the_svg_has_the_photos_coordinates():
    svg = outline_svg(RESULT)
    assert 'viewBox="0 0 6 300"' in svg
    assert 'd="M1,100 6,100 6,200 1,200ZM2,127 2,130.25 3,130.25 3,127Z"' in svg
