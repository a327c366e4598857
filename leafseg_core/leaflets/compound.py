"""Takes a compound leaf through the paper's three models: circles, polygons, contours."""

import numpy as np

from leafseg_core.leaflets import axis, circles, joint, margins, regions
from leafseg_core.leaflets.axis import Midribs
from leafseg_core.leaflets.canvas import Canvas
from leafseg_core.leaflets.pose import Pose
from leafseg_core.leaflets.seeds import with_points
from leafseg_core.leaflets.shape import Shape
from leafseg_core.leaflets.structure import Frame, Structure
from leafseg_core.outline import Leaf

FRAME_EVERY = 4
MISSED_ABOVE = 0.6  # the share of a circle that is leaf which no leaflet explains


def compound_leaf(
    canvas: Canvas, leaf: Leaf, pose: Pose, seeds: Midribs, may_add: bool, spared: np.ndarray
) -> Structure:
    """With `may_add`, circles that settle where no seed is add leaflets, except near the `spared` points."""
    rachis = pose.rachis(seeds)
    top = axis.top_leaflet(pose.stalk[0], rachis, seeds)
    tip = seeds.apexes[top]
    start = circles.starting_pose(canvas, np.append(pose.stalk, rachis), seeds, top)
    annealed = [start, *circles.anneal(canvas, start)]

    fitted = _fit(canvas, pose, seeds)
    if may_add and len(missed := _missed(canvas, annealed[-1], fitted[-1], spared)):
        seeds = with_points(canvas, pose, seeds, missed)
        fitted = _fit(canvas, pose, seeds)
    # A drawn-out tip is too thin to hold its polygon's apex, but belongs to its leaflet.
    polygons = joint.Polygons(Midribs(fitted[-1].midribs.bases, seeds.apexes), fitted[-1].stations)
    rachis = pose.rachis(polygons.midribs)
    line = np.concatenate([pose.stalk[:-1], rachis[:-1:4], [rachis[-1], tip]])

    labels = regions.evolve(canvas, polygons, regions.find_stalks(canvas, line[:-1], pose.stalk_width))
    leaflets = margins.cut_leaflets(canvas, leaf.rings, labels, polygons.midribs)

    path = canvas.in_photo(line)
    frames = [
        Frame("circles", canvas.in_photo(state.axis(np.linspace(0, 1, 9))), tuple(canvas.in_photo(state.rings())))
        for state in (*annealed[:-1:FRAME_EVERY], annealed[-1])
    ]
    frames += [Frame("polygons", path, tuple(canvas.in_photo(state.rings()))) for state in fitted[::FRAME_EVERY]]
    return Structure(
        "trifoliate" if len(leaflets) == 3 else "palmate" if pose.is_palmate else "pinnate",
        len(leaflets),
        path,
        tuple(leaflets),
        Shape.from_stations(polygons.stations),
        annealed[-1].model(),
        tuple(frames),
    )


def _fit(canvas: Canvas, pose: Pose, seeds: Midribs) -> list[joint.Polygons]:
    rachis = pose.rachis(seeds)
    partners = joint.find_partners(seeds, axis.turns(pose.stalk[0], rachis, seeds))
    return list(joint.fit_polygons(canvas, seeds, rachis, partners))


def _missed(canvas: Canvas, model: circles.Circles, polygons: joint.Polygons, spared: np.ndarray) -> np.ndarray:
    """The centres of circles that lie on the leaf and under no polygon: leaflets whose tips are hidden or lost."""
    centres = model.centres()
    discs = centres[:, None] + model.radius * circles.DISC
    is_bare = (canvas.cost_at(discs) < 0) & (polygons.beyond(polygons.midribs.local(discs)).min(0) > 0)
    from_spared = np.abs(centres[:, None] - spared).min(1, initial=np.inf)
    reach = np.abs(polygons.midribs.vectors).mean() / 2
    return centres[(is_bare.mean(1) > MISSED_ABOVE) & (from_spared > reach)]
