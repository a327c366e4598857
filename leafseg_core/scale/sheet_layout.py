"""The printable sheet: what the printer draws and the reader expects. Lengths are millimetres.

Four black rings stand on the corners of a rectangle. A strip of cells along each short side spells out the
rectangle's width and height, so a sheet of any size can be read. Printed sheets outlive releases: never change this.
"""

import binascii

import numpy as np

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
PAPER_NAMES = {"a4": "A4", "letter": "Letter"}
CHECK_RULER_CM = 10.0

RING_RADIUS = 6.0
EYE_RADIUS = 2.6  # of the white middle of a ring
BAND = 8.0  # all that is printed lies this near to a side of the rectangle
CELL_HEIGHT = 4.0

SIZE_BITS = 9
CHECK_BITS = 16
CELLS = 2 * SIZE_BITS + CHECK_BITS
CELL_EDGES = np.linspace(0.08, 0.92, CELLS + 1)  # as shares of the side, since the reader knows no lengths yet


def rectangle(paper: str) -> tuple[int, int]:
    """The width and height between the rings' centres, clear of any printer's margins."""
    width, height = PAPERS[paper]
    return round(width) - 32, round(height) - 36


def encode(width: int, height: int) -> np.ndarray:
    """Which cells of a strip are black."""
    sizes = width << SIZE_BITS | height
    check = binascii.crc_hqx(sizes.to_bytes(3), 0xFFFF)
    return np.array([digit == "1" for digit in f"{sizes << CHECK_BITS | check:0{CELLS}b}"])


def decode(is_black: np.ndarray) -> tuple[int, int] | None:
    """The width and height that a strip states, if it is one."""
    sizes = int("".join("1" if cell else "0" for cell in is_black[: 2 * SIZE_BITS]), 2)
    width, height = divmod(sizes, 1 << SIZE_BITS)
    is_sheet = 0 < width <= height <= 2 * width and np.array_equal(encode(width, height), is_black)
    return (width, height) if is_sheet else None
