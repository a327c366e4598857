"""Write docs/data-dictionary.md from the tables' own columns: `python -m tooling.data_dictionary`."""

from pathlib import Path

from leafseg_core.export.tables import TABLES

PATH = Path(__file__).parents[1] / "docs" / "data-dictionary.md"
INTRODUCTION = """\
# Data dictionary

The columns of the CSV and XLSX tables. A leaf's traits have the same names in the result JSON. An empty cell, or
`null`, is a value that could not be had: without a scale, that is every centimetre column.
[Measuring](measuring.md) tells how each trait is taken.

`python -m tooling.data_dictionary` writes this page from the definitions in `leafseg_core/export/`.
"""


def markdown() -> str:
    lines = [INTRODUCTION]
    for table in TABLES:
        lines += [f"## {table.name}\n", "| Column | Unit | Type | Definition |", "|---|---|---|---|"]
        lines += [
            f"| `{each.name}` | {each.unit} | {each.kind_in_words} | {each.definition} |" for each in table.columns
        ]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PATH.write_text(markdown(), encoding="utf-8")
