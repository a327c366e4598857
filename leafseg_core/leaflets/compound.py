"""Takes a compound leaf through the paper's three models: circles, polygons, contours."""

import numpy as np

from leafseg_core.leaflets import axis, circles, joint, margins, regions
from leafseg_core.leaflets.axis import Midribs
from leafseg_core.leaflets.canvas import Canvas
from leafseg_core.leaflets.shape import Shape
from leafseg_core.leaflets.structure import Frame, Structure
from leafseg_core.outline import Leaf

FRAME_EVERY = 4


def compound_leaf(
    canvas: Canvas, leaf: Leaf, seeds: Midribs, stalk: np.ndarray, stalk_width: float, is_palmate: bool
) -> Structure:
    """`seeds`, and the path and width of the stalk, are in the canvas's pixels."""
    foot = stalk[0]
    rachis = axis.rachis(stalk[-1], seeds, is_palmate)
    top = axis.top_leaflet(foot, rachis, seeds)
    start = circles.starting_pose(canvas, foot, seeds.bases[top] + 0.5 * seeds.vectors[top], np.append(stalk, rachis))
    annealed = [start, *circles.anneal(canvas, start)]

    partners = joint.find_partners(seeds, axis.turns(foot, rachis, seeds))
    fitted = list(joint.fit_polygons(canvas, seeds, rachis, partners))
    polygons = fitted[-1]
    rachis = axis.rachis(stalk[-1], polygons.midribs, is_palmate)
    line = np.concatenate([stalk[:-1], rachis[:: 47 if is_palmate else 4], [rachis[-1], seeds.apexes[top]]])

    labels = regions.evolve(canvas, polygons, regions.find_stalks(canvas, line[:-1], stalk_width))
    leaflets = margins.cut_leaflets(canvas, [leaf.outline, *leaf.holes], labels, polygons.midribs)

    path = canvas.in_photo(line)
    frames = [
        Frame("circles", canvas.in_photo(state.axis(np.linspace(0, 1, 9))), tuple(canvas.in_photo(state.rings())))
        for state in (*annealed[:-1:FRAME_EVERY], annealed[-1])
    ]
    frames += [Frame("polygons", path, tuple(canvas.in_photo(state.rings()))) for state in fitted[::FRAME_EVERY]]
    return Structure(
        "trifoliate" if len(leaflets) == 3 else "palmate" if is_palmate else "pinnate",
        len(leaflets),
        path,
        tuple(leaflets),
        Shape.from_stations(polygons.stations),
        annealed[-1].model(),
        tuple(frames),
    )
