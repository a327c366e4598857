"""Labelled photos in the cache: `<kind>/<label>~<name>.webp`, with a PNG of the same name.

In the PNG, 0 is background, `UNKNOWN` is not learnt from, and any other value is a leaf's number.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from leafseg_core.research.training.job import Job

UNKNOWN = 255


def photos_folder(job: Job) -> Path:
    return job.cache.parent / "photos"


def reduced(image: np.ndarray, long_side: int) -> np.ndarray:
    zoom = long_side / max(image.shape[:2])
    return image if zoom >= 1 else cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)


def read_rgb(path: Path) -> np.ndarray:
    return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR_RGB)


def read_grey(path: Path) -> np.ndarray:
    return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_GRAYSCALE)


def stored_path(folder: Path, kind: str, source: Path) -> Path:
    return folder / kind / f"{source.parent.name}~{source.stem}.webp"


def label_of(path: Path) -> str:
    """The folder that a stored photo came from: mostly its species."""
    return path.name.split("~")[0]


def write_photo(path: Path, rgb: np.ndarray, quality: int = 80) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(rgb).save(path, quality=quality, method=1)


def write_labels(path: Path, labels: np.ndarray) -> None:
    cv2.imencode(".png", labels.astype(np.uint8), [cv2.IMWRITE_PNG_COMPRESSION, 6])[1].tofile(path.with_suffix(".png"))


def stored(folder: Path, kind: str) -> Iterator[Path]:
    yield from sorted((folder / kind).glob("*.webp"))
