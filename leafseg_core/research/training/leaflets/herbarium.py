"""Real outlines, whose arrangement follows from the species' name."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from leafseg_core.desktop.photos import read_photo
from leafseg_core.imaging.photo import Photo
from leafseg_core.leaflets.rim import POINTS, Rim
from leafseg_core.leaflets.stalk import follow_stalk
from leafseg_core.outline import segment
from leafseg_core.research.datasets.counts import read_counts

TRIFOLIATE = ("pinnate", "palmate")  # three leaflets may be either
# By genus or species; all others are simple.
_KINDS = {
    ("pinnate",): "ailanthus carya cladrastis evodia fraxinus juglans phellodendron robinia toona acer_negundo",
    ("palmate",): "aesculus",
    TRIFOLIATE: "ptelea staphylea acer_griseum",
    ("pinnate", "bipinnate"): "albizia gleditsia gymnocladus koelreuteria",
    ("needles",): "abies cedrus chamaecyparis cryptomeria juniperus metasequoia picea pinus taxodium tsuga",
}
KINDS_BY_NAME = {name: kinds for kinds, names in _KINDS.items() for name in names.split()}
SAME_PHOTO = 0.985  # correlation of thumbnails


@dataclass(frozen=True, eq=False)
class Specimen:
    rings: tuple[np.ndarray, ...]
    kinds: tuple[str, ...]
    count: int  # of a compound leaf's leaflets; 0 if unknown
    solidity: float
    stalk: np.ndarray | None  # from its foot, where it is plain to see


def collect(folders: Iterable[Path], unlike: Path) -> list[Specimen]:
    """Photos of one leaf share a name up to its hyphen. One match with a photo in `unlike` leaves them all out."""
    barred = [_thumbnail(read_photo(path).rgb) for path in sorted(unlike.iterdir())]
    barred_poses = np.array([np.rot90(side, turn).ravel() for t in barred for side in (t, t.T) for turn in range(4)])
    found, left_out = [], set()
    for path in tqdm([path for folder in folders for path in sorted(folder.glob("*/*"))], "Outlining", mininterval=5):
        photo, species = read_photo(path), path.parent.name
        group = (species, path.stem.split("-")[0])
        if (barred_poses @ _thumbnail(photo.rgb).ravel()).max() > SAME_PHOTO:
            left_out.add(group)
        kinds = KINDS_BY_NAME.get(species) or KINDS_BY_NAME.get(species.split("_")[0], ("simple",))
        specimen = _specimen(photo, kinds, 3 if kinds == TRIFOLIATE else 0)
        if specimen and (kinds == ("simple",) or specimen.solidity < 0.86):  # else it is one detached leaflet
            found.append((group, specimen))
    return [specimen for group, specimen in found if group not in left_out]


def collect_counted(folder: Path) -> list[Specimen]:
    """The first, third, ... photo of the folder's truth.csv."""
    found = []
    for row in read_counts(folder)[::2]:
        kinds = TRIFOLIATE if row.arrangement == "trifoliate" else (row.arrangement,)
        found.append(_specimen(read_photo(row.photo), kinds, row.count if row.count > 1 else 0))
    return [specimen for specimen in found if specimen]


def _specimen(photo: Photo, kinds: tuple[str, ...], count: int) -> Specimen | None:
    """None unless the photo shows one leaf in one piece."""
    leaves = segment(photo).leaves
    if not leaves or leaves[0].area_px < 0.97 * sum(leaf.area_px for leaf in leaves):
        return None
    stalk = None if kinds == ("needles",) else _plain_stalk(Rim.of(leaves[0].outline))
    return Specimen(leaves[0].rings, kinds, count, _solidity(leaves[0].outline), stalk)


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
