"""What becomes of a leaf: other colours, lesions, gloss, holes and scissors."""

import cv2
import numpy as np

from leafseg_core.research.scenes.painting import arc, cover, mix, ribbon, soften, thin_parts
from leafseg_core.research.scenes.rng import Rng
from leafseg_core.research.scenes.sprites import Sprite, green


def worn(rng: Rng, leaf: Sprite, has_gloss: bool = True) -> Sprite:
    """Changes the sprite's arrays in place."""
    colour, alpha, glare, length = leaf.colour, leaf.alpha, leaf.glare, max(leaf.alpha.shape)
    _recolour(rng, colour, alpha, length)
    if rng.chance(0.2) and length > 60:  # a brown, red or black stalk looks much like a shadow
        woody = rng.colour((-20, 45), (0.1, 0.75), (0.05, 0.55))
        mix(colour, woody, thin_parts(alpha, length // 70 * 2 + 3) * rng.between(0.6, 1))
    is_broad = alpha.sum() > 0.08 * length**2 and length > 20
    if rng.chance(0.3) and length > 20:
        _add_lesions(rng, colour, alpha, length)
    if is_broad and rng.chance(0.05):
        _variegate(rng, colour, alpha, length)
    if is_broad and has_gloss and rng.chance(0.36):
        glare = _add_glare(rng, colour, length)
    if is_broad and rng.chance(0.03):
        _add_sticker(rng, colour, alpha, length)
    if is_broad and rng.chance(0.42):
        alpha = _largest_piece(alpha * (1 - _holes(rng, alpha.shape, length)))
    if is_broad and rng.chance(0.07):  # cut with scissors
        along = rng.direction() * 2 * length
        cuts = [ribbon(arc(rng.point(alpha.shape) - along / 2, along, 0), length / 5) for _ in range(rng.count(1, 2))]
        alpha = _largest_piece(alpha * (1 - cover(alpha.shape, cuts)))
    return Sprite(colour.clip(0, 1), alpha, glare * alpha)


def withered(rng: Rng, leaf: Sprite) -> Sprite:
    """Evenly brown, red or yellow, and otherwise whole."""
    colour = rng.colour((0, 55), (0.4, 0.9), (0.15, 0.85))[:, None, None] * _relief(rng, leaf.colour, leaf.alpha)
    return Sprite(colour.clip(0, 1), leaf.alpha, leaf.glare)


def usual_colour(leaf: Sprite) -> np.ndarray:
    return (leaf.colour[:, ::3, ::3] * leaf.alpha[::3, ::3]).sum((1, 2)) / (leaf.alpha[::3, ::3].sum() + 1e-6) + 0.02


def _relief(rng: Rng, colour: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    return (colour[1] / usual_colour(Sprite(colour, alpha, alpha))[1]).clip(0.2, 2.5) ** rng.between(0.3, 1)


def _recolour(rng: Rng, colour: np.ndarray, alpha: np.ndarray, length: int) -> None:
    kind = rng.between(0, 1)
    if kind > 0.45:
        colour *= (rng.tint(0.1) * rng.scale(0.55, 1.5))[:, None, None]
        return
    relief = _relief(rng, colour, alpha)
    if kind < 0.16:  # autumn or dead
        for grain in (4.0, rng.between(0.15, 0.5)):
            share = (rng.clouds(alpha.shape, length * grain) * 2 + rng.between(0, 2)).clip(0, 1)
            mix(colour, rng.colour((-25, 65), (0.35, 0.95), (0.2, 0.9))[:, None, None] * relief, share)
    elif kind < 0.29:  # a pale underside, or pressed
        mix(colour, rng.colour((45, 150), (0.1, 0.45), (0.45, 0.85))[:, None, None] * relief**0.4, rng.between(0.6, 1))
    elif kind < 0.33:  # dried black
        mix(colour, rng.colour((0, 200), (0, 0.4), (0.03, 0.22))[:, None, None] * relief, rng.between(0.8, 1))
    elif kind < 0.39:  # dried olive or brown
        mix(colour, rng.colour((30, 80), (0.4, 0.85), (0.22, 0.55))[:, None, None] * relief, rng.between(0.7, 1))
    else:
        mix(colour, green(rng)[:, None, None] * relief, rng.between(0.5, 1))


def _add_lesions(rng: Rng, colour: np.ndarray, alpha: np.ndarray, length: int) -> None:
    widest = rng.pick([0.09, 0.09, 0.02])
    spots = [
        rng.blob(rng.point(alpha.shape), length * rng.scale(0.005, widest))
        for _ in range(rng.count(2, int(1.5 / widest)))
    ]
    rim = np.argwhere(np.abs(alpha[::2, ::2] - 0.5) < 0.45)[:, ::-1] * 2
    if len(rim):  # margins and tips die first
        places = [*rng.generator.choice(rim, rng.count(0, 3)), rim[(rim @ rng.direction()).argmax()]]
        spots += [rng.blob(place, length * rng.scale(0.015, 0.08)) for place in places]
    share = cover(alpha.shape, spots)
    halo = soften(share, max(0.5, length * rng.scale(0.003, 0.02)))
    mix(colour, rng.colour((35, 65), (0.6, 0.95), (0.4, 0.85)), halo * rng.between(0, 1))
    bleached = rng.colour((25, 60), (0.15, 0.45), (0.6, 0.85))
    dead = bleached if rng.chance(0.25) else rng.colour((0, 45), (0.25, 0.9), (0.06, 0.7))
    mix(colour, dead[:, None, None] * (1 + 0.12 * rng.clouds(alpha.shape, 4)), soften(share, rng.scale(0.5, 2)))


def _variegate(rng: Rng, colour: np.ndarray, alpha: np.ndarray, length: int) -> None:
    """A cream margin."""
    depth = cv2.distanceTransform((np.pad(alpha, 1) > 0.5).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    width = depth.max() * rng.between(0.1, 0.4) * (1 + rng.between(0, 0.4) * rng.clouds(alpha.shape, length / 8))
    share = ((width - depth) / (length * rng.scale(0.002, 0.02)) + 0.5).clip(0, 1)
    mix(colour, rng.colour((45, 70), (0.14, 0.55), (0.8, 0.98)), share)


def _add_glare(rng: Rng, colour: np.ndarray, length: int) -> np.ndarray:
    """Patches of sheen, smooth or broken up by the leaf's relief."""
    shape = colour.shape[1:]
    patches = rng.clouds(shape, length * rng.between(0.12, 0.4)) - rng.between(0.1, 0.9)
    relief = rng.clouds(shape, rng.scale(2, 9), rng.scale(0.6, 1.7)) * rng.between(0.05, 0.6)
    glare = ((patches + relief) * rng.scale(0.6, 3)).clip(0, 1) * rng.between(0.4, 0.92)
    mix(colour, rng.tint(0.04) * rng.between(0.7, 1.05), glare)
    return glare


def _add_sticker(rng: Rng, colour: np.ndarray, alpha: np.ndarray, length: int) -> None:
    centre = np.array(cv2.minMaxLoc(soften(alpha, length / 12))[3])
    reach = rng.direction() * length * rng.between(0.08, 0.2)
    share = cover(alpha.shape, [ribbon(arc(centre - reach / 2, reach, 0), length * rng.between(0.05, 0.1))])
    ink = 1 - 0.7 * (rng.clouds(alpha.shape, 2.5) > 0.6) * cv2.erode(share, np.ones((5, 5), np.uint8))
    mix(colour, rng.colour((0, 360), rng.pick([(0, 0.1), (0.4, 0.9)]), (0.85, 1))[:, None, None] * ink, share)


def _holes(rng: Rng, shape: tuple[int, ...], length: int) -> np.ndarray:
    widest = rng.pick([0.012, 0.025, 0.06, 0.1, 0.16])
    radii = [max(0.9, length * rng.scale(widest / 4, widest)) for _ in range(rng.count(1, 1 + int(0.8 / widest)))]
    if rng.chance(0.5):
        return cover(shape, [rng.blob(rng.point(shape, 0.08), radius) for radius in radii])
    # Insects eat angular holes side by side, and spare the veins between them.
    places = [rng.point(shape, 0.15) for _ in range(rng.count(1, 4))]
    rings = [rng.blob(rng.pick(places) + rng.generator.normal(0, widest * length, 2), radius) for radius in radii]
    holes = cover(shape, [ring[:: rng.count(2, 7)] for ring in rings])
    veins = [ribbon(arc(at, rng.direction() * length, 0.1), max(1, length * rng.scale(0.004, 0.02))) for at in places]
    return holes * (1 - cover(shape, veins))


def _largest_piece(alpha: np.ndarray) -> np.ndarray:
    count, pieces, stats, _ = cv2.connectedComponentsWithStats((alpha > 0.08).view(np.uint8))
    return alpha if count < 3 else alpha * (pieces == 1 + stats[1:, cv2.CC_STAT_AREA].argmax())
