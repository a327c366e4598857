"""Reads off an outline what kind of leaf it is, where its stalk ends and where its leaflets' tips are."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from leafseg_core.leaflets.rim import POINTS, Rim
from leafseg_core.leaflets.structure import Arrangement
from leafseg_core.models import load_weights
from leafseg_core.nn import run, sigmoid, softmax
from leafseg_core.nn.unet import unet

MODEL = "leaflet-tips.npz"
KINDS: tuple[Arrangement, ...] = ("simple", "pinnate", "palmate", "bipinnate", "needles")
NETWORK = partial(unet, widths=(32, 48, 64, 64, 64, 64), local=4, whole=len(KINDS), ring=True)
PLAINLY_SIMPLE = 0.95  # such a leaf needs no second look
FAINTEST_TIP = -2.2  # log-odds
TIP_REACH = 4  # rim points within which two tips are one


@dataclass(frozen=True, eq=False)
class Reading:
    kinds: dict[Arrangement, float]  # probabilities
    foot: int  # the rim point at the end of the stalk
    tips: np.ndarray  # (N, 2) candidates in the photo, clockwise from the foot
    bases: np.ndarray  # (N, 2) where each one's leaflet seems to start
    beliefs: np.ndarray  # (N,) the probability that each is a leaflet's tip


def read_rim(rim: Rim) -> Reading:
    # The leaf's own shape says which side is looked at first, so that a mirrored photo gives the mirrored result.
    is_left_handed = bool((np.mean(rim.points**2) * rim.points[0].conj() ** 2).imag < 0)
    local, whole = _look(rim, is_left_handed)
    if softmax(whole)[0] < PLAINLY_SIMPLE:
        other_local, other_whole = _look(rim, not is_left_handed)
        local, whole = (local + other_local) / 2, (whole + other_whole) / 2
    foot = int(local[:, 1].argmax())
    tips = find_tips(local[:, 0])
    tips = tips[np.argsort((tips - foot) % POINTS)]
    bases = rim.points + (local[:, 2] + 1j * local[:, 3]) * rim.outward
    return Reading(
        dict(zip(KINDS, softmax(whole).tolist(), strict=True)),
        foot,
        rim.in_photo(rim.points[tips]),
        rim.in_photo(bases[(tips[:, None] + [-1, 0, 1]) % POINTS].mean(1)),
        sigmoid(local[tips, 0]),
    )


def find_tips(odds: np.ndarray) -> np.ndarray:
    """The rim points at which the log-odds of a tip peak."""
    around = (np.arange(POINTS)[:, None] + np.arange(-TIP_REACH, TIP_REACH + 1)) % POINTS
    return np.flatnonzero((odds[around].argmax(1) == TIP_REACH) & (odds > FAINTEST_TIP))


def _look(rim: Rim, turned_over: bool) -> tuple[np.ndarray, np.ndarray]:
    """For each point the log-odds of a tip and of the foot, and the way to its leaflet's base; the kinds' scores."""
    features = (rim.mirrored() if turned_over else rim).features()
    outputs, (whole,) = run(NETWORK, load_weights(MODEL), features.T[None, :, None])
    local = outputs[0, :, 0].T
    return np.roll(local[::-1], 1, 0) * [1, 1, 1, -1] if turned_over else local, whole
