"""A leaf's structure as JSON, and its columns in the table."""

from dataclasses import asdict

import numpy as np

from leafseg_core.analysis import Analysis
from leafseg_core.export.columns import Column, Json, points_json
from leafseg_core.leaflets import Structure

COLUMNS = (
    Column("arrangement", "", "simple, trifoliate, pinnate, palmate, bipinnate or needles.", str),
    Column("leaflet_count", "", "Leaflets present; 1 for a simple leaf. Empty where there is no sure count.", int),
)


def structure_json(structure: Structure) -> Json:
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


def replay_json(analysis: Analysis, leaf: int) -> list[Json]:
    """The fit, moment by moment. It is kept out of the result, which people store."""
    structure = analysis.leaves[leaf].structure
    return [
        {"stage": frame.stage, "axis": points_json(frame.axis), "rings": [points_json(ring) for ring in frame.rings]}
        for frame in (structure.frames if structure else ())
    ]


def _rounded(numbers: Json) -> Json:
    return {name: np.round(value, 4).tolist() for name, value in numbers.items()}
