"""The real photos that scenes are made from, and the leaves cut out of them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from leafseg_core.imaging.components import fill_holes
from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.research.scenes.painting import spread
from leafseg_core.research.training.photos import store

_PLAIN = ("drawn", "clef-scan", "clef-paper", "field", "pink", "leafsnap-lab", "soy")
_COMPOUND = (  # genera, and species of genera that also have simple leaves
    *("aesculus", "ailanthus", "albizia", "carya", "chelidonium", "cladrastis", "erodium", "evodia", "fragaria"),
    *("fraxinus", "gleditsia", "gymnocladus", "juglans", "koelreuteria", "laburnum", "phellodendron", "pistacia"),
    *("ptelea", "robinia", "sambucus", "schinus", "sophora", "staphylea", "toona", "vitex"),
    *("acer_negundo", "sorbus_domestica"),
)
_CONIFERS = (
    *("abies", "cedrus", "chamaecyparis", "cryptomeria", "juniperus", "larix", "metasequoia", "picea", "pinus"),
    *("pseudolarix", "taxodium", "taxus", "tsuga"),
)


@dataclass(frozen=True, eq=False)
class LabelledPhoto:
    rgb: np.ndarray
    labels: np.ndarray  # see `photos.store`
    is_compound: bool = False
    is_conifer: bool = False


@dataclass(frozen=True, eq=False)
class Library:
    """Cut-outs are RGBA. Any list may be empty: leaves and backgrounds are then drawn."""

    plain: list[LabelledPhoto]
    holed: list[LabelledPhoto]  # those of them that were eaten
    drawn_masks: list[LabelledPhoto]  # on plain backgrounds too, with masks that owe nothing to leafseg
    one_leaf: list[LabelledPhoto]  # outdoors, with the main leaf's mask
    held_up: list[LabelledPhoto]  # those of them with the sky, a blur or card behind the leaf
    backdrops: list[np.ndarray]  # all of them, with the leaf painted out
    foliage: list[LabelledPhoto]  # outdoors, with the teacher's masks of some leaves or of none
    everyday: list[np.ndarray]
    simple: list[np.ndarray]
    compound: list[np.ndarray]
    sunlit: list[np.ndarray]  # cut out of photos taken outdoors


def is_compound(label: str) -> bool:
    return label.startswith(_COMPOUND)


def has_a_busy_background(rgb: np.ndarray) -> bool:
    """False for a leaf held against the sky or laid on card, which might as well be on paper."""
    grey = cv2.resize(rgb[..., 1], (96, 96), interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = np.abs(grey - cv2.blur(grey, (5, 5)))
    border = np.concatenate([detail[:12], detail[-12:], detail[:, :12].T, detail[:, -12:].T])
    return bool(np.median(border) > 2 or np.median(grey) < 45)  # a flash leaves other leaves dim, not gone


def read_library(folder: Path, jobs: int = 1) -> Library:
    with ThreadPoolExecutor(jobs) as pool:  # OpenCV lets go of the interpreter's lock
        photos = {kind: list(pool.map(_read, store.stored(folder, kind))) for kind in (*_PLAIN, "anywhere", "foliage")}
        plain = [photo for kind in _PLAIN for photo in photos[kind]]
        flat = list(zip(plain, pool.map(_under_white_light, plain), strict=True))
        outdoors = pool.map(_in_its_own_light, photos["anywhere"] * 3 + photos["foliage"])
        return Library(
            plain=[photo for kind in _PLAIN[1:] for photo in photos[kind]],
            holed=[photo for kind in _PLAIN[1:] for photo in photos[kind] if _is_holed(photo)],
            drawn_masks=photos["drawn"],
            one_leaf=photos["anywhere"],
            held_up=[photo for photo in photos["anywhere"] if not has_a_busy_background(photo.rgb)],
            backdrops=list(pool.map(_painted_out, photos["anywhere"])),
            foliage=photos["foliage"],
            everyday=list(pool.map(store.read_rgb, store.stored(folder, "everyday"))),
            simple=[leaf for photo, leaf in flat if leaf is not None and not photo.is_compound],
            compound=[leaf for photo, leaf in flat if leaf is not None and photo.is_compound],
            sunlit=[leaf for leaf in outdoors if leaf is not None],
        )


def _read(path: Path) -> LabelledPhoto:
    rgb, labels = store.read_rgb(path), path.with_suffix(".png")
    found = store.read_grey(labels) if labels.exists() else np.zeros(rgb.shape[:2], np.uint8)
    label = store.label_of(path)
    return LabelledPhoto(rgb, found, is_compound(label), label.startswith(_CONIFERS))


def _painted_out(photo: LabelledPhoto) -> np.ndarray:
    """The leaf's place takes the colours round it, and the grain of the rest of the photo."""
    is_gone, size = dilate(photo.labels == 1, 14), photo.rgb.shape[1::-1]
    small, hole = (cv2.resize(x, (60, 60), interpolation=cv2.INTER_AREA) for x in (photo.rgb, is_gone * np.uint8(255)))
    smooth = cv2.resize(cv2.GaussianBlur(cv2.inpaint(small, hole, 4, cv2.INPAINT_TELEA), (0, 0), 1.5), size)
    grain = np.where(is_gone[..., None], 0, photo.rgb.astype(np.int16) - smooth)
    filled, is_open = grain.copy(), is_gone.copy()
    for shares in ((0.5, 0.5), (0.5, 0), (0, 0.5), (0.25, 0.3), (0.7, 0.75), (0.3, 0.7)):
        shift = np.multiply(shares, is_gone.shape).astype(int)
        is_taken = is_open & ~np.roll(is_gone, shift, (0, 1))
        filled[is_taken] = np.roll(grain, shift, (0, 1))[is_taken]
        is_open &= ~is_taken
    return (smooth + filled).clip(0, 255).astype(np.uint8)


