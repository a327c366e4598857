"""`leafseg train leaflets` and `leafseg train natural`."""

from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from leafseg_core.desktop.folders import FOLDER, MODELS
from leafseg_core.desktop.labelled_photos import find_pairs, read_pair
from leafseg_core.desktop.photos import read_photo
from leafseg_core.leaflets import reading
from leafseg_core.outline import natural

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("species", type=FOLDER, nargs=-1, required=True)
@click.option("--counted", type=FOLDER, required=True, help="Photos with leaflet counts, as for `evaluate leaflets`.")
@click.option("--drawings", default=36_000, show_default=True, help="How many leaves to draw.")
@click.option("--steps", default=6000, show_default=True)
@click.option("--out", type=FILE, default=MODELS / reading.MODEL, help="Default: the built-in model.")
def leaflets(species: tuple[Path, ...], counted: Path, drawings: int, steps: int, out: Path) -> None:
    """Train the network that reads arrangement, stalk and leaflet tips off an outline.

    Each SPECIES folder holds <genus_species>/*.jpg. No leaflets are marked: drawn leaves teach those.
    Only the first, third, ... counted photo is used, and leaves in SPECIES that are also among the counted are not.
    """
    import torch
    from tqdm import trange

    from leafseg_core.desktop.leaflet_training import herbarium, outlines

    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    specimens = herbarium.collect(species, counted / "photos") + herbarium.collect_counted(counted)
    blades = outlines.real_blades(specimens)
    lessons = [outlines.drawn_lesson(rng, blades) for _ in trange(drawings, desc="Drawing", mininterval=5)]
    lessons += outlines.real_lessons(rng, specimens, drawings // 2)
    outlines.train(rng, lessons, steps).save(out)


@click.command("natural")
@click.argument("scenes", type=FOLDER)
@click.option("--leaves", type=FOLDER, required=True, help="Simple leaves to cut out: photos/ and masks/.")
@click.option("--backgrounds", type=FOLDER, required=True, help="Photos of foliage and ground.")
@click.option("--stagings", default=8000, show_default=True, help="How many scenes to stage.")
@click.option("--steps", default=8000, show_default=True)
@click.option("--out", type=FILE, default=MODELS / natural.MODEL, help="Default: the built-in model.")
def train_natural(scenes: Path, leaves: Path, backgrounds: Path, stagings: int, steps: int, out: Path) -> None:
    """Train the network that finds a stroked leaf on a natural background.

    SCENES holds photos/ and masks/ of compound leaves. Of each folder only the first, third, ... photo is used,
    so that the others can test the result.
    """
    import torch

    from leafseg_core.desktop.leaflet_training import foliage
    from leafseg_core.desktop.leaflet_training.scenes import Cutout, without_leaf

    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    masked = list(_masked_photos(scenes))
    cutouts = [Cutout.of(*pair, is_simple=False) for pair in masked] * 2
    simple = [Cutout.of(*pair, is_simple=True) for pair in _masked_photos(leaves)][::2]
    cutouts += [cutout.trimmed() for cutout in cutouts + simple]
    behind = [without_leaf(*pair) for pair in masked] + [read_photo(p).rgb for p in sorted(backgrounds.iterdir())[::2]]
    foliage.train(rng, *foliage.make_lessons(rng, cutouts, behind, stagings), steps).save(out)


def _masked_photos(folder: Path) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for path, mask in find_pairs(folder, half=0):
        if not path.name.startswith(("compound", "needles")):  # the same compound leaves may be in the test scenes
            yield read_pair(path, mask)
