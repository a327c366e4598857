"""The kinds of argument that the commands share."""

from collections.abc import Callable
from pathlib import Path

import click

from leafseg_core.desktop.batch.pool import default_jobs

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
OUT_FOLDER = click.Path(file_okay=False, path_type=Path)
OUT_FILE = click.Path(dir_okay=False, path_type=Path)

jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=default_jobs,
    help="Photos at a time. [default: every core that the memory allows]",
)
half_option = click.option(
    "--half", type=click.IntRange(0, 1), help="Only the first, third... photo (0), or only the others (1)."
)


def species_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.option(
            "--region",
            type=click.Choice(["europe", "north-america"]),
            help="Only the built-in species that are met there, wild or planted.",
        ),
        click.option(
            "--language", type=click.Choice(["en", "fr", "de", "es"]), help="Of everyday names. [default: en]"
        ),
        click.option(
            "--pack",
            "packs",
            multiple=True,
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            help="A species pack from `leafseg teach`, to use in place of the built-in species. May be repeated.",
        ),
        click.option("--with-built-in", is_flag=True, help="Use the built-in species as well as the packs."),
    )
    for option in reversed(options):
        command = option(command)
    return command
