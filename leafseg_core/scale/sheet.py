"""Read the printed sheet: its rings, the size that it states, and whether the printer kept to that size."""

from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.scale import sheet_layout as layout
from leafseg_core.scale.corners import SMALLEST_SHARE, foursomes
from leafseg_core.scale.plane import clockwise, from_rectangle, project
from leafseg_core.scale.spots import Spots, brightness, exact_centres

BESIDE_STRIP = 0.022  # of the long side: bare paper lies this far from a strip's middle
FARTHEST_EDGE = 50  # millimetres from the rectangle to the paper's edge
PRINTER_TOLERANCE = 0.015

_CELL_MIDDLES = (layout.CELL_EDGES[:-1] + layout.CELL_EDGES[1:]) / 2


@dataclass(frozen=True, eq=False)
class Sheet:
    corners: np.ndarray  # the rings' centres, clockwise, with a short side first
    width: int
    height: int

    @property
    def to_photo(self) -> np.ndarray:
        return from_rectangle(self.corners, self.width, self.height)

    @property
    def name(self) -> str:
        papers = (name for paper, name in layout.PAPER_NAMES.items() if layout.rectangle(paper) == self.size)
        return next(papers, f"{self.width} by {self.height} mm")

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def is_in_field(self, points: np.ndarray) -> np.ndarray:
        """Whether each point of the photo lies within the border that holds the marks."""
        mm = project(np.linalg.inv(self.to_photo), points)
        return np.minimum(mm, self.size - mm).min(axis=1) > layout.BAND


def find_sheet(photo: Photo, spots: Spots) -> Sheet | None:
    sheets = (read_sheet(photo, exact_centres(photo, four)) for four in foursomes(photo, spots[spots.is_ring]))
    return next(filter(None, sheets), None)


def read_sheet(photo: Photo, corners: np.ndarray) -> Sheet | None:
    """The sheet whose rings stand at four clockwise corners, if a strip between them can be read."""
    down = np.array([0, 1])[:, None] + np.array([0, -BESIDE_STRIP, BESIDE_STRIP])
    cells = np.stack(np.broadcast_arrays(_CELL_MIDDLES, down[..., None]), axis=-1)
    for turned in (corners, np.roll(corners, 1, axis=0)):
        values = brightness(photo, project(from_rectangle(turned, 1, 1), cells))
        top, bottom = values[:, 0] / np.maximum(values[:, 1:].max(axis=1), 1)
        for strip in (top, bottom):
            is_black = strip < (strip.min() + min(strip.max(), 1)) / 2
            # The other strip, and any strip in a mirrored photo, reads backwards.
            if size := layout.decode(is_black) or layout.decode(is_black[::-1]):
                return Sheet(turned, *size)
    return None


def unread_rings(photo: Photo, spots: Spots) -> np.ndarray:
    """The centres of three or four rings that stand as a sheet's do, or none. Digits on a ruler are rings too."""
    rings = spots[spots.is_ring][:4]
    sizes = np.linalg.det(rings.axes) ** 0.5
    rings = rings[sizes > 0.6 * sizes.max(initial=0)]
    if len(rings) >= 3:
        sides = polygons.side_lengths(rings.centres[:3]) / sizes[:3].mean() * layout.RING_RADIUS
        expected = np.array([*layout.rectangle("a4"), np.hypot(*layout.rectangle("a4"))])
        is_large = polygons.area(rings.centres[:3]) > 2 * SMALLEST_SHARE * photo.width * photo.height
        if is_large and (np.abs(np.sort(sides) / expected - 1) < 0.25).all():
            return rings.centres[clockwise(rings.centres)]
    return np.empty((0, 2))


def printed_zoom(photo: Photo, sheet: Sheet) -> float | None:
    """How a printer scaled the sheet, where the four edges of A4 or Letter paper show it."""
    spans = [_paper_span(photo, sheet, axis) for axis in (0, 1)]
    if None in spans:
        return None
    zooms = np.array(list(layout.PAPERS.values())) / np.array(spans)
    fitting = zooms[np.ptp(zooms, axis=1) < PRINTER_TOLERANCE].mean(axis=1)
    return float(fitting[0]) if len(fitting) else None


def _paper_span(photo: Photo, sheet: Sheet, axis: int) -> float | None:
    """The paper's extent along one of the sheet's axes, in the millimetres that the sheet states."""
    outward = np.arange(layout.BAND, FARTHEST_EDGE, 0.5)
    across = np.array([-outward, sheet.size[axis] + outward])[:, None]
    along = np.linspace(0.1, 0.9, 7)[:, None] * sheet.size[1 - axis]
    mm = np.stack(np.broadcast_arrays(*((along, across) if axis else (across, along))), axis=-1)
    points = project(sheet.to_photo, mm)
    values = brightness(photo, points)
    falls = values[..., :-4] - values[..., 4:]
    falls *= np.minimum(points, (photo.width, photo.height) - points)[..., 4:, :].min(axis=-1) > 0
    edges = outward[2:-2][falls.argmax(axis=2)]
    middle = np.median(edges, axis=1)
    agrees = (falls.max(axis=2) > 0.1 * values[..., 0]) & (np.abs(edges - middle[:, None]) <= 1.5)
    return float(sheet.size[axis] + middle.sum()) if (agrees.sum(axis=1) >= 5).all() else None
