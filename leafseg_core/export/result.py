"""An analysis as JSON, with the keys of each stage that has run, and as the files that go with it."""

import numpy as np

from leafseg_core.analysis import Analysis, Findings
from leafseg_core.export.columns import Json
from leafseg_core.export.png import mask_png
from leafseg_core.export.svg import outline_svg
from leafseg_core.version import VERSION


def result_json(analysis: Analysis) -> Json:
    result = {
        "version": VERSION,
        "width": analysis.photo.width,
        "height": analysis.photo.height,
        "plain_background": bool(analysis.segmentation.plain_background),
        "warnings": [{"code": doubt.code, "message": doubt.message} for doubt in analysis.warnings],
        "leaves": [_leaf_json(found) for found in analysis.leaves],
    }
    if analysis.scaling:
        from leafseg_core.export.scale import scale_json

        result |= scale_json(analysis.scaling)
    return result


def outline_file(analysis: Analysis) -> str:
    return outline_svg(result_json(analysis))


def mask_file(analysis: Analysis) -> bytes:
    return mask_png(result_json(analysis))


def _leaf_json(found: Findings) -> Json:
    """A stage's module is imported only once that stage has run, as in `analysis`."""
    leaf = found.leaf
    result = {
        "outline": _points(leaf.outline),
        "holes": [_points(hole) for hole in leaf.holes],
        "area_px": round(float(leaf.area_px), 1),
    }
    if found.structure:
        from leafseg_core.export.leaflets import structure_json

        result |= structure_json(found.structure)
    if found.traits:
        from leafseg_core.export.traits import traits_json

        result |= traits_json(found.traits)
    if found.shortlist:
        from leafseg_core.export.species import shortlist_json

        result |= shortlist_json(found.shortlist)
    return result


def _points(ring: np.ndarray) -> list[list[float]]:
    return ring.astype(float).round(2).tolist()
