"""Fits a compound leaf's leaflets: the paper's joint polygons, then their contours."""

import numpy as np

from leafseg_core.leaflets import axis, joint, margins, regions
from leafseg_core.leaflets.axis import Midribs
from leafseg_core.leaflets.canvas import Canvas
from leafseg_core.leaflets.compound_model import fit_model
from leafseg_core.leaflets.pose import Pose
from leafseg_core.leaflets.shape import Shape
from leafseg_core.leaflets.structure import Frame, Structure
from leafseg_core.outline import Leaf

FRAME_EVERY = 4


def compound_leaf(canvas: Canvas, leaf: Leaf, pose: Pose, seeds: Midribs) -> Structure:
    """One leaflet for each seed that keeps some tissue."""
    rachis = pose.rachis(seeds)
    tip = seeds.apexes[axis.top_leaflet(pose.stalk[0], rachis, seeds)]
    partners = joint.find_partners(seeds, axis.turns(pose.stalk[0], rachis, seeds))
    fitted = list(joint.fit_polygons(canvas, seeds, rachis, partners))
    # A drawn-out tip is too thin to hold its polygon's apex, but belongs to its leaflet.
    polygons = joint.Polygons(Midribs(fitted[-1].midribs.bases, seeds.apexes), fitted[-1].stations)
    rachis = pose.rachis(polygons.midribs)
    line = np.concatenate([pose.stalk[:-1], rachis[:-1:4], [rachis[-1], tip]])

    labels = regions.evolve(canvas, polygons, regions.find_stalks(canvas, line[:-1], pose.stalk_width))
    leaflets = margins.cut_leaflets(canvas, leaf.rings, labels, polygons.midribs)

    path, shape = canvas.in_photo(line), Shape.from_stations(polygons.stations)
    return Structure(
        "trifoliate" if len(leaflets) == 3 else "palmate" if pose.is_palmate else "pinnate",
        len(leaflets),
        path,
        tuple(leaflets),
        shape,
        fit_model(path, leaflets, shape),
        tuple(Frame("polygons", path, tuple(canvas.in_photo(state.rings()))) for state in fitted[::FRAME_EVERY]),
    )
