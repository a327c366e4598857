import numpy as np
import pytest

from leafseg_core.imaging import polygons
from leafseg_core.imaging.components import label
from leafseg_core.imaging.contours import trace
from leafseg_core.imaging.photo import Photo, as_photo, detail_size


def test_a_pixel_covers_the_square_from_its_index():
    (ring,) = trace(np.array([[False, True]]))
    assert sorted(ring.tolist()) == [[1, 0.5], [1.5, 0], [1.5, 1], [2, 0.5]]


def test_holes_wind_the_other_way():
    mask = np.ones((3, 3), bool)
    mask[1, 1] = False
    assert sorted(map(polygons.signed_area, trace(mask))) == [-0.5, 8.5]


def test_a_shared_corner_connects():
    assert len(trace(np.eye(2, dtype=bool))) == label(np.eye(2, dtype=bool))[1] == 1


def test_resample_keeps_equal_steps():
    square = np.array([[0, 0], [2, 0], [2, 2], [0, 2]], float)
    assert polygons.resample(square, 8)[:4].tolist() == [[0, 0], [1, 0], [2, 0], [2, 1]]


def test_large_photos_are_halved_and_keep_their_own_size():
    assert detail_size(8064, 6048) == (2016, 1512)
    photo = as_photo(np.zeros((30, 2501, 3), np.uint8))
    assert (photo.rgb.shape, photo.width, photo.height) == ((15, 1251, 3), 2501, 30)
    assert as_photo(Photo(photo.rgb, 5002, 60)).width == 5002


@pytest.mark.parametrize(
    "bad", [np.zeros((4, 4), np.uint8), np.zeros((4, 4, 3)), np.zeros((0, 4, 3), np.uint8), "a.jpg"]
)
def test_what_is_no_photo_is_refused(bad):
    with pytest.raises(ValueError, match="photo"):
        as_photo(bad)
