"""Photo files to upright sRGB pixels, decoded no larger than the stages use. Pillow's settings are left alone."""

import io
import re
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from os import PathLike
from pathlib import Path, PurePath
from pkgutil import resolve_name
from types import ModuleType
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image

from leafseg_core.desktop.decoded import (
    EXPOSURE_TAGS,
    Decoded,
    PhotoError,
    check_size,
    eight_bit,
    on_white,
    reduction,
)
from leafseg_core.desktop.srgb import in_srgb, profile_from_codes
from leafseg_core.imaging.photo import DETAIL_SIDE, Photo
from leafseg_core.outline.pyramid import pack, unpack

__all__ = ["PhotoError", "decode_photo", "from_pillow", "page_count", "read_photo"]

SUFFIX = re.compile(r"\.(jpe?g|jpe|jfif|png|hei[cf]|hif|avif|webp|tiff?|btf|bmp|gif|pdf)", re.IGNORECASE)
RAW_SUFFIX = re.compile(r"\.(dng|cr[23w]|nef|nrw|arw|sr[2fw]|orf|rw[2l]|ra[fw]|pef|3fr|iiq|x3f|mrw)", re.IGNORECASE)
OTHER_SUFFIX = re.compile(r"\.(jxl|jxr|jp[2fx]|j2[ck]|ps[bd]|xcf|tga|pcx|p[bgnp]m|exr|hdr|djvu?|mpo)", re.IGNORECASE)

# By their first bytes. Pillow's readers are called directly, so that none has to be registered with it.
PILLOW_READERS = {
    rb"\xff\xd8\xff": "PIL.JpegImagePlugin:JpegImageFile",
    rb"\x89PNG": "PIL.PngImagePlugin:PngImageFile",
    rb"....ftyp(avi[fs]|m[is]f1.{4}(....){0,4}avif)": "PIL.AvifImagePlugin:AvifImageFile",
    rb"....ftyp(he|mif1|msf1)": "pillow_heif:HeifImageFile",
    rb"RIFF....WEBP": "PIL.WebPImagePlugin:WebPImageFile",
    rb"BM": "PIL.BmpImagePlugin:BmpImageFile",
    rb"GIF8": "PIL.GifImagePlugin:GifImageFile",
}
PAGED_READERS = {rb"II[*+]\0|MM\0[*+]": "leafseg_core.desktop.tiff", rb"\s*%PDF-": "leafseg_core.desktop.pdf"}
# For each EXIF orientation, the steps down and across the stored pixels.
UPRIGHT_STEPS = {2: (1, -1), 3: (-1, -1), 4: (-1, 1), 5: (1, 1), 6: (-1, 1), 7: (-1, -1), 8: (1, -1)}
SIDEWAYS = (5, 6, 7, 8)
_LIMIT_LOCK = threading.Lock()


def read_photo(source: str | PathLike[str] | BinaryIO, page: int | None = None, *, reduce: bool = True) -> Photo:
    """The photo in a file, given by its path or open. Raises PhotoError.

    `page` counts from 1 in a TIFF or PDF file. With `reduce` off, `rgb` has every pixel of a large photo.
    """
    is_path = isinstance(source, str | PathLike)
    name = str(source) if is_path else str(getattr(source, "name", "The file"))
    try:
        with Path(source).open("rb") if isinstance(source, str | PathLike) else nullcontext(source) as file:
            photo = decode_photo(file, name, page or 1, reduce=reduce)
            if page is None and (count := page_count(file, name)) > 1:
                warnings.warn(f"{name} has {count} pages, and only the first was read.", stacklevel=2)
            return photo
    except OSError as error:
        raise PhotoError(f"{name}: {error.strerror}") from error


def page_count(file: BinaryIO, name: str) -> int:
    """Raises PhotoError."""
    with _naming_failures(name):
        reader = _paged_reader(file)
        return reader.page_count(file) if reader else 1


def decode_photo(file: BinaryIO, name: str, page: int = 1, *, reduce: bool = True) -> Photo:
    """The photo in an open file, which errors call `name`."""
    longest = DETAIL_SIDE if reduce else None
    if file.seek(0, io.SEEK_END) == 0:
        raise PhotoError(f"{name}: the file is empty")
    if page != 1 and not 1 <= page <= page_count(file, name):
        raise PhotoError(f"{name}: there is no page {page}")
    with _naming_failures(name):
        reader = _paged_reader(file)
        return _as_photo(reader.decode(file, name, page, longest) if reader else _by_pillow(file, name, longest))


def from_pillow(image: Image.Image) -> Photo:
    """The photo in a Pillow image, at full size, by its orientation and colour profile."""
    image.load()
    return _as_photo(_reduced(image, image.size, None))


