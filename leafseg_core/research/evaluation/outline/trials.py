"""How one photo is scored, for each kind of truth."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage

from leafseg_core.analysis import Edits, advance, analyze
from leafseg_core.desktop.photos import read_photo
from leafseg_core.export.result import result_json
from leafseg_core.models import MODELS
from leafseg_core.outline import coarse, segment
from leafseg_core.outline.evidence import Steps
from leafseg_core.outline.strokes import Stroke, from_picture
from leafseg_core.research.datasets.masks import fingerprint, read_pair
from leafseg_core.research.datasets.truth import Row
from leafseg_core.research.training.job import read_record
from leafseg_core.traits.cautions import COVERED, HOLES, PALE

CLOSE, FAILED = 0.9, 0.75  # intersection over union
_OF_HOLES = {HOLES.code, COVERED.code, PALE.code}  # cautions that count as warnings, since holes are scored


@dataclass(frozen=True)
class Outcome:
    score: float
    is_warned: bool
    has_right_count: bool | None = None


def count_trained_on(pairs: list[tuple[Path, Path]]) -> int:
    known = set(read_record(MODELS / coarse.MODEL)["photos_with_masks"])
    return sum(fingerprint(photo) in known for photo, _ in pairs)


def overlap(found: np.ndarray, true: np.ndarray) -> float:
    return float(np.count_nonzero(found & true) / np.count_nonzero(found | true))


def boundary_f(found: np.ndarray, true: np.ndarray) -> float:
    """F of the boundary pixels that lie within 2/700 of the long side from the other boundary."""
    if not found.any():
        return 0.0
    edges = [mask ^ ndimage.binary_erosion(mask) for mask in (found, true)]
    near = [ndimage.distance_transform_edt(~edge) <= max(true.shape) / 350 for edge in edges]
    precision, recall = near[1][edges[0]].mean(), near[0][edges[1]].mean()
    return float(2 * precision * recall / (precision + recall + 1e-9))


def against_mask(steps: Steps, pair: tuple[Path, Path]) -> Outcome:
    rgb, true = read_pair(*pair)
    found = segment(rgb, steps=steps)
    masks = [found.mask, true]
    if pair[0].name.startswith("coffee"):  # these masks paint over real holes
        masks = [ndimage.binary_fill_holes(mask) for mask in masks]
    return Outcome(boundary_f(*masks), bool(found.warnings))


def against_totals(row: Row) -> Outcome:
    """Right means the count (within 1%), the area (3%), centimetres (4%) and the holes (0.7 points or 15%)."""
    result = result_json(analyze(read_photo(Path(row["path"])), scale=row["scale"] or None, skip="species"))
    area, area_cm2, holes = (
        sum(leaf[key] or 0 for leaf in result["leaves"]) for key in ("area_px", "area_cm2", "holes_px")
    )
    checks = (
        _agrees(len(result["leaves"]), row["leaves"], 0.01),
        _agrees(area / result["width"] / result["height"], row["area_share"], 0.03),
        _agrees(area_cm2, row["area_cm2"], 0.04),
        _agrees(100 * holes / max(area + holes, 1), row["holes_percent"], 0.15, 0.7),
    )
    cautions = {code for leaf in result["leaves"] for code in leaf["cautions"].split()}
    return Outcome(all(checks), bool(result["warnings"] or cautions & _OF_HOLES))


def outlines_against_totals(steps: Steps, row: Row) -> Outcome:
    """The count and the area alone, which need no later stage."""
    photo = read_photo(Path(row["path"]))
    found = segment(photo, steps=steps)
    share = sum(leaf.area_px for leaf in found.leaves) / photo.width / photo.height
    is_right = _agrees(len(found.leaves), row["leaves"], 0.01) and _agrees(share, row["area_share"], 0.03)
    return Outcome(is_right, bool(found.warnings))


def main_leaf(is_tapped: bool, row: Row) -> Outcome:
    photo, true = read_photo(Path(row["path"])), true_mask(row)
    strokes: np.ndarray | list[Stroke] = from_picture(read_photo(_beside(row, "taps")).rgb) if is_tapped else []
    found = advance(photo, Edits(strokes), "leaflets")
    counts = [leaf.structure.count for leaf in found.leaves[:1] if leaf.structure]
    has_right_count = counts == [int(row["leaflets"])] if row["leaflets"] else None
    return Outcome(overlap(found.mask, true), bool(found.warnings), has_right_count)


def true_mask(row: Row) -> np.ndarray:
    return read_photo(_beside(row, "masks")).rgb[..., 0] > 127


def turned_and_mirrored(path: Path) -> list[tuple[bool, bool, bool]]:
    """For each, whether the leaves' areas (within 1%), leaflet counts and shares eaten (half a point) are the same."""
    rgb = read_photo(path).rgb
    first, *others = (
        result_json(analyze(np.ascontiguousarray(copy), skip="species"))["leaves"]
        for copy in (rgb, np.rot90(rgb), rgb[:, ::-1])
    )

    def same(leaves: list[dict], key: str, share: float, slack: float) -> bool:
        values = [[leaf[key] or 0 for leaf in each] for each in (first, leaves)]
        return len(first) == len(leaves) and bool(np.allclose(values[0], values[1], share, slack))

    return [
        (same(leaves, "area_px", 0.01, 0), same(leaves, "leaflet_count", 0, 0), same(leaves, "eaten_percent", 0, 0.5))
        for leaves in others
    ]


def _beside(row: Row, folder: str) -> Path:
    return Path(row["path"]).parents[1] / folder / f"{Path(row['file']).stem}.png"


def _agrees(found: float, true: str, share: float, slack: float = 0) -> bool:
    return not true or abs(found - float(true)) <= max(share * float(true), slack)
