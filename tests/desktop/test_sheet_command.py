import re

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from leafseg_core.desktop.cli import leafseg


@pytest.mark.parametrize(("paper", "points"), [("a4", (595.3, 841.9)), ("Letter", (612, 792))])
def test_the_pdf_is_the_size_of_its_paper(tmp_path, paper, points):
    out = tmp_path / "sheet.pdf"
    assert CliRunner().invoke(leafseg, ["sheet", "--paper", paper, "--out", str(out)]).exit_code == 0
    box = re.search(rb"/MediaBox \[ 0 0 ([\d.]+) ([\d.]+) \]", out.read_bytes())
    assert tuple(map(float, box.groups())) == pytest.approx(points, abs=0.1)


def test_the_check_ruler_is_ten_centimetres_long(tmp_path):
    out = tmp_path / "sheet.png"
    CliRunner().invoke(leafseg, ["sheet", "--out", str(out)])
    page = Image.open(out)
    px_per_mm = page.info["dpi"][0] / 25.4
    is_ink = ~np.array(page)[:, round(11.3 * px_per_mm)]
    ticks = np.flatnonzero(is_ink[1:] & ~is_ink[:-1]) / px_per_mm
    ticks = ticks[(ticks > 90) & (ticks < 201)]
    assert len(ticks) == 101
    assert ticks[-1] - ticks[0] == pytest.approx(100, abs=0.05)


@pytest.mark.parametrize(("name", "cause"), [("sheet.jpg", "must end in"), ("missing/sheet.pdf", "No such file")])
def test_a_bad_path_names_its_cause(tmp_path, name, cause):
    result = CliRunner().invoke(leafseg, ["sheet", "--out", str(tmp_path / name)])
    assert result.exit_code != 0
    assert cause in result.output
