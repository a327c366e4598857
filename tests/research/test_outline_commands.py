import csv

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from leafseg_core import segment
from leafseg_core.desktop.cli import leafseg
from leafseg_core.imaging.components import fill_holes
from leafseg_core.research.datasets.masks import find_pairs, read_pair
from leafseg_core.research.evaluation.outline import metrics
from leafseg_core.research.evaluation.outline.trials import count_trained_on
from tests.pictures import GREEN, coverage, disc, leaf, overlap, photo

pytestmark = pytest.mark.desktop
LEAF = leaf((700, 420))


@pytest.fixture
def labelled(tmp_path):
    for folder in ("photos", "masks", "theirs"):
        (tmp_path / folder).mkdir()
    for name, share in (("=a", LEAF), ("b&c", LEAF[::-1])):
        Image.fromarray(photo((share, GREEN))).save(tmp_path / "photos" / f"{name}.jpg")
        Image.fromarray(share > 0.5).save(tmp_path / "masks" / f"{name}.png")
        Image.fromarray((share > 0.5) * np.uint16(700) + 3).save(tmp_path / "theirs" / f"{name}.png")
    return tmp_path


def run(*arguments):
    return CliRunner().invoke(leafseg, list(map(str, arguments)), catch_exceptions=False)


def test_boundary_pixels_pair_one_to_one():
    true, doubled = np.zeros((2, 200, 200), bool)
    true[100, 50:150] = doubled[[99, 101], 50:150] = True
    scores = metrics.Truth(true).score(doubled)
    assert (scores["boundary_f_2px"], scores["pixel_f"]) == (pytest.approx(2 / 3), 0)


def test_the_two_tolerances():
    true = coverage([disc((350, 260), 100)]) > 0.5
    assert metrics.Truth(true).score(true) == pytest.approx(dict.fromkeys(metrics.METRICS, 1))
    scores = metrics.Truth(true).score(coverage([disc((350, 260), 104)]) > 0.5)
    assert (scores["boundary_f"], scores["boundary_f_2px"], scores["recall"]) == (pytest.approx(0.98, abs=0.01), 0, 1)


def test_segments_are_assigned_both_ways():
    segments = np.array([[5, 5, 5, 2, 9]])
    assert metrics.best_assignment(segments, np.array([[1, 1, 0, 0, 1]], bool)).tolist() == [[1, 1, 1, 0, 1]]
    rgb = np.array([[(200, 200, 200)] * 2 + [(0, 200, 0), (0, 200, 0), (150, 200, 150)]], np.uint8)
    assert metrics.saturation_assignment(segments, rgb).tolist() == [[0, 0, 0, 1, 0]]


def test_sign_test():
    assert metrics.sign_test(np.array([1, 1, 1, 1, 1, 0]), np.zeros(6)) == pytest.approx(2 / 2**5)


def test_evaluation_writes_a_report_and_every_score(labelled):
    result = run(
        "evaluate",
        "outline",
        labelled,
        "--out",
        labelled / "out",
        "--labels",
        "<gPb>",
        labelled / "theirs",
        "--jobs",
        1,
    )
    assert result.exit_code == 0
    with (labelled / "out" / "scores.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert {row["photo"] for row in rows} == {"'=a.jpg", "b&c.jpg"}
    best = {}
    for row in rows:
        best[row["method"]] = max(best.get(row["method"], 0), float(row["pixel_f"]))
    assert len(best) == 11
    assert min(best.values()) > 0.9
    assert best["<gPb>"] == 1
    page = (labelled / "out" / "report.html").read_text("utf-8")
    assert "&lt;gPb&gt;" in page
    assert page.count(" src=") == page.count(' src="data:') > 10


def test_real_photos_that_were_not_trained_on(shared_data):
    pairs = find_pairs(shared_data / "outlines", half=1)[::5]
    assert count_trained_on(pairs) == 0
    assert count_trained_on(find_pairs(shared_data / "outlines", half=0)) > 0
    overlaps = [
        overlap(fill_holes(segment(rgb).mask), fill_holes(mask)) for rgb, mask in (read_pair(*pair) for pair in pairs)
    ]
    assert np.median(overlaps) > 0.985
    assert min(overlaps) > 0.85
