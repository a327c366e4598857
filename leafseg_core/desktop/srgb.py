"""A decoded picture's colours in sRGB, as a browser would show them."""

import io
import math
import mmap
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

from leafseg_core.outline.pyramid import pack, unpack

_BAND = 1 << 15  # pixels at a time


def in_srgb(image: Image.Image, info: dict) -> np.ndarray:
    """An L, RGB or CMYK image as (H, W, 3) uint8, by the profile or the gamma in its file's `info`."""
    if profile := info.get("icc_profile"):
        if transform := _to_srgb(profile, image.mode):
            return _each_colour_once(image, transform) if image.mode == "RGB" else np.asarray(transform.apply(image))
    elif (gamma := info.get("gamma")) and "srgb" not in info and not math.isclose(gamma, 1 / 2.2, rel_tol=0.05):
        image = image.point(lambda level: _srgb_level((level / 255) ** (1 / gamma)))  # a PNG's own curve
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _each_colour_once(image: Image.Image, transform: ImageCms.ImageCmsTransform) -> np.ndarray:
    """Every iPhone photo has a profile, and converting each of its pixels would take longer than decoding them."""
    pixels = pack(np.asarray(image))
    known = _conversions_by_colour(transform)
    for band in np.array_split(pixels.ravel(), pixels.size // _BAND + 1):
        colours = band & 0xFFFFFF
        known.take(colours, out=band, mode="clip")
        if len(new := np.flatnonzero(band == 0)):
            converted = transform.apply(Image.frombytes("RGB", (len(new), 1), colours[new], "raw", "RGBX"))
            known[colours[new]] = band[new] = pack(np.asarray(converted))[0] | 1 << 24
    return unpack(pixels)


@lru_cache(maxsize=1)
def _conversions_by_colour(_: ImageCms.ImageCmsTransform) -> np.ndarray:
    """Zero where there is none yet. It is kept for the next photo, and only the pages in use take memory."""
    return np.frombuffer(mmap.mmap(-1, 4 << 24), "<u4")


def _srgb_level(light: float) -> float:
    return 255 * (12.92 * light if light < 0.0031308 else 1.055 * light ** (1 / 2.4) - 0.055)


@lru_cache(maxsize=8)
def _to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that changes nothing, or that is broken, which browsers ignore too."""
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    probe = Image.frombytes("RGB", (64, 1), bytes(step * 67 % 256 for step in range(192))).convert(mode)
    change = np.asarray(transform.apply(probe), int) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > 1 else None
