"""`leafseg evaluate species`."""

from pathlib import Path

import click

from leafseg_core.desktop.options import FOLDER, OUT_FILE, jobs_option

NEEDED = (
    *("clef-scan", "clef-paper", "clef-outdoors", "clef-foliage", "pink", "leafsnap-small", "leafsnap-lab"),
    *("species/train", "species/test", "field/train", "swedish/train", "swedish/test"),
)


@click.command()
@click.argument("data", type=FOLDER)
@click.option("--plot", type=OUT_FILE, help="Draw the curves into this PNG or SVG.")
@jobs_option
def species(data: Path, plot: Path | None, jobs: int) -> None:
    """Score the naming on held-out trees and sources, on plants that are not in the list, and with packs.

    DATA holds the photo sets that docs/species.md lists.
    """
    from leafseg_core.research.evaluation.species.trials import figures

    if missing := [name for name in NEEDED if not (data / name).is_dir()]:
        raise click.UsageError(f"{data} lacks {', '.join(missing)}.")
    for table in figures(data, jobs, plot):
        click.echo(table.markdown())
