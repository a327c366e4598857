"""What the leaves of each genus or species are known to be like. The table, `botany.csv`, is model-labelled.

A cell lists the words that may be right, or says "any". An empty cell of a species falls back on its genus, and then
on a simple, unlobed leaf with pinnate veins.
"""

import csv
from collections.abc import Mapping
from pathlib import Path

Facts = Mapping[str, tuple[str, ...]]

_USUAL = {"arrangement": "simple", "venation": "pinnate", "lobed": "no"}
# The Swedish set numbers its classes. These are model-labelled from the scans.
SWEDISH = {
    "leaf02": "acer_platanoides",
    "leaf04": "quercus_robur",
    "leaf07": "salix_alba",
    "leaf08": "populus_tremula",
    "leaf09": "ulmus_glabra",
    "leaf10": "sorbus_aucuparia",
    "leaf14": "sorbus_intermedia",
    "leaf15": "fagus_sylvatica",
}
_SWEDISH_GENERA = {"leaf12": "tilia", "leaf13": "populus"}  # the other five classes are simple and unlobed


class Botany:
    def __init__(self) -> None:
        with (Path(__file__).parent / "botany.csv").open(encoding="utf-8", newline="") as file:
            self._rows = {
                row.pop("name"): {key: cell for key, cell in row.items() if cell} for row in csv.DictReader(file)
            }

    def facts(self, label: str) -> Facts:
        """For a folder's name. A part of which nothing is known has no key."""
        name = (SWEDISH | _SWEDISH_GENERA).get(label, label)
        cells = _USUAL | self._rows.get(name.split("_")[0], {}) | self._rows.get(name, {})
        return {part: tuple(cell.split()) for part, cell in cells.items() if cell != "any"}
