"""Renders scenes with exact truth: leaves laid out on a surface, or one leaf among foliage."""

from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from leafseg_core.research.scenes import layout, objects, sprites
from leafseg_core.research.scenes.layout import Layer
from leafseg_core.research.scenes.library import Library
from leafseg_core.research.scenes.light import cast_shadows, photograph, relight
from leafseg_core.research.scenes.painting import mix, thin_parts
from leafseg_core.research.scenes.rng import Rng
from leafseg_core.research.scenes.surfaces import bare_paper, pick_surface
from leafseg_core.research.scenes.wear import withered, worn

_ARRANGEMENTS = {
    "usual": 0.17,
    "one": 0.18,
    "none": 0.03,
    "full": 0.07,
    "few": 0.09,
    "rows": 0.11,
    "crowd": 0.05,
    "mixed": 0.07,
    "litter": 0.06,
    "touching": 0.05,
    "pair": 0.05,
    "grass": 0.04,
    "shapes": 0.03,
}
_MOST_SPRITES = 12  # a crowd repeats them at other sizes
_REDUCED_BELOW = 330  # a smaller scene stands for a level of a photo's pyramid, where no pixel is blurred or noisy


@dataclass(frozen=True, eq=False)
class Scene:
    """A picture and its truth. Shares of a pixel are uint8."""

    rgb: np.ndarray
    leaf: np.ndarray
    numbers: np.ndarray  # of the leaves, from 1
    trust: np.ndarray | None = None  # in `leaf`; None is full trust
    classes: np.ndarray | None = None  # the shares of `coarse.CLASSES`, at any size
    is_outdoors: bool | None = False  # None where either answer will do


def laid_out(rng: Rng, library: Library, shape: tuple[int, int], arrangement: str | None = None) -> Scene:
    arrangement = arrangement or str(rng.generator.choice(list(_ARRANGEMENTS), p=list(_ARRANGEMENTS.values())))
    is_usual = arrangement == "usual"  # as most people take a photo: one large leaf on bare paper, with its shadow
    is_scan = not is_usual and rng.chance(0.3 if arrangement == "one" else 0.5)
    surface = bare_paper(rng, shape) if is_usual else pick_surface(rng, library, shape, is_scan)
    picture, things = surface.picture, Layer(shape)
    if arrangement not in ("usual", "full"):
        _lay_objects(rng, library, things, surface.clutter)
    clutter = np.maximum(surface.clutter, things.alpha)
    leaves = _lay_leaves(rng, library, clutter, arrangement, has_gloss=not is_scan or rng.chance(0.2))
    shadow = hand = np.zeros(shape, np.float32)
    if things.centres:
        if rng.chance(0.3):
            cast_shadows(rng, picture, things.colour, things.alpha, 0.2)
        mix(picture, things.colour, things.alpha)
    if leaves.centres and rng.chance(0.4 if is_scan else 0.92):
        height = (0.3 if is_scan else 1.4 if is_usual else 1) / len(leaves.centres) ** 0.35
        shadow = cast_shadows(rng, picture, leaves.colour, leaves.alpha, height)
    mix(picture, _as_lit_by(rng, leaves, surface.colour, is_scan), leaves.alpha)
    if is_scan:
        picture *= rng.between(0.97, 1.2)
    else:
        hand = relight(rng, picture)
    rgb = photograph(rng, picture, max(shape) < _REDUCED_BELOW)
    if is_scan and rng.chance(0.06) and surface.colour.min() > 0.7:
        rgb = _one_bit(rng, picture, leaves.alpha)
    shares = [clutter * (1 - leaves.alpha), np.maximum(shadow * (1 - leaves.alpha), hand), leaves.glare]
    classes = as_bytes(
        cv2.merge([cv2.resize(share, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA) for share in shares])
    )
    is_outdoors = None if surface.is_rough and len(leaves.centres) < 2 else False
    return Scene(rgb, as_bytes(leaves.alpha), leaves.numbers, None, classes, is_outdoors)


