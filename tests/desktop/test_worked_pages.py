"""Each page under docs/jobs/ is followed as it is written: its files are made, and its commands and Python are run."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from tests import pictures
from tests.desktop.commanding import column, measure, run, save, table

PAGES = Path(__file__).parents[2] / "docs/jobs"
BLADE = pictures.blade((300, 450), (300, 100), 200)  # 3.5 cm long at 254 dpi
SCAN = pictures.photo((pictures.coverage([BLADE], (600, 525)), pictures.GREEN))
AREA_CM2 = pictures.coverage([BLADE]).sum() / 100**2


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def follow(page):
    """Gives the variables of its Python."""
    variables = {}
    for language, name, text in re.findall(r"```(\w+) ?(\S*)\n(.*?)```", (PAGES / page).read_text("utf-8"), re.DOTALL):
        if language == "text":
            for path in text.split():
                save(path, SCAN, dpi=(254, 254), quality=95)
        elif language == "csv":
            Path(name).write_text(text, "utf-8")
        elif language == "sh":
            outcome = run(*shlex.split(text)[1:], "--jobs", 1)
            assert outcome.exit_code == 0, outcome.output
        elif language == "python":
            exec(text, variables)
    return variables


def test_samples():
    follow("samples.md")
    first, second = table("results/samples.csv")
    assert (first["sample_id"], first["leaves"], first["Light"]) == ("plot3_tree1", "2", "sun")
    assert float(first["sla_cm2_per_g"]) == pytest.approx(2 * AREA_CM2 / 0.412, rel=0.01)
    assert float(second["lma_g_per_m2"]) == pytest.approx(0.158 / AREA_CM2 * 1e4, rel=0.01)
    assert column("results/leaves.csv", "likeliest_species") == [""] * 3
    assert "3 leaves in 3 images" in Path("results/methods.txt").read_text("utf-8")

    run("analyze", "scans/plot3_tree2-01.jpg", "--out", "results", "--scale", "dpi", "--skip", "species")
    assert table("results/samples.csv") == [first, second]  # the sheet is remembered


def test_shapes():
    assert follow("shapes.md")["outlines"][:, 64] == pytest.approx(np.array([[0, 3.5]] * 4), abs=0.15)
    assert column("results/fourier.csv", "group") == ["broad", "broad", "narrow", "narrow"]
    assert "narrow (2)" in Path("results/contact-sheet.html").read_text("utf-8")


def test_masks():
    variables = follow("masks.md")
    assert np.array_equal(variables["coco"].annToMask(variables["coco"].anns[1]), variables["labels"])
    for file in (
        "yolo/images/1.jpg.yolo.jpg",
        "yolo/labels/1.jpg.yolo.txt",
        "1.jpg.labels.png",
        "cutouts/1.jpg.leaf-1.png",
    ):
        assert Path("dataset", file).exists()
    Path("leaf-1.png").unlink()
    assert "2 leaves in 2 photos" in run("segment", ".", "--out", "again").stdout  # no export is taken for a photo


def test_a_code_in_the_picture_is_its_sample_id():
    import zxingcpp

    code = np.array(zxingcpp.create_barcode("007", zxingcpp.BarcodeFormat.QRCode).to_image(scale=4))
    labelled = SCAN.copy()
    labelled[: len(code), : len(code)] = code[..., None]
    save("in/a.png", labelled)
    save("in/b.png", SCAN)
    assert "Photos with no sample id: b.png" in measure("in", "--id", "code").stderr
    assert column("out/photos.csv", "sample_id") == ["007", ""]


def test_the_citation_names_this_version():
    from leafseg_core import __version__

    assert f"\nversion: {__version__}\n" in (PAGES.parents[1] / "CITATION.cff").read_text("utf-8")
