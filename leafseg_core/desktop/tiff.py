"""The pages of a TIFF file, reduced band by band so that a large scan never exists in memory at full size."""

from collections.abc import Iterator
from itertools import product
from typing import BinaryIO

import numpy as np
import tifffile
from PIL import Image, TiffImagePlugin
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffPage

from leafseg_core.desktop.decoded import (
    EXPOSURE_TAGS,
    Decoded,
    PhotoError,
    check_size,
    eight_bit,
    on_white,
    reduction,
)

BAND_ROWS = 256  # a multiple of every reduction
MODES = {
    PHOTOMETRIC.MINISWHITE: "L",
    PHOTOMETRIC.MINISBLACK: "L",
    PHOTOMETRIC.RGB: "RGB",
    PHOTOMETRIC.YCBCR: "RGB",  # as the JPEG decoder gives it
    PHOTOMETRIC.SEPARATED: "CMYK",
    PHOTOMETRIC.CIELAB: "LAB",
}
UNITS_IN_AN_INCH = {tifffile.RESUNIT.INCH: 1, tifffile.RESUNIT.CENTIMETER: 2.54}


def page_count(file: BinaryIO) -> int:
    with tifffile.TiffFile(file, offset=0) as tiff:
        return 1 if _is_raw(tiff) else len(_pages(tiff))


def decode(file: BinaryIO, name: str, number: int, longest: int | None) -> Decoded:
    with tifffile.TiffFile(file, offset=0) as tiff:
        if _is_raw(tiff):
            raise PhotoError(f"{name}: camera RAW files are not read. Export it as JPEG or TIFF")
        page = _pages(tiff)[number - 1]
        size = page.imagewidth, page.imagelength
        check_size(size, name)
        if max(np.add(page.dataoffsets, page.databytecounts)) > tiff.filehandle.size:
            raise EOFError("the file ends early")
        factor = reduction(size, longest)
        if page.photometric == PHOTOMETRIC.YCBCR and page.compression != COMPRESSION.JPEG:
            image = _by_libtiff(file, page.index).reduce(factor)
        else:
            image = _stacked([_as_image(band, page).reduce(factor) for band in _bands(page, max(BAND_ROWS, factor))])
        per_inch = UNITS_IN_AN_INCH.get(page.resolutionunit, 0)
        info = {"icc_profile": page.iccprofile, "dpi": [value * per_inch for value in page.resolution]}
        exif = page.tags.valueof("ExifTag") or {}
        return Decoded(
            image, size, info, page.tags.valueof("Orientation", 1), any(tag in exif for tag in EXPOSURE_TAGS)
        )


def _pages(tiff: tifffile.TiffFile) -> list[TiffPage]:
    """Without the thumbnails and masks that some scanners add."""
    pages = [page.aspage() for page in tiff.pages]
    return [page for page in pages if not (page.is_reduced or page.is_mask)] or pages[:1]


def _is_raw(tiff: tifffile.TiffFile) -> bool:
    """Most RAW formats are TIFF files whose first picture is a small preview."""
    first = tiff.pages.first
    tiff.filehandle.seek(8)
    is_canon = tiff.filehandle.read(3) == b"CR\x02"
    is_sensor_data = first.photometric in (PHOTOMETRIC.CFA, PHOTOMETRIC.LINEAR_RAW)
    return is_canon or is_sensor_data or "DNGVersion" in first.tags or bool(first.is_reduced and first.subifds)


def _by_libtiff(file: BinaryIO, index: int) -> Image.Image:
    """tifffile does not convert the YCbCr of old scanners."""
    file.seek(0)
    image = TiffImagePlugin.TiffImageFile(file)
    image.seek(index)
    image.getexif().pop(0x0112, None)  # or Pillow would turn it, and so would we
    return eight_bit(image)


