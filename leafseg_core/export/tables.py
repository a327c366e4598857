"""The tables: their columns, and the rows that one photo gives each.

An entry is a photo's JSON: `file`, then `result` or `error`, and whatever a notebook's record adds, `edits` among it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from leafseg_core.export import leaflets, positions, samples, scale, species, traits
from leafseg_core.export.columns import Column, Json

IDS = (
    Column("file", "", "The photo's name.", str),
    Column(
        "sample_id", "", "The photo's sample, from its name, a code or the notebook. It is text, so 007 stays 007.", str
    ),
    Column("collection", "", "The notebook's collection.", str),
)
LEAF = Column("leaf", "", "The leaf's number in its photo, from the largest.", int)
PHOTO = (
    Column(
        "warnings",
        "",
        "Codes of the doubts about the outline or the scale, between spaces. A leaf's row has its own and the photo's.",
        str,
    ),
    *scale.COLUMNS,
    Column("confirmed_species", "", "The species that the user confirmed in the notebook.", str),
    Column("notes", "", "The user's notes.", str),
    Column("taken_at", "ISO 8601", "When a notebook's photo was taken, with its zone where that is known.", str),
    Column("saved_at", "ISO 8601", "When it entered the notebook, with the phone's zone.", str),
    Column("latitude", "°", "WGS 84. Empty unless the notebook's location is on."),
    Column("longitude", "°", "WGS 84. Empty unless the notebook's location is on."),
    Column("accuracy_m", "m", "How far off the phone thought that position might be."),
    Column("original_file", "", "The name that a notebook's photo had when it was chosen.", str),
    Column("version", "", "The version of leafseg that computed the result.", str),
)
READING = (
    Column("leaves", "", "The number of leaves found. Empty if the photo was not analysed.", int),
    Column("set_aside", "", "The number of other things that were not taken for leaves.", int),
    Column("width", "px", "The upright photo's width.", int),
    Column("height", "px", "The upright photo's height.", int),
    Column("error", "", "Why the photo was not analysed.", str),
)


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[Column, ...]
    cells: Callable[[Json], Iterable[Json]]

    def rows(self, entry: Json) -> list[list[object]]:
        return [[cells.get(column.name) for column in self.columns] for cells in self.cells(entry)]


def with_positions(entry: Json) -> Json:
    """The entry with each leaf's `positions`, which the tables and the totals read."""
    result = entry.get("result")
    if not result or not all("outline" in leaf for leaf in result["leaves"]):
        return entry
    placed = zip(result["leaves"], positions.positions(result, entry.get("edits")), strict=True)
    return entry | {"result": result | {"leaves": [leaf | position for leaf, position in placed]}}


def _photo(entry: Json) -> Json:
    result = entry.get("result") or {}
    return {
        **entry,
        **(entry.get("location") or {}),
        **result,
        "warnings": _codes(result.get("warnings", ())),
        "set_aside": len(result["set_aside"]) if "set_aside" in result else None,
        "leaves": len(result["leaves"]) if result else None,
        "corrected": positions.is_corrected(entry.get("edits")),
    }


def _codes(warnings: Iterable[Json]) -> str:
    return " ".join(dict.fromkeys(warning["code"] for warning in warnings))


def _leaves(entry: Json) -> list[Json]:
    photo, leaves = _photo(entry), (entry.get("result") or {}).get("leaves", ())
    warnings = (entry.get("result") or {}).get("warnings", ())
    return [
        {
            **photo,
            **leaf,
            **species.cells(leaf),
            "leaf": number,
            "warnings": _codes(each for each in warnings if each.get("leaf") in (None, number)),
        }
        for number, leaf in enumerate(leaves, 1)
    ]


def _parts(key: str) -> Callable[[Json], list[Json]]:
    """The cells of each item in each leaf's list under `key`."""
    return lambda entry: [
        {column.name: leaf.get(column.name) for column in (*IDS, LEAF)} | part
        for leaf in _leaves(entry)
        for part in leaf.get(key, ())
    ]


LEAVES, *_ = TABLES = (
    Table(
        "leaves",
        (*IDS, LEAF, *leaflets.COLUMNS, *traits.COLUMNS, *species.COLUMNS, *PHOTO, *positions.COLUMNS),
        _leaves,
    ),
    Table("leaflets", (*IDS, LEAF, *traits.LEAFLET_COLUMNS), _parts("leaflet_traits")),
    Table("lesions", (*IDS, LEAF, *traits.LESION_COLUMNS), _parts("lesions")),
    Table("photos", (*IDS, *READING, *PHOTO, positions.CORRECTED), lambda entry: [_photo(entry)]),
    Table("samples", samples.COLUMNS, lambda _: []),  # its rows come last, from `samples.Samples`
)
