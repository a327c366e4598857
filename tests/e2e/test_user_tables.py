"""The libraries that read a user's sheet must work in the page's trimmed Python."""

import io

import openpyxl

from tests import pictures
from tests.e2e.driving import choose, settled
from tooling.browser import python_worker


def test_the_page_reads_a_workbook_and_excels_csv(app):
    choose(app, pictures.photo((pictures.leaf(), pictures.GREEN)))
    settled(app)
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["id", "dry mass (g)"], ["Chêne", 0.5]):
        book.active.append(row)
    book.save(file)
    text = "id;dry mass (g)\nChêne;0,5\n"
    files = [file.getvalue(), *(text.encode(encoding) for encoding in ("cp1252", "utf-8", "utf-16"))]
    script = f"""
from leafseg_core.export.samples import SampleSheet
[SampleSheet.read(data, "sheet").grams["Chêne"] for data in {files!r}]"""
    assert python_worker(app).evaluate("(script) => pyodide.runPython(script).toJs()", script) == [0.5] * 4
