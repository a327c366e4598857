"""Two hard cases, pasted together from scans of held-out trees by other code than the training scenes'."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from leafseg_core.desktop.photos import read_photo
from leafseg_core.outline import segment
from leafseg_core.research.evaluation.figures import Table
from leafseg_core.research.evaluation.photo_results import for_each, held_out_scans

_SIZE, _PICTURES = (800, 600), 150
_ROUND = ("alnus", "betula", "buxus", "cercis", "corylus", "cotinus", "populus", "tilia", "viburnum")
Collage = Callable[[np.random.Generator, list[Path]], list[np.ndarray]]


def figures(data: Path, jobs: int) -> Iterator[Table]:
    rows = []
    for name, collage in (("Two of a species that overlap", _pair), ("A small brown leaf beside a green one", _brown)):
        found = Counter(for_each(partial(_outcome, collage, held_out_scans(data)), range(_PICTURES), jobs))
        rows.append((name, _PICTURES, found["right"], found["warned"], found["silent"]))
    yield Table("Collages", ("", "Pictures", "Two leaves", "Otherwise, with a warning", "With none"), rows)


def _outcome(collage: Collage, scans: list[Path], seed: int) -> str:
    rng = np.random.default_rng(seed)
    picture = np.full((*_SIZE[::-1], 3), rng.uniform(200, 250), np.float32)
    for leaf in collage(rng, scans):
        picture += (leaf[..., :3] - picture) * leaf[..., 3:] / 255
    grainy = cv2.GaussianBlur(picture, (0, 0), 0.6) + rng.normal(0, 2, picture.shape)
    found = segment(grainy.clip(0, 255).astype(np.uint8))
    return "right" if len(found.leaves) == 2 else "warned" if found.warnings else "silent"


def _pair(rng: np.random.Generator, scans: list[Path]) -> list[np.ndarray]:
    """One slides over the other until it hides from 1% to 15% of the smaller."""
    species = scans[rng.integers(len(scans))].parent
    first, second = (_leaf(rng, [scan for scan in scans if scan.parent == species], 300, x) for x in (280, 580))
    wanted = rng.uniform(0.01, 0.15) * min(first[..., 3].sum(), second[..., 3].sum())
    for _ in range(300 // 8):
        if np.minimum(first[..., 3], second[..., 3]).sum() < wanted:
            second = np.roll(second, -8, 1)
    return [first, second]


def _brown(rng: np.random.Generator, scans: list[Path]) -> list[np.ndarray]:
    small = _leaf(rng, [scan for scan in scans if scan.parent.name.startswith(_ROUND)], rng.uniform(35, 130), 640)
    relief = (small[..., 1:2] / np.average(small[..., 1], weights=small[..., 3])) ** 0.6
    small[..., :3] = relief * (1, rng.uniform(0.5, 0.8), rng.uniform(0.2, 0.45)) * rng.uniform(70, 190)
    return [_leaf(rng, scans, 380, 260), small]


def _leaf(rng: np.random.Generator, scans: list[Path], length: float, x: int) -> np.ndarray:
    """An RGBA picture of `_SIZE`, with the leaf of one of the scans at any angle."""
    for index in rng.permutation(len(scans)).tolist():
        photo = read_photo(scans[index])
        if len((found := segment(photo.rgb)).leaves) == 1:
            break
    rgba = np.dstack([photo.rgb, found.mask * np.uint8(255)])
    left, top, width, height = cv2.boundingRect(found.mask.view(np.uint8))
    zoom = length / max(width, height)
    small = cv2.resize(rgba[top : top + height, left : left + width], None, None, zoom, zoom, cv2.INTER_AREA)
    middle = np.array(small.shape[1::-1]) / 2
    turn = cv2.getRotationMatrix2D(middle.tolist(), rng.uniform(0, 360), 1)
    turn[:, 2] += (x, _SIZE[1] / 2) - middle
    return cv2.warpAffine(small, turn, _SIZE).astype(np.float32)