@contextmanager
def _naming_failures(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd metadata
            yield
    except PhotoError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError, struct.error) as error:
        raise PhotoError(f"{name}: the image is truncated or damaged ({str(error).strip()})") from error


def _reader_of(file: BinaryIO, readers: dict[bytes, str]) -> str | None:
    file.seek(0)
    start = file.read(40)
    file.seek(0)
    return next((reader for signature, reader in readers.items() if re.match(signature, start, re.DOTALL)), None)


def _paged_reader(file: BinaryIO) -> ModuleType | None:
    reader = _reader_of(file, PAGED_READERS)
    return import_module(reader) if reader else None


def _by_pillow(file: BinaryIO, name: str, longest: int | None) -> Decoded:
    reader = _reader_of(file, PILLOW_READERS)
    if reader is None:
        suffix = PurePath(name).suffix
        if RAW_SUFFIX.fullmatch(suffix) or OTHER_SUFFIX.fullmatch(suffix):
            kind = "camera RAW" if RAW_SUFFIX.fullmatch(suffix) else suffix[1:].upper()
            raise PhotoError(f"{name}: {kind} files are not read. Export it as JPEG or TIFF")
        raise PhotoError(f"{name}: not a JPEG, PNG, HEIC, AVIF, WebP, TIFF, PDF, BMP or GIF file")
    with _own_size_limit(), resolve_name(reader)(file) as image:
        size = image.size
        check_size(size, name)
        if image.format == "JPEG":
            image.draft(None, [max(side // reduction(size, longest), 1) for side in size])
        if image.format == "HEIF":
            _check_boxes(file)
        if image.format in ("HEIF", "AVIF") and not image.info.get("icc_profile"):
            image.info["icc_profile"] = _coded_profile(file)
        image.load()
        return _reduced(image, size, longest)


@contextmanager
def _own_size_limit() -> Iterator[None]:
    """Pillow's refuses a 200 MP JPEG and a 48 MP AVIF. It is global, so it is lifted only while a photo is decoded."""
    with _LIMIT_LOCK:
        theirs, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = theirs


def _check_boxes(file: BinaryIO) -> None:
    """Raise EOFError for a truncated HEIC file, whose missing tiles libheif would paint leaf green."""
    end, at = file.seek(0, io.SEEK_END), 0
    while at + 16 <= end:
        file.seek(at)
        size, kind, long_size = struct.unpack(">I4sQ", file.read(16))
        at += max(8, long_size if size == 1 else size or end - at)
        if kind == b"mdat" and at > end:
            raise EOFError(f"{at - end:,} bytes are missing")


def _coded_profile(file: BinaryIO) -> bytes | None:
    """From the first box that states colours by code, which Pillow's AVIF reader does not pass on."""
    file.seek(0)
    box = re.search(rb"colrnclx(.{4})", file.read(2**16), re.DOTALL)
    return profile_from_codes(*struct.unpack(">HH", box[1])) if box else None


def _reduced(image: Image.Image, size: tuple[int, int], longest: int | None) -> Decoded:
    """`image` is loaded, by which HEIF has turned itself and dropped its orientation tag."""
    small, exif = eight_bit(image), image.getexif()
    if (factor := reduction(small.size, longest)) > 1:
        small = small.reduce(factor)
    is_from_camera = any(ExifTags.Base[tag] in exif.get_ifd(ExifTags.IFD.Exif) for tag in EXPOSURE_TAGS)
    return Decoded(on_white(small), size, image.info, exif.get(ExifTags.Base.Orientation, 1), is_from_camera)


def _as_photo(decoded: Decoded) -> Photo:
    rgb = _upright(in_srgb(decoded.image, decoded.info), decoded.orientation)
    step = -1 if decoded.orientation in SIDEWAYS else 1
    width, height = decoded.size[::step]
    # PNG counts whole pixels per metre, so 300 reads as 299.9994.
    across, down = [round(float(value), 1) for value in decoded.info.get("dpi", (0, 0))][::step]
    if decoded.is_from_camera or not (across > 1 and down > 1):  # a camera cannot know how far away the leaf was
        return Photo(rgb, width, height, is_from_camera=decoded.is_from_camera)
    return Photo(rgb, width, height, across, None if down == across else down)


def _upright(rgb: np.ndarray, orientation: int) -> np.ndarray:
    """`ImageOps.exif_transpose` takes three times as long, and fails on odd tags as it writes them out again."""
    if orientation not in UPRIGHT_STEPS:
        return rgb
    down, across = UPRIGHT_STEPS[orientation]
    pixels = pack(rgb)[::down, ::across]
    return unpack((pixels.T if orientation in SIDEWAYS else pixels).copy())
