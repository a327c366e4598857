"""A result's mask as a PNG file. The browser has no Pillow, and a canvas may add noise to what is read from it."""

import struct
import zlib

import numpy as np

from leafseg_core.export.columns import Json
from leafseg_core.imaging import polygons

SIGNATURE = b"\x89PNG\r\n\x1a\n"
BAND_ROWS = 128  # painted at a time, so that a 200 MP mask never exists whole


def mask_png(result: Json) -> bytes:
    """An 8-bit grey PNG of the photo's full size: every leaf white, on black."""
    width, height = result["width"], result["height"]
    rings = [np.array(ring) for leaf in result["leaves"] for ring in (leaf["outline"], *leaf["holes"])]
    runs = polygons.scan(rings, (height, width))
    spans = np.stack([runs.row, runs.start, runs.stop], axis=1).tolist()
    deflate = zlib.compressobj(level=1, strategy=zlib.Z_RLE)
    pieces = []
    for top in range(0, height, BAND_ROWS):
        band = np.zeros((min(BAND_ROWS, height - top), 1 + width), np.uint8)  # a row starts with its filter: none
        first, last = np.searchsorted(runs.row, (top, top + BAND_ROWS))
        for row, start, stop in spans[first:last]:
            band[row - top, 1 + start : 1 + stop] = 255
        pieces.append(deflate.compress(band.data))
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return SIGNATURE + chunk(b"IHDR", header) + chunk(b"IDAT", b"".join(pieces) + deflate.flush()) + chunk(b"IEND", b"")


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
