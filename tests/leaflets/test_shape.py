from dataclasses import astuple

import numpy as np
import pytest

from leafseg_core.imaging.polygons import as_points, evenly_round, signed_area
from leafseg_core.leaflets.shape import Shape, corners, measure_shape, to_frame

BASE, APEX = np.array([40.0, 300.0]), np.array([280.0, 120.0])


@pytest.mark.parametrize("stations", [(0.25, 0.09, 0.4, 0.74), (0.1, 0.16, 0.5, 0.78), (0.45, -0.05, 0.35, 0.77)])
def test_a_polygon_measures_as_its_own_shape(stations):
    polygon = corners(stations)
    assert signed_area(as_points(polygon)) > 0
    measured = measure_shape(evenly_round(polygon, 4000))
    assert astuple(measured) == pytest.approx(astuple(Shape.from_stations(stations)), rel=0.02, abs=0.03)


def test_a_shoulder_as_far_along_as_it_is_aside_makes_a_right_angle():
    assert astuple(Shape.from_stations([0.25, 0.15, 0.4, 0.85])) == pytest.approx((0.5, 0.4, 90, 90))


def test_the_frame_runs_from_base_to_apex():
    assert to_frame(np.array([BASE, APEX, BASE + np.array([180, 240])]), BASE, APEX) == pytest.approx([0, 1, 1j])
