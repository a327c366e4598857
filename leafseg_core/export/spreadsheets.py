"""The tables as CSV files and as one typed workbook, written row by row in flat memory."""

import csv
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from pathlib import Path

import xlsxwriter

from leafseg_core.export.columns import Json
from leafseg_core.export.methods import Methods
from leafseg_core.export.samples import Samples, SampleSheet
from leafseg_core.export.tables import TABLES, Table, with_positions

WORKBOOK, METHODS = "leaves.xlsx", "methods.txt"
FILES = (*(f"{table.name}.csv" for table in TABLES), WORKBOOK, METHODS)
SHEET_ROWS = 2**20  # Excel's limit
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Spreadsheets(AbstractContextManager["Spreadsheets"]):
    """Writes a CSV file for each table, leaves.xlsx and methods.txt into a folder. They are whole once closed."""

    def __init__(self, folder: Path, in_memory: bool = False, sheet: SampleSheet | None = None) -> None:
        """`in_memory` is for the browser, whose temporary files are memory too, and copied each time they grow."""
        self.samples, self._methods, self._folder = Samples(sheet), Methods(), folder
        self._tables = (*TABLES[:-1], replace(TABLES[-1], columns=self.samples.columns))
        self._files = ExitStack()
        # Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
        self._csv = [
            csv.writer(
                self._files.enter_context((folder / f"{table.name}.csv").open("w", encoding="utf-8-sig", newline=""))
            )
            for table in TABLES
        ]
        options = {"in_memory": True} if in_memory else {"constant_memory": True, "tmpdir": str(folder)}
        self._book = xlsxwriter.Workbook(folder / WORKBOOK, {**options, "use_zip64": True})
        self._files.callback(self._book.close)
        self._files.callback(self._write_totals)
        self._sheets = [_Sheet(self._book, table) for table in self._tables]
        self._write_dictionary()
        for table, writer in zip(self._tables, self._csv, strict=True):
            writer.writerow(csv_cell(column.name) for column in table.columns)

    def add(self, entry: Json) -> None:
        entry = with_positions(entry)
        self.samples.add(entry)
        self._methods.add(entry)
        for at, table in enumerate(self._tables):
            for row in table.rows(entry):
                self._write_row(at, row)

    def close(self) -> None:
        try:
            self._files.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError behind it

    def __exit__(self, *_: object) -> None:
        self.close()

    def _write_row(self, table: int, row: list[object]) -> None:
        self._csv[table].writerow(map(csv_cell, row))
        self._sheets[table].append(row)

    def _write_totals(self) -> None:
        rows = self.samples.rows()
        for row in rows:
            self._write_row(-1, [row.get(column.name) for column in self.samples.columns])
        paragraph = self._methods.paragraph(any(row["sla_cm2_per_g"] for row in rows))
        (self._folder / METHODS).write_text(paragraph, "utf-8")

    def _write_dictionary(self) -> None:
        sheet = self._book.add_worksheet("dictionary")
        for at, width in enumerate((10, 24, 10, 14, 100)):
            sheet.set_column(at, at, width)
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, ("sheet", "column", "unit", "type", "definition"), self._book.add_format({"bold": True}))
        columns = [(table.name, column) for table in self._tables for column in table.columns]
        for row, (name, column) in enumerate(columns, 1):
            for at, text in enumerate((name, column.name, column.unit, column.kind_in_words, column.definition)):
                sheet.write_string(row, at, text)  # a user's header may look like a formula


class _Sheet:
    """A table's worksheet, which goes on in another when it is full."""

    def __init__(self, book: xlsxwriter.Workbook, table: Table) -> None:
        self._book, self._table, self._pages = book, table, 0
        self._bold, self._text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        self._start_page()

    def append(self, cells: list[object]) -> None:
        if self._row == SHEET_ROWS:
            self._start_page()
        for at, cell in enumerate(cells):
            if isinstance(cell, bool):
                self._sheet.write_boolean(self._row, at, cell)
            elif isinstance(cell, int | float):
                self._sheet.write_number(self._row, at, cell)
            elif cell:
                self._write_text(at, str(cell))
        self._row += 1

    def _write_text(self, at: int, text: str) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
            self._sheet.write_rich_string(self._row, at, text[0], text[1], text[2:], self._text)
        else:
            self._sheet.write_string(self._row, at, text, self._text)

    def _start_page(self) -> None:
        self._pages += 1
        self._sheet = self._book.add_worksheet(self._table.name + (f" {self._pages}" if self._pages > 1 else ""))
        self._sheet.freeze_panes(1, 1)
        for at, column in enumerate(self._table.columns):
            self._sheet.set_column(at, at, max(len(column.name) + 2, 20 if column.kind is str else 9))
            self._sheet.write_string(0, at, column.name, self._bold)
        self._row = 1


def csv_cell(cell: object) -> object:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"  # as R and spreadsheets spell them
    if isinstance(cell, str) and cell.startswith(FORMULA_STARTS):
        return "'" + cell  # or a spreadsheet would run it
    return cell
