"""The folders that the training and evaluation commands share."""

from pathlib import Path

import click

MODELS = Path(__file__).parents[2] / "models"
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
