"""`leafseg train outline`."""

from functools import partial
from pathlib import Path

import click
from tqdm import tqdm

from leafseg_core.desktop.options import FOLDER, OUT_FOLDER, half_option
from leafseg_core.models import MODELS

_MOST_PHOTOS = 1000  # of each kind; all are held in memory


@click.command()
@click.argument("folder", type=FOLDER)
@half_option
@click.option(
    "--unlabelled", type=FOLDER, multiple=True, help="More photos of single leaves on white paper, without masks."
)
@click.option("--scenes", type=click.IntRange(10), default=18_000, show_default=True, help="How many scenes to stage.")
@click.option("--steps", type=click.IntRange(20), default=90_000, show_default=True, help="How long to train.")
@click.option("--paper-only", is_flag=True, help="Only the weighting, λ and σ of the paper's method. Needs no PyTorch.")
@click.option("--out", type=OUT_FOLDER, help="[default: the installed models]")
def outline(
    folder: Path,
    half: int | None,
    unlabelled: tuple[Path, ...],
    scenes: int,
    steps: int,
    paper_only: bool,
    out: Path | None,
) -> None:
    """Learn the outline's parameters from FOLDER/photos and FOLDER/masks."""
    from leafseg_core.desktop.batch.files import whole_files
    from leafseg_core.desktop.batch.sources import find_sources
    from leafseg_core.desktop.photos import read_photo
    from leafseg_core.outline.paper.method import FILE_NAME
    from leafseg_core.research.datasets.masks import find_pairs, read_pair, record_trained_on
    from leafseg_core.research.training.outline.paper_parameters import learn_parameters

    pairs, others = find_pairs(folder, half), find_sources(unlabelled)
    if max(len(pairs), len(others)) > _MOST_PHOTOS:
        raise click.UsageError(f"Give at most {_MOST_PHOTOS} photos with masks, and as many without.")
    out = out or MODELS
    out.mkdir(parents=True, exist_ok=True)
    parameters = learn_parameters([read_pair(*pair, 700) for pair in pairs])
    click.echo(f"The paper's method: λ = {parameters.colour_weight}, σ = {parameters.sigma}")
    with whole_files(out) as staging:  # the networks only work as a pair
        (staging / FILE_NAME).write_text(parameters.to_json(), "utf-8")
        if not paper_only:
            from leafseg_core.research.training.outline.examples import from_mask, from_unlabelled
            from leafseg_core.research.training.outline.lessons import make_lessons
            from leafseg_core.research.training.outline.networks import train_networks

            labelled = [from_mask(*read_pair(*pair)) for pair in tqdm(pairs, "Reading masks")]
            outlined = [from_unlabelled(read_photo(other.path).rgb, parameters) for other in tqdm(others, "Outlining")]
            train_networks(partial(make_lessons, labelled, list(filter(None, outlined))), scenes, steps, staging)
            record_trained_on(pairs, staging)
    click.echo(f"Wrote the parameters to {out}")
