"""A decoded picture's colours in sRGB, as a browser would show them."""

import io
import math
import mmap
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

from leafseg_core.outline.pyramid import pack, unpack

_BAND = 1 << 15  # pixels at a time
# By their codes in ITU-T H.273: the chromaticities of white, red, green and blue.
_D65 = (0.3127, 0.329)
_PRIMARIES = {
    1: (_D65, (0.64, 0.33, 0.3, 0.6, 0.15, 0.06)),  # sRGB
    9: (_D65, (0.708, 0.292, 0.17, 0.797, 0.131, 0.046)),  # BT.2020
    11: ((0.314, 0.351), (0.68, 0.32, 0.265, 0.69, 0.15, 0.06)),  # DCI P3
    12: (_D65, (0.68, 0.32, 0.265, 0.69, 0.15, 0.06)),  # Display P3
}
_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0}
_PQ, _HLG = 16, 18


def in_srgb(image: Image.Image, info: dict) -> np.ndarray:
    """An L, RGB or CMYK image as (H, W, 3) uint8, by the profile or the gamma in its file's `info`."""
    if profile := info.get("icc_profile"):
        if transform := _to_srgb(profile, image.mode):
            return _each_colour_once(image, transform) if image.mode == "RGB" else np.asarray(transform.apply(image))
    elif (gamma := info.get("gamma")) and "srgb" not in info and not math.isclose(gamma, 1 / 2.2, rel_tol=0.05):
        image = image.point(lambda level: _srgb_level((level / 255) ** (1 / gamma)))  # a PNG's own curve
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def profile_from_codes(primaries: int, transfer: int) -> bytes | None:
    """The ICC profile for colours that a HEIC or AVIF file states by code. None for sRGB."""
    if primaries not in _PRIMARIES.keys() - {1} and transfer not in (*_GAMMAS, _PQ, _HLG):
        return None
    import imagecodecs

    white, corners = _PRIMARIES.get(primaries, _PRIMARIES[1])
    curve = (_light(np.linspace(0, 1, 1024), transfer).clip(0, 1) * 65535 + 0.5).astype(np.uint16)
    return imagecodecs.cms_profile("rgb", whitepoint=white, primaries=corners, transferfunction=curve)


def _light(signal: np.ndarray, transfer: int) -> np.ndarray:
    """Linear light, where 1 is white paper: in the two HDR curves, the reference white of ITU-R BT.2408."""
    if transfer == _PQ:
        root = signal ** (1 / 78.84375)
        return (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125) * 10000 / 203
    if transfer == _HLG:
        return np.where(signal < 0.5, signal**2 / 3, (np.exp((signal - 0.55991) / 0.17883) + 0.28467) / 12) / 0.265
    if transfer in _GAMMAS:
        return signal ** _GAMMAS[transfer]
    return np.where(signal < 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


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
