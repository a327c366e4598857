"""The kinds of argument that the commands share."""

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
