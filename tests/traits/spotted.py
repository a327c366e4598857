"""A drawn leaf with one dead spot and one yellow."""

import numpy as np

from tests import pictures

BROWN, YELLOW = (105, 62, 30), (200, 180, 45)
SPOTS = (((340, 265), 24, BROWN), ((440, 245), 15, YELLOW))
SPOTS_PERCENT = 100 * np.pi * (24**2 + 15**2) / pictures.leaf().sum()


def spotted(spots=SPOTS, green=pictures.GREEN, **lighting):
    layers = ((pictures.coverage([pictures.disc(centre, radius)]), colour) for centre, radius, colour in spots)
    return pictures.photo((pictures.leaf(), green), *layers, **lighting)
