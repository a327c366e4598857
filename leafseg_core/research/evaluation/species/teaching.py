"""Packs taught from the Swedish leaves, beside the two papers' classifiers taught from the same."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from leafseg_core.desktop.labelled import labelled_sources
from leafseg_core.imaging.polygons import fill
from leafseg_core.research.datasets.botany import SWEDISH
from leafseg_core.research.evaluation.figures import Table
from leafseg_core.research.evaluation.species.answers import Answer, answer
from leafseg_core.research.training.species.calibrating import Observation, case_of, observe_all
from leafseg_core.research.training.species.samples import Sample
from leafseg_core.species import Pack
from leafseg_core.species.calibration import shipped_calibration
from leafseg_core.species.hocs import hocs, intersection
from leafseg_core.species.model import shipped_model
from leafseg_core.species.names import Names
from leafseg_core.species.pack import learn

FEW = 5


def teaching_tables(data: Path, jobs: int) -> Iterator[Table]:
    parts = [
        [
            Sample(part, each.path.relative_to(data.absolute()).as_posix(), label)
            for each, label in labelled_sources(data / part).items()
        ]
        for part in ("swedish/train", "swedish/test")
    ]
    yield from tables_of(observe_all(data, parts[0], jobs), observe_all(data, parts[1], jobs), len(parts[1]))


def tables_of(taught: Sequence[Observation], tested: Sequence[Observation], photos: int) -> Iterator[Table]:
    """With few leaves a class, the mean over as many packs as can be made with no leaf used twice."""
    labels, truth = (np.array([seen.sample.label for seen in part]) for part in (taught, tested))
    place = np.array([(labels[:row] == label).sum() for row, label in enumerate(labels)])
    known = np.array([_histograms(seen) for seen in taught])
    nearness = np.array([intersection(_histograms(seen), known) for seen in tested])
    is_new = ~np.isin(truth, list(SWEDISH))

    def top_one(chosen: np.ndarray) -> list[float]:
        cases = [case_of(seen, pack) for pack in [_pack(taught, chosen)] for seen in tested]
        ours = np.array([answer(case, shipped_calibration("plain")).rank == 0 for case in cases])
        cerutti = sum(case.evidence.distance.argmin() == case.truth for case in cases)
        leafsnap = (labels[chosen][nearness[:, chosen].argmax(axis=1)] == truth).sum()
        return [ours.sum() / photos, ours[is_new].mean(), cerutti / photos, leafsnap / photos]

    most = int(place.max()) + 1
    scarce = np.mean([top_one(place // FEW == draw) for draw in range(max(1, most // FEW))], axis=0)
    columns = ["Leaves a class", "leafseg", "leafseg, classes new to its network", "Cerutti", "Leafsnap's method"]
    yield Table("Species: top 1 of a Swedish pack", columns, [[most, *top_one(place >= 0)], [FEW, *scarce]])

    groups: dict[str, list[Answer]] = {"Taught": [], "Not taught": []}
    for third in (np.unique(labels)[start::3] for start in range(3)):
        pack = _pack(taught, np.isin(labels, third) & (place < FEW))
        for seen in tested:
            given = answer(case_of(seen, pack), shipped_calibration("plain"), is_taught=True)
            groups["Taught" if seen.sample.label in third else "Not taught"].append(given)
    rows: list[list[str | int | float]] = [
        [name, len(own), *(float(np.mean([a.verdict == verdict for a in own])) for verdict in ("species", "unknown"))]
        for name, own in groups.items()
    ]
    yield Table(
        "Species: packs of five Swedish classes, five leaves each", ["Class", "Cases", "species", "unknown"], rows
    )


def _pack(taught: Sequence[Observation], chosen: np.ndarray) -> Pack:
    own = [taught[row] for row in np.flatnonzero(chosen).tolist()]
    names, embeddings = (
        [Names(seen.sample.label) for seen in own],
        np.array([seen.appearance.embedding for seen in own]),
    )
    return learn("", names, [seen.example for seen in own], embeddings, shipped_model().norms)


def _histograms(seen: Observation) -> np.ndarray:
    outline = 2 * seen.example.cutout.outline
    outline -= outline.min(axis=0)
    width, height = outline.max(axis=0).astype(int) + 1
    return hocs(fill([outline], (height, width)))
