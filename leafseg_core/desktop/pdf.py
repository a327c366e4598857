"""The pages of a PDF file, each drawn at the resolution of the scan that it holds."""

import math
from contextlib import closing
from typing import BinaryIO

import pypdfium2

from leafseg_core.desktop.decoded import Decoded, check_size, reduction

POINTS_IN_AN_INCH = 72
DRAWING_DPI = 200  # for a page that holds no picture


def page_count(file: BinaryIO) -> int:
    with closing(pypdfium2.PdfDocument(file)) as document:
        return len(document)


def decode(file: BinaryIO, name: str, number: int, longest: int | None) -> Decoded:
    with closing(pypdfium2.PdfDocument(file)) as document:
        page = document[number - 1]
        inches = [side / POINTS_IN_AN_INCH for side in page.get_size()]
        dpi = _scan_dpi(page)
        width, height = (max(round(side * dpi), 1) for side in inches)
        check_size((width, height), name)
        factor = reduction((width, height), longest)
        # `page.render` rounds its size up, which would resample every pixel of the scan.
        size = -(-width // factor), -(-height // factor)
        bitmap = pypdfium2.PdfBitmap.new_native(*size, pypdfium2.raw.FPDFBitmap_BGR)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
        pypdfium2.raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, *size, 0, 0)
        return Decoded(bitmap.to_pil().convert("RGB"), (width, height), {"dpi": (dpi, dpi)})


def _scan_dpi(page: pypdfium2.PdfPage) -> float:
    """Of the picture with the most pixels."""
    pictures = [each.get_metadata() for each in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])]
    largest = max(pictures, key=lambda each: each.width * each.height, default=None)
    # The mean of the two, since PDFium takes them along the page's axes even where the picture is turned.
    return (largest and round(math.sqrt(largest.horizontal_dpi * largest.vertical_dpi), 1)) or DRAWING_DPI
