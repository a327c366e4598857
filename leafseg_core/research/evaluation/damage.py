"""The error of the shares eaten and diseased, in points, on photos that no model learnt from."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from leafseg_core.desktop.photos import read_photo
from leafseg_core.models import MODELS
from leafseg_core.research.datasets import lesions
from leafseg_core.research.datasets.truth import read_truth
from leafseg_core.research.evaluation.figures import Table
from leafseg_core.research.evaluation.photo_results import (
    Rows,
    for_each,
    held_out_scans,
    largest_leaf,
    share,
)
from leafseg_core.research.training.job import read_record
from leafseg_core.traits import lesion_network

NO_LEAF = 50.0  # what a photo with no leaf is taken to read
LEFT_OUT = "mean error on a crop left out of training"


def eaten_figures(data: Path, jobs: int) -> Iterator[Table]:
    rows: Rows = []
    for name in ("soy", "bitten"):
        truth = read_truth(data / name)[1::2] if name == "soy" else read_truth(data / name)  # the outline saw the rest
        found = np.array(for_each(_read, [Path(row["path"]) for row in truth], jobs))
        true, kinds = _column(truth, "eaten_percent")
        for kind in np.unique(kinds):
            errors = np.abs(found[:, :2] - true[:, None])[kinds == kind]
            rows.append(
                [
                    kind,
                    len(errors),
                    *errors.mean(0).round(2),
                    round(concordance(found[kinds == kind, 0], true[kinds == kind]), 3),
                ]
            )
    yield Table("Share eaten", ("Photos", "Number", "Mean error", "Holes alone", "Concordance"), rows)


def disease_figures(data: Path, jobs: int) -> Iterator[Table]:
    photos = lesions.held_out(data)
    names = {photo.name for photo in photos}
    true, kinds = _column([row for row in read_truth(data / "lesions") if row["file"] in names], "lesion_percent")
    found = np.array(for_each(_read, photos, jobs))[:, 2]
    groups = {kind: kinds == kind for kind in np.unique(kinds)} | {"healthy coffee": true == 0, "all": true >= 0}
    rows = [
        [name, int(of.sum()), round(np.abs(found - true)[of].mean(), 2), round(concordance(found[of], true[of]), 3)]
        for name, of in groups.items()
        if of.any()
    ]
    yield Table("Share diseased", ("Photos", "Number", "Mean error", "Concordance"), rows)
    left_out = read_record(MODELS / lesion_network.MODEL)["scores"].get(LEFT_OUT, {})
    yield Table(
        "The same network, trained without a crop, on its marked outlines", ("Crop", "Mean error"), [*left_out.items()]
    )


def ordinary_figures(data: Path, jobs: int) -> Iterator[Table]:
    """Nobody marked these leaves, and some are really bitten or spotted, so the figures bound the false alarms."""
    rows: Rows = []
    for name, photos in (("clef-scan", held_out_scans(data)[::2]), ("field/test", sorted(data.glob("field/test/*/*")))):
        found = np.array([each for each in for_each(_read, photos, jobs) if each[0] != NO_LEAF])
        margin, diseased = found[:, 0] - found[:, 1], found[:, 2]
        figures = [each for values in (margin, diseased) for each in (values.mean().round(2), share(values > 1))]
        rows.append([name, len(found), *figures, share(found[:, 3])])
    columns = ("Photos", "Number", "Mean lost margin", "Over 1%", "Mean diseased", "Over 1%", "With a caution")
    yield Table("Ordinary leaves", columns, rows)


def concordance(found: np.ndarray, true: np.ndarray) -> float:
    """Lin's coefficient."""
    spread = found.var() + true.var() + (found.mean() - true.mean()) ** 2
    return float(2 * np.mean((found - found.mean()) * (true - true.mean())) / max(spread, 1e-9))


def _column(truth: Sequence[dict[str, str]], name: str) -> tuple[np.ndarray, np.ndarray]:
    """A column's numbers, and each photo's kind."""
    return np.array([float(row[name]) for row in truth]), np.array([row["file"].split("-")[0] for row in truth])


def _read(photo: Path) -> tuple[float, float, float, int]:
    """The whole loss, the holes alone, the share diseased, and the number of cautions."""
    found = largest_leaf(read_photo(photo).rgb)
    if not (found and found.traits):
        return NO_LEAF, NO_LEAF, NO_LEAF, 0
    traits = found.traits
    return traits.eaten_with_margin_percent, traits.eaten_percent, traits.severity.total, len(traits.cautions)
