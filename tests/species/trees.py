"""Leaves of three drawn trees, no two alike."""

from functools import cache

import numpy as np

from leafseg_core.analysis import Edits, advance
from leafseg_core.export.species_packs import labelled_leaf
from leafseg_core.imaging.photo import as_photo
from leafseg_core.species.names import Names
from tests import pictures
from tests.leaflets import compound_pictures

TREES = ("toothed", "narrow", "feathery")


@cache
def leaf_photo(tree, number=0):
    if tree == "feathery":
        return compound_pictures.on_paper(compound_pictures.pinnate(length=135 + 4 * number, width=52 + 2 * number))
    width, teeth = {"toothed": (200 + 8 * number, 13 + number), "narrow": (56 + 3 * number, 0)}[tree]
    rings = pictures.blade((220, 262), (580, 262), width, teeth), pictures.line((130, 262), (240, 262), 5)
    turn = np.array([[np.cos(0.3 * number), np.sin(0.3 * number)], [-np.sin(0.3 * number), np.cos(0.3 * number)]])
    cover = pictures.coverage([(ring - (350, 262)) @ turn + (350, 262) for ring in rings])
    return pictures.photo((cover, pictures.GREEN))


@cache
def measured(tree, number=0):
    return advance(as_photo(leaf_photo(tree, number)), Edits(), "traits")


def leaves(trees=TREES, names=Names):
    return [labelled_leaf(measured(tree, number), names(tree)) for tree in trees for number in range(2)]


def named(tree, packs=(), number=2, **said):
    before = measured(tree, number)
    return advance(before.photo, Edits(species=said), "species", packs, before).leaves[0].shortlist
