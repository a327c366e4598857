"""An analysis as JSON, with the keys of each stage that has run."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypedDict
from weakref import WeakKeyDictionary

from leafseg_core.analysis import Analysis, Findings
from leafseg_core.export.columns import Json, Point, points_json
from leafseg_core.outline import Leaf
from leafseg_core.outline.result import Method
from leafseg_core.version import VERSION

_ROUGH_POINTS = 24
_PartWriter = Callable[[Any], Mapping[str, object]]


class WarningJson(TypedDict):
    code: str
    message: str
    leaf: int | None  # its number, from 1; null if the warning is about the whole photo


class PhotoJson(TypedDict):
    version: str
    width: int
    height: int
    method: Method
    plain_background: bool
    warnings: list[WarningJson]
    set_aside: list[list[Point]]  # a rough outline of each


class OutlineJson(TypedDict):
    outline: list[Point]
    holes: list[list[Point]]
    area_px: float


class ResultText(NamedTuple):
    """`result_json`, already written out."""

    text: str


def result_json(analysis: Analysis) -> Json:
    leaves = [
        {key: value for part, as_json in _parts(found) for key, value in as_json(part).items()}
        for found in analysis.leaves
    ]
    return _photo_json(analysis) | {"leaves": leaves}


class ResultWriter:
    """Writes results as text. The page asks after every stage, so each stage's thousands of points are written once."""

    def __init__(self) -> None:
        self._written: WeakKeyDictionary[object, str] = WeakKeyDictionary()

    def write(self, analysis: Analysis, more: Sequence[Mapping[str, object]] = ()) -> ResultText:
        """`more` is empty, or has further keys for each leaf."""
        members = [[self._members(*part) for part in _parts(found)] for found in analysis.leaves]
        for own, keys in zip(members, more, strict=False):
            own.append(compact(keys)[1:-1])
        leaves = ("{" + ",".join(own) + "}" for own in members)
        return ResultText(compact(_photo_json(analysis))[:-1] + ',"leaves":[' + ",".join(leaves) + "]}")

    def _members(self, part: object, as_json: _PartWriter) -> str:
        if part not in self._written:
            self._written[part] = compact(as_json(part))[1:-1]
        return self._written[part]


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False, check_circular=False)


def _photo_json(analysis: Analysis) -> Json:
    numbers: dict[Leaf | None, int] = {found.leaf: number for number, found in enumerate(analysis.leaves, 1)}
    result: PhotoJson = {
        "version": VERSION,
        "width": analysis.photo.width,
        "height": analysis.photo.height,
        "method": analysis.edits.method,
        "plain_background": bool(analysis.segmentation.plain_background),
        "warnings": [
            {"code": doubt.code, "message": doubt.message, "leaf": numbers.get(doubt.leaf)}
            for doubt in analysis.warnings
        ],
        "set_aside": [
            points_json(thing.outline[:: len(thing.outline) // _ROUGH_POINTS + 1]) for thing in analysis.set_aside
        ],
    }
    if analysis.scaling:
        from leafseg_core.export.scale import scale_json

        return {**result, **scale_json(analysis.scaling)}
    return {**result}


def _parts(found: Findings) -> Iterator[tuple[object, _PartWriter]]:
    """A stage's module is imported only once that stage has run, as in `analysis`."""
    yield found.leaf, _outline_json
    if found.structure:
        from leafseg_core.export.leaflets import structure_json

        yield found.structure, structure_json
    if found.traits:
        from leafseg_core.export.traits import traits_json

        yield found.traits, traits_json
    if found.shortlist:
        from leafseg_core.export.species import shortlist_json

        yield found.shortlist, shortlist_json


def _outline_json(leaf: Leaf) -> OutlineJson:
    return {
        "outline": points_json(leaf.outline),
        "holes": [points_json(hole) for hole in leaf.holes],
        "area_px": round(float(leaf.area_px), 1),
    }
