"""A photo and what the user says -> a scale, or the reason that there is none."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.outline import Doubt, Leaf, Segmentation
from leafseg_core.scale import dots, sheet_layout
from leafseg_core.scale.plain_paper import find_paper
from leafseg_core.scale.plane import Scale, clockwise, from_rectangle, is_convex, misfit
from leafseg_core.scale.sheet import PRINTER_TOLERANCE, Sheet, find_sheet, printed_zoom, read_sheet, unread_rings
from leafseg_core.scale.sifting import share_in_field
from leafseg_core.scale.spec import Kind, ScaleSpec
from leafseg_core.scale.spots import INK_LEVELS, Spots, exact_centres, find_spots

CM_PER_INCH = 2.54
NOMINAL_DPI = 96  # this and less are what cameras and screens write when they know nothing
SHORTEST_RULER_PX = 20
PAPER_BORDER = 0.04  # of the way from a corner to the middle
PAPER_MISFIT = 0.045  # half of what tells A4 from Letter

_NO_MARKS = np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Scaling:
    scale: Scale | None
    warnings: tuple[Doubt, ...]
    marks: np.ndarray  # (N, 2): what the scale rests on, or the marks that fitted badly
    marks_kind: Kind
    leaves: tuple[Leaf, ...]  # the segmentation's, less what turned out to be marks, table or bare paper


@dataclass(frozen=True, eq=False)
class _Attempt:
    outcome: Scale | Doubt | None
    marks: np.ndarray
    caution: Doubt | None = None  # about a scale that stands all the same


def find_scale(segmentation: Segmentation, spec: ScaleSpec | None = None) -> Scaling:
    spec = spec or ScaleSpec()
    photo, leaves = segmentation.photo, segmentation.leaves
    spots, sheet = _search(photo, wants_dots=spec.kind == "dots" and not spec.marks)
    placed = np.array(spec.marks)[clockwise(np.array(spec.marks))] if spec.marks else None
    if spec.kind == "sheet" and placed is not None:
        sheet = read_sheet(photo, placed) if is_convex(placed) else None

    # The sheet states its own size, so only a figure or marks given for this very photo outrank it.
    is_overruled = spec.kind != "sheet" and (placed is not None or (spec.kind == "dpi" and bool(spec.size)))
    if sheet and not is_overruled:
        attempt = _from_sheet(photo, sheet, spec)
        if spec.kind in (*sheet_layout.PAPERS, "dpi") and isinstance(attempt.outcome, Doubt):
            other = _attempt(photo, spots, spec, placed)
            attempt = other if isinstance(other.outcome, Scale) else attempt
    else:
        attempt = _attempt(photo, spots, spec, placed)

    scale = attempt.outcome if isinstance(attempt.outcome, Scale) else None
    warnings = [doubt for doubt in (attempt.outcome, attempt.caution) if isinstance(doubt, Doubt)]
    if sheet:
        shares = [share_in_field(photo, leaf, sheet.is_in_field) for leaf in leaves]
        if any(0 < share < 1 for share in shares):
            warnings.append(_ON_MARKS)
        leaves = tuple(compress(leaves, shares))
    elif spec.kind == "dots" or (spec.kind == "sheet" and warnings):
        leaves = tuple(leaf for leaf in leaves if not _is_mark(leaf, attempt.marks))
    elif scale and spec.kind in sheet_layout.PAPERS:
        field = attempt.marks + PAPER_BORDER * (attempt.marks.mean(axis=0) - attempt.marks)
        leaves = tuple(leaf for leaf in leaves if share_in_field(photo, leaf, partial(polygons.contains, field)))
    marks_kind = "sheet" if sheet and attempt.marks is sheet.corners else spec.kind
    return Scaling(scale, tuple(warnings), attempt.marks, marks_kind, leaves)


def _search(photo: Photo, wants_dots: bool) -> tuple[Spots, Sheet | None]:
    """Other inks are tried only where marks are expected, so that a photo without any stays quick."""
    tried = []
    for level in INK_LEVELS:
        tried.append(spots := find_spots(photo, level))
        if sheet := find_sheet(photo, spots):
            return spots, sheet
        if wants_dots and (found := dots.find_dots(photo, spots)) and found[1]:
            return spots, None
        if not wants_dots and tried[0].is_ring.sum() < 2:
            break
    return tried[0], None


def _attempt(photo: Photo, spots: Spots, spec: ScaleSpec, placed: np.ndarray | None) -> _Attempt:
    match spec.kind:
        case "sheet":
            return _without_sheet(photo, spots, placed)
        case "dots":
            return _from_dots(photo, spots, spec, placed)
        case "a4" | "letter":
            return _from_paper(photo, spec, placed)
        case "dpi":
            return _Attempt(_from_dpi(photo, spec), _NO_MARKS)
        case "ruler":
            return _Attempt(_from_ruler(spec), np.array(spec.marks).reshape(-1, 2))


_ON_MARKS = Doubt(
    "leaf-on-marks",
    "A leaf reaches the sheet's printed border, so a mark may be measured with it. Check its outline there.",
)


def _not_found(message: str) -> Doubt:
    return Doubt("scale-not-found", f"No scale: {message}")


def _bad_fit(message: str) -> Doubt:
    return Doubt("scale-bad-fit", f"No scale: {message}")


def _from_sheet(photo: Photo, sheet: Sheet, spec: ScaleSpec) -> _Attempt:
    if misfit(sheet.to_photo, photo.width, photo.height) > dots.MOST_MISFIT:
        return _Attempt(_bad_fit("the sheet looks bent or stretched. Lay it flat."), sheet.corners)
    description = f"leafseg sheet, {sheet.name}"
    zoom, caution = 1.0, None
    if spec.check_cm:
        zoom = spec.check_cm / sheet_layout.CHECK_RULER_CM
        description += f", printed at {100 * zoom:.4g}%"
    if (seen := printed_zoom(photo, sheet)) and abs(seen - zoom) > PRINTER_TOLERANCE:
        advice = f"the sheet seems printed at {seen:.0%}. Measure its check ruler and give that length."
        if not spec.check_cm:
            return _Attempt(Doubt("sheet-rescaled", f"No scale: {advice}"), sheet.corners)
        caution = Doubt("sheet-rescaled", f"The scale allows for a print at {zoom:.0%}, but {advice}")
    to_photo = from_rectangle(sheet.corners, sheet.width * zoom / 10, sheet.height * zoom / 10)
    return _Attempt(Scale("sheet", description, np.linalg.inv(to_photo)), sheet.corners, caution)


def _without_sheet(photo: Photo, spots: Spots, placed: np.ndarray | None) -> _Attempt:
    """Silent, unless the user placed marks or the photo shows most of a sheet."""
    if placed is not None:
        return _Attempt(_bad_fit("the sheet cannot be read between these marks. Put one on each ring."), placed)
    rings = unread_rings(photo, spots)
    message = "keep the sheet's four rings, and a strip between them, in view."
    return _Attempt(_not_found(message) if len(rings) else None, rings)


def _from_dots(photo: Photo, spots: Spots, spec: ScaleSpec, placed: np.ndarray | None) -> _Attempt:
    assert spec.size
    if placed is not None:
        corners = placed
        fits = is_convex(placed) and _misfit(photo, placed, 1, 1) <= dots.MOST_MISFIT
    elif found := dots.find_dots(photo, spots):
        corners, fits = exact_centres(photo, found[0]), found[1]
    else:
        return _Attempt(_not_found("four dots on a square were not found. Keep all four in view."), _NO_MARKS)
    if not fits:
        return _Attempt(_bad_fit("these are not four like dots on the corners of a square."), corners)
    to_photo = from_rectangle(corners, spec.size, spec.size)
    return _Attempt(Scale("dots", f"four dots, {spec.size:g} cm apart", np.linalg.inv(to_photo)), corners)


def _from_paper(photo: Photo, spec: ScaleSpec, placed: np.ndarray | None) -> _Attempt:
    name = sheet_layout.PAPER_NAMES[spec.kind]
    corners = find_paper(photo) if placed is None else placed
    if corners is None:
        message = f"a whole {name} sheet was not found. Keep its four edges in view, on a darker surface."
        return _Attempt(_not_found(message), _NO_MARKS)
    width, height = (side / 10 for side in sheet_layout.PAPERS[spec.kind])
    if is_convex(corners):
        error, size = min((_misfit(photo, corners, *size), size) for size in ((width, height), (height, width)))
        if error <= PAPER_MISFIT:
            matrix = np.linalg.inv(from_rectangle(corners, *size))
            return _Attempt(Scale(spec.kind, f"plain {name} sheet", matrix), corners)
    return _Attempt(_bad_fit(f"these corners do not have the proportions of {name} paper."), corners)


def _from_dpi(photo: Photo, spec: ScaleSpec) -> Scale | Doubt:
    if spec.size:
        return _square_on("dpi", f"{spec.size:g} dpi", spec.size / CM_PER_INCH)
    if not photo.dpi:
        return _not_found("the file has no scanner's dpi tag. Give the dpi that it was scanned at.")
    if round(photo.dpi) <= NOMINAL_DPI:
        return _not_found(f"the file's {photo.dpi:.0f} dpi is a nominal figure. Give the dpi that it was scanned at.")
    return _square_on("dpi", f"{photo.dpi:.4g} dpi, from the file", photo.dpi / CM_PER_INCH)


def _from_ruler(spec: ScaleSpec) -> Scale | Doubt:
    assert spec.size
    if not spec.marks:
        return _not_found(f"mark two points {spec.size:g} cm apart on the ruler.")
    pixels = math.dist(*spec.marks)
    if pixels < SHORTEST_RULER_PX:
        return _bad_fit("the ruler's two marks are too close together to measure by.")
    return _square_on("ruler", f"{spec.size:g} cm on a ruler", pixels / spec.size)


def _square_on(origin: Kind, description: str, px_per_cm: float) -> Scale:
    return Scale(origin, description, np.diag([1 / px_per_cm, 1 / px_per_cm, 1]))


def _misfit(photo: Photo, corners: np.ndarray, width: float, height: float) -> float:
    return misfit(from_rectangle(corners, width, height), photo.width, photo.height)


def _is_mark(leaf: Leaf, marks: np.ndarray) -> bool:
    """Whether a supposed leaf lies wholly round one of the marks, and is small beside the distance between them."""
    if not len(marks):
        return False
    farthest = np.linalg.norm(leaf.outline - marks[:, None], axis=2).max(axis=1)
    return bool(farthest.min() < dots.LARGEST_RADIUS * polygons.perimeter(marks) / len(marks))
