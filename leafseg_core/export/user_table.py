"""Read a table that a user made, as CSV, tab-separated text or an Excel workbook, however it was saved."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

DELIMITERS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # Excel's "CSV UTF-8", "Unicode Text" and "CSV"
MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", ".")

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")

Grid = list[list[str]]


class TableError(ValueError):
    """A table that cannot be read. The message names the file and the cause."""


@dataclass(frozen=True)
class UserTable:
    """Trimmed text under the user's own headers, without title rows, empty rows or empty columns."""

    name: str
    key: str  # the header of the column that `read_table` was asked for
    headers: tuple[str, ...]
    rows: tuple[dict[str, str], ...]
    has_decimal_comma: bool = False  # as a file with semicolons has, unless its numbers say otherwise

    def header(self, *names: str) -> str | None:
        """The header that is the first of `names`, however it is spaced or capitalised."""
        return _matching(self.headers, names)

    def cells(self, *names: str) -> list[str]:
        """The column that `header` finds, or an empty cell for each row."""
        header = self.header(*names)
        return [row[header] if header else "" for row in self.rows]

    def numbers(self, header: str) -> list[float | None]:
        """A column as numbers, with None for a missing one. Raises TableError rather than guess what 1,234 is."""
        texts = [re.sub(r"[\s']", "", row[header]).replace("−", "-") for row in self.rows]
        stated = {mark for text in texts if (mark := _decimal_mark(text))}
        usual = stated.pop() if len(stated) == 1 else "," if self.has_decimal_comma else None
        numbers: list[float | None] = []
        for row, text in zip(self.rows, texts, strict=True):
            cell = f"{self.name}: {header} of {row[self.key]} is {row[header]!r}"
            mark = _decimal_mark(text) or usual
            if text.casefold() in MISSING:
                numbers.append(None)
                continue
            if ("," in text and not mark) or ("." in text and mark == "," and "," not in "".join(texts)):
                raise TableError(f"{cell}, which may be thousands or a decimal. Save the table as .xlsx.")
            plain = text.replace(".", "").replace(",", ".") if mark == "," else text.replace(",", "")
            if not _NUMBER.fullmatch(plain):
                raise TableError(f"{cell}, which is no number. Correct it, or leave the cell empty.")
            numbers.append(float(plain))
        return numbers


def read_table(data: bytes, name: str, key: Sequence[str]) -> UserTable:
    """The table whose header row has a column named as one of `key`. Errors call the file `name`.

    Raises TableError.
    """
    readings = _worksheets(data, name) if data.startswith(b"PK\x03\x04") else _delimited(data, name)
    for grid, delimiter in readings:
        starts = [at for at, row in enumerate(grid) if _matching(row, key)]
        if starts:
            # A title may be the very word, as "Samples" is, so a header with more columns is preferred.
            start = next((at for at in starts if sum(map(bool, grid[at])) > 1), starts[0])
            return _table(grid[start:], name, key, delimiter)
    raise TableError(f"{name} has no column named {key[0]}. Put that at the head of one.")


def plain_name(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", header.casefold())


def _matching(headers: Iterable[str], names: Iterable[str]) -> str | None:
    known = {plain_name(header): header for header in reversed(list(headers)) if not set(header) & set(DELIMITERS)}
    return next((known[plain_name(name)] for name in names if plain_name(name) in known), None)


def _table(grid: Grid, name: str, key: Sequence[str], delimiter: str | None) -> UserTable:
    width = max(map(len, grid))
    if delimiter and (long := next((row for row in grid if any(row[len(grid[0]) :])), None)):
        raise TableError(f"{name}: {delimiter.join(long)!r} has more cells than the header. Quote any with a comma.")
    first, *body = (row + [""] * (width - len(row)) for row in grid if any(row))
    body = [row for row in body if row != first]  # a header that was repeated, as where tables were joined
    columns: dict[str, int] = {}
    for at, header in enumerate(first):
        if header in columns:
            raise TableError(f"{name} has two columns named {header}. Rename one.")
        if header or any(row[at] for row in body):
            columns[header or f"column {at + 1}"] = at
    rows = tuple({header: row[at] for header, at in columns.items()} for row in body)
    return UserTable(name, _matching(columns, key) or "", tuple(columns), rows, delimiter == ";")


def _delimited(data: bytes, name: str) -> Iterator[tuple[Grid, str | None]]:
    """The file's cells under each delimiter. Only the right one sets the key's header apart from the others."""
    import charset_normalizer

    match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best()
    if match is None or "\0" in str(match):
        raise TableError(f'{name} is neither text nor an .xlsx workbook. Save it as .xlsx or as "CSV UTF-8".')
    text = str(match)
    for delimiter in sorted(DELIMITERS, key=text.count, reverse=True):
        try:
            rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise TableError(f"{name} cannot be read as a table: {error}.") from error
        yield [[_tidy(cell) for cell in row] for row in rows], delimiter


def _worksheets(data: bytes, name: str) -> Iterator[tuple[Grid, str | None]]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            yield [[_as_shown(cell.value, cell.number_format) for cell in row] for row in sheet.iter_rows()], None
    except (zipfile.BadZipFile, KeyError, OSError, ValueError, SyntaxError) as error:
        raise TableError(f'{name} is no readable .xlsx workbook. Save it as .xlsx or as "CSV UTF-8".') from error


def _as_shown(value: object, number_format: str | None) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        digits = len(number_format) if number_format and set(number_format) == {"0"} else 0  # 7 shown as 007
        return f"{value:.15g}".zfill(digits)
    return "" if value is None else _tidy(str(value).removesuffix(" 00:00:00"))


def _decimal_mark(number: str) -> str | None:
    """The decimal mark, where the number itself shows which it is."""
    if grouped := _GROUPED.fullmatch(number):
        return {".": ",", ",": "."}[grouped[1]] if grouped[2] else None
    return next((mark for mark in reversed(number) if mark in ".," and number != "."), None)


def _tidy(cell: str) -> str:
    """Without the differences that nobody sees, and that would keep two ids from matching."""
    return unicodedata.normalize("NFC", cell).replace("\N{NO-BREAK SPACE}", " ").strip()
