"""A folder of photos with their true masks, for training and for evaluation."""

import hashlib
from pathlib import Path

import click
import numpy as np
from PIL import Image

from leafseg_core.desktop.photos import read_photo


def find_pairs(folder: Path, half: int | None = None) -> list[tuple[Path, Path]]:
    """`photos/NAME.jpg` with `masks/NAME.png`, in name order. Half 0 is the first, third... pair."""
    photos = sorted(path for path in (folder / "photos").glob("[!.]*") if path.is_file())
    if not photos:
        raise click.UsageError(f"{folder} must hold photos/NAME.jpg and masks/NAME.png, but it has no photos.")
    pairs = [(photo, folder / "masks" / f"{photo.stem}.png") for photo in photos]
    for photo, mask in pairs:
        if not mask.is_file():
            raise click.UsageError(f"{photo} has no mask: {mask} is missing.")
    return pairs if half is None else pairs[half::2]


def read_pair(photo_path: Path, mask_path: Path, long_side: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The photo and its bool mask at one size. In a mask, leaf is bright on black, or 1 on 0."""
    photo, mask = read_photo(photo_path), read_photo(mask_path)
    if (mask.width, mask.height) != (photo.width, photo.height):
        sizes = f"{mask.width}x{mask.height}, and the upright photo is {photo.width}x{photo.height}"
        raise click.UsageError(f"{mask_path} is {sizes}.")
    level = mask.rgb.max(axis=2)
    is_leaf = (level > level.max() // 2).astype(np.uint8) * 255
    height, width = photo.rgb.shape[:2]
    zoom = long_side / max(height, width) if long_side else 1
    size = max(1, round(width * zoom)), max(1, round(height * zoom))
    rgb, share = (np.array(Image.fromarray(a).resize(size, Image.Resampling.BICUBIC)) for a in (photo.rgb, is_leaf))
    return rgb, share > 127


def fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:10]
