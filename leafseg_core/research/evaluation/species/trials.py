"""The trials of `leafseg evaluate species`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from leafseg_core.desktop.labelled import each_photo, labelled_photos
from leafseg_core.desktop.photos import read_photo
from leafseg_core.research.datasets.masks import find_pairs, read_pair
from leafseg_core.research.evaluation.species import classifiers, report, scenes
from leafseg_core.research.evaluation.species.classifiers import CLASSIFIERS, DEFAULT, Evidence
from leafseg_core.research.scenes.on_foliage import without_leaf
from leafseg_core.research.training.species.fitting import evidence
from leafseg_core.research.training.species.specimens import Specimen, collect, specimen_of
from leafseg_core.species.calibration import shipped_calibration
from leafseg_core.species.model import shipped_model
from leafseg_core.species.names import Names, built_in_species
from leafseg_core.species.pack import built_in_pack, learn

OTHER = "Scans, other trees"
STRANGERS = {"sorbus_aucuparia": "Rowan", "vitex_agnus-castus": "Chaste tree"}


@dataclass(frozen=True)
class PhotoSet:
    specimens: list[Specimen]
    labels: list[str]  # of every photo, also of those in which no leaf was found


def read_set(folder: Path, jobs: int) -> PhotoSet:
    return PhotoSet(collect(folder, jobs), list(labelled_photos(folder).values()))


def on_foliage(folder: Path, scenes: Path, jobs: int) -> PhotoSet:
    """The backgrounds come from the half of the scenes that the outline was not trained on."""
    labels = labelled_photos(folder)
    work = partial(_staged, labels=labels, backgrounds=find_pairs(scenes, half=1))
    return PhotoSet([found for found in each_photo(work, list(labels), jobs) if found], list(labels.values()))


def _staged(path: Path, labels: dict[Path, str], backgrounds: Sequence[tuple[Path, Path]]) -> Specimen | None:
    background = without_leaf(*read_pair(*backgrounds[list(labels).index(path) % len(backgrounds)]))
    staged = scenes.on_foliage(read_photo(path), background)
    return specimen_of(labels[path], *staged) if staged else None


def compare(sets: dict[str, PhotoSet], training: Sequence[Specimen]) -> tuple[report.Results, report.Results]:
    """The scores on whole sets, and on their compound species alone."""
    leafsnap = classifiers.Leafsnap.fit(training)
    found = {name: classifiers.all_evidence(photos.specimens, leafsnap) for name, photos in sets.items()}
    other_truth = classifiers.truth_of(sets[OTHER].specimens)
    whole, compound = {}, {}
    for name, photos in sets.items():
        truth = classifiers.truth_of(photos.specimens)
        rows = np.array([_is_compound(specimen.label) for specimen in photos.specimens])
        calibrated = classifiers.cross_validated if name == OTHER else classifiers.calibrated
        for classifier in CLASSIFIERS:
            probabilities = calibrated(classifier, found[name][classifier], found[OTHER][classifier], other_truth)
            whole[name, classifier] = report.Scores(probabilities, truth, len(photos.labels))
            if rows.any():
                compound[name, classifier] = report.Scores(
                    probabilities[rows], truth[rows], sum(map(_is_compound, photos.labels))
                )
    return whole, compound


def _is_compound(label: str) -> bool:
    return built_in_species()[label][1].arrangement not in ("simple", "needles")


def verdicts(other: PhotoSet, leaflets: Path) -> str:
    """What the default says of what it knows, and of what it does not."""
    truth, known = classifiers.truth_of(other.specimens), classifiers.default_evidence(other.specimens)
    groups = {
        name: (classifiers.cross_validated(DEFAULT, scored, known, truth), len(other.labels))
        for name, scored in (
            ("Known species, other trees", known),
            ("The same, each left out", _left_out(known, truth)),
        )
    }
    for name, specimens in _strangers(leaflets):
        found = [specimen for specimen in specimens if specimen]
        probabilities = (
            shipped_calibration().probabilities(*classifiers.default_evidence(found)) if found else np.empty((0, 0))
        )
        groups[name] = probabilities, len(specimens)
    return report.verdict_table(groups, [profile.names.genus for profile in built_in_pack().profiles])


def _left_out(known: Evidence, truth: np.ndarray) -> Evidence:
    likeness = known[0].copy()
    likeness[np.arange(len(truth)), truth] = -1
    return likeness, known[1]


def _strangers(leaflets: Path) -> Iterator[tuple[str, list[Specimen | None]]]:
    groups: dict[str, list[Specimen | None]] = {}
    for path in sorted(leaflets.iterdir()):
        label = path.stem.rsplit("-", 1)[0]
        if label not in built_in_species() and not label.endswith("_sp"):
            group = groups.setdefault(STRANGERS.get(label, "Other species never trained on"), [])
            group.append(specimen_of(label, read_photo(path)))
    yield from groups.items()
    yield "Drawn things that are no leaf", [specimen_of("", photo) for photo in scenes.things()]


def teaching(taught: PhotoSet, tested: PhotoSet, few: int = 5) -> str:
    """With few leaves a class, the mean over as many packs as can be made with no leaf used twice."""
    model, specimens = shipped_model(), taught.specimens
    labels = np.array([specimen.label for specimen in specimens])
    place = np.array([(labels[:row] == label).sum() for row, label in enumerate(labels)])
    signatures = np.array([model.signature(specimen.example.cutout) for specimen in specimens])
    truth = np.array([specimen.label for specimen in tested.specimens])

    def answers(chosen: np.ndarray) -> np.ndarray:
        names = [Names(label) for label in labels[chosen].tolist()]
        examples = [specimens[row].example for row in np.flatnonzero(chosen)]
        pack = learn("", names, examples, signatures[chosen], model.norms)
        return shipped_calibration().probabilities(*evidence(model, pack, [each.example for each in tested.specimens]))

    classes = np.array(list(dict.fromkeys(labels)))

    def top_one(chosen: np.ndarray) -> float:
        present = np.array(list(dict.fromkeys(labels[chosen])))
        return (present[answers(chosen).argmax(axis=1)] == truth).sum() / len(tested.labels)

    most = place.max() + 1
    scarce = np.mean([top_one(place // few == draw) for draw in range(max(1, most // few))])
    accuracy = report.table(["Leaves a class", "Top 1"], [[most, top_one(place >= 0)], [few, scarce]])
    groups: dict[str, list[np.ndarray]] = {"Taught": [], "Not taught": []}
    for third in (classes[start::3] for start in range(3)):
        probabilities, known = answers(np.isin(labels, third) & (place < few)), np.isin(truth, third)
        groups["Taught"].extend(probabilities[known])
        groups["Not taught"].extend(probabilities[~known])
    rows = {f"{name}, in packs of a third of the classes": (leaves, len(leaves)) for name, leaves in groups.items()}
    return f"{accuracy}\n\n{report.verdict_table(rows)}"
