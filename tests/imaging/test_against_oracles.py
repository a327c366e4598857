import numpy as np
import pytest
from scipy import ndimage
from skimage import color, filters, measure, transform

from leafseg_core.imaging import colour, components, contours, morphology, polygons, resize
from leafseg_core.imaging.distance import distance_to
from leafseg_core.imaging.filters import blur
from leafseg_core.imaging.threshold import otsu
from tests.pictures import trace_level

pytestmark = pytest.mark.desktop
RGB = np.random.default_rng(0).integers(0, 256, (24, 36, 3), dtype=np.uint8)


def masks():
    for seed in range(40):
        rng = np.random.default_rng(seed)
        yield rng.random(rng.integers(1, 30, 2)) < rng.choice([0.02, 0.4, 0.6, 0.95])


def test_colour_spaces():
    assert colour.lab(RGB) == pytest.approx(color.rgb2lab(RGB), abs=0.01)
    assert np.stack(colour.saturation_value(RGB), -1) == pytest.approx(color.rgb2hsv(RGB)[..., 1:], abs=1e-5)


@pytest.mark.parametrize("sigma", [0.6, 2.5])
def test_blur(sigma):
    expected = ndimage.gaussian_filter(RGB.astype(float), (sigma, sigma, 0), mode="nearest", truncate=3)
    assert blur(RGB, sigma) == pytest.approx(expected, abs=1e-3)


def test_resizing():
    assert resize.shrink(RGB, 3) == pytest.approx(transform.downscale_local_mean(RGB, (3, 3, 1)), abs=1e-3)
    for shape in ((50, 41), (17, 30)):
        expected = transform.resize(RGB.astype(float), shape, order=1, mode="edge", anti_aliasing=False)
        assert resize.resize(RGB.astype(float), shape) == pytest.approx(expected, abs=1e-3)


def test_sample():
    points = np.random.default_rng(1).uniform(-3, 40, (200, 2))
    expected = ndimage.map_coordinates(RGB[..., 1].astype(float), points[:, ::-1].T - 0.5, order=1, mode="nearest")
    assert resize.sample(RGB, points)[:, 1] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("radius", [1, 2, 6])
def test_morphology(radius):
    for image in (*masks(), RGB[..., 0]):
        assert (morphology.dilate(image, radius) == ndimage.maximum_filter(image, 2 * radius + 1)).all()
        assert (morphology.erode(image, radius) == ndimage.minimum_filter(image, 2 * radius + 1)).all()


@pytest.mark.parametrize("diagonal", [False, True])
def test_components(diagonal):
    for mask in masks():
        expected, count = ndimage.label(mask, ndimage.generate_binary_structure(2, 1 + diagonal))
        labels, found = components.label(mask, diagonal)
        assert found == count
        assert (labels == expected).all()
        boxes = [[x.start, y.start, x.stop, y.stop] for y, x in ndimage.find_objects(expected)]
        assert components.find_components(mask, diagonal).boxes().tolist() == boxes


def test_fill_holes():
    for mask in masks():
        assert (components.fill_holes(mask) == ndimage.binary_fill_holes(mask)).all()


def test_distance():
    for mask in filter(np.any, masks()):
        expected = ndimage.distance_transform_edt(~mask)
        assert distance_to(mask) == pytest.approx(expected, abs=1e-4)
        assert distance_to(mask, 2.5) == pytest.approx(np.minimum(expected, 2.5), abs=1e-4)


def test_otsu():
    rng = np.random.default_rng(2)
    values = np.concatenate([rng.normal(0, 1, 3000), rng.normal(4, 1, 1000)])
    assert otsu(values) == pytest.approx(filters.threshold_otsu(values), abs=np.ptp(values) / 256)


def test_contours():
    field = np.pad(ndimage.gaussian_filter(np.random.default_rng(3).normal(size=(40, 50)), 1.5), 1, constant_values=-1)
    expected = [ring[1:, ::-1] + 0.5 for ring in measure.find_contours(field, 0, fully_connected="high")]
    found = trace_level(field)
    assert sorted(map(polygons.area, found)) == pytest.approx(sorted(map(polygons.area, expected)))


def test_filling_traced_rings_gives_the_mask_back():
    for mask in masks():
        assert (polygons.fill(contours.trace(mask), mask.shape) == mask).all()


def test_contains():
    rng = np.random.default_rng(4)
    ring, points = rng.uniform(0, 10, (9, 2)), rng.uniform(-1, 11, (300, 2))
    assert (polygons.contains(ring, points) == measure.points_in_poly(points, ring)).all()


def test_totals_at_pixels():
    for mask in masks():
        found, pixels = components.find_components(mask), np.arange(mask.size)
        expected = ndimage.sum_labels(pixels.reshape(mask.shape), found.labels(), np.arange(found.count) + 1)
        assert found.total_at(pixels, pixels) == pytest.approx(expected)
        assert found.total_at(pixels) == pytest.approx(found.areas())
