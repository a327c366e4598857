"""A leaf's structure as JSON, and its columns in the table."""

from dataclasses import asdict
from typing import TypedDict

import numpy as np

from leafseg_core.analysis import Analysis
from leafseg_core.export.columns import Column, Json, Point, points_json
from leafseg_core.leaflets import Structure
from leafseg_core.leaflets.circles import anneal_circles
from leafseg_core.leaflets.structure import Arrangement

COLUMNS = (
    Column("arrangement", "", "simple, trifoliate, pinnate, palmate, bipinnate or needles.", str),
    Column("leaflet_count", "", "Leaflets present; 1 for a simple leaf. Empty where there is no sure count.", int),
)


class LeafletJson(TypedDict):
    outline: list[Point]
    base: Point
    apex: Point
    overlap: float


class StructureJson(TypedDict):
    arrangement: Arrangement
    leaflet_count: int | None
    leaflet_doubt: str | None
    axis: list[Point]
    leaflets: list[LeafletJson]
    leaflet_shape: Json | None
    compound_model: Json | None


class FrameJson(TypedDict):
    stage: str
    axis: list[Point]
    rings: list[list[Point]]


def structure_json(structure: Structure) -> StructureJson:
    return {
        "arrangement": structure.arrangement,
        "leaflet_count": structure.count,
        "leaflet_doubt": structure.doubt,
        "axis": points_json(structure.axis),
        "leaflets": [
            {
                "outline": points_json(leaflet.contour),
                "base": points_json(leaflet.base),
                "apex": points_json(leaflet.apex),
                "overlap": round(leaflet.overlap, 3),
            }
            for leaflet in structure.leaflets
        ],
        "leaflet_shape": _rounded(asdict(structure.shape)) if structure.shape else None,
        "compound_model": _rounded(asdict(structure.model)) if structure.model else None,
    }


def replay_json(analysis: Analysis, leaf: int) -> list[FrameJson]:
    """The fit, moment by moment. It is kept out of the result, which people store."""
    found = analysis.leaves[leaf]
    if not found.structure:
        return []
    return [
        {"stage": frame.stage, "axis": points_json(frame.axis), "rings": [points_json(ring) for ring in frame.rings]}
        for frame in (*anneal_circles(analysis.photo, found.leaf, found.structure), *found.structure.frames)
    ]


def _rounded(numbers: Json) -> Json:
    return {name: np.round(value, 4).tolist() for name, value in numbers.items()}
