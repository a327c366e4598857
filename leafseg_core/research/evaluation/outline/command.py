"""`leafseg evaluate outline`."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import click
from tqdm import tqdm

from leafseg_core.desktop.options import FOLDER, OUT_FOLDER, half_option, jobs_option

_TIMED_PHOTOS = 3


@click.command()
@click.argument("folder", type=FOLDER)
@click.option("--out", required=True, type=OUT_FOLDER, help="For report.html and scores.csv.")
@half_option
@click.option(
    "--labels", type=(str, FOLDER), multiple=True, metavar="NAME DIR", help="Also score the label images DIR/PHOTO.png."
)
@jobs_option
def outline(folder: Path, out: Path, half: int | None, labels: tuple[tuple[str, Path], ...], jobs: int) -> None:
    """Compare outline methods on FOLDER/photos and FOLDER/masks."""
    import numpy as np

    from leafseg_core.research.datasets.masks import find_pairs, read_pair
    from leafseg_core.research.evaluation.outline.report import Evaluation, write_csv, write_html
    from leafseg_core.research.evaluation.outline.trial import SIDE, time_by_size, try_methods
    from leafseg_core.research.evaluation.outline.trials import count_trained_on
    from leafseg_core.research.training.paper.recipe import learn_parameters

    pairs = find_pairs(folder, half)
    if len(pairs) < 2:
        raise click.UsageError("Cross-validation needs two photos or more.")
    for path in (labelled / f"{photo.stem}.png" for _, labelled in labels for photo, _ in pairs):
        if not path.is_file():
            raise click.UsageError(f"The label image {path} is missing.")
    out.mkdir(parents=True, exist_ok=True)
    folds = [learn_parameters([read_pair(*pair, SIDE) for pair in pairs[fold::2]]) for fold in (0, 1)]
    other_fold = [folds[1 - number % 2] for number in range(len(pairs))]
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        trials = pool.map(partial(try_methods, labels=dict(labels)), pairs, other_fold)
        outcomes = list(tqdm(trials, total=len(pairs), unit="photo"))
        timings = list(pool.map(time_by_size, pairs[:: -(-len(pairs) // _TIMED_PHOTOS)][: len(pairs) // 2], other_fold))
    times = {name: np.median([timing[name] for timing in timings], axis=0) for name in timings[0]}
    evaluation = Evaluation(pairs, outcomes, times, count_trained_on(pairs))
    write_csv(evaluation, out / "scores.csv")
    write_html(evaluation, out / "report.html")
    for variant in evaluation.ranking():
        click.echo(f"{variant.method:24}boundary F {evaluation.scores(variant).mean():.3f}")
    if evaluation.seen_in_training:
        click.echo(f"leafseg was trained on {evaluation.seen_in_training} of these photos: its score is too good.")
    click.echo(f"Wrote {out / 'report.html'} and {out / 'scores.csv'}")
