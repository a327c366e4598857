"""Run every method on one photo."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from leafseg_core.outline.paper import Parameters
from leafseg_core.outline.paper.method import post_process
from leafseg_core.research.datasets.masks import read_pair
from leafseg_core.research.evaluation.outline.methods import OURS, list_methods
from leafseg_core.research.evaluation.outline.metrics import Truth, best_assignment, saturation_assignment

SIDE = 700
TIMED_SIDES = (175, 350, 700, 1400)
BEST, BY_SATURATION = "best", "saturation"


@dataclass(frozen=True)
class Variant:
    method: str
    setting: str
    assignment: str  # BEST or BY_SATURATION for an over-segmentation, otherwise empty
    post_processed: bool


@dataclass(frozen=True, eq=False)
class Outcome:
    scores: dict[str, float]  # `metrics.METRICS`, and "ms"
    thumbnail: bytes  # the mask at half size, as PNG


def try_methods(pair: tuple[Path, Path], trained: Parameters, labels: dict[str, Path]) -> dict[Variant, Outcome]:
    """`labels` names folders that hold an outside method's segments, as `NAME.png` for the photo `NAME.jpg`."""
    cv2.setNumThreads(1)
    rgb, mask = read_pair(*pair, SIDE)
    truth, outcomes = Truth(mask), {}
    for name, setting, result, milliseconds in _results(rgb, pair[0].stem, trained, labels):
        assigned = {"": result}
        if result.dtype != bool:
            assigned = {BY_SATURATION: saturation_assignment(result, rgb), BEST: best_assignment(result, mask)}
        for assignment, found in assigned.items():
            # Ours has its own clean-up, and an upper bound needs none.
            for processed in (False,) if name == OURS or assignment == BEST else (False, True):
                final = post_process(found) if processed else found
                thumbnail = cv2.imencode(".png", final[::2, ::2].astype(np.uint8))[1].tobytes()
                outcomes[Variant(name, setting, assignment, processed)] = Outcome(
                    truth.score(final) | {"ms": milliseconds}, thumbnail
                )
    return outcomes


def _results(
    rgb: np.ndarray, stem: str, trained: Parameters, labels: dict[str, Path]
) -> Iterator[tuple[str, str, np.ndarray, float]]:
    for method in list_methods(trained):
        start = time.process_time()
        result = method.run(rgb)
        yield method.name, method.setting, result, 1000 * (time.process_time() - start)
    for name, folder in labels.items():
        with Image.open(folder / f"{stem}.png") as image:
            values = np.array(image.resize(rgb.shape[1::-1], Image.Resampling.NEAREST))
        segments = np.unique(values.reshape(rgb[..., 0].size, -1), axis=0, return_inverse=True)[1]
        yield name, "", segments.reshape(rgb.shape[:2]), float("nan")


def time_by_size(pair: tuple[Path, Path], trained: Parameters) -> dict[str, list[float]]:
    """Each method's milliseconds at each of TIMED_SIDES."""
    cv2.setNumThreads(1)
    pictures, times = [read_pair(*pair, side)[0] for side in TIMED_SIDES], {}
    for method in list_methods(trained):
        if method.name not in times:
            method.run(pictures[0])  # imports and models load once
            clock = [time.process_time()]
            for rgb in pictures:
                method.run(rgb)
                clock.append(time.process_time())
            times[method.name] = (1000 * np.diff(clock)).tolist()
    return times
