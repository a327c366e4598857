"""The photos that are timed, at the sizes and in the files that users have."""

import io
import struct
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageCms

from leafseg_core.desktop.batch.sources import find_sources

P3_PRIMARIES = {b"rXYZ": (0.5151, 0.2412, -0.001), b"gXYZ": (0.292, 0.6922, 0.0419), b"bXYZ": (0.1571, 0.0666, 0.7841)}


def spread_over(folder: Path, count: int) -> list[Path]:
    paths = [source.path for source in find_sources([folder])]
    return paths[:: max(1, len(paths) // count)][:count]


def at_size(path: Path, long_side: int = 700) -> np.ndarray:
    image = Image.open(path).convert("RGB")
    zoom = long_side / max(image.size)
    return np.array(image.resize((round(image.width * zoom), round(image.height * zoom)), Image.Resampling.LANCZOS))


def as_phone_jpeg(path: Path, long_side: int, is_iphone: bool = False) -> bytes:
    """With a sensor's noise, which costs a decoder what a phone's photo does. An iPhone's is turned, and in P3."""
    rgb = at_size(path, long_side)
    grain = np.random.default_rng(0).integers(0, 9, (*rgb.shape[:2], 1), np.uint8)
    tags, encoded = Image.Exif(), io.BytesIO()
    tags[ExifTags.Base.Orientation] = 6 if is_iphone else 1
    profile = _display_p3() if is_iphone else None
    Image.fromarray(np.minimum(rgb, 247) + grain).save(encoded, "JPEG", quality=92, exif=tags, icc_profile=profile)
    return encoded.getvalue()


def _display_p3() -> bytes:
    """sRGB's profile with other primaries."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, primary in P3_PRIMARIES.items():
        (start,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, start + 8, *(round(65536 * value) for value in primary))
    return bytes(profile)
