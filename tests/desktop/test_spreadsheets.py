"""`export.spreadsheets`, read back by other libraries."""

from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
import pytest

from leafseg_core.export import spreadsheets
from leafseg_core.export.tables import TABLES
from tests.desktop.commanding import table

TEXTS = ["007", "1e5", "=1+1", "+33 6", "-", "@home", "<b>&", "<r>x</r>", 'a,"b"\nc', "葉 🍃", "http://a.b", "{=A1}"]
LEAF = {
    "area_px": 12.5,
    "area_cm2": None,
    "tooth_sharpness": -0.5,
    "too_thin": False,
    "leaflet_traits": [{"leaflet": 1}],
}


def exported(entries):
    with TemporaryDirectory() as folder:
        with spreadsheets.Spreadsheets(Path(folder), in_memory=True) as tables:
            for entry in entries:
                tables.add(entry)
        assert {path.name for path in Path(folder).iterdir()} == set(spreadsheets.FILES)
        written = {each.name: table(Path(folder, f"{each.name}.csv")) for each in TABLES}
        return written, openpyxl.load_workbook(Path(folder, spreadsheets.WORKBOOK))


def entry(leaves=(LEAF,), **fields):
    return {"file": "a.jpg", "result": {"warnings": [{"code": "blur"}], "leaves": list(leaves)}, **fields}


def column(sheet, name):
    return next(cells[1:] for cells in sheet.columns if cells[0].value == name)


def test_text_stays_text():
    tables, book = exported([entry(sample_id=text) for text in TEXTS])
    assert [(cell.value, cell.data_type) for cell in column(book["leaves"], "sample_id")] == [(t, "s") for t in TEXTS]
    assert [row["sample_id"] for row in tables["leaves"]] == ["'" * (text[0] in "=+-@") + text for text in TEXTS]


def test_cells_are_typed_and_missing_is_empty():
    tables, book = exported([entry(location={"latitude": -45.5})])
    names = ("area_px", "area_cm2", "tooth_sharpness", "too_thin", "latitude", "warnings")
    assert [tables["leaves"][0][name] for name in names] == ["12.5", "", "-0.5", "FALSE", "-45.5", "blur"]
    assert [column(book["leaves"], name)[0].value for name in names] == [12.5, None, -0.5, False, -45.5, "blur"]


def test_each_table_has_its_own_rows():
    tables, _ = exported(
        [entry([LEAF, LEAF]), entry([]), {"file": "bad.jpg", "result": None, "error": "Not analysed yet."}]
    )
    assert [row["leaf"] for row in tables["leaves"]] == ["1", "2"]
    assert [(row["leaf"], row["leaflet"], row["area_px"]) for row in tables["leaflets"]] == [
        ("1", "1", ""),
        ("2", "1", ""),
    ]
    assert [(row["leaves"], row["error"]) for row in tables["photos"]] == [
        ("2", ""),
        ("0", ""),
        ("", "Not analysed yet."),
    ]


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.name)
def test_the_dictionary_defines_each_column_once(table):
    _, book = exported([])
    defined = [name for sheet, name, *_, definition in book["dictionary"].values if sheet == table.name and definition]
    assert defined == list(next(book[table.name].values))
    assert len(set(defined)) == len(defined)


def test_a_full_sheet_goes_on_in_another(monkeypatch):
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 3)
    _, book = exported([entry(sample_id=name) for name in "abc"])
    assert [cell.value for name in ("leaves", "leaves 2") for cell in column(book[name], "sample_id")] == list("abc")
