"""Real outlines, whose arrangement follows from the species' name."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from leafseg_core.desktop.photos import read_photo
from leafseg_core.leaflets.rim import POINTS, Rim
from leafseg_core.leaflets.stalk import follow_stalk
from leafseg_core.outline import segment

# By genus or species; all others are simple. Three leaflets count as pinnate or palmate alike.
_KINDS = {
    ("pinnate",): "ailanthus carya cladrastis evodia fraxinus juglans phellodendron robinia toona acer_negundo",
    ("palmate",): "aesculus",
    ("pinnate", "palmate"): "ptelea staphylea acer_griseum",
    ("pinnate", "bipinnate"): "albizia gleditsia gymnocladus koelreuteria",
    ("needles",): "abies cedrus chamaecyparis cryptomeria juniperus metasequoia picea pinus taxodium tsuga",
}
KINDS_BY_NAME = {name: kinds for kinds, names in _KINDS.items() for name in names.split()}
SAME_PHOTO = 0.985  # correlation of thumbnails


@dataclass(frozen=True, eq=False)
class Specimen:
    rings: tuple[np.ndarray, ...]
    kinds: tuple[str, ...]
    solidity: float
    stalk: np.ndarray | None  # from its foot, where it is plain to see


def collect(folders: Iterable[Path], unlike: Iterable[Path]) -> list[Specimen]:
    """Photos of one leaf share a name up to its hyphen. One match with `unlike` leaves them all out."""
    barred = [_thumbnail(read_photo(path).rgb) for folder in unlike for path in sorted(folder.rglob("*.jpg"))]
    barred_poses = np.array([np.rot90(side, turn).ravel() for t in barred for side in (t, t.T) for turn in range(4)])
    found, left_out = [], set()
    for path in tqdm([path for folder in folders for path in sorted(folder.glob("*/*"))], "Outlining", mininterval=5):
        photo, species = read_photo(path), path.parent.name
        group = (species, path.stem.split("-")[0])
        if barred and (barred_poses @ _thumbnail(photo.rgb).ravel()).max() > SAME_PHOTO:
            left_out.add(group)
        leaves = segment(photo).leaves
        kinds = KINDS_BY_NAME.get(species) or KINDS_BY_NAME.get(species.split("_")[0], ("simple",))
        if not leaves or leaves[0].area_px < 0.8 * sum(leaf.area_px for leaf in leaves):
            continue
        rings = leaves[0].rings
        stalk = None if kinds == ("needles",) else _plain_stalk(Rim.of(rings[0]))
        solidity = _solidity(rings[0])
        if kinds == ("simple",) or solidity < 0.86:  # else it is one detached leaflet
            found.append((group, Specimen(rings, kinds, solidity, stalk)))
    return [specimen for group, specimen in found if group not in left_out]


def _thumbnail(rgb: np.ndarray) -> np.ndarray:
    grey = cv2.resize(rgb, (24, 24), interpolation=cv2.INTER_AREA).mean(2)
    return (grey - grey.mean()) / (np.linalg.norm(grey - grey.mean()) + 1e-6)


def _solidity(outline: np.ndarray) -> float:
    """The share of its convex hull that the leaf fills, without its thin parts."""
    ring = (outline - outline.min(0)) * 120 / np.ptp(outline, axis=0).max() + 4
    mask = cv2.fillPoly(np.zeros((128, 128), np.uint8), [ring.astype(np.int32)], 1)
    thick = cv2.findNonZero(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8)))
    return 0.0 if thick is None else len(thick) / cv2.contourArea(cv2.convexHull(thick))


def _plain_stalk(rim: Rim) -> np.ndarray | None:
    """The longest thin, even limb, if no other comes close."""
    spans = np.abs(np.roll(rim.points, 6) - np.roll(rim.points, -6))
    sharpest = spans[(np.arange(POINTS)[:, None] + np.arange(-14, 15)) % POINTS].argmin(1) == 14
    stalks = [follow_stalk(rim, int(foot)) for foot in np.flatnonzero(sharpest & (spans < 8 * rim.step))]
    stalks.sort(key=lambda stalk: -stalk.length)
    if not stalks or stalks[0].length < max(0.15, 3 * stalks[0].width):
        return None
    return None if len(stalks) > 1 and stalks[1].length > 0.5 * stalks[0].length else rim.in_photo(stalks[0].path)
