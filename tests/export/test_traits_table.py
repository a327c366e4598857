import json

import numpy as np
from pytest import approx

from leafseg_core.export.scale import scale_json
from leafseg_core.export.traits import COLUMNS, traits_json
from leafseg_core.scale.find import Scaling
from leafseg_core.scale.plane import project
from tests.traits.shapes import TENTH_MM, circle, ellipse, measured, simple

LEAF = simple(ellipse(), stalk=200, holes=[circle(300, 50)])


def test_every_column_is_a_key_of_the_json_and_of_its_stated_type():
    cells = json.loads(json.dumps(traits_json(measured(LEAF)), allow_nan=False))
    assert all(type(cells[column.name]) in (column.kind, type(None)) for column in COLUMNS)
    assert (cells["length_cm"], cells["holes_cm2"], cells["holes_px"]) == approx((6, 0.7854, 7854), rel=1e-3)
    assert (cells["mean_colour"], cells["teeth"], cells["tooth_height"]) == ("#3c6e28", 0, None)
    assert cells["measured"]["length"] == [approx([500, 500], abs=0.2), approx([1100, 500], abs=0.2)]


def test_without_a_scale_centimetres_are_empty_and_pixels_filled():
    cells = traits_json(measured(LEAF, scale=None))
    assert {cells[column.name] for column in COLUMNS if "cm" in column.unit} == {None}
    empty = [column.name for column in COLUMNS if column.unit in ("px", "px²") and cells[column.name] is None]
    assert empty == []


def test_the_scale_is_exported_with_its_origin_and_a_bar_of_the_stated_length():
    cells = scale_json(Scaling(TENTH_MM, (), np.empty((0, 2)), "dpi", (LEAF[0],)))
    assert (cells["scale_origin"], cells["scale"], cells["scale_bar"]["cm"]) == ("dpi", "254 dpi", 5)
    start, end = project(np.array(cells["scale_matrix"]), np.array(cells["scale_bar"]["line"]))
    assert np.hypot(*(end - start)) == approx(5)
