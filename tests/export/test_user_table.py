import io

import pytest

from leafseg_core.export.user_table import TableError, read_table

pytestmark = pytest.mark.desktop
PLAIN = "label,name,common_name\n007,Quercus robur,Chêne pédonculé\nash,Fraxinus excelsior,\n"
SAVED = {
    "plain": PLAIN.encode(),
    "Excel's UTF-8": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel's CSV in France": ("sep=;\n" + PLAIN.replace(",", ";")).encode("cp1252"),
    "Excel's Unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "old Mac lines": PLAIN.replace("\n", "\r").encode(),
    "spaces": PLAIN.replace(",", " , ").encode(),
    "capitals": PLAIN.replace("label,name,common_name", "Label,NAME,Common name").encode(),
    "title": ("Label\nOur trees, 2026\n,,\n" + PLAIN + ",,\n\n").encode(),
    "empty columns": "".join(f",{line},,\n" for line in PLAIN.splitlines()).encode(),
    "short row": PLAIN.removesuffix(",\n").encode(),
    "R's write.csv": PLAIN.replace("label,name", '"label","name"').replace("007", '"007"').encode(),
}


def column(*cells, delimiter="\t"):
    text = f"id{delimiter}mass\n" + "".join(f"s{at}{delimiter}{cell}\n" for at, cell in enumerate(cells))
    return read_table(text.encode(), "t.csv", ["id"]).numbers("mass")


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_cells(way):
    table = read_table(SAVED[way], "names.csv", ["label"])
    assert len(table.headers) == 3
    assert table.cells("label") == ["007", "ash"]
    assert table.cells("common_name") == ["Chêne pédonculé", ""]
    assert table.cells("absent") == ["", ""]


def test_a_workbook_is_read_as_it_is_shown():
    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in (["Weighings"], [], [None, "Sample ID", "mass"], [None, 7, 0.1 + 0.2], [None, "008", 1.234]):
        sheet.append(row)
    sheet["B4"].number_format = "000"
    book.save(file)
    table = read_table(file.getvalue(), "t.xlsx", ["sample_id"])
    assert (table.cells("sample_id"), table.numbers("mass")) == (["007", "008"], [0.3, 1.234])


@pytest.mark.parametrize(
    ("cells", "delimiter", "numbers"),
    [
        (["0.5", "1.234", "NA", "", "2e-3"], ",", [0.5, 1.234, None, None, 0.002]),
        (["0,5", "1,234"], "\t", [0.5, 1.234]),
        (["1,234"], ";", [1.234]),
        (["0.5", "1.234"], ";", [0.5, 1.234]),
        (["1.234,5", "2.000", "1 000,5"], ";", [1234.5, 2000, 1000.5]),
        (["1,234", "12.5"], "\t", [1234, 12.5]),
    ],
)
def test_a_column_settles_its_own_decimal_mark(cells, delimiter, numbers):
    assert column(*cells, delimiter=delimiter) == numbers


@pytest.mark.parametrize(
    ("cell", "delimiter", "cause"),
    [("1,234", "\t", "thousands or a decimal"), ("1.234", ";", "thousands or a decimal"), ("lost", ",", "no number")],
)
def test_a_doubtful_number_is_refused_by_name(cell, delimiter, cause):
    with pytest.raises(TableError, match=f"t.csv: mass of s0 is '{cell}'.*{cause}"):
        column(cell, delimiter=delimiter)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no column named id"),
        (b"tree,mass\n1,2", "no column named id"),
        (b"id,mass,mass\n1,2,3", "two columns named mass"),
        (b"id,mass\na,0,5\n", "more cells than the header"),
        (b"PK\x03\x04 cut", "no readable .xlsx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0", "Save it as .xlsx"),
    ],
)
def test_a_bad_table_names_its_cause(data, cause):
    with pytest.raises(TableError, match=cause):
        read_table(data, "t.csv", ["id"])
