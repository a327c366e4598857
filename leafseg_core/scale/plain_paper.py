"""The four corners of a whole plain sheet on a darker or more colourful table."""

from collections.abc import Iterator

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.components import find_components
from leafseg_core.imaging.contours import trace
from leafseg_core.imaging.filters import blur
from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.polygons import as_complex, as_points
from leafseg_core.imaging.resize import sample
from leafseg_core.imaging.threshold import otsu
from leafseg_core.scale.plane import clockwise, is_convex

SEARCH_SIDE = 200
SMALLEST_SHARE = 0.1  # of the photo
RIM_POINTS = 160
EDGE_REACH = 0.02  # of the sheet's diagonal: how far from a rough side the true edge is sought
EDGE_WAVE = 0.004  # of the diagonal: how far real paper strays from a straight line
FAINTEST_EDGE = 0.04  # of the paper's brightness
SHARP_EDGE = 0.008
LEAST_SUPPORT = 0.6

_STATIONS = np.linspace(0.04, 0.96, 24)


def find_paper(photo: Photo) -> np.ndarray | None:
    """Clockwise corners, which fall outside the frame where a corner of the sheet does."""
    stride = -(-max(photo.rgb.shape[:2]) // SEARCH_SIDE)
    for could_be_paper in _guesses(_whiteness(photo.rgb[::stride, ::stride])):
        rough = _rough_corners(could_be_paper)
        if rough is not None and (corners := _snap(photo, ((rough - 0.5) * stride + 0.5) / photo.zoom)) is not None:
            return corners
    return None


def _whiteness(rgb: np.ndarray) -> np.ndarray:
    return np.minimum(np.minimum(rgb[..., 0], rgb[..., 1]), rgb[..., 2])


def _guesses(whiteness: np.ndarray) -> Iterator[np.ndarray]:
    """Masks of the sheet, the likeliest first. The later ones allow for a pale table, a shadow, or both."""
    level = otsu(whiteness)
    is_white = whiteness > level
    yield is_white
    for part in (whiteness[is_white], whiteness[~is_white]):
        if part.size:
            yield whiteness > otsu(part)
    yield whiteness > 0.7 * level
    # Whatever its shade, the sheet is fenced off from the frame by sharp edges.
    sharp, soft = blur(whiteness, 0.7), blur(whiteness, 1.6)
    fields = find_components(np.abs(sharp - soft) < SHARP_EDGE * soft + 0.8, diagonal=False)
    yield erode(dilate(fields.mask(fields.frame_contact() == 0), 5), 3)


def _rough_corners(is_white: np.ndarray) -> np.ndarray | None:
    """Where the four longest straight stretches of the largest white patch meet. Glare beside it is left out so."""
    patches = find_components(is_white)
    areas = patches.areas()
    if not patches.count or areas.max() < SMALLEST_SHARE * is_white.size:
        return None
    ring = polygons.resample(max(trace(patches.mask(areas == areas.max())), key=polygons.signed_area), RIM_POINTS)
    rim = as_complex(ring)
    direction = np.exp(1j * np.angle(np.roll(rim, -5) - np.roll(rim, 5)))
    is_on = np.abs(((rim - rim[:, None]) * direction[:, None].conj()).imag) < 1.5
    is_free = ((ring > 0.75) & (ring < np.array(is_white.shape[::-1]) - 0.75)).all(axis=1)
    sides = []
    for _ in range(4):
        members = is_on[(is_on & is_free).sum(axis=1).argmax()] & is_free
        if members.sum() < RIM_POINTS / 20:
            return None
        sides.append(_line(rim[members]))
        point, along = sides[-1]
        is_free &= np.abs(((rim - point) / along).imag) > 4
    middles = as_points(np.array([point for point, _ in sides]))
    return _meet([sides[index] for index in clockwise(middles)])


def _snap(photo: Photo, rough: np.ndarray) -> np.ndarray | None:
    """Fit each side to the steepest fall in whiteness near it, at the photo's full detail."""
    corners = as_complex(rough)
    diagonal = abs(corners[2] - corners[0])
    offsets = np.linspace(-EDGE_REACH, EDGE_REACH, 41) * diagonal
    sides = []
    for start, end in zip(corners, np.roll(corners, -1), strict=True):
        stations, outward = start + (end - start) * _STATIONS, (end - start) / abs(end - start) * -1j
        grid = stations[:, None] + outward * offsets
        profiles = _whiteness(sample(photo.rgb, as_points(grid) * photo.zoom))
        falls = profiles[:, :-2] - profiles[:, 2:]
        steepest = falls.max(axis=1, keepdims=True)
        near_peak = np.abs(np.arange(falls.shape[1]) - falls.argmax(axis=1)[:, None]) <= 3
        weights = np.maximum(falls - steepest / 2, 0) * near_peak + 1e-9
        edge = stations + outward * (weights * offsets[1:-1]).sum(axis=1) / weights.sum(axis=1)
        is_edge = agrees = steepest[:, 0] > FAINTEST_EDGE * profiles[:, 0]
        for tolerance in (3, 1.5, 1):
            if agrees.mean() < LEAST_SUPPORT:
                return None
            point, along = _line(edge[agrees])
            agrees = is_edge & (np.abs(((edge - point) / along).imag) < tolerance * EDGE_WAVE * diagonal)
        if agrees.mean() < LEAST_SUPPORT:
            return None
        sides.append(_line(edge[agrees]))
    return _meet(sides)


def _line(points: np.ndarray) -> tuple[complex, complex]:
    """A point on the best line through complex points, and its direction."""
    middle = points.mean()
    return middle, np.exp(0.5j * np.angle(((points - middle) ** 2).sum()))


def _meet(sides: list[tuple[complex, complex]]) -> np.ndarray | None:
    points, directions = np.array(sides).T
    next_points, next_directions = np.roll(points, -1), np.roll(directions, -1)
    sines = (directions / next_directions).imag
    if (np.abs(sines) < 0.1).any():
        return None
    corners = points + directions * ((next_points - points) / next_directions).imag / sines
    quad = as_points(corners)
    return quad if is_convex(quad) else None
