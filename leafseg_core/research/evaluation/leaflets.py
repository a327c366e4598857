"""`leafseg evaluate leaflets`: the comparison of Cerutti et al., section 4.3."""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
from tqdm import tqdm

from leafseg_core.desktop.options import FOLDER, half_option
from leafseg_core.desktop.photos import PhotoError, read_photo
from leafseg_core.imaging.colour import lab
from leafseg_core.imaging.gaussian import mahalanobis
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.polygons import fill
from leafseg_core.imaging.resize import fit, resize
from leafseg_core.leaflets import find_leaflets
from leafseg_core.leaflets.circles import anneal_circles
from leafseg_core.outline import segment, strokes
from leafseg_core.research.datasets.counts import Counted, read_counts

METHODS = ("leafseg", "circles", "threshold")
BASELINE_SIDE = 700


@click.command()
@click.argument("folder", type=FOLDER)
@half_option
def leaflets(folder: Path, half: int | None) -> None:
    """Compare leaflet counts with the true ones: ours, the paper's circles, and Otsu's threshold with morphology.

    FOLDER holds photos/, truth.csv with the columns `file` and `leaflets`, and for natural backgrounds strokes/.
    """
    rows = [row for row in read_counts(folder)[slice(None) if half is None else slice(half, None, 2)] if row.count > 1]
    if not rows:
        raise click.UsageError(f"{folder / 'truth.csv'} lists no compound leaf.")
    try:
        counts = [count_three_ways(row) for row in tqdm(rows, disable=None)]
    except PhotoError as error:
        raise click.ClickException(str(error)) from error
    click.echo(report([row.count for row in rows], counts))


def report(true: Sequence[int], counts: Sequence[Sequence[int | None]]) -> str:
    """A table with a column for each method. A missing count is not exact, and has no part in the squared error."""
    truth = np.array(true)
    errors = np.ma.masked_invalid(np.array(counts, float) - truth[:, None])

    def line(title: str, chosen: np.ndarray, figures: np.ndarray, style: str) -> str:
        cells = ("-" if figure is np.ma.masked else format(figure, style) for figure in figures[chosen].mean(0))
        return f"{title:<18}{np.count_nonzero(chosen):>7}" + "".join(f"{cell:>11}" for cell in cells)

    every = np.ones(len(truth), bool)
    lines = [
        f"{'photos':>25}" + "".join(f"{method:>11}" for method in METHODS),
        line("counted", every, ~np.ma.getmaskarray(errors), ".0%"),
        line("exact", every, (errors == 0).filled(False), ".0%"),
        line("MSE", every, errors**2, ".2f"),
    ]
    lines += [line(f"MSE, {count} leaflets", truth == count, errors**2, ".2f") for count in np.unique(truth)]
    return "\n".join(lines)


def count_by_threshold(rgb: np.ndarray, sampled: np.ndarray) -> int:
    """The paper's baseline: Otsu's threshold on the dissimilarity map, an opening, connected components."""
    from scipy import ndimage
    from skimage.filters import threshold_otsu
    from skimage.morphology import disk

    colours = lab(rgb)
    dissimilarity = mahalanobis(colours, colours[sampled])
    opened = ndimage.binary_opening(dissimilarity < threshold_otsu(dissimilarity), disk(6))
    areas = np.bincount(ndimage.label(opened)[0].ravel())[1:]
    return int(np.count_nonzero(areas > 0.001 * opened.size))


def count_three_ways(row: Counted) -> tuple[int | None, ...]:
    photo = read_photo(row.photo)
    marks = strokes.from_picture(read_photo(row.strokes).rgb) if row.strokes else None
    found = segment(photo, marks)
    if not found.leaves:
        return (None,) * len(METHODS)
    structure = find_leaflets(found, found.leaves[0])
    frames = anneal_circles(photo, found.leaves[0], structure)
    circles = len(frames[-1].rings) if frames else None
    return structure.count, circles, count_by_threshold(*_colour_sample(photo, found.leaves[0].rings, marks))


def _colour_sample(
    photo: Photo, rings: Sequence[np.ndarray], marks: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """The baseline's picture, and where its colour model comes from: the strokes, or else our outline."""
    shape = fit(photo.rgb.shape, BASELINE_SIDE)
    inside = fill([ring * shape[1] / photo.width for ring in rings], shape)
    return resize(photo.rgb, shape), inside if marks is None else resize(marks > 0, shape) > 0
