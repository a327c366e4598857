"""The network that reads an outline: the kind of leaf, its landmarks, its leaflets' tips, and where it was bitten."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from leafseg_core.leaflets.rim import POINTS, Rim
from leafseg_core.leaflets.structure import Arrangement
from leafseg_core.models import load_weights
from leafseg_core.nn import run, sigmoid, softmax
from leafseg_core.nn.unet import unet

MODEL = "leaflets.npz"
KINDS: tuple[Arrangement, ...] = ("simple", "pinnate", "palmate", "bipinnate", "needles")
# The outputs at each rim point: five log-odds, then two vectors.
TIP, FOOT, APEX, STALK, BITE = range(5)
TO_BASE = slice(5, 7)  # from a tip to its leaflet's base, seen along the normal
TO_MARGIN = slice(7, 9)  # from a bitten point to where the margin ran, seen along the long axis
# The outputs for the whole leaf: a score for each kind, then two log-odds.
PALMATE, LOBED = len(KINDS), len(KINDS) + 1
NETWORK = partial(unet, widths=(40, 56, 72, 80, 96, 96), local=TO_MARGIN.stop, whole=LOBED + 1, ring=True)

FAINTEST_TIP = -2.2  # log-odds
TIP_REACH = 4  # rim points within which two tips are one
SURE_BEYOND = 3.0  # log-odds; a simple leaf of which all is this sure needs no second look


@dataclass(frozen=True, eq=False)
class Reading:
    kinds: dict[Arrangement, float]  # probabilities
    is_palmate: bool  # of a simple blade's veins
    is_lobed: bool
    odds: np.ndarray  # (5, POINTS) log-odds, by TIP, FOOT, APEX, STALK and BITE
    margin: np.ndarray  # (POINTS,) where each rim point's margin ran, if it is in a bite; in the rim's units
    foot: int  # the rim point at the end of the stalk
    tips: np.ndarray  # (N, 2) candidates in the photo, clockwise from the foot
    bases: np.ndarray  # (N, 2) where each one's leaflet seems to start
    beliefs: np.ndarray  # (N,) the probability that each is a leaflet's tip


def read_rim(rim: Rim) -> Reading:
    # The leaf's own shape says which side is looked at first, so that a mirrored photo gives the mirrored result.
    is_left_handed = bool((np.mean(rim.points**2) * rim.points[0].conj() ** 2).imag < 0)
    local, whole = _look(rim, is_left_handed)
    if not _is_plain(local, whole):
        other_local, other_whole = _look(rim, not is_left_handed)
        local, whole = (local + other_local) / 2, (whole + other_whole) / 2
    foot = int(local[FOOT].argmax())
    tips = find_tips(local[TIP])
    tips = tips[np.argsort((tips - foot) % POINTS)]
    bases = rim.points + _vectors(local[TO_BASE]) * rim.outward
    return Reading(
        dict(zip(KINDS, softmax(whole[:PALMATE]).tolist(), strict=True)),
        bool(whole[PALMATE] > 0),
        bool(whole[LOBED] > 0),
        local[: BITE + 1],
        rim.points + _vectors(local[TO_MARGIN]) * rim.long_axis,
        foot,
        rim.in_photo(rim.points[tips]),
        rim.in_photo(bases[(tips[:, None] + [-1, 0, 1]) % POINTS].mean(1)),
        sigmoid(local[TIP, tips]),
    )


def find_tips(odds: np.ndarray) -> np.ndarray:
    """The rim points at which the log-odds of a tip peak."""
    around = (np.arange(POINTS)[:, None] + np.arange(-TIP_REACH, TIP_REACH + 1)) % POINTS
    return np.flatnonzero((odds[around].argmax(1) == TIP_REACH) & (odds > FAINTEST_TIP))


def _is_plain(local: np.ndarray, whole: np.ndarray) -> bool:
    """Whether it is surely a simple leaf, with one foot and no bite."""
    is_simple = softmax(whole[:PALMATE])[0] > sigmoid(np.array(SURE_BEYOND))
    return bool(is_simple and local[FOOT].max() > SURE_BEYOND / 2 and local[BITE].max() < -SURE_BEYOND / 3)


def _look(rim: Rim, turned_over: bool) -> tuple[np.ndarray, np.ndarray]:
    """The outputs at each point and for the whole, as for the rim that is given."""
    features = (rim.mirrored() if turned_over else rim).features()
    outputs, (whole,) = run(NETWORK, load_weights(MODEL), features[None, :, None])
    local = outputs[0, :, 0]
    if turned_over:
        local = np.roll(local[:, ::-1], 1, 1)
        local[[TO_BASE.stop - 1, TO_MARGIN.stop - 1]] *= -1
    return local, whole


def _vectors(pair: np.ndarray) -> np.ndarray:
    return pair[0] + 1j * pair[1]
