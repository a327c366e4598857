"""The training photos, analysed as a user's photo would be."""

import csv
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Literal

import numpy as np

from leafseg_core.desktop.labelled import each_photo, labelled_photos, measured
from leafseg_core.desktop.photos import read_photo
from leafseg_core.export.teaching import largest_leaf
from leafseg_core.imaging.photo import Photo, as_photo
from leafseg_core.imaging.polygons import area_moments
from leafseg_core.imaging.resize import fit, resize
from leafseg_core.models import MODELS
from leafseg_core.species.example import Example
from leafseg_core.species.pose import FRAME, find_pose

STORED_FRAME = (160, 256)  # roomy enough to turn the leaf in
SQUASHED = 0.3  # a photo with its width and height the wrong way round widens a leaf by 0.58, in logs
GREEN, PAPER = np.array([60, 105, 45]), np.array([225, 225, 220])

Kind = Literal["photos", "restored photos", "silhouettes"]  # restored from square copies, some wrongly


@dataclass(frozen=True, eq=False)
class Specimen:
    label: str
    roomy: Example  # cut out in STORED_FRAME
    photo_axes: np.ndarray  # its `Pose.turn`
    is_squashed: bool = False  # then a mended copy follows it

    @property
    def example(self) -> Example:
        cutout = self.roomy.cutout
        middle = tuple(
            slice((big - small) // 2, (big + small) // 2) for big, small in zip(STORED_FRAME, FRAME, strict=True)
        )
        return replace(self.roomy, cutout=replace(cutout, cover=cutout.cover[middle], veins=cutout.veins[middle]))


def collect(folder: Path, jobs: int, kind: Kind = "photos") -> list[Specimen]:
    """Photos in which no leaf is found are left out."""
    work = partial(_specimens, folder=folder.absolute(), kind=kind)
    return list(chain.from_iterable(each_photo(work, list(labelled_photos(folder)), jobs)))


def _specimens(path: Path, folder: Path, kind: Kind) -> list[Specimen]:
    label, photo = path.relative_to(folder).parts[0], read_photo(path)
    specimen = specimen_of(label, _as_leaf_on_paper(photo) if kind == "silhouettes" else photo)
    if specimen and kind == "restored photos" and _excess_width(specimen) > SQUASHED:
        mended = specimen_of(label, as_photo(resize(photo.rgb, (photo.width, photo.height))))
        if mended and abs(_excess_width(mended)) < _excess_width(specimen):
            return [replace(specimen, is_squashed=True), mended]
    return [specimen] if specimen else []


def specimen_of(label: str, photo: Photo, strokes: np.ndarray | None = None) -> Specimen | None:
    analysis = measured(photo, strokes)
    if not analysis.leaves:
        return None
    return Specimen(label, largest_leaf(analysis, STORED_FRAME), find_pose(analysis.leaves[0].leaf.outline).turn)


def _excess_width(specimen: Specimen) -> float:
    """The log of the blade's width over that of its species, at equal length; 0 where that is not listed."""
    if specimen.label not in _proportions():
        return 0
    across, along = np.diag(area_moments(specimen.roomy.upright)[1])
    return np.log(np.sqrt(across / along) * _proportions()[specimen.label])


@cache
def _proportions() -> dict[str, float]:
    rows = csv.DictReader((MODELS / "species-proportions.csv").read_text("utf-8").splitlines())
    return {row["label"]: float(row["length_over_width"]) for row in rows}


def _as_leaf_on_paper(silhouette: Photo) -> Photo:
    """A black shape that fills the frame is just what the outline has learnt to pass over."""
    share = np.pad(1 - resize(silhouette.rgb[..., 0], fit(silhouette.rgb.shape, 300)) / 255, 60)
    return as_photo((PAPER + share[..., None] * (GREEN - PAPER)).astype(np.uint8))
