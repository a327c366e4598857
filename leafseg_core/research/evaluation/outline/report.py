"""The evaluation as one self-contained HTML page, and as a CSV of every score."""

import base64
import csv
import io
from dataclasses import astuple, dataclass, fields
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
from jinja2 import Template
from matplotlib.figure import Figure

from leafseg_core.export.spreadsheets import csv_cell
from leafseg_core.research.datasets.masks import read_pair
from leafseg_core.research.evaluation.outline.metrics import METRICS, sign_test
from leafseg_core.research.evaluation.outline.trial import BEST, SIDE, TIMED_SIDES, Outcome, Variant

_RANKED_BY = "boundary_f"
_PHOTOS_SHOWN = 6


@dataclass(frozen=True)
class Evaluation:
    pairs: list[tuple[Path, Path]]
    outcomes: list[dict[Variant, Outcome]]  # one for each pair
    times: dict[str, np.ndarray]
    seen_in_training: int

    def scores(self, variant: Variant, metric: str = _RANKED_BY) -> np.ndarray:
        return np.array([outcomes[variant].scores[metric] for outcomes in self.outcomes])

    def ranking(self) -> list[Variant]:
        """Each method's best variant that does not look at the truth, best first."""
        best: dict[str, Variant] = {}
        for variant in sorted(self.outcomes[0], key=lambda variant: -self.scores(variant).mean()):
            if variant.assignment != BEST:
                best.setdefault(variant.method, variant)
        return list(best.values())


def write_csv(evaluation: Evaluation, path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(["photo", *(field.name for field in fields(Variant)), *METRICS, "ms"])
        for (photo, _), outcomes in zip(evaluation.pairs, evaluation.outcomes, strict=True):
            for variant, outcome in outcomes.items():
                scores = ("" if np.isnan(score) else round(score, 4) for score in outcome.scores.values())
                table.writerow([csv_cell(photo.name), csv_cell(variant.method), *astuple(variant)[1:], *scores])


def write_html(evaluation: Evaluation, path: Path) -> None:
    ranking = evaluation.ranking()
    ranked_scores = np.array([evaluation.scores(variant) for variant in ranking])
    disputed = np.argsort(-ranked_scores.std(axis=0))[:_PHOTOS_SHOWN]
    template = Template((files(__package__) / "report.html").read_text("utf-8"), autoescape=True)
    page = template.render(
        evaluation=evaluation,
        side=SIDE,
        metrics=METRICS,
        ranking=ranking,
        median=np.median,
        signs=[
            [(sign_test(one, other), np.sign(one - other).sum()) for other in ranked_scores] for one in ranked_scores
        ],
        plots=[_box_plot(ranking, ranked_scores), _time_plot(evaluation.times)],
        disputes=[(number, _overlays(evaluation, number, ranking)) for number in disputed],
    )
    path.write_text(page, "utf-8")


def _box_plot(ranking: list[Variant], scores: np.ndarray) -> tuple[str, str]:
    figure = Figure((6, 4), layout="constrained")
    axes = figure.subplots()
    axes.boxplot(
        list(scores[::-1]), tick_labels=[variant.method for variant in ranking[::-1]], orientation="horizontal"
    )
    axes.set_xlabel(METRICS[_RANKED_BY])
    return "Boundary F of each method", _svg(figure)


def _time_plot(times: dict[str, np.ndarray]) -> tuple[str, str]:
    figure = Figure((6.5, 4), layout="constrained")
    axes = figure.subplots()
    for (name, milliseconds), marker in zip(times.items(), "osv^Dx+*<>Pp", strict=False):
        axes.loglog(TIMED_SIDES, milliseconds, marker=marker, label=name)
    axes.set_xticks(TIMED_SIDES, map(str, TIMED_SIDES))
    axes.set_xticks([], minor=True)
    axes.set(xlabel="Long side (px)", ylabel="Time on one thread (ms)")
    figure.legend(loc="outside right center", fontsize=8)
    return "Time against image size", _svg(figure)


def _svg(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="svg")
    return _data_url("svg+xml", file.getvalue())


def _overlays(evaluation: Evaluation, number: int, ranking: list[Variant]) -> list[str]:
    bgr, urls = read_pair(*evaluation.pairs[number], SIDE)[0][::2, ::2, ::-1], []
    for variant in ranking:
        png = np.frombuffer(evaluation.outcomes[number][variant].thumbnail, np.uint8)
        rings = cv2.findContours(cv2.imdecode(png, cv2.IMREAD_GRAYSCALE), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        drawn = cv2.drawContours(bgr.copy(), rings, -1, (255, 0, 255), 2)
        urls.append(_data_url("jpeg", cv2.imencode(".jpg", drawn, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()))
    return urls


def _data_url(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
