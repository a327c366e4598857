"""`leafseg train leaflets`."""

from pathlib import Path

import click
import numpy as np

from leafseg_core.desktop.options import FOLDER, OUT_FILE
from leafseg_core.leaflets import reading
from leafseg_core.models import MODELS


@click.command()
@click.argument("species", type=FOLDER, nargs=-1, required=True)
@click.option("--counted", type=FOLDER, required=True, help="Photos with leaflet counts, as for `evaluate leaflets`.")
@click.option("--drawings", default=90_000, show_default=True, help="How many leaves to draw.")
@click.option("--steps", default=24_000, show_default=True)
@click.option("--out", type=OUT_FILE, default=MODELS / reading.MODEL, help="Default: the built-in model.")
def leaflets(species: tuple[Path, ...], counted: Path, drawings: int, steps: int, out: Path) -> None:
    """Train the network that reads arrangement, stalk and leaflet tips off an outline.

    Each SPECIES folder holds <genus_species>/*.jpg. No leaflets are marked: drawn leaves teach those.
    Only the first, third, ... counted photo is used, and leaves in SPECIES that are also among the counted are not.
    """
    import torch
    from tqdm import trange

    from leafseg_core.research.training.leaflets import herbarium, lessons

    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    specimens = herbarium.collect(species, counted / "photos") + herbarium.collect_counted(counted)
    blades = lessons.real_blades(specimens)
    drawn = [lessons.drawn_lesson(rng, blades) for _ in trange(drawings, desc="Drawing", mininterval=5)]
    real = lessons.real_lessons(rng, specimens, drawings // 2)
    np.savez_compressed(out, allow_pickle=False, **lessons.train(rng, drawn + real, steps).export())
