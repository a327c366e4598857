"""A folder of photos with their true numbers of leaflets, for training and for evaluation."""

import csv
from dataclasses import dataclass
from pathlib import Path

import click


@dataclass(frozen=True)
class Counted:
    photo: Path
    strokes: Path | None
    count: int
    arrangement: str  # empty where it is not given


def read_counts(folder: Path) -> list[Counted]:
    """The rows of `truth.csv` in name order, with `photos/FILE` and, where there is one, `strokes/FILE.png`."""
    path = folder / "truth.csv"
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [_counted(folder, row) for row in sorted(csv.DictReader(file), key=lambda row: row["file"])]
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise click.UsageError(f"Each row of {path} must give a `file` and its `leaflets`: {error}") from error


def _counted(folder: Path, row: dict[str, str]) -> Counted:
    strokes = (folder / "strokes" / row["file"]).with_suffix(".png")
    photo = folder / "photos" / row["file"]
    return Counted(photo, strokes if strokes.exists() else None, int(row["leaflets"]), row.get("arrangement", ""))