def _bands(page: TiffPage, rows: int) -> Iterator[np.ndarray]:
    """(rows, width, samples) from the top down. The last may have fewer rows."""
    waiting: list[np.ndarray] = []
    for strip in _plain_strips(page, rows) if page.is_final and page.shaped[0] == 1 else _decoded_strips(page):
        waiting.append(strip)
        if sum(map(len, waiting)) >= rows:
            joined = np.concatenate(waiting) if len(waiting) > 1 else strip
            whole = len(joined) - len(joined) % rows
            yield from np.split(joined[:whole], whole // rows)
            waiting = [joined[whole:]] if whole < len(joined) else []
    if waiting:
        yield np.concatenate(waiting)


def _plain_strips(page: TiffPage, rows: int) -> Iterator[np.ndarray]:
    """An uncompressed page is often a single strip, which need not be read at once."""
    file, stored = page.parent.filehandle, page.dtype.newbyteorder(page.parent.byteorder)
    row_bytes = page.imagewidth * page.samplesperpixel * stored.itemsize
    for top in range(0, page.imagelength, rows):
        file.seek(page.dataoffsets[0] + top * row_bytes)
        data = file.read(min(rows, page.imagelength - top) * row_bytes)
        yield np.frombuffer(data, stored).reshape(-1, page.imagewidth, page.samplesperpixel)


def _decoded_strips(page: TiffPage) -> Iterator[np.ndarray]:
    """Each strip or row of tiles, with its planes together."""
    planes, _, height, width, samples = page.shaped
    rows, columns = (page.tilelength, page.tilewidth) if page.is_tiled else (min(page.rowsperstrip, height), width)
    down, across = -(-height // rows), -(-width // columns)

    def segment(index: int) -> np.ndarray:
        page.parent.filehandle.seek(page.dataoffsets[index])
        data = page.parent.filehandle.read(page.databytecounts[index])
        if not data:  # a sparse file leaves empty tiles out
            return np.zeros((rows, columns, samples), page.dtype)
        return page.decode(data, index, jpegtables=page.jpegtables, jpegheader=page.jpegheader)[0][0]

    for row in range(down):
        if planes * across == 1:
            yield segment(row)[: height - row * rows]
            continue
        strip = np.empty((min(rows, height - row * rows), width, planes, samples), page.dtype)
        for plane, column in product(range(planes), range(across)):
            part = strip[:, column * columns : (column + 1) * columns, plane]
            part[:] = segment((plane * down + row) * across + column)[: part.shape[0], : part.shape[1]]
        yield strip.reshape(len(strip), width, -1)


def _as_image(band: np.ndarray, page: TiffPage) -> Image.Image:
    """As L, RGB or CMYK, on white."""
    if page.photometric == PHOTOMETRIC.PALETTE:
        colours = page.colormap.T >> (8 if page.colormap.max() > 255 else 0)
        return Image.fromarray(colours.astype(np.uint8)[band[..., 0].astype(np.intp)])
    mode, levels = MODES[page.photometric], _levels(band, page.bitspersample)
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        levels = np.dstack([255 - levels[..., 0], levels[..., 1:]])
    # Any other extra sample, such as a selection that Photoshop saved, is no part of the picture.
    alpha = {EXTRASAMPLE.UNASSALPHA: "A", EXTRASAMPLE.ASSOCALPHA: "a"}.get(next(iter(page.extrasamples), None), "")
    if alpha and mode == "L":
        levels, mode = levels[..., [0, 0, 0, 1]], "RGB"
    mode += alpha if mode == "RGB" else ""
    image = Image.frombytes(mode, band.shape[1::-1], np.ascontiguousarray(levels[..., : len(mode)]).data)
    return on_white(eight_bit(image))


def _levels(band: np.ndarray, bits: int) -> np.ndarray:
    if band.dtype.kind == "f":
        return (band.clip(0, 1) * 255 + 0.5).astype(np.uint8)
    if band.dtype.kind == "i":
        band, bits = band.clip(0, 65535), min(bits - 1, 16)
    if bits < 8:
        return band.astype(np.uint8) * np.uint8(255 // (2**bits - 1))
    return (band >> bits - 8 if bits > 8 else band).astype(np.uint8, copy=False)


def _stacked(bands: list[Image.Image]) -> Image.Image:
    whole, top = Image.new(bands[0].mode, (bands[0].width, sum(band.height for band in bands))), 0
    for band in bands:
        whole.paste(band, (0, top))
        top += band.height
    return whole
