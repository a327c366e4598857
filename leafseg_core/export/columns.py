"""What a table says about each of its columns."""

from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Column:
    """A column's name, its entry in the data dictionary, and the type of its cells."""

    name: str
    unit: str
    definition: str
    kind: type = float  # or int, bool, str
