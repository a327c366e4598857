"""What the user says about the scale."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from leafseg_core.scale.sheet_layout import CHECK_RULER_CM

Kind = Literal["sheet", "dots", "a4", "letter", "dpi", "ruler"]
MARK_COUNTS: dict[Kind, int] = {"sheet": 4, "dots": 4, "a4": 4, "letter": 4, "dpi": 0, "ruler": 2}

SPEC_HELP = (
    "dots:17 (four dots on a 17 cm square), a4 or letter (a whole plain sheet), dpi:300, dpi (the file's own tag), "
    f"or sheet:9.6 (the leafseg sheet, when its {CHECK_RULER_CM:g} cm check ruler came out 9.6 cm long). "
    "A leafseg sheet printed at its true size needs no option."
)


@dataclass(frozen=True)
class ScaleSpec:
    """The printed sheet is looked for whatever the kind, and only placed marks or a given dpi outrank it."""

    kind: Kind = "sheet"
    size: float | None = None  # centimetres between the dots or the ruler's marks, or dots per inch
    marks: tuple[tuple[float, float], ...] = ()  # placed by the user, in place of those that we would find
    check_cm: float | None = None  # the length that the sheet's check ruler was printed at

    def __post_init__(self) -> None:
        if self.kind not in MARK_COUNTS:
            raise ValueError(f"{self.kind!r} is no kind of scale. Use {SPEC_HELP}")
        if self.size is None and self.kind in ("dots", "ruler"):
            raise ValueError(f"A scale from {self.kind} needs their distance in centimetres, as in dots:17.")
        if self.size is not None and not (math.isfinite(self.size) and self.size > 0):
            raise ValueError(f"A scale's size must be above zero, not {self.size:g}.")
        if self.check_cm is not None and not CHECK_RULER_CM / 4 <= self.check_cm <= CHECK_RULER_CM * 4:
            raise ValueError(
                f"The check ruler cannot be {self.check_cm:g} cm long: it is meant to be {CHECK_RULER_CM:g} cm."
            )
        if self.marks and len(self.marks) != MARK_COUNTS[self.kind]:
            raise ValueError(f"This scale takes {MARK_COUNTS[self.kind]} marks, not {len(self.marks)}.")
        if not all(math.isfinite(value) for mark in self.marks for value in mark):
            raise ValueError("A scale's marks must be points of the photo.")

    @staticmethod
    def parse(text: str) -> "ScaleSpec":
        """Read the command's `--scale`."""
        kind, colon, number = text.strip().lower().partition(":")
        try:
            size = float(number.replace(",", ".")) if colon else None
        except ValueError:
            raise ValueError(f"{number!r} in {text!r} is no number. Use {SPEC_HELP}") from None
        match kind:
            case "sheet":
                return ScaleSpec(check_cm=size)
            case "dots" | "dpi":
                return ScaleSpec(kind, size)
            case "a4" | "letter" if size is None:
                return ScaleSpec(kind)
        raise ValueError(f"{text!r} is no scale. Use {SPEC_HELP}")

    @staticmethod
    def from_json(edits: Mapping[str, Any] | None) -> "ScaleSpec":
        edits = edits or {}
        size, check_cm = (None if edits.get(key) is None else float(edits[key]) for key in ("size", "check_cm"))
        marks = tuple((float(x), float(y)) for x, y in edits.get("marks") or ())
        return ScaleSpec(edits.get("kind", "sheet"), size, marks, check_cm)