def _is_holed(photo: LabelledPhoto) -> bool:
    is_marked = photo.labels > 0
    return not photo.is_compound and np.count_nonzero(fill_holes(is_marked) & ~is_marked) > 0.004 * is_marked.sum()


def _under_white_light(photo: LabelledPhoto) -> np.ndarray | None:
    paper = np.median(photo.rgb[::8, ::8][photo.labels[::8, ::8] == 0], axis=0)
    unknown = np.count_nonzero(photo.labels == store.UNKNOWN) / np.count_nonzero(photo.labels)
    is_white = paper.min() > max(90, 0.7 * paper.max())
    return _cut_out(photo, (235 / paper).clip(0, 1.8) if is_white else np.ones(3)) if unknown < 0.03 else None


def _in_its_own_light(photo: LabelledPhoto) -> np.ndarray | None:
    is_whole = not ((photo.labels[[0, -1]] == 1).any() or (photo.labels[:, [0, -1]] == 1).any())
    return _cut_out(photo, np.ones(3)) if is_whole else None


def _cut_out(photo: LabelledPhoto, gain: np.ndarray) -> np.ndarray | None:
    """The box of leaf 1. Colour spreads outwards from within, so that no background clings to it."""
    left, top, width, height = cv2.boundingRect((photo.labels == 1).view(np.uint8))
    if max(width, height) < 130:
        return None
    box = np.s_[top : top + height, left : left + width]
    colour, inside = cv2.multiply(photo.rgb[box], (*gain.tolist(), 1)), photo.labels[box] == 1
    core = erode(inside, 2)
    outwards = spread(colour, (core + 0.02 * erode(inside) + 0.001 * inside).astype(np.float32))
    outwards[~dilate(inside, 4)] = cv2.mean(colour, inside.view(np.uint8))[:3]
    return np.dstack([np.where(core[..., None], colour, outwards.astype(np.uint8)), inside * np.uint8(255)])
