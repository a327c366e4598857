"""Photo files to upright sRGB pixels, decoded no larger than the stages use."""

import io
import math
import re
import struct
import warnings
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, UnidentifiedImageError

from leafseg_core.desktop.srgb import in_srgb
from leafseg_core.imaging.photo import Photo, detail_size
from leafseg_core.outline.pyramid import pack, unpack

MAX_PIXELS = 250_000_000
FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "TIFF", "BMP", "GIF")
SUFFIX = re.compile(r"\.(jpe?g|jpe|jfif|png|hei[cf]|hif|avif|webp|tiff?|bmp|gif)", re.IGNORECASE)
EXPOSURE_TAGS = (ExifTags.Base.FocalLength, ExifTags.Base.FNumber, ExifTags.Base.ExposureTime)
# For each EXIF orientation, the steps down and across the stored pixels.
UPRIGHT_STEPS = {2: (1, -1), 3: (-1, -1), 4: (-1, 1), 5: (1, 1), 6: (-1, 1), 7: (-1, -1), 8: (1, -1)}
SIDEWAYS = (5, 6, 7, 8)

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below a 200 MP phone's; MAX_PIXELS replaces it


class PhotoError(ValueError):
    """A file that cannot be read as a photo. The message names the file and the cause."""


def read_photo(path: str | PathLike[str]) -> Photo:
    """The photo in a file. Raises PhotoError."""
    try:
        with Path(path).open("rb") as file:
            return decode_photo(file, str(path))
    except OSError as error:
        raise PhotoError(f"{path}: {error.strerror}") from error


def decode_photo(file: BinaryIO, name: str) -> Photo:
    """The photo in an open file, which errors call `name`."""
    if file.seek(0, io.SEEK_END) == 0:
        raise PhotoError(f"{name}: the file is empty")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=FORMATS) as image:  # of odd metadata
            if image.width * image.height > MAX_PIXELS:
                limit = f"the limit of {MAX_PIXELS // 10**6} megapixels"
                raise PhotoError(f"{name}: {image.width} x {image.height} pixels is over {limit}")
            if image.format == "HEIF":
                _check_boxes(file)
            return _decode(image)
    except PhotoError:
        raise
    except UnidentifiedImageError as error:
        raise PhotoError(
            f"{name}: not a JPEG, PNG, HEIC, AVIF, WebP, TIFF, BMP or GIF image, or its header is damaged"
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:  # each decoder has its own
        raise PhotoError(f"{name}: the image is truncated or damaged ({str(error).strip()})") from error


def _check_boxes(file: BinaryIO) -> None:
    """Raise EOFError for a truncated HEIC file, whose missing tiles libheif would paint leaf green."""
    end, at = file.seek(0, io.SEEK_END), 0
    while at + 16 <= end:
        file.seek(at)
        size, kind, long_size = struct.unpack(">I4sQ", file.read(16))
        at += max(8, long_size if size == 1 else size or end - at)
        if kind == b"mdat" and at > end:
            raise EOFError(f"{at - end:,} bytes are missing")


def _decode(image: Image.Image) -> Photo:
    width, height = image.size
    dpi = _scan_dpi(image)
    size = detail_size(width, height)
    factor = round(max(width, height) / max(size))
    image.draft(None, (max(width // factor, 1), max(height // factor, 1)))
    image.load()

    small = _eight_bit(image)
    if small.size != size:
        small = small.reduce(round(max(small.size) / max(size)))
    # Read after `load`, by which TIFF and HEIF have turned themselves and dropped the tag.
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    rgb = _upright(in_srgb(_on_white(small), image.info), orientation)
    return Photo(rgb, height, width, dpi) if orientation in SIDEWAYS else Photo(rgb, width, height, dpi)


def _upright(rgb: np.ndarray, orientation: int) -> np.ndarray:
    """`ImageOps.exif_transpose` takes three times as long, and fails on odd tags as it writes them out again."""
    if orientation not in UPRIGHT_STEPS:
        return rgb
    down, across = UPRIGHT_STEPS[orientation]
    pixels = pack(rgb)[::down, ::across]
    return unpack((pixels.T if orientation in SIDEWAYS else pixels).copy())


def _scan_dpi(image: Image.Image) -> float | None:
    """The resolution tag, unless a camera wrote it: a camera cannot know how far away the leaf was."""
    across, down = map(float, image.info.get("dpi", (0, 0)))
    exposure = image.getexif().get_ifd(ExifTags.IFD.Exif)
    if not across > 1 or not math.isclose(across, down, rel_tol=1e-3) or any(tag in exposure for tag in EXPOSURE_TAGS):
        return None
    return round(across, 1)  # PNG counts whole pixels per metre, so 300 reads as 299.9994


def _eight_bit(image: Image.Image) -> Image.Image:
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


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode != "RGBA":
        return image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    return paper
