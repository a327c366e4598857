"""From a folder of scans to samples, shapes and masks, on a computer's screen."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests import pictures
from tests.e2e.driving import DESKTOP, as_file, open_tab, settled
from tests.e2e.noting import button, expect_records, queue_report, reopen, round_leaf, rows

LEFT_LEAF = (pictures.coverage([pictures.disc((0, 0), 40) * (0.625, 1.6) + (70, 260)]), pictures.GREEN)
SHEET = b"Sample ID;Dry mass (mg)\nplot3_tree2;50\n007;20\nplot9;1\n"


def saved(page, label):
    with page.expect_download() as arriving:
        button(page, label).click()
    return Path(arriving.value.path()).read_bytes()


def test_a_folder_becomes_samples_shapes_and_masks(new_phone, site_url, tmp_path):
    photos = {"plot3_tree2-01.png": round_leaf(100, LEFT_LEAF), "plot3_tree2-02.png": round_leaf(60)}
    photos |= {"b/007.png": round_leaf(80), "x.png": round_leaf(0.1), "y.png": round_leaf(0.1)[1:]}
    (tmp_path / "b").mkdir()
    for name, photo in (photos | {"b/007.png.mask.png": round_leaf(9), "._x.png": round_leaf(8)}).items():
        Image.fromarray(photo).save(tmp_path / name)
    (tmp_path / "masses.csv").write_bytes(SHEET)
    page = new_phone(**DESKTOP, service_workers="block").new_page()
    page.add_init_script("""localStorage.setItem("leafseg:scale", '{"kind": "fixed", "size": 100}')""")
    page.goto(site_url)
    button(page, "Notebook").click()
    button(page, "Notebook settings").click()
    page.get_by_label("Suggest species").uncheck()
    button(page, "Close").click()
    page.get_by_test_id("folder").set_input_files(tmp_path)
    expect(page.get_by_text("Left out, as no pictures: masses.csv.")).to_be_visible()
    assert "5 of 5 photos done" in queue_report(page)

    button(page, "Notebook settings").click()
    button(page, "Ids from file names").click()
    expect(page.get_by_text("5 photos in 4 samples")).to_be_visible()
    button(page, "Use for these").click()
    expect_records(page, "y", "x", "plot3_tree2", "plot3_tree2", "007")

    reopen(page, "No leaf")
    for heading in ("1 of 2: y.png", "2 of 2: x.png"):
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
        settled(page)
        page.keyboard.press("r")
    expect(page.get_by_test_id("notebook-status")).not_to_contain_text("to review")

    reopen(page, "2 leaves")
    expect(page.locator("#tab-species")).to_have_count(0)
    open_tab(page, "measure")
    expect(page.get_by_test_id("leaf-table").locator("tfoot")).to_contain_text("3.6")
    button(page, "Select leaf 2").click()
    expect(button(page, "Leaf 2 of 2")).to_be_visible()
    button(page, "Back").click()

    button(page, "Export").click()
    page.get_by_text("For a study").click()
    page.get_by_test_id("sheet").set_input_files(as_file(SHEET, "masses.csv"))
    samples = {row["sample_id"]: row for row in rows(saved(page, "Samples"))}
    area = np.pi * (1 + 0.4**2 + 0.6**2)
    assert float(samples["plot3_tree2"]["sla_cm2_per_g"]) == pytest.approx(area / 0.05, rel=0.02)
    assert (samples["plot3_tree2"]["leaves"], samples["007"]["leaves"]) == ("3", "1")
    expect(page.get_by_role("dialog")).to_contain_text("Ids in masses.csv with no photo: plot9")
    assert b"4 leaves" in saved(page, "Methods")
    shapes = zipfile.ZipFile(io.BytesIO(saved(page, "Shapes")))
    assert shapes.read("outlines.tps").count(b"ID=") == 4

    masks = zipfile.ZipFile(io.BytesIO(saved(page, "Masks")))
    coco = json.loads(masks.read("coco.json"))
    assert sorted(image["file_name"] for image in coco["images"]) == sorted(photos)
    cut_out = np.array(Image.open(masks.open("cutouts/b/007.png.leaf-1.png")))
    assert (cut_out[..., 3] > 0).sum() == pytest.approx(np.pi * 80**2, rel=0.02)
    assert np.array(Image.open(masks.open("yolo/images/b/007.png.yolo.jpg"))) == pytest.approx(
        photos["b/007.png"], abs=60
    )

    first = [row for row in rows(saved(page, "CSV")) if row["file"] == "plot3_tree2-01.png"]
    assert [(row["reading_order"], row["corrected"], row["likeliest_species"]) for row in first] == [
        ("2", "FALSE", ""),
        ("1", "FALSE", ""),
    ]
