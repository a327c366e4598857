"""Scores as Markdown tables, and as one figure."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import get_args

import numpy as np

from leafseg_core.species.naming import LENGTH, SURE, judge
from leafseg_core.species.shortlist import Verdict

BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1.001)
VERDICTS = get_args(Verdict)


@dataclass(frozen=True, eq=False)
class Scores:
    """One classifier on one set. A photo in which no leaf was found has no row, and counts as wrong."""

    probabilities: np.ndarray
    truth: np.ndarray
    photos: int

    @property
    def ranks(self) -> np.ndarray:
        """Of the true species, from 0. A tie counts against it."""
        return (self.probabilities >= np.take_along_axis(self.probabilities, self.truth[:, None], 1)).sum(axis=1) - 1

    @property
    def curve(self) -> list[float]:
        return [(self.ranks < k).sum() / self.photos for k in range(1, LENGTH + 1)]

    @property
    def bands(self) -> list[tuple[int, float, float]]:
        """For each band of the first candidate's probability: leaves, their mean probability, and the share right."""
        best, right = self.probabilities.max(axis=1), self.ranks == 0
        groups = ((best >= low) & (best < high) for low, high in pairwise(BANDS))
        return [(int(rows.sum()), best[rows].mean(), right[rows].mean()) for rows in groups if rows.any()]


Leaves = np.ndarray | Sequence[np.ndarray]  # each one's probabilities
Results = Mapping[tuple[str, str], Scores]  # by set and classifier


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def accuracy_table(results: Results) -> str:
    def row(scores: Scores) -> list[object]:
        sure = scores.probabilities.max(axis=1) >= SURE
        return [
            scores.photos,
            *scores.curve,
            sure.sum() / scores.photos,
            (scores.ranks[sure] == 0).mean() if sure.any() else "-",
        ]

    header = ["Set", "Classifier", "Photos", *(f"Top {k + 1}" for k in range(LENGTH)), "Confident", "Then right"]
    return table(header, ([*key, *row(scores)] for key, scores in results.items()))


def calibration_table(results: Results) -> str:
    def row(scores: Scores) -> list[object]:
        gap = sum(count * abs(said - right) for count, said, right in scores.bands) / len(scores.truth)
        return [gap, "; ".join(f"{said:.0%} → {right:.0%} ({count})" for count, said, right in scores.bands)]

    return table(
        ["Set", "Classifier", "Mean gap", "Said → right (leaves)"],
        ([*key, *row(scores)] for key, scores in results.items()),
    )


def confusion_table(results: Results, labels: Sequence[str]) -> str:
    def commonest(scores: Scores) -> str:
        pairs = zip(scores.truth, scores.probabilities.argmax(axis=1), strict=True)
        wrong = Counter((labels[true], labels[said]) for true, said in pairs if true != said)
        return "; ".join(f"{true} → {said} ({count})" for (true, said), count in wrong.most_common(5))

    return table(
        ["Set", "Classifier", "True → said (leaves)"], ([*key, commonest(scores)] for key, scores in results.items())
    )


def verdict_table(groups: Mapping[str, tuple[Leaves, int]], genera: Sequence[str | None] = ()) -> str:
    """Each group is its probabilities and its number of photos."""

    def row(probabilities: Leaves, photos: int) -> list[object]:
        verdicts = Counter(judge(leaf, genera or [None] * len(leaf))[0] for leaf in probabilities)
        return [photos, *(verdicts[verdict] / photos for verdict in VERDICTS), 1 - len(probabilities) / photos]

    return table(["Shown", "Photos", *VERDICTS, "no leaf"], ([name, *row(*group)] for name, group in groups.items()))


def plot(results: Results, path: Path) -> None:
    """A column for each set: the top-k curves above, and the calibration below."""
    from matplotlib.figure import Figure

    sets = list(dict.fromkeys(name for name, _ in results))
    figure = Figure((3.2 * len(sets), 6.4), layout="constrained")
    for name, (curves, calibration) in zip(sets, figure.subplots(2, len(sets), squeeze=False).T, strict=True):
        own = {classifier: scores for (of, classifier), scores in results.items() if of == name}
        for (classifier, scores), marker in zip(own.items(), "os^", strict=True):
            curves.plot(range(1, LENGTH + 1), scores.curve, marker=marker, label=classifier)
            calibration.plot(*np.array(scores.bands).T[1:], marker=marker)
        curves.set(title=name, xlabel="Candidates", ylabel="True species among them", ylim=(0, 1), xticks=range(1, 6))
        curves.legend()
        calibration.plot([0, 1], [0, 1], ":", color="grey")
        calibration.set(xlabel="Probability given", ylabel="Share right")
    figure.savefig(path)
