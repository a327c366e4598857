"""A mask as a PNG file. The browser has no Pillow, and a canvas may add noise to what is read from it."""

import struct
import zlib

import numpy as np

SIGNATURE = b"\x89PNG\r\n\x1a\n"
BAND_ROWS = 64  # converted at a time, so that a 200 MP mask is never copied whole


def mask_png(mask: np.ndarray) -> bytes:
    """An 8-bit grey PNG, white where `mask` is true."""
    height, width = mask.shape
    deflate = zlib.compressobj(level=1, strategy=zlib.Z_RLE)
    band = np.zeros((BAND_ROWS, 1 + width), np.uint8)  # each row starts with its filter: 0, none
    pieces = []
    for top in range(0, height, BAND_ROWS):
        rows = mask[top : top + BAND_ROWS]
        np.multiply(rows.view(np.uint8), 255, out=band[: len(rows), 1:])
        pieces.append(deflate.compress(band[: len(rows)].data))
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return SIGNATURE + chunk(b"IHDR", header) + chunk(b"IDAT", b"".join(pieces) + deflate.flush()) + chunk(b"IEND", b"")


def chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
