"""`leafseg train natural`."""

from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from leafseg_core.desktop.options import FOLDER, OUT_FILE
from leafseg_core.desktop.photos import read_photo
from leafseg_core.models import MODELS
from leafseg_core.outline.natural import MODEL
from leafseg_core.research.datasets.masks import find_pairs, read_pair


@click.command()
@click.argument("scenes", type=FOLDER)
@click.option("--leaves", type=FOLDER, required=True, help="Simple leaves to cut out: photos/ and masks/.")
@click.option("--backgrounds", type=FOLDER, required=True, help="Photos of foliage and ground.")
@click.option("--stagings", default=12_000, show_default=True, help="How many scenes to stage.")
@click.option("--steps", default=24_000, show_default=True)
@click.option("--out", type=OUT_FILE, default=MODELS / MODEL, help="Default: the built-in model.")
def natural(scenes: Path, leaves: Path, backgrounds: Path, stagings: int, steps: int, out: Path) -> None:
    """Train the network that finds a stroked leaf on a natural background.

    SCENES holds photos/ and masks/ of compound leaves. Of each folder only the first, third, ... photo is used,
    so that the others can test the result.
    """
    import torch

    from leafseg_core.research.scenes.on_foliage import Cutout, without_leaf
    from leafseg_core.research.training.natural import lessons

    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    masked = list(_masked_photos(scenes))
    cutouts = [Cutout.of(*pair, is_simple=False) for pair in masked] * 2
    simple = [Cutout.of(*pair, is_simple=True) for pair in _masked_photos(leaves)][::2]
    cutouts += [cutout.trimmed() for cutout in cutouts + simple]
    behind = [without_leaf(*pair) for pair in masked] + [read_photo(p).rgb for p in sorted(backgrounds.iterdir())[::2]]
    lessons.train(rng, *lessons.make_lessons(rng, cutouts, behind, stagings), steps).save(out)


def _masked_photos(folder: Path) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for path, mask in find_pairs(folder, half=0):
        if not path.name.startswith(("compound", "needles")):  # the same compound leaves may be in the test scenes
            yield read_pair(path, mask)
