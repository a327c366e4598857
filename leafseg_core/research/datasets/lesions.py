"""The photos whose lesions are marked, parted into those that are learnt from and those that score."""

from pathlib import Path

import cv2
import numpy as np

SAME_LEAF = 0.93  # the correlation of two thumbnails


def held_out(data: Path) -> list[Path]:
    """Every fourth photo."""
    return sorted((data / "lesions" / "photos").iterdir())[1::4]


def learnt(data: Path) -> list[Path]:
    """The others, less the potato set's turned and mirrored copies of held-out photos."""
    scored = held_out(data)
    thumbnails = [_thumbnail(photo) for photo in scored if photo.name.startswith("potato")]
    poses = np.array(
        [np.rot90(side, turn).ravel() for each in thumbnails for side in (each, each.T) for turn in range(4)]
    )
    others = (photo for photo in sorted((data / "lesions" / "photos").iterdir()) if photo not in scored)
    return [photo for photo in others if not len(poses) or (poses @ _thumbnail(photo).ravel()).max() < SAME_LEAF]


def labels_of(photo: Path) -> Path:
    """A picture in which 0 is background, 1 leaf and 2 lesion."""
    return photo.parents[1] / "labels" / f"{photo.stem}.png"


def _thumbnail(photo: Path) -> np.ndarray:
    grey = cv2.resize(cv2.imread(str(photo), cv2.IMREAD_GRAYSCALE), (24, 24), interpolation=cv2.INTER_AREA)
    return (grey - grey.mean()) / (np.linalg.norm(grey - grey.mean()) + 1e-6)
