"""Diseased and healthy leaves, each cut out onto a square of one size with a label for every pixel."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image
from scipy.ndimage import binary_fill_holes

from leafseg_core.desktop.photos import read_photo
from leafseg_core.imaging.colour import lab
from leafseg_core.imaging.polygons import fill
from leafseg_core.leaflets.window import PIXELS
from leafseg_core.outline import segment
from leafseg_core.research.datasets import lesions
from leafseg_core.research.datasets.manifest import is_held_out

SIDE = 288
BACKGROUND, HEALTHY, LESION, UNKNOWN = range(4)
HEALTHY_SETS = {
    "clef-scan": 4,
    "clef-paper": 2,
    "field/train": 1,
    "pink": 2,
    "swedish/train": 3,
    "anywhere": 1,
}  # strides
BROWNER_BY = 12  # in a*, than the leaf's median


class Cutout(NamedTuple):
    kind: str  # coffee, potato, plantdoc, rice or healthy
    rgb: np.ndarray
    labels: np.ndarray


def list_photos(data: Path) -> Iterator[Path]:
    yield from lesions.learnt(data)
    yield from sorted((data / "lesions" / "partial" / "photos").iterdir())
    for name, stride in HEALTHY_SETS.items():
        photos = sorted((data / name).glob("photos/*" if name == "anywhere" else "*/*"))[::stride]
        yield from (
            each for each in photos if not (name.startswith("clef") and is_held_out(int(each.stem.split("-")[0])))
        )


def cut_out(photo: Path) -> Cutout | None:
    rgb = read_photo(photo).rgb
    if lesions.labels_of(photo).exists():
        labels = np.array(Image.open(lesions.labels_of(photo)))
        labels = labels if (labels == HEALTHY).any() else np.maximum(labels, _tissue_near(rgb, labels == LESION))
        return Cutout(photo.stem.split("-")[0], *_on_square(rgb, labels))
    if (marked := photo.parents[1] / "masks" / f"{photo.stem}.png").exists():
        mask = read_photo(marked).rgb[..., 0] > 127
    else:
        mask = fill([ring for leaf in segment(rgb).leaves[:1] for ring in leaf.rings], rgb.shape[:2])
    if mask.sum() < 3000:
        return None
    rgb, labels = _on_square(rgb, mask.astype(np.uint8))
    labels[_brown_spots(rgb, labels > 0)] = UNKNOWN
    return Cutout("healthy", rgb, labels)


def _tissue_near(rgb: np.ndarray, is_lesion: np.ndarray) -> np.ndarray:
    """Where only lesions are marked: the green that joins them, and all that it encloses."""
    colours = lab(cv2.GaussianBlur(np.ascontiguousarray(rgb), (0, 0), 2))
    is_green = (colours[..., 1] < -3) & (colours[..., 0] > 15)
    joined = cv2.morphologyEx((is_green | is_lesion).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    pieces = cv2.connectedComponents(joined)[1]
    return binary_fill_holes(np.isin(pieces, pieces[is_lesion])).astype(np.uint8)


def _brown_spots(rgb: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The unmarked lesions that a healthy leaf may have, which must teach nothing. Stalks and veins are thinner."""
    redness = lab(rgb)[..., 1]
    blade = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
    is_brown = blade & (redness > max(np.median(redness[mask]) + BROWNER_BY, -2))
    spots = cv2.morphologyEx(is_brown, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    return (cv2.dilate(spots, np.ones((5, 5), np.uint8)) > 0) & mask


def _on_square(rgb: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """In the middle, a little larger than a `Window` shows it. A fringe of background stays, as in some outlines."""
    leaf = (labels > 0).astype(np.uint8)
    centre, size, _ = cv2.minAreaRect(cv2.findNonZero(leaf))
    zoom = min((1.3 * PIXELS / np.prod(size)) ** 0.5, (SIDE - 4) / max(size), 1)
    small = cv2.resize(np.ascontiguousarray(rgb), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    labels = cv2.resize(labels, small.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    shift = np.column_stack([np.eye(2), np.round(SIDE / 2 - np.multiply(centre, zoom))])
    rgb, labels = (cv2.warpAffine(each, shift, (SIDE, SIDE), flags=cv2.INTER_NEAREST) for each in (small, labels))
    return rgb * cv2.dilate((labels > 0).astype(np.uint8), np.ones((9, 9), np.uint8))[..., None], labels
