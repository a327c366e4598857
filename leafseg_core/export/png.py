"""A result's mask as a PNG file. The browser has no Pillow, and a canvas may add noise to what is read from it."""

import struct
import zlib

import numpy as np

from leafseg_core.export.columns import Json
from leafseg_core.imaging import polygons
from leafseg_core.imaging.runs import Runs

SIGNATURE = b"\x89PNG\r\n\x1a\n"
# Two bits a pixel deflate four times as fast as eight, and readers still expand them to 0 and 255.
BITS, PIXELS_A_BYTE = 2, 4


def mask_png(result: Json) -> bytes:
    """A grey PNG of the photo's full size: every leaf white, on black."""
    width, height = result["width"], result["height"]
    rings = [np.array(ring) for leaf in result["leaves"] for ring in (leaf["outline"], *leaf["holes"])]
    deflate = zlib.compressobj(level=1, strategy=zlib.Z_RLE)
    pixels = deflate.compress(_packed_rows(polygons.scan(rings, (height, width))).data) + deflate.flush()
    header = struct.pack(">IIBBBBB", width, height, BITS, 0, 0, 0, 0)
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
