"""Run the command as a user would, and read what it wrote."""

import csv
from pathlib import Path

from click.testing import CliRunner
from PIL import Image

from leafseg_core.desktop.cli import leafseg
from tests import pictures


def run(*arguments):
    return CliRunner().invoke(leafseg, list(map(str, arguments)), catch_exceptions=False)


def measure(*arguments):
    """Into "out", at 100 px to the centimetre."""
    return run("analyze", *arguments, "--out", "out", "--scale", "fixed:100", "--skip", "species", "--jobs", 1)


def leaves(*lengths):
    """A photo of upright blades side by side."""
    blades = [
        pictures.blade((120 + 220 * at, 450), (120 + 220 * at, 450 - long), long / 2) for at, long in enumerate(lengths)
    ]
    return pictures.photo((pictures.coverage(blades), pictures.GREEN))


def save(path, rgb, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(rgb).save(path, **options)
    return Path(path)


def table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def column(path, name):
    return [row[name] for row in table(path)]
