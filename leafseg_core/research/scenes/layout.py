"""Where sprites lie: apart, in rows, touching, or filling the frame."""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from leafseg_core.research.scenes.painting import mix, soften, thin_parts
from leafseg_core.research.scenes.rng import Rng
from leafseg_core.research.scenes.sprites import Sprite

Window = tuple[slice, slice]


class Layer:
    """Sprites laid over one another. `numbers` counts them from 1. Each darkens those under its edge by `shade`."""

    def __init__(self, shape: tuple[int, ...], shade: float = 0.3) -> None:
        self.shade = shade
        self.colour, self.alpha, self.glare = (np.zeros(size, np.float32) for size in ((3, *shape), shape, shape))
        self.numbers = np.zeros(shape, np.int16)
        self.centres: list[np.ndarray] = []

    def lay(self, sprite: Sprite, centre: np.ndarray) -> None:
        there, here = windows(self.alpha.shape, sprite.alpha.shape, centre)
        alpha, below, colour = sprite.alpha[here], self.alpha[there], self.colour[:, there[0], there[1]]
        if not alpha.any():
            return
        is_own = alpha > 0.15
        if (alpha * below).any():
            colour *= 1 - self.shade * soften(alpha, 1.5)
            # A stalk that lies on another leaf does not cut that leaf in two.
            is_own &= (below < 0.5) | (thin_parts(alpha, max(alpha.shape) // 40 * 2 + 3) < 0.5)
        both = alpha + below - alpha * below
        mix(colour, sprite.colour[:, here[0], here[1]], alpha / (both + 1e-6))
        self.alpha[there], self.glare[there] = both, np.maximum(self.glare[there], sprite.glare[here])
        self.centres.append(centre)
        self.numbers[there][is_own] = len(self.centres)


def windows(canvas: tuple[int, ...], sprite: tuple[int, ...], centre: np.ndarray) -> tuple[Window, Window]:
    """Where a sprite with its centre at (x, y) meets the canvas, in the canvas and in the sprite."""
    spans = []
    for whole, part, middle in zip(canvas, sprite, centre[::-1].tolist(), strict=True):
        start = int(middle - part / 2)
        first, last = min(max(start, 0), whole), max(min(start + part, whole), 0)
        spans.append((slice(first, last), slice(first - start, last - start) if last > first else slice(0, 0)))
    return (spans[0][0], spans[1][0]), (spans[0][1], spans[1][1])


def overlap(taken: np.ndarray, alpha: np.ndarray, centre: np.ndarray) -> float:
    there, here = windows(taken.shape, alpha.shape, centre)
    return float((taken[there] * alpha[here]).sum())


def lay_apart(rng: Rng, layer: Layer, sprites: Sequence[Sprite], avoided: np.ndarray, overhang: float = 0) -> None:
    """Clear of each other and mostly of what is `avoided`. `overhang` is the share that may leave the frame."""
    free = [np.flatnonzero(avoided.min(axis) < 0.5) for axis in (0, 1)]
    if not all(map(len, free)):
        return
    low, high = np.array([(each[0], each[-1]) for each in free]).T
    for sprite in sprites:
        reach = np.array(sprite.alpha.shape[::-1]) * (0.5 - overhang)
        padded = cv2.dilate(np.pad(sprite.alpha, 2), np.ones((5, 5), np.uint8))
        for attempt in range(12):
            centre = low + reach + (high - low - 2 * reach) * rng.generator.random(2)
            is_clear = overlap(layer.alpha, padded, centre) < 0.05
            if is_clear and overlap(avoided, sprite.alpha, centre) <= 0.004 * attempt**1.5 * sprite.alpha.sum():
                layer.lay(sprite, centre)
                break


def lay_in_rows(rng: Rng, layer: Layer, sprites: Sequence[Sprite], avoided: np.ndarray) -> None:
    cell = (
        np.max([sprite.alpha.shape[::-1] for sprite in sprites[:20]], axis=0)
        * rng.generator.uniform(1.03, rng.pick([1.1, 1.5]), 2)
        + 3
    )
    size = np.array(layer.alpha.shape[::-1])
    columns, rows = np.maximum(size * rng.between(0.7, 1) // cell, 1).astype(int)
    rows = min(rows, -(-len(sprites) // columns))
    corner = (size - cell * (columns, rows)) * rng.generator.uniform(0.1, 0.9, 2)
    for sprite, (row, column) in zip(sprites, np.ndindex(rows, columns), strict=False):
        centre = corner + cell * (np.array([column, row]) + 0.5 + rng.generator.normal(0, 0.04, 2))
        if overlap(layer.alpha, sprite.alpha, centre) + overlap(avoided, sprite.alpha, centre) < 0.05:
            layer.lay(sprite, centre)


def lay_touching(rng: Rng, layer: Layer, sprites: Sequence[Sprite]) -> None:
    """Each slides towards an earlier one until they meet, and perhaps a little further."""
    size = np.array(layer.alpha.shape[::-1])
    for sprite in sprites:
        if not layer.centres:
            layer.lay(sprite, size * rng.generator.uniform(0.35, 0.65, 2))
            continue
        length, target = max(sprite.alpha.shape), rng.pick([layer.centres[-1], rng.pick(layer.centres)])
        wanted = max(2, sprite.alpha.sum() * rng.pick([0, rng.scale(0.002, 0.03), *[rng.scale(0.01, 0.2)] * 2]))
        outwards = max((rng.direction() for _ in range(3)), key=_room_from(target, size))
        for distance in np.arange(1.6 * length, 0, -max(1, length / 40)):
            if overlap(layer.alpha, sprite.alpha, target + distance * outwards) > wanted:
                layer.lay(sprite, target + distance * outwards)
                break


def fill_frame(rng: Rng, layer: Layer, sprites: Sequence[Sprite]) -> None:
    """A picture cropped close around one leaf, or a few side by side: more leaf than paper."""
    height, width = layer.alpha.shape[0], layer.alpha.shape[1] / len(sprites)
    for number, sprite in enumerate(sprites):
        stretched = sprite.resized(int(width * rng.between(0.85, 1)), int(height * rng.between(0.8, 1)))
        layer.lay(stretched, np.array([(number + 0.5) * width, height / 2]))


def _room_from(point: np.ndarray, size: np.ndarray) -> Callable[[np.ndarray], float]:
    return lambda direction: -float(np.abs((point + 0.3 * size.min() * direction) / size - 0.5).max())
