"""The page and the command must read the same pixels from a file, and refuse the same files."""

import io
import zipfile

import numpy as np
import pytest
from PIL import Image

from leafseg_core.analysis import Edits, advance
from leafseg_core.desktop.photos import decode_photo
from leafseg_core.export.result import result_json
from tests import photo_files, pictures
from tests.e2e.noting import export, offer_many, queue_report, rows

COVERAGE = pictures.leaf()
RGB = pictures.photo((COVERAGE, pictures.GREEN))


def colour(text):
    return np.array(list(bytes.fromhex(text[1:])))


def test_every_way_of_saving_gives_the_commands_result(app):
    large = Image.fromarray(RGB).resize((4901, 3676), Image.Resampling.BICUBIC).rotate(90, expand=True)
    files = photo_files.in_colour(RGB) | photo_files.in_grey(RGB) | photo_files.cut_out(pictures.GREEN, COVERAGE)
    files["large.jpg"] = photo_files.saved(large, "JPEG", exif=photo_files.exif(6))
    files["large.tif"] = photo_files.saved(large.reduce(2), "TIFF", exif=photo_files.exif(6))
    bad = photo_files.unreadable(RGB)
    bad["scan.pdf"] = photo_files.saved(RGB, "PDF"), "does not read PDF"
    files["vivid.heic"] = photo_files.coded_as_p3(pictures.photo((COVERAGE, (40, 150, 30))), "HEIF")
    offer_many(app, files | {name: file for name, (file, _) in bad.items()})

    problems = dict(line.split(": ", 1) for line in queue_report(app).splitlines() if ": " in line)
    assert problems.keys() == bad.keys()
    for name, (_, cause) in bad.items():
        assert cause in problems[name], name

    table = rows(export(app, "CSV"))
    assert sorted(row["file"] for row in table) == sorted(files)
    archive = zipfile.ZipFile(io.BytesIO(export(app, "Backup")))
    masks = {name.split("/")[-1][:3]: name for name in archive.namelist() if name.startswith("masks/")}
    for row in table:
        name = row["file"]
        analysis = advance(decode_photo(io.BytesIO(files[name]), name), Edits(), "traits")
        (leaf,) = result_json(analysis)["leaves"]
        mask = np.array(Image.open(archive.open(masks[row["sample_id"]]))) == 255
        assert float(row["area_px"]) == pytest.approx(leaf["area_px"], rel=0.005), name
        assert float(row["area_px"]) / mask.size == pytest.approx(COVERAGE.mean(), rel=0.01), name
        assert pictures.overlap(mask, analysis.mask) > 0.99, name
        assert np.abs(colour(row["mean_colour"]) - colour(leaf["mean_colour"])).max() <= 3, name


def test_each_page_of_a_tiff_becomes_a_record_with_its_resolution(app):
    pages = [pictures.photo((pictures.coverage([pictures.disc((300, 260), r)]), pictures.GREEN)) for r in (100, 150)]
    options = {"resolution": (254, 127), "compression": "lzw", "rowsperstrip": 64}
    app.evaluate("localStorage.setItem('leafseg:scale', JSON.stringify({kind: 'dpi'}))")
    big = photo_files.tiff_of(*(page[::-1] for page in pages), bigtiff=True, byteorder=">", **options)
    offer_many(app, {"a.tif": photo_files.tiff_of(*pages, **options), "b.tif": big})
    queue_report(app)
    table = sorted(rows(export(app, "CSV")), key=lambda row: row["file"])
    assert [row["file"] for row in table] == [f"{name}.tif.page-{page}.tif" for name in "ab" for page in (1, 2)]
    assert [float(row["area_cm2"]) for row in table] == pytest.approx([2 * np.pi, 4.5 * np.pi] * 2, rel=0.01)
