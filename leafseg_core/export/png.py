"""Masks and cut-outs as PNG files. The browser has no Pillow, and a canvas may add noise to what is read from it."""

import struct
import zlib
from collections.abc import Iterable

import numpy as np

from leafseg_core.export.columns import Json, rings_of
from leafseg_core.imaging import polygons
from leafseg_core.imaging.runs import Runs

SIGNATURE = b"\x89PNG\r\n\x1a\n"
# Two bits a pixel deflate four times as fast as eight, and readers still expand them to 0 and 255.
BITS, PIXELS_A_BYTE = 2, 4
GREY, RGBA = 0, 6


def mask_png(result: Json) -> bytes:
    """A grey PNG of the photo's full size: every leaf white, on black."""
    width, height = result["width"], result["height"]
    rings = [ring for leaf in result["leaves"] for ring in rings_of(leaf)]
    deflate = zlib.compressobj(level=1, strategy=zlib.Z_RLE)
    pixels = deflate.compress(_packed_rows(polygons.scan(rings, (height, width))).data) + deflate.flush()
    return _file(width, height, BITS, GREY, pixels)


def png_of_bands(bands: Iterable[np.ndarray]) -> bytes:
    """A picture given as bands of rows, from the top: grey or RGBA, of bytes or of big-endian words."""
    deflate, pixels, height = zlib.compressobj(level=3), [], 0
    for band in bands:
        rows = np.ascontiguousarray(band).view(np.uint8).reshape(len(band), -1)
        pixels.append(deflate.compress(np.pad(rows, ((0, 0), (1, 0))).data))  # a zero says "no filter"
        height += len(band)
    kind = GREY if band.ndim == 2 else RGBA
    return _file(band.shape[1], height, 8 * band.itemsize, kind, b"".join(pixels) + deflate.flush())


def _file(width: int, height: int, bits: int, kind: int, pixels: bytes) -> bytes:
    header = struct.pack(">IIBBBBB", width, height, bits, kind, 0, 0, 0)
    return SIGNATURE + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def _packed_rows(runs: Runs) -> np.ndarray:
    """Each row as PNG stores it, after a zero that says "no filter". Each end of a run flips the rest of its row."""
    height, width = runs.shape
    row_bytes = 1 + -(-width // PIXELS_A_BYTE)
    flips = np.stack([runs.start, runs.stop], axis=1).ravel()
    byte, pixel = np.divmod(flips, PIXELS_A_BYTE)
    byte += runs.row.repeat(2) * row_bytes + 1
    lengths = np.diff(byte + (pixel > 0), prepend=0, append=height * row_bytes)
    packed = np.resize(np.array([0, 255], np.uint8), len(lengths)).repeat(lengths)
    np.bitwise_xor.at(packed, byte[pixel > 0], (255 >> BITS * pixel[pixel > 0]).astype(np.uint8))
    return packed


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
