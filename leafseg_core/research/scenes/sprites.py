"""Leaves for scenes: real cut-outs, and drawn ones for the shapes that those lack."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from leafseg_core.imaging.polygons import as_points
from leafseg_core.research.scenes import drawn
from leafseg_core.research.scenes.library import Library
from leafseg_core.research.scenes.painting import arc, cover, mix, ribbon, soften
from leafseg_core.research.scenes.rng import Rng


@dataclass(frozen=True, eq=False)
class Sprite:
    """A (3, H, W) colour, with the share of each pixel that it covers and that is glare."""

    colour: np.ndarray
    alpha: np.ndarray
    glare: np.ndarray

    @staticmethod
    def trimmed(colour: np.ndarray, alpha: np.ndarray) -> Sprite:
        left, top, width, height = cv2.boundingRect((alpha > 0.02).view(np.uint8))
        rows, columns = slice(max(top - 1, 0), top + height + 1), slice(max(left - 1, 0), left + width + 1)
        return Sprite(colour[:, rows, columns].copy(), alpha[rows, columns].copy(), 0 * alpha[rows, columns])

    def resized(self, width: int, height: int) -> Sprite:
        size, how = (max(2, width), max(2, height)), cv2.INTER_AREA if width < self.alpha.shape[1] else cv2.INTER_LINEAR
        *colour, alpha, glare = (cv2.resize(plane, size, interpolation=how) for plane in self._planes())
        return Sprite(np.stack(colour), alpha, glare)

    def flipped(self, rows: int, columns: int) -> Sprite:
        """Each argument is 1 or -1."""
        return Sprite(*(np.ascontiguousarray(part[..., ::rows, ::columns]) for part in vars(self).values()))

    def _planes(self) -> list[np.ndarray]:
        return [*self.colour, self.alpha, self.glare]


# From a length in pixels and an angle in degrees, a leaf of one kind.
Shape = Callable[[int, float], Sprite]


def pick_shape(rng: Rng, library: Library, thinnest: float, compound: float = 0.16) -> Shape:
    """`thinnest` is the least width of a drawn stalk or needle, in pixels. `compound` is the chance of a real one."""
    kind = rng.between(0, 1)
    if kind < compound and library.compound:
        return partial(real_leaf, rng, rng.pick(library.compound), thinnest)
    if kind < 0.72 and library.simple:
        cut_outs = library.sunlit if library.sunlit and rng.chance(0.15) else library.simple
        return partial(real_leaf, rng, rng.pick(cut_outs), thinnest)
    return partial(rng.pick([_needles, _needles, grass, _diagram, _diagram, *[_broadleaf] * 4]), rng, thinnest)


def green(rng: Rng) -> np.ndarray:
    return rng.colour((65, 150), (0.35, 0.9), (0.12, 0.65))


def turned(rgba: np.ndarray, width: float, height: float, angle: float) -> Sprite:
    """An RGBA picture at a size, then turned by an angle in degrees."""
    size = max(2, round(width)), max(2, round(height))
    if (step := min(rgba.shape[1] // size[0], rgba.shape[0] // size[1]) // 3) > 1:
        rgba = rgba[::step, ::step]  # the mean of every pixel would cost far more, and show no difference
    small = cv2.resize(rgba, size, interpolation=cv2.INTER_AREA if size[0] < rgba.shape[1] else cv2.INTER_LINEAR)
    turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), angle, 1)
    room = (np.abs(turn[:, :2]) @ size + 4).astype(int)
    turn[:, 2] += (room - size) / 2
    colour = cv2.warpAffine(small[..., :3], turn, room.tolist(), borderMode=cv2.BORDER_REPLICATE)
    alpha = cv2.warpAffine(small[..., 3], turn, room.tolist()) * np.float32(1 / 255)
    return Sprite.trimmed(colour.transpose(2, 0, 1) * np.float32(1 / 235), alpha)


def _posed(rng: Rng, cut_out: np.ndarray, length: int, angle: float) -> Sprite:
    height, width = (side * length / max(cut_out.shape) * rng.between(0.85, 1) for side in cut_out.shape[:2])
    return turned(cut_out[:, :: rng.pick([1, -1])], width, height, angle)


def grass(rng: Rng, thinnest: float, length: int, angle: float) -> Sprite:
    along = np.linspace(0, 1, 40)
    reach = length * np.array([np.sin(np.radians(angle)), np.cos(np.radians(angle))])
    path = arc(np.zeros(2), reach, rng.generator.normal(0, 0.07), len(along))
    widths = np.maximum(length * rng.scale(0.012, 0.07) * (1 - along ** rng.between(2, 8)), thinnest)
    ring = ribbon(path, widths)
    ring -= ring.min(axis=0) - 2
    alpha = cover((ring.max(axis=0)[::-1] + 3).astype(int).tolist(), [ring])
    return Sprite.trimmed(_mottled(rng, alpha.shape), alpha)


def cut_shape(rng: Rng, length: int, angle: float) -> Sprite:
    """The green rectangle or disc that people cut to check a measurement."""
    rgba = np.zeros((200, 200, 4), np.uint8)
    rgba[..., :3] = 235 * green(rng)
    is_disc = rng.chance(0.35)
    rgba[..., 3] = cv2.circle(np.zeros((200, 200), np.uint8), (100, 100), 98, 255, -1) if is_disc else 255
    return turned(rgba, 0.75 * length, 0.75 * length * (1 if is_disc else rng.pick([1, rng.between(0.2, 1)])), angle)


def real_leaf(rng: Rng, cut_out: np.ndarray, thinnest: float, length: int, angle: float) -> Sprite:
    """Now and then with a drawn stalk, since many cut-outs have lost theirs."""
    leaf = _posed(rng, cut_out, length, angle)
    rows, columns = np.nonzero(leaf.alpha[::3, ::3] > 0.5)
    if length < 40 or not len(rows) or rng.chance(0.8):
        return leaf
    margin, outwards = int(0.3 * length), rng.direction()
    colour, alpha = np.pad(leaf.colour, ((0, 0), (margin,) * 2, (margin,) * 2), "edge"), np.pad(leaf.alpha, margin)
    points = 3 * np.stack([columns, rows], axis=1) + margin
    start = points[(points @ outwards).argmax()] - 2 * outwards
    path = arc(start, outwards * margin * rng.between(0.3, 1), rng.between(-0.5, 0.5))
    return _with_stalks(rng, colour, alpha, _lines(alpha.shape, [(path, length * rng.scale(0.003, 0.02))], thinnest))


def rounded(rng: Rng, library: Library, thinnest: float, length: int) -> Sprite:
    """The broadest of a few leaves, in any direction."""
    found = [pick_shape(rng, library, thinnest, 0)(length, rng.between(0, 360)) for _ in range(rng.pick([1, 3, 8]))]
    return max(found, key=lambda leaf: leaf.alpha.sum() / max(leaf.alpha.shape) ** 2)


def _with_stalks(rng: Rng, colour: np.ndarray, alpha: np.ndarray, stalks: np.ndarray) -> Sprite:
    """Stalks are often paler than the blade, and yellow, red or brown. Against the light they are grey or black."""
    both = np.maximum(alpha, stalks)
    faint = rng.colour((40, 90), (0.2, 0.4), (0.7, 0.9))
    usual = rng.colour((-10, 95), (0.3, 0.8), (0.2, 0.8))
    mix(colour, rng.pick([_silhouette(rng), faint, usual, usual, green(rng)]), (both - alpha) / (both + 1e-6))
    return Sprite.trimmed(colour, both)


def _lines(shape: tuple[int, ...], stalks: list[tuple[np.ndarray, float]], thinnest: float) -> np.ndarray:
    return cover(shape, [ribbon(path, max(thinnest, width)) for path, width in stalks])


def _needles(rng: Rng, thinnest: float, length: int, _angle: float) -> Sprite:
    leaf = drawn.needles(rng.generator).posed(rng.generator, length)
    stoutness = rng.scale(0.4, 2.5 if len(leaf.stalks) < 3 else 1.5)
    alpha = _lines(_room(length), [(as_points(path), width * stoutness) for path, width in leaf.stalks], thinnest)
    colour = _silhouette(rng)[:, None, None] + 0 * alpha if rng.chance(0.2) else _mottled(rng, alpha.shape)
    return Sprite.trimmed(colour, alpha)


def _broadleaf(rng: Rng, thinnest: float, length: int, _angle: float) -> Sprite:
    draw = drawn.bipinnate if rng.chance(0.03) else rng.pick([drawn.pinnate] * 3 + [drawn.palmate, drawn.simple] * 2)
    leaf = (draw if length > 50 else drawn.simple)(rng.generator).posed(rng.generator, length)
    alpha = cover(_room(length), [as_points(ring) for ring in leaf.blades])
    shading = soften(drawn.shading(rng.generator, leaf, len(alpha)), rng.scale(0.5, 2)).clip(0.3)
    colour = _mottled(rng, alpha.shape) * shading ** rng.pick([0, rng.between(0, 1), 1])
    stalks = _lines(alpha.shape, [(as_points(path), width) for path, width in leaf.stalks], thinnest)
    return _with_stalks(rng, colour, alpha, stalks)


def _diagram(rng: Rng, _thinnest: float, length: int, angle: float) -> Sprite:
    """An ellipse or a pointed blade of one flat colour, as people draw to try a program."""
    along = np.linspace(0, 1, 120)
    is_ellipse = rng.chance(0.35)
    widths = np.sqrt(1 - (2 * along - 1) ** 2) if is_ellipse else np.sin(np.pi * along ** rng.between(0.7, 1.1)).clip(0)
    widths *= length * rng.between(0.12, 0.72) * (1 - rng.pick([0, 0, 0.08]) * (along * rng.count(6, 20) % 1))
    reach = length * np.array([np.sin(np.radians(angle)), np.cos(np.radians(angle))]) * 0.8
    path = arc(0.56 * length - 0.4 * reach, reach, 0, len(along))
    stalk = ribbon(arc(path[3], -reach * rng.pick([0.001, 0.2]), 0), max(1.2, length * rng.scale(0.005, 0.02)))
    alpha = cover(_room(length), [ribbon(path, 0.8 * widths), stalk])
    return Sprite.trimmed(green(rng)[:, None, None] + 0 * alpha, alpha)


def _silhouette(rng: Rng) -> np.ndarray:
    return rng.colour((0, 120), (0, 0.3), (0.03, 0.65))


def _room(length: int) -> tuple[int, int]:
    """The square that a posed drawing fits in."""
    return (int(1.12 * length) + 1,) * 2


def _mottled(rng: Rng, shape: tuple[int, ...]) -> np.ndarray:
    mottle = rng.clouds(shape, rng.scale(2, 6)) + rng.clouds(shape, rng.scale(10, 80))
    return green(rng)[:, None, None] * (1 + rng.pick([0, 0.04, 0.12]) * mottle)
