"""Second thoughts about a fitted compound leaf: whether it is only lobed, and whether its count can be believed."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from leafseg_core.imaging.polygons import area, as_complex
from leafseg_core.leaflets.structure import Structure
from leafseg_core.outline import Leaf

MOST_MISTAKES = 2.0  # wrong decisions that the tips' own probabilities lead us to expect
CLOSE_CALL = 0.1  # the same, or the chance that it is simple if it was called compound, or the reverse
LEAST_EXPLAINED = 0.75  # the share of the leaf that its leaflets must cover
ADRIFT_WITHIN = 0.6  # leaflet lengths from an end of the rachis


def is_only_lobed(leaf: Leaf, structure: Structure, simple_chance: float) -> bool:
    """The shallower the clefts of a hand-shaped leaf, the less it takes to call it simple."""
    if structure.arrangement == "pinnate" and len(structure.leaflets) > 4:
        return False
    outline = as_complex(np.concatenate(leaf.rings))
    uncut = []
    for one, other in pairwise(structure.leaflets):
        joint = as_complex((one.base + other.base) / 2)
        first, second, points = as_complex(one.apex) - joint, as_complex(other.apex) - joint, outline - joint
        is_between = np.angle(points * first.conj()) % (2 * np.pi) < np.angle(second * first.conj()) % (2 * np.pi)
        reach = (abs(first) + abs(second)) / 2 + 1e-9
        uncut.append(np.abs(points[is_between]).min(initial=reach) / reach)
    return bool(simple_chance * np.exp(max(1.3, 14 * (np.median(uncut) - 0.35))) > 1 - simple_chance)


def find_doubt(leaf: Leaf, others: Sequence[Leaf], structure: Structure, mistakes: float) -> str | None:
    """Why the count is not to be believed, in words for the user."""
    if mistakes > MOST_MISTAKES:
        return "The leaflets are too hard to tell apart for a sure count."
    if sum(area(leaflet.contour) for leaflet in structure.leaflets) < LEAST_EXPLAINED * leaf.area_px:
        return "Much of the leaf fits no leaflet, so there is no sure count."
    length = np.mean([np.linalg.norm(leaflet.apex - leaflet.base) for leaflet in structure.leaflets])
    ends = as_complex(structure.axis[[0, -2]])[:, None]
    if any(np.abs(as_complex(other.outline) - ends).min() < ADRIFT_WITHIN * length for other in others):
        return "Part of this leaf may have been outlined as another. To join them, draw along the stalk under Outline."
    return None
