"""Reads off an outline what kind of leaf it is, where its stalk ends and where its leaflets' tips are."""

from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.unet import load_weights, run_unet
from leafseg_core.leaflets.rim import POINTS, Rim
from leafseg_core.leaflets.structure import Arrangement

MODEL = "leaflet-tips.npz"
KINDS: tuple[Arrangement, ...] = ("simple", "pinnate", "palmate", "bipinnate", "needles")
FAINTEST_TIP = 0.1
TIP_REACH = 5  # rim points within which two tips are one


@dataclass(frozen=True, eq=False)
class Reading:
    kinds: dict[Arrangement, float]  # probabilities
    foot: int  # the rim point at the end of the stalk
    tips: np.ndarray  # (N, 2) candidates in the photo, clockwise from the foot
    bases: np.ndarray  # (N, 2) where each one's leaflet seems to start
    beliefs: np.ndarray  # (N,) the probability that each is a leaflet's tip


def read_rim(rim: Rim) -> Reading:
    local, whole = _look(rim)
    if _softmax(whole)[0] < 0.97:  # a plainly simple leaf needs no second look
        mirrored_local, mirrored_whole = _look(rim.mirrored())
        local = (local + np.roll(mirrored_local[::-1], 1, 0) * [1, 1, 1, -1]) / 2
        whole = (whole + mirrored_whole) / 2
    foot = int(local[:, 1].argmax())
    belief = 0.5 + 0.5 * np.tanh(local[:, 0] / 2)
    around = (np.arange(POINTS)[:, None] + np.arange(-TIP_REACH, TIP_REACH + 1)) % POINTS
    tips = np.flatnonzero((local[around, 0].argmax(1) == TIP_REACH) & (belief > FAINTEST_TIP))
    tips = tips[np.argsort((tips - foot) % POINTS)]
    bases = rim.points + (local[:, 2] + 1j * local[:, 3]) * rim.outward
    return Reading(
        dict(zip(KINDS, _softmax(whole).tolist(), strict=True)),
        foot,
        rim.in_photo(rim.points[tips]),
        rim.in_photo(bases[around[tips, TIP_REACH - 1 : TIP_REACH + 2]].mean(1)),
        belief[tips],
    )


def _look(rim: Rim) -> tuple[np.ndarray, np.ndarray]:
    local, whole = run_unet(load_weights(MODEL), rim.features()[None])
    return local[0], whole


def _softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()
