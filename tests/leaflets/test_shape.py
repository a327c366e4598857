from dataclasses import astuple

import numpy as np
import pytest

from leafseg_core.imaging.polygons import resample, signed_area
from leafseg_core.leaflets.shape import Shape, measure_shape, to_frame

BASE, APEX = np.array([40.0, 300.0]), np.array([280.0, 120.0])


@pytest.mark.parametrize("shape", [Shape(0.5, 0.4, 120, 60), Shape(0.2, 0.5, 40, 30), Shape(0.9, 0.35, 200, 100)])
def test_a_polygon_measures_as_its_own_shape(shape):
    polygon = shape.polygon(BASE, APEX)
    assert signed_area(polygon) > 0
    measured = measure_shape(resample(polygon, 4000), BASE, APEX)
    assert astuple(measured) == pytest.approx(astuple(shape), rel=0.02, abs=0.03)


def test_the_frame_runs_from_base_to_apex():
    along, across = to_frame(np.array([BASE, APEX, BASE + np.array([180, 240])]), BASE, APEX)
    assert along == pytest.approx([0, 1, 0])
    assert across == pytest.approx([0, 0, 1])
