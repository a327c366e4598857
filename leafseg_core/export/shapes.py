"""Blade outlines for morphometrics: aligned points, elliptic Fourier coefficients, and a TPS file."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from leafseg_core.export.columns import Json, listed
from leafseg_core.export.spreadsheets import csv_cell
from leafseg_core.imaging import polygons
from leafseg_core.imaging.polygons import as_complex, as_points
from leafseg_core.scale.plane import project

POINTS = 128
HARMONICS = 20
FILES = ("outlines.csv", "fourier.csv", "outlines.tps")
_IDS = ("file", "sample_id", "group", "leaf", "unit")


def aligned_outline(leaf: Json, scale_matrix: list[list[float]] | None = None) -> np.ndarray | None:
    """A blade's margin as (POINTS, 2), in centimetres with a scale. None if the leaf was not measured.

    The base is at the origin and the apex on the positive y axis, with y upwards, so nothing is mirrored. Point 0 is
    the base, and point POINTS / 2 the apex. The others are evenly spaced along each side, the right one first.
    """
    measured = leaf.get("measured") or {}
    if "blade" not in measured:
        return None
    points = np.array([measured["junction"], measured["apex"], *measured["blade"]], float)
    flat = (points if scale_matrix is None else project(np.array(scale_matrix), points)) * (1, -1)
    ring = polygons.clockwise(flat[2:])  # on a screen: with y upwards, that is anticlockwise
    ring = np.roll(ring, -polygons.nearest(ring, flat[0]), axis=0)
    apex = polygons.nearest(ring, flat[1])
    margin = as_complex(np.vstack([ring, ring[:1]]) - ring[0])
    if not margin[apex]:
        return None
    margin *= 1j * abs(margin[apex]) / margin[apex]
    sides = (polygons.evenly(side, POINTS // 2 + 1)[:-1] for side in (margin[: apex + 1], margin[apex:]))
    return as_points(np.concatenate(list(sides)))


def elliptic_fourier(ring: np.ndarray, harmonics: int = HARMONICS) -> np.ndarray:
    """Rows of (a, b, c, d), after Kuhl and Giardina (1982), from the ring's first point and not normalised."""
    steps, lengths = polygons.following(ring) - ring, np.maximum(polygons.side_lengths(ring), 1e-12)
    along, order = np.append(0, lengths.cumsum()), np.arange(1, harmonics + 1)[:, None]
    turns = np.diff(np.exp(2j * np.pi * order * along / along[-1])) * along[-1] / (2 * np.pi**2 * order**2)
    x, y = ((turns * step / lengths).sum(axis=1) for step in steps.T)
    return np.column_stack([x.real, x.imag, y.real, y.imag])


@dataclass(frozen=True, eq=False)
class Shape:
    file: str
    sample_id: str | None
    leaf: int
    unit: str
    outline: np.ndarray


class Shapes:
    """Gathers entries, as `export.tables` takes them."""

    def __init__(self) -> None:
        self.shapes: list[Shape] = []
        self._folders: list[str] = []
        self._left_out: list[str] = []

    def add(self, entry: Json) -> None:
        result = entry.get("result") or {}
        matrix = result.get("scale_matrix")
        for number, leaf in enumerate(result.get("leaves", ()), 1):
            if (outline := aligned_outline(leaf, matrix)) is None:
                self._left_out.append(entry["file"])
                continue
            self.shapes.append(Shape(entry["file"], entry.get("sample_id"), number, "cm" if matrix else "px", outline))
            self._folders.append(entry.get("collection") or entry["file"].rpartition("/")[0])

    def groups(self) -> list[str]:
        """Each shape's folder or collection where there are several, and otherwise its sample."""
        if len(set(self._folders)) > 1:
            return [folder or "." for folder in self._folders]
        return [shape.sample_id or shape.file for shape in self.shapes]

    def files(self) -> dict[str, bytes]:
        ids = [
            [csv_cell(cell) for cell in (shape.file, shape.sample_id, group, shape.leaf, shape.unit)]
            for shape, group in zip(self.shapes, self.groups(), strict=True)
        ]
        pairs = list(zip(ids, self.shapes, strict=True))
        points = ([*row, at, x, y] for row, shape in pairs for at, (x, y) in enumerate(_rounded(shape.outline), 1))
        harmonics = ([*row, *_rounded(elliptic_fourier(shape.outline).T.ravel())] for row, shape in pairs)
        coefficients = [f"{letter}{order}" for letter in "ABCD" for order in range(1, HARMONICS + 1)]
        contents = _csv([*_IDS, "point", "x", "y"], points), _csv([*_IDS, *coefficients], harmonics), self._tps()
        return dict(zip(FILES, contents, strict=True))

    def notes(self) -> list[str]:
        unit = self._unit
        named = {
            "Photos with a leaf whose blade was not measured, and so has no shape": self._left_out,
            "Photos with no scale, left out of outlines.tps": [each.file for each in self.shapes if each.unit != unit],
        }
        return [f"{what}: {listed(files)}." for what, files in named.items() if files]

    @property
    def _unit(self) -> str:
        return "cm" if any(shape.unit == "cm" for shape in self.shapes) else "px"

    def _tps(self) -> bytes:
        """A TPS file has one unit for all, so it holds pixels only where no leaf has a scale."""
        lines, unit = [], self._unit
        for shape in self.shapes:
            if shape.unit == unit:
                # Readers split at spaces, and Momocs takes any line that holds a key, as ELM does, for that key's.
                name = re.sub("LM|IMAGE|CURVE", lambda key: key[0].lower(), re.sub(r"[\s=]", "_", shape.file))
                lines += [f"LM={POINTS}", *(f"{x:.5f} {y:.5f}" for x, y in _rounded(shape.outline))]
                lines += [f"ID={name}_{shape.leaf}", *["SCALE=1"] * (unit == "cm")]
        return "".join(line + "\n" for line in lines).encode()


def _rounded(numbers: np.ndarray) -> list:
    return (numbers.round(5) + 0.0).tolist()  # adding zero turns -0.0 into 0.0


def _csv(header: list[str], rows: Iterable[list[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows(rows)
    return text.getvalue().encode("utf-8-sig")
