import numpy as np
import pytest

from leafseg_core.export.shape_report import principal_components, shape_report, without_size
from leafseg_core.export.shapes import POINTS, Shapes, aligned_outline, elliptic_fourier
from leafseg_core.imaging import polygons
from tests import pictures

TO_CM = np.diag([0.01, 0.01, 1]).tolist()


def leaf(base, apex, width):
    return {"measured": {"junction": base, "apex": apex, "blade": pictures.blade(base, apex, width).tolist()}}


def test_a_blade_gives_the_same_outline_however_it_lies():
    upright = aligned_outline(leaf((0, 500), (0, 0), 200), TO_CM)
    assert aligned_outline(leaf((50, 50), (350, 450), 200), TO_CM) == pytest.approx(upright, abs=1e-6)
    assert upright[[0, POINTS // 2]] == pytest.approx(np.array([[0, 0], [0, 5]]))
    assert upright[POINTS // 4, 0] > 0.9
    assert polygons.area(upright) == pytest.approx(polygons.area(pictures.blade((0, 5), (0, 0), 2)), rel=0.002)


def test_an_outline_is_not_mirrored():
    bulging_right = {
        "measured": {"junction": (0, 100), "apex": (0, 0), "blade": [(0, 100), (-10, 50), (0, 0), (40, 50)]}
    }
    assert aligned_outline(bulging_right)[:, 0].max() == pytest.approx(40)


def test_the_fourier_series_draws_the_outline_again():
    ring = polygons.resample(pictures.blade((0, 0), (3, 4), 2), 128)
    a, b, c, d = elliptic_fourier(ring, 40).T
    turns = np.outer(np.arange(128), np.arange(1, 41)) * 2 * np.pi / 128
    drawn = np.column_stack([np.cos(turns) @ a + np.sin(turns) @ b, np.cos(turns) @ c + np.sin(turns) @ d])
    assert drawn + ring.mean(axis=0) == pytest.approx(ring, abs=0.05)


def test_the_first_component_orders_blades_by_width_whatever_their_size():
    outlines = [aligned_outline(leaf((0, 0), (0, long), long * wide)) for long, wide in ((9, 0.3), (2, 0.4), (5, 0.5))]
    scores, _, shares = principal_components(without_size(np.array(outlines)))
    assert abs(np.sign(np.diff(scores[:, 0])).sum()) == 2
    assert shares[0] > 0.99


def test_a_tps_file_has_one_unit_and_names_stay_text():
    shapes = Shapes()
    for file, matrix in (("<b>/ELM=b c.jpg", TO_CM), ("oak/px.jpg", None)):
        shapes.add({"file": file, "result": {"scale_matrix": matrix, "leaves": [leaf((0, 0), (0, 500), 200)] * 2}})
    lines = shapes.files()["outlines.tps"].decode().splitlines()
    assert lines[:2] + lines[POINTS + 1 : POINTS + 3] == [
        f"LM={POINTS}",
        "0.00000 0.00000",
        "ID=<b>/Elm_b_c.jpg_1",
        "SCALE=1",
    ]
    assert len(lines) == 2 * (POINTS + 3)
    assert shapes.notes() == ["Photos with no scale, left out of outlines.tps: oak/px.jpg."]
    assert "&lt;b&gt; (2)" in shape_report(shapes)
    assert "<b>" not in shape_report(shapes)
