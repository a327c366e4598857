"""The stages' results, with what a notebook's user wants of them: a short repr, a picture, regions and rows."""

from dataclasses import dataclass, field, fields
from typing import Self

import numpy as np

from leafseg_core.analysis import Analysis, Edits, Findings
from leafseg_core.export import annotations
from leafseg_core.export.columns import Json
from leafseg_core.export.result import result_json
from leafseg_core.imaging import polygons
from leafseg_core.imaging.photo import Photo
from leafseg_core.library.pictures import Source
from leafseg_core.outline import Leaf, Segmentation


@dataclass(frozen=True, eq=False)
class Region:
    """One leaf as arrays, named as in scikit-image's `regionprops` where that has the same thing."""

    label: int
    bbox: tuple[int, int, int, int]  # top, left, bottom, right; the last two are just outside
    leaf: Leaf = field(repr=False)
    _photo: Photo = field(repr=False)

    @property
    def slice(self) -> tuple[slice, slice]:
        return np.s_[self.bbox[0] : self.bbox[2], self.bbox[1] : self.bbox[3]]

    @property
    def mask(self) -> np.ndarray:
        """True on this leaf, at the photo's full size."""
        return polygons.fill(self.leaf.rings, (self._photo.height, self._photo.width))

    @property
    def cutout(self) -> np.ndarray:
        """The leaf's box as RGBA, clear outside the leaf and in its holes."""
        return annotations.cut_out(self._photo, list(self.leaf.rings))

    @property
    def crop(self) -> np.ndarray:
        """The leaf's box as RGB."""
        return self.cutout[..., :3]


class _Views:
    source: Source

    @classmethod
    def of(cls, result: Segmentation | Analysis, source: Source) -> Self:
        return cls(**{each.name: getattr(result, each.name) for each in fields(result) if each.init}, source=source)  # type: ignore[call-arg]

    def _analysis(self) -> Analysis:
        raise NotImplementedError

    @property
    def labels(self) -> np.ndarray:
        """At the photo's full size: 0 on the background, and on each leaf its number, from the largest."""
        photo, leaves = self.source.photo, [list(found.leaf.rings) for found in self._analysis().leaves]
        runs, numbers = annotations.labelled_runs(leaves, (photo.height, photo.width))
        return runs.paint(numbers)

    def regions(self) -> list[Region]:
        """One for each leaf. A large photo's file is decoded again, in full."""
        photo = self.source.photo
        photo = photo if photo.rgb.shape[:2] == (photo.height, photo.width) else self.source.whole()
        regions = []
        for label, found in enumerate(self._analysis().leaves, 1):
            left, top, right, bottom = annotations.box_of(polygons.scan(found.leaf.rings, (photo.height, photo.width)))
            regions.append(Region(label, (top, left, bottom, right), found.leaf, photo))
        return regions

    def to_json(self) -> Json:
        """What the command writes for the photo."""
        return result_json(self._analysis())

    def rows(self) -> list[Json]:
        """A dict for each leaf, with the columns of leaves.csv that its stages fill: `pandas.DataFrame(rows)`."""
        from leafseg_core.export.tables import LEAVES, with_positions

        entry = with_positions({"file": self.source.name, "result": self.to_json()})
        names = [column.name for column in LEAVES.columns if column.name != "corrected"]
        return [{name: cells[name] for name in names if name in cells} for cells in LEAVES.cells(entry)]

    def __repr__(self) -> str:
        found = self._analysis()
        count, scale = len(found.leaves), found.scaling and found.scaling.scale
        parts = [f"{count} {'leaf' if count == 1 else 'leaves'} in {found.photo.width} x {found.photo.height} px"]
        if found.scaling:
            parts.append(f"scale: {scale.description}" if scale else "no scale")
        if found.warnings:
            parts.append(f"warnings: {' '.join(dict.fromkeys(warning.code for warning in found.warnings))}")
        return f"<{type(self).__name__.removesuffix('Result')}: {'; '.join(parts)}>"

    def _repr_jpeg_(self) -> bytes:
        """Jupyter shows this."""
        from leafseg_core.desktop.overlay import overlay_jpeg

        return overlay_jpeg(self.source.photo, self.to_json())


@dataclass(frozen=True, eq=False, repr=False)
class SegmentationResult(_Views, Segmentation):
    source: Source = field(kw_only=True)

    def _analysis(self) -> Analysis:
        return Analysis(self, None, tuple(map(Findings, self.leaves)), Edits(method=self.history.method), ())


@dataclass(frozen=True, eq=False, repr=False)
class AnalysisResult(_Views, Analysis):
    source: Source = field(kw_only=True)

    def _analysis(self) -> Analysis:
        return self