def as_bytes(shares: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs(shares, alpha=255)


def _lay_objects(rng: Rng, library: Library, things: Layer, avoided: np.ndarray) -> None:
    shape, side = avoided.shape, max(avoided.shape)
    if rng.chance(0.16):
        for _ in range(rng.count(1, 2)):
            axis, inset = rng.count(0, 1), rng.between(0, 0.14)
            place = np.roll([rng.between(0.3, 0.7), rng.pick([inset, 1 - inset])], axis)
            things.lay(objects.edge_strip(rng, shape[1 - axis], 90 * axis), place * shape[::-1])
    if rng.chance(0.1):
        mark, insets = objects.scale_mark(rng, side), rng.generator.uniform(0.04, 0.25, 2)
        for corner in np.ndindex(2, 2):
            things.lay(mark, (np.abs(corner - insets) + rng.generator.normal(0, 0.02, 2)) * shape[::-1])
    if rng.chance(0.2):
        layout.lay_apart(rng, things, [objects.heading(rng, side)], avoided)
    if rng.chance(0.5):
        found = [objects.pick_object(rng, library, side) for _ in range(int(rng.scale(1, 8)))]
        layout.lay_apart(rng, things, found, avoided, rng.pick([0, 0, 0.4]))
    if rng.chance(0.05):
        outwards = rng.direction()
        colour, alpha = objects.fingers(rng, shape, (0.5 + outwards * rng.between(0.25, 0.45)) * shape[::-1], outwards)
        things.lay(sprites.Sprite(colour, alpha, 0 * alpha), np.array(shape[::-1]) / 2)


def _lay_leaves(rng: Rng, library: Library, clutter: np.ndarray, arrangement: str, has_gloss: bool) -> Layer:
    layer, side = Layer(clutter.shape, rng.pick([0, rng.between(0, 0.4)])), max(clutter.shape)
    room = float(np.sqrt(np.mean(clutter[::4, ::4] < 0.5) * clutter.size))
    if arrangement == "none" or room < 0.1 * side:
        return layer
    shares = _lengths(rng, arrangement)
    thinnest = 0.7 if side < _REDUCED_BELOW else rng.pick([0.9, 1.4])  # anything finer would fall to pieces
    pick = partial(sprites.pick_shape, rng, library, thinnest, 0.16 if len(shares) < 8 else 0.02)
    fixed: dict[str, sprites.Shape] = {
        "grass": partial(sprites.grass, rng, thinnest),
        "shapes": partial(sprites.cut_shape, rng),
    }
    kind = {"touching": "grass", "full": "shapes"}.get(arrangement, arrangement) if rng.chance(0.12) else arrangement
    only = fixed.get(kind) or (pick() if rng.chance(0.75 if arrangement == "pair" else 0.4) else None)
    is_aligned = kind in ("rows", "grass", "full", "shapes")
    lies_across = kind == "grass" or (arrangement == "full" and len(shares) == 1)
    heading = 90 if lies_across else rng.pick([0, 0, 90])
    # Or touching leaves would be told from one compound leaf by their colours alone.
    shared_wear = rng.count(1, 10**9) if only and arrangement in ("touching", "pair") and rng.chance(0.75) else None
    made: list[sprites.Sprite] = []
    for length in (max(5, int(room * share)) for share in shares):
        if arrangement == "litter" and made:  # small, round and brown, as coins are
            made.append(withered(rng, sprites.rounded(rng, library, thinnest, length)))
        elif len(made) < _MOST_SPRITES:
            angle = heading + rng.generator.normal(0, 5) if is_aligned else rng.between(0, 360)
            sprite = (only or pick())(length, angle)
            made.append(
                sprite if kind == "shapes" else worn(Rng(shared_wear) if shared_wear else rng, sprite, has_gloss)
            )
        else:
            model = rng.pick(made[:_MOST_SPRITES])
            width, height = (int(each * length / max(model.alpha.shape)) for each in model.alpha.shape[::-1])
            made.append(model.resized(width, height).flipped(rng.pick([1, -1]), rng.pick([1, -1])))
    if arrangement == "full":
        layout.fill_frame(rng, layer, made)
    elif arrangement in ("touching", "pair"):
        layout.lay_touching(rng, layer, made)
    elif arrangement in ("rows", "grass"):
        layout.lay_in_rows(rng, layer, made, clutter)
    else:
        layout.lay_apart(rng, layer, made, clutter, rng.pick([0, 0, 0.1, 0.45, 0.45]) * (arrangement != "usual"))
    return layer


def _lengths(rng: Rng, arrangement: str) -> list[float]:
    """Of each leaf, longest first, over the square root of the free area."""
    if arrangement in ("usual", "one"):
        return [rng.between(0.5, 1.2) if arrangement == "usual" or rng.chance(0.7) else rng.scale(0.08, 0.5)]
    if arrangement == "full":
        return [1.1] * rng.pick([1, 1, 1, 2, 3])
    if arrangement == "pair":
        longest = rng.between(0.35, 0.7)
        return [longest, longest * rng.between(0.7, 1)]
    if arrangement == "litter":
        return [rng.between(0.3, 0.7), *sorted((rng.scale(0.04, 0.25) for _ in range(rng.count(1, 6))), reverse=True)]
    if arrangement == "mixed":
        return [rng.between(0.3, 0.7), *sorted((rng.scale(0.025, 0.3) for _ in range(rng.count(3, 16))), reverse=True)]
    if arrangement == "shapes" and rng.chance(0.5):
        return [rng.between(0.7, 1.15), *(rng.scale(0.15, 0.55) for _ in range(rng.count(0, 4)))]
    if arrangement == "grass":
        return [rng.between(0.6, 1) for _ in range(rng.count(3, 10))]
    fewest, most = {"crowd": (25, 160), "rows": (3, 90), "touching": (2, 11), "shapes": (1, 6)}.get(
        arrangement, (2, 12)
    )
    count = int(rng.scale(fewest, most))
    usual = (
        rng.between(0.55, 0.85) if arrangement == "touching" else rng.pick([rng.scale(0.25, 1), rng.between(0.6, 1.1)])
    ) / count**0.45
    return sorted((usual * rng.scale(0.65, 1.15) for _ in range(count)), reverse=True)


def _as_lit_by(rng: Rng, leaves: Layer, paper: np.ndarray, is_scan: bool) -> np.ndarray:
    colour = leaves.colour
    if is_scan and rng.chance(0.2):  # light from behind passes through a blade, but not through a stalk or a needle
        mix(colour, rng.colour((0, 360), (0, 0.15), (0.02, 0.4)), thin_parts(leaves.alpha, 5))
    if paper.max() < 0.35:  # the camera exposes for a dark ground
        return colour.clip(0) ** rng.between(0.55, 0.8) + 0.05
    if np.ptp(paper) > 0.2:  # coloured paper tints what lies on it, and above all what is thin
        tint = rng.between(0, 0.2) + rng.between(0, 0.5) * thin_parts(leaves.alpha, max(colour.shape) // 200 * 2 + 3)
        return colour * (paper / paper.max()).clip(0.15)[:, None, None] ** tint
    return colour


def _one_bit(rng: Rng, picture: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    grey = picture[1] + rng.pick([0, 0.05]) * rng.clouds(alpha.shape, 1.5)
    is_ink = np.maximum(alpha * (1 - 0.9 * (grey > rng.between(0.55, 1.2))), (1 - alpha) * (grey < 0.5))
    return cv2.merge([as_bytes(1 - (is_ink if max(alpha.shape) < _REDUCED_BELOW else is_ink.round()))] * 3)
