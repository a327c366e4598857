"""What each decoder of photo files gives, and what all of them refuse."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

MAX_PIXELS = 250_000_000
EXPOSURE_TAGS = ("FocalLength", "FNumber", "ExposureTime")  # only a camera writes these


class PhotoError(ValueError):
    """A file that cannot be read as a photo. The message names the file and the cause."""


@dataclass(frozen=True)
class Decoded:
    """A picture as it is stored, perhaps reduced from `size`."""

    image: Image.Image  # L, RGB or CMYK
    size: tuple[int, int]
    info: dict  # as Pillow's: "icc_profile", "gamma", "srgb", "dpi"
    orientation: int = 1
    is_from_camera: bool = False


def check_size(size: tuple[int, int], name: str) -> None:
    width, height = size
    if width * height > MAX_PIXELS:
        raise PhotoError(f"{name}: {width} x {height} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels")


def reduction(size: tuple[int, int], longest: int | None) -> int:
    """The least power of two that brings the long side down to `longest`."""
    factor = 1
    while longest and max(size) > longest * factor:
        factor *= 2
    return factor


def eight_bit(image: Image.Image) -> Image.Image:
    """The image as L, RGB or CMYK, or as RGBA if it has any transparency."""
    if image.mode.startswith("I"):  # `convert` would clip 16-bit grey at 255
        return Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    if image.mode == "F":
        return Image.fromarray((np.asarray(image).clip(0, 1) * 255).astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("RGBA")
    if image.mode in ("L", "RGB", "CMYK"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def on_white(image: Image.Image) -> Image.Image:
    if image.mode != "RGBA":
        return image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper
