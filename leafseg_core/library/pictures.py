"""A path, a file, a Pillow image or an array as a `Photo`. An array needs nothing but NumPy."""

import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from typing import Any, BinaryIO, Protocol

import numpy as np

from leafseg_core.imaging.photo import Photo, as_photo


class PillowImage(Protocol):
    def getexif(self) -> object: ...


Picture = str | PathLike[str] | BinaryIO | PillowImage | np.ndarray | Photo


@dataclass(frozen=True, eq=False)
class Source:
    photo: Photo  # reduced, as the stages take it
    whole: Callable[[], Photo]  # gives every pixel that the picture had, which only crops need
    name: str | None = None


def opened(picture: Any) -> Source:
    """Raises ValueError."""
    if isinstance(picture, Photo | np.ndarray):
        rgb = picture.rgb if isinstance(picture, Photo) else as_rgb(picture)
        photo = as_photo(picture if isinstance(picture, Photo) else rgb)
        return Source(photo, partial(replace, photo, rgb=rgb))
    if not (isinstance(picture, str | PathLike) or hasattr(picture, "getexif") or hasattr(picture, "read")):
        raise ValueError(f"A photo is a path, an open file, a Pillow image or an array, not {type(picture).__name__}.")

    from leafseg_core.desktop import photos

    if isinstance(picture, str | PathLike):
        return Source(photos.read_photo(picture), partial(photos.read_photo, picture, 1, reduce=False), str(picture))
    if hasattr(picture, "getexif"):
        return opened(photos.from_pillow(picture))
    if isinstance(picture, io.TextIOBase):
        raise ValueError('Open the photo in binary mode, with "rb".')
    file = io.BytesIO(picture.read())
    file.name = str(getattr(picture, "name", "The file"))
    return Source(photos.read_photo(file), partial(photos.decode_photo, file, file.name, reduce=False))


def as_rgb(array: np.ndarray) -> np.ndarray:
    """(H, W, 3) uint8, by scikit-image's ranges for each type. What is transparent becomes white paper."""
    pixels = array[..., None] if array.ndim == 2 else array
    if pixels.ndim != 3 or not 1 <= pixels.shape[2] <= 4:
        raise ValueError(f"A photo's shape is (height, width), with 1 to 4 channels last, not {array.shape}.")
    if pixels.dtype.kind == "f":
        if not (pixels.min(initial=0) > -0.01 and pixels.max(initial=0) < 1.01):  # NaN fails too
            raise ValueError("A float photo's values run from 0 to 1. Divide by 255 if they run to that.")
        pixels = (pixels.clip(0, 1) * 255 + 0.5).astype(np.uint8)
    elif pixels.dtype.kind == "b":
        pixels = pixels * np.uint8(255)
    elif pixels.dtype.kind == "u" and pixels.itemsize == 2:
        pixels = (pixels >> 8).astype(np.uint8)
    elif pixels.dtype != np.uint8:
        raise ValueError(f"A photo's type is uint8, uint16, bool or float, not {array.dtype}.")
    if pixels.shape[2] in (2, 4):
        ink = (255 - pixels[..., :-1]) * pixels[..., -1:].astype(np.uint16)
        pixels = (255 - (ink + 127) // 255).astype(np.uint8)
    return pixels if pixels.shape[2] == 3 else pixels.repeat(3, axis=2)
