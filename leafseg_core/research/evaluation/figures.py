"""`leafseg evaluate all`: every accuracy figure in the docs, as Markdown tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

import click

from leafseg_core.desktop.options import FOLDER, jobs_option

# Each names a function of this package, `(data: Path, jobs: int) -> Iterator[Table]`.
FIGURES: dict[str, str] = {
    "outline": "outline.figures:masks",
    "pages": "outline.figures:pages",
    "collages": "outline.collages:figures",
    "outdoors": "outline.figures:outdoors",
    "strokes": "outline.figures:corrections",
    "turning": "outline.figures:invariance",
    "ablations": "outline.figures:ablations",
    "leaflets": "leaflet_figures:count_figures",
    "leaflet-steps": "leaflet_figures:ablation_figures",
    "measuring": "measuring:figures",
    "botany": "botany:species_figures",
    "apex": "botany:pose_figures",
    "words": "botany:turning_figures",
    "eaten": "damage:eaten_figures",
    "disease": "damage:disease_figures",
    "undamaged": "damage:ordinary_figures",
    "species": "species.trials:figures",
}


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | int | float]]

    def markdown(self) -> str:
        cells = [[f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row] for row in self.rows]
        lines = (f"| {' | '.join(row)} |" for row in (self.columns, ["---"] * len(self.columns), *cells))
        return "\n".join([f"## {self.title}", "", *lines, ""])


@click.command("all")
@click.argument("data", type=FOLDER)
@click.option("--only", type=click.Choice(list(FIGURES)), multiple=True, help="Just these parts.")
@jobs_option
def everything(data: Path, only: tuple[str, ...], jobs: int) -> None:
    """Print every accuracy figure in the docs. DATA holds a folder for each photo set."""
    for name in only or FIGURES:
        for table in resolve_name(f"{__package__}.{FIGURES[name]}")(data, jobs):
            click.echo(table.markdown())
