"""Leaves for staged scenes: real cut-outs, recoloured and damaged, and drawn ones for the shapes that those lack."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from leafseg_core.imaging.polygons import as_points
from leafseg_core.research.scenes import drawn
from leafseg_core.research.scenes.dice import Dice
from leafseg_core.research.scenes.painting import arc, cover, mix, ribbon, soften, thin_parts

_THINNEST = 1.4  # pixels; anything finer must be outlined at this width, or it would fall to pieces


@dataclass(frozen=True, eq=False)
class Sprite:
    """A (3, H, W) colour, with the share of each pixel that is leaf and that is glare."""

    colour: np.ndarray
    alpha: np.ndarray
    glare: np.ndarray


def stage_leaf(dice: Dice, cut_outs: Sequence[np.ndarray], length: int) -> Sprite:
    """One leaf about `length` pixels long, in its bounding box."""
    kind = dice.between(0, 1)
    if kind < 0.58 and cut_outs:
        colour, alpha = _turned(dice, dice.pick(cut_outs), length)
    else:
        draw = _needles if kind < 0.7 else _broadleaf if kind < 0.95 else _cut_shape
        colour, alpha = draw(dice, length)
    left, top, width, height = cv2.boundingRect((alpha > 0.02).view(np.uint8))
    if width == 0:
        return stage_leaf(dice, cut_outs, length + 10)
    box = np.s_[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]
    colour, alpha = colour[:, box[0], box[1]].copy(), alpha[box].copy()
    _recolour(dice, colour, alpha, length)
    if dice.chance(0.2):  # a brown, red or black stalk looks much like a shadow
        woody = dice.colour((-20, 45), (0.1, 0.75), (0.05, 0.55))
        mix(colour, woody, thin_parts(alpha, length // 70 * 2 + 3) * dice.between(0.6, 1))
    is_broad = alpha.sum() > 0.06 * length**2
    if is_broad and dice.chance(0.35):
        _add_lesions(dice, colour, alpha, length)
    glare = _add_glare(dice, colour, length) if is_broad and dice.chance(0.3) else np.zeros_like(alpha)
    if is_broad and dice.chance(0.33):
        widest = dice.pick([0.03, 0.08, 0.16])
        bites = [
            dice.blob(dice.point(alpha.shape, 0.1), length * dice.scale(widest / 8, widest))
            for _ in range(dice.count(1, 2 + int(0.4 / widest)))
        ]
        alpha *= 1 - cover(alpha.shape, bites)
    if is_broad and dice.chance(0.05):  # cut with scissors
        along = dice.direction() * 2 * length
        alpha *= 1 - cover(alpha.shape, [ribbon(arc(dice.point(alpha.shape) - along / 2, along, 0), length / 5)])
    return Sprite(colour.clip(0, 1), alpha, glare * alpha)


def green(dice: Dice) -> np.ndarray:
    return dice.colour((65, 150), (0.35, 0.9), (0.12, 0.65))


def _silhouette(dice: Dice) -> np.ndarray:
    return dice.colour((0, 120), (0, 0.3), (0.03, 0.65))


def _turned(dice: Dice, cut_out: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    zoom = length / max(cut_out.shape)
    size = [max(2, round(side * zoom * dice.between(0.85, 1))) for side in cut_out.shape[1::-1]]
    small = cv2.resize(cut_out, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    side = int(np.hypot(size[0], size[1])) + 4
    turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), dice.between(0, 360), 1)
    turn[:, 2] += (side - np.array(size)) / 2
    colour = cv2.warpAffine(small[..., :3], turn, (side, side), borderMode=cv2.BORDER_REPLICATE)
    alpha = cv2.warpAffine(small[..., 3], turn, (side, side)) * np.float32(1 / 255)
    colour = colour.transpose(2, 0, 1).astype(np.float32, order="C") / 235
    if dice.chance(0.35):
        rows, columns = np.nonzero(alpha[::3, ::3] > 0.5)
        if len(rows):
            points, outwards = 3 * np.stack([columns, rows], axis=1), dice.direction()
            path = arc(
                points[(points @ outwards).argmax()] - 3 * outwards, outwards * length * 0.4, dice.between(-0.5, 0.5)
            )
            alpha = _with_stalks(dice, colour, alpha, [(path, length * dice.scale(0.002, 0.02))])
    return colour, alpha


def _with_stalks(
    dice: Dice, colour: np.ndarray, alpha: np.ndarray, stalks: list[tuple[np.ndarray, float]]
) -> np.ndarray:
    """Stalks are often paler than the blade, and yellow, red or brown. Against the light they are grey or black."""
    both = np.maximum(alpha, _lines(alpha.shape, stalks))
    faint = dice.colour((40, 90), (0.2, 0.4), (0.7, 0.9))
    usual = dice.colour((-10, 95), (0.3, 0.8), (0.2, 0.8))
    mix(colour, dice.pick([_silhouette(dice), faint, usual, usual]), (both - alpha) / (both + 1e-6))
    return both


def _lines(shape: tuple[int, ...], stalks: list[tuple[np.ndarray, float]]) -> np.ndarray:
    return cover(shape, [ribbon(path, max(_THINNEST, width)) for path, width in stalks])


def _needles(dice: Dice, length: int) -> tuple[np.ndarray, np.ndarray]:
    leaf = drawn.needles(dice.generator).posed(dice.generator, length)
    stoutness = dice.scale(0.4, 2.5 if len(leaf.stalks) < 3 else 1.5)
    alpha = _lines(_room(length), [(as_points(path), width * stoutness) for path, width in leaf.stalks])
    return (_silhouette(dice)[:, None, None] + 0 * alpha if dice.chance(0.3) else _flat(dice, alpha.shape)), alpha


def _broadleaf(dice: Dice, length: int) -> tuple[np.ndarray, np.ndarray]:
    draw = drawn.bipinnate if dice.chance(0.03) else dice.pick([drawn.pinnate] * 3 + [drawn.palmate, drawn.simple] * 2)
    leaf = draw(dice.generator).posed(dice.generator, length)
    alpha = cover(_room(length), [as_points(ring) for ring in leaf.blades])
    shading = soften(drawn.shading(dice.generator, leaf, len(alpha)), dice.scale(0.5, 2)).clip(0.3)
    colour = _flat(dice, alpha.shape) * shading ** dice.between(0, 1)
    return colour, _with_stalks(dice, colour, alpha, [(as_points(path), width) for path, width in leaf.stalks])


def _cut_shape(dice: Dice, length: int) -> tuple[np.ndarray, np.ndarray]:
    """The rectangle or disc that people cut to check a measurement."""
    reach = dice.pick([dice.direction(), np.array([1.0, 0])]) * length * 0.75
    widths = np.sqrt(1 - np.linspace(-1, 1, 100) ** 2) if dice.chance(0.35) else dice.between(0.2, 1)
    alpha = cover(_room(length), [ribbon(arc(length * 0.56 - reach / 2, reach, 0, 100), 0.75 * length * widths)])
    return _flat(dice, alpha.shape), alpha


def _room(length: int) -> tuple[int, int]:
    """The square that a posed drawing fits in."""
    return (int(1.12 * length) + 1,) * 2


def _flat(dice: Dice, shape: tuple[int, ...]) -> np.ndarray:
    mottle = 1 + dice.pick([0, 0.04, 0.12]) * (
        dice.clouds(shape, dice.scale(2, 6)) + dice.clouds(shape, dice.scale(10, 80))
    )
    return green(dice)[:, None, None] * mottle


def _recolour(dice: Dice, colour: np.ndarray, alpha: np.ndarray, length: int) -> None:
    usual = (colour[:, ::3, ::3] * alpha[::3, ::3]).sum((1, 2)) / (alpha[::3, ::3].sum() + 1e-6) + 0.02
    relief = (colour[1] / usual[1]).clip(0.2, 2.5) ** dice.between(0.3, 1)
    kind = dice.between(0, 1)
    if kind < 0.2:  # autumn or dead
        for grain in (4.0, dice.between(0.15, 0.5)):
            share = (dice.clouds(alpha.shape, length * grain) * 2 + dice.between(0, 2)).clip(0, 1)
            mix(colour, dice.colour((-25, 65), (0.35, 0.95), (0.2, 0.9))[:, None, None] * relief, share)
    elif kind < 0.36:  # a pale underside, or pressed
        mix(
            colour,
            dice.colour((45, 150), (0.1, 0.45), (0.45, 0.85))[:, None, None] * relief**0.4,
            dice.between(0.6, 1),
        )
    elif kind < 0.5:
        mix(colour, green(dice)[:, None, None] * relief, dice.between(0.5, 1))
    else:
        colour *= (dice.tint(0.12) * dice.scale(0.55, 1.4))[:, None, None]


def _add_lesions(dice: Dice, colour: np.ndarray, alpha: np.ndarray, length: int) -> None:
    spots = [dice.blob(dice.point(alpha.shape), length * dice.scale(0.005, 0.09)) for _ in range(dice.count(2, 16))]
    rim = np.argwhere(np.abs(alpha[::2, ::2] - 0.5) < 0.45)[:, ::-1] * 2
    if len(rim):  # margins and tips die first
        places = [*dice.generator.choice(rim, dice.count(0, 3)), rim[(rim @ dice.direction()).argmax()]]
        spots += [dice.blob(place, length * dice.scale(0.015, 0.08)) for place in places]
    share = cover(alpha.shape, spots)
    mix(colour, dice.colour((35, 65), (0.6, 0.95), (0.4, 0.85)), soften(share, dice.scale(1, 8)) * dice.between(0, 1))
    dead = dice.colour((0, 45), (0.25, 0.9), (0.06, 0.7))[:, None, None] * (1 + 0.15 * dice.clouds(alpha.shape, 4))
    mix(colour, dead, soften(share, dice.scale(0.5, 2)))


def _add_glare(dice: Dice, colour: np.ndarray, length: int) -> np.ndarray:
    """Patches of sheen, smooth or broken up by the leaf's relief."""
    shape = colour.shape[1:]
    patches = dice.clouds(shape, length * dice.between(0.12, 0.4)) - dice.between(0.1, 0.9)
    relief = dice.clouds(shape, dice.scale(2, 9), dice.scale(0.6, 1.7)) * dice.between(0.05, 0.6)
    glare = ((patches + relief) * dice.scale(0.6, 3)).clip(0, 1) * dice.between(0.4, 0.92)
    mix(colour, dice.tint(0.04) * dice.between(0.7, 1.05), glare)
    return glare
