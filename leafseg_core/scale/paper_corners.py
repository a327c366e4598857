"""The four corners of a whole plain sheet: on a table, or held up on a clipboard against anything.

Straight edges that are whiter on one side are found by a Hough transform. Any four that enclose something white are
a candidate, and the sheet is the innermost one whose sides are well seen and whose proportions are a paper's.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from leafseg_core.imaging.filters import blur
from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.polygons import as_complex, as_points
from leafseg_core.imaging.resize import sample
from leafseg_core.scale.plane import is_convex

SEARCH_SIDE = 500
RULED_LINE = 2  # pixels at that size, to either side: thinner dark lines are ruling or writing, and no edges
WEAKEST_GRADIENT = 0.012  # of the brightness there, per pixel
ANGLES = 360
MOST_LINES = 20
SMALLEST_SHARE = 0.1  # of the photo
LEAST_SUPPORT = 0.55  # the share of each side along which an edge is seen
SUPPORT_SLACK = 0.12  # a sheet's edges may be seen this much less well than its board's
BOARD_SHARE = 0.7  # the least of its board that a sheet covers
MOST_CANDIDATES = 60
EDGE_REACH = 0.008  # of the sheet's diagonal: how far from a rough side the true edge is sought
EDGE_WAVE = 0.004  # of the diagonal: how far real paper strays from a straight line
FAINTEST_EDGE = 0.03  # of the paper's brightness

_STATIONS = np.linspace(0.04, 0.96, 32)


@dataclass(frozen=True, eq=False)
class _Edges:
    """Edge pixels as x + iy, and for each the unit direction in which the photo darkens."""

    points: np.ndarray
    outward: np.ndarray


def find_paper(photo: Photo, fits: Callable[[np.ndarray], bool]) -> np.ndarray | None:
    """Clockwise corners, which fall outside the frame where a corner of the sheet does.

    `fits` tells whether corners have a paper's proportions. If none do, the best seen are given all the same.
    """
    stride = -(-max(photo.rgb.shape[:2]) // SEARCH_SIDE)
    whiteness = _whiteness(photo.rgb[::stride, ::stride])
    if min(whiteness.shape) < 16:
        return None
    edges = _edges(whiteness)
    corners, support, areas = _quadrilaterals(edges, _hough_lines(edges, whiteness.shape), whiteness.shape)
    corners = (as_points(corners) * stride + 0.5) / photo.zoom
    best = np.argsort(-support)[:MOST_CANDIDATES]
    best = best[support[best] > support.max(initial=0) - 2 * SUPPORT_SLACK]
    if fitting := [at for at in best.tolist() if fits(corners[at])]:
        rivals = [at for at in fitting if support[at] > support[fitting[0]] - SUPPORT_SLACK]
        least = BOARD_SHARE * areas[rivals].max()
        order = sorted(fitting, key=lambda at: areas[at] if at in rivals and areas[at] > least else np.inf)
    else:
        order = best.tolist()
    return next((snapped for at in order[:4] if (snapped := _snap(photo, corners[at])) is not None), None)


def _whiteness(rgb: np.ndarray) -> np.ndarray:
    return np.minimum(np.minimum(rgb[..., 0], rgb[..., 1]), rgb[..., 2])


def _edges(whiteness: np.ndarray) -> _Edges:
    smooth = blur(erode(dilate(whiteness, RULED_LINE), RULED_LINE), 1.0)
    down, across = np.gradient(smooth)
    strength = np.hypot(across, down)
    row, column = np.nonzero(strength[1:-1, 1:-1] > WEAKEST_GRADIENT * (smooth[1:-1, 1:-1] + 20))
    row, column = row + 1, column + 1
    outward = -(across[row, column] + 1j * down[row, column]) / strength[row, column]
    step_x, step_y = (np.round(part).astype(np.intp) for part in (outward.real, outward.imag))
    before, after = strength[row - step_y, column - step_x], strength[row + step_y, column + step_x]
    is_crest = (strength[row, column] >= before) & (strength[row, column] > after)
    return _Edges((column + 1j * row)[is_crest], outward[is_crest])


def _hough_lines(edges: _Edges, shape: tuple[int, ...]) -> np.ndarray:
    """Rows of (a point, the unit outward normal), in order of the normal's angle, which is clockwise."""
    reach = int(math.hypot(*shape)) + 2
    angle = (
        np.round(np.angle(edges.outward) * ANGLES / (2 * np.pi)).astype(np.intp)[:, None] + np.arange(-6, 7)
    ) % ANGLES
    normals = np.exp(2j * np.pi * np.arange(ANGLES) / ANGLES)
    cells = angle * 2 * reach + np.round((edges.points[:, None] * normals[angle].conj()).real).astype(np.intp) + reach
    votes = np.bincount(cells.ravel(), minlength=ANGLES * 2 * reach)
    votes = votes + np.roll(votes, 1) + np.roll(votes, -1)
    is_free, lines = np.ones(len(cells), bool), []
    for _ in range(MOST_LINES):
        peak = int(votes.argmax())
        if votes[peak] < 0.1 * min(shape):
            break
        normal = normals[peak // (2 * reach)]
        point = normal * (peak % (2 * reach) - reach)
        for tolerance in (2, 1.5):
            is_on = _is_on(edges, point, normal, tolerance) & is_free
            if is_on.sum() > 1:
                point, along = _line(edges.points[is_on])
                normal = along * 1j * np.sign((normal / (along * 1j)).real)
        lines.append((point, normal))
        # Its pixels take back their votes, so that the next peak is another line.
        is_on = (_is_on(edges, point, normal, 2) | (np.abs(cells - peak) <= 1).any(axis=1)) & is_free
        for shift in (-1, 0, 1):
            np.subtract.at(votes, cells[is_on].ravel() + shift, 1)
        is_free &= ~is_on
    found = np.array(lines, complex).reshape(-1, 2)
    return found[np.argsort(np.angle(found[:, 1]))]


def _is_on(edges: _Edges, point: complex, normal: complex, tolerance: float) -> np.ndarray:
    is_near = np.abs(((edges.points - point) * np.conj(normal)).real) < tolerance
    return is_near & ((edges.outward * np.conj(normal)).real > 0.96)


def _quadrilaterals(
    edges: _Edges, lines: np.ndarray, shape: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of each four lines that enclose a sheet: its corners as x + iy, how well its sides are seen, and its area."""
    sides = np.array(list(combinations(range(len(lines)), 4)), np.intp).reshape(-1, 4)
    turns = lines[np.roll(sides, -1, axis=1), 1] / lines[sides, 1]
    sides = sides[(turns.imag > 0.7).all(axis=1)]
    points, along = lines[sides, 0], lines[sides, 1] * 1j
    next_points, next_along = np.roll(points, -1, axis=1), np.roll(along, -1, axis=1)
    ends = ((next_points - points) / next_along).imag / (along / next_along).imag
    corners = points + along * ends
    starts = ((np.roll(corners, 1, axis=1) - points) / along).real

    # For each line, how many of its pixels up to each place show an edge.
    reach = int(math.hypot(*shape)) + 2
    seen = np.zeros((len(lines), 2 * reach + 1), bool)
    for row, (point, normal) in zip(seen, lines, strict=True):
        places = ((edges.points[_is_on(edges, point, normal, 2)] - point) / (normal * 1j)).real + reach
        row[places.astype(np.intp)] = row[np.ceil(places).astype(np.intp)] = True
    first, last = (np.clip(place + reach, 0, 2 * reach).astype(np.intp) for place in (starts, ends))
    running = seen.cumsum(axis=1)
    support = (running[sides, last] - running[sides, first]) / np.maximum(ends - starts, 1)
    areas = ((corners[:, 2] - corners[:, 0]).conj() * (corners[:, 3] - corners[:, 1])).imag / 2
    is_sheet = (support > LEAST_SUPPORT).all(axis=1) & (areas > SMALLEST_SHARE * shape[0] * shape[1])
    return corners[is_sheet], support[is_sheet].mean(axis=1), areas[is_sheet]


def _snap(photo: Photo, rough: np.ndarray) -> np.ndarray | None:
    """Fit each side to the steepest fall in whiteness near it, at the photo's full detail."""
    corners = as_complex(rough)
    diagonal = abs(corners[2] - corners[0])
    offsets = np.linspace(-EDGE_REACH, EDGE_REACH, 25) * diagonal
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
