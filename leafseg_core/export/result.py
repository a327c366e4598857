"""An analysis as JSON, with the keys of each stage that has run, and as the files that go with it."""

import json
from collections.abc import Callable, Iterator
from typing import Any
from weakref import WeakKeyDictionary

from leafseg_core.analysis import Analysis, Findings
from leafseg_core.export.columns import Json, points_json
from leafseg_core.export.png import mask_png
from leafseg_core.export.svg import outline_svg
from leafseg_core.outline import Leaf
from leafseg_core.version import VERSION

_written: WeakKeyDictionary[object, str] = WeakKeyDictionary()


def result_json(analysis: Analysis) -> Json:
    leaves = [
        {key: value for part, as_json in _parts(found) for key, value in as_json(part).items()}
        for found in analysis.leaves
    ]
    return _photo_json(analysis) | {"leaves": leaves}


def result_text(analysis: Analysis) -> str:
    """`result_json` as text. The page asks after every stage, so each stage's thousands of points are written once."""

    def members(part: object, as_json: Callable[[Any], Json]) -> str:
        if part not in _written:
            _written[part] = compact(as_json(part))[1:-1]
        return _written[part]

    leaves = ("{" + ",".join(members(*part) for part in _parts(found)) + "}" for found in analysis.leaves)
    return compact(_photo_json(analysis))[:-1] + ',"leaves":[' + ",".join(leaves) + "]}"


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False, check_circular=False)


def outline_file(analysis: Analysis) -> str:
    return outline_svg(result_json(analysis))


def mask_file(analysis: Analysis) -> bytes:
    return mask_png(result_json(analysis))


def _photo_json(analysis: Analysis) -> Json:
    result = {
        "version": VERSION,
        "width": analysis.photo.width,
        "height": analysis.photo.height,
        "plain_background": bool(analysis.segmentation.plain_background),
        "warnings": [{"code": doubt.code, "message": doubt.message} for doubt in analysis.warnings],
    }
    if analysis.scaling:
        from leafseg_core.export.scale import scale_json

        result |= scale_json(analysis.scaling)
    return result


def _parts(found: Findings) -> Iterator[tuple[object, Callable[[Any], Json]]]:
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


def _outline_json(leaf: Leaf) -> Json:
    return {
        "outline": points_json(leaf.outline),
        "holes": [points_json(hole) for hole in leaf.holes],
        "area_px": round(float(leaf.area_px), 1),
    }
