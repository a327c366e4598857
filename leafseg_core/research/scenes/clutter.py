"""What else gets into a photo: the ground around the sheet, rulers, colour bars, scale marks, labels and fingers."""

import string

import cv2
import numpy as np

from leafseg_core.research.scenes.dice import Dice
from leafseg_core.research.scenes.painting import arc, cover, mix, ribbon
from leafseg_core.research.scenes.sprites import green


def ground(dice: Dice, shape: tuple[int, int], outdoors: bool) -> np.ndarray:
    """A (3, H, W) picture of grass, foliage or gravel; or indoors, of a table."""
    if not outdoors:
        wood, other = dice.colour((10, 40), (0.3, 0.9), (0.12, 0.75)), dice.colour((180, 420), (0, 0.45), (0.02, 0.55))
        pale = dice.colour((10, 50), (0, 0.4), (0.5, 0.85))
        stretch = dice.pick([1, 30, 30])
        upright = dice.chance(0.5)
        grain = dice.clouds(shape[::-1] if upright else shape, dice.scale(2, 12), stretch) * dice.between(0, 0.25)
        sheen = dice.clouds(shape, shape[0] / 2) * 0.12
        colour = dice.pick([wood, wood, other, other, pale])
        return colour[:, None, None] * (1 + (grain.T if upright else grain) + sheen)
    usual = dice.pick([green(dice), green(dice), dice.colour((20, 50), (0, 0.6), (0.3, 0.6))])
    picture = np.empty((*shape, 3), np.float32)
    picture[:] = usual * 0.35
    size, slimness = shape[0] * dice.scale(0.01, 0.12), dice.pick([0.06, 0.4, 0.7])
    for _ in range(min(900, int(shape[0] * shape[1] / (2 * size * size * slimness)))):
        colour = usual * dice.tint(0.15) * dice.scale(0.4, 2)
        axes = int(size * dice.between(0.6, 1.6)) + 1, int(size * slimness) + 1
        cv2.ellipse(
            picture, dice.point(shape).astype(int).tolist(), axes, dice.between(0, 180), 0, 360, colour.tolist(), -1
        )
    texture = 1 + 0.15 * dice.clouds(shape, dice.scale(2, 8)) + 0.2 * dice.clouds(shape, size + 2)
    return cv2.GaussianBlur(picture, (0, 0), dice.scale(0.5, 2.5)).transpose(2, 0, 1) * texture


def add_clutter(dice: Dice, picture: np.ndarray, clutter: np.ndarray) -> None:
    """Lay things on the picture, and mark them in `clutter`."""
    if dice.chance(0.22):
        for _ in range(dice.count(1, 3)):
            _add_strip(dice, picture, clutter)
    for likelihood, draw in ((0.16, _scale_marks), (0.1, _writing), (0.08, _fingers)):
        if dice.chance(likelihood):
            colour, share = draw(dice, clutter.shape)
            mix(picture, colour, share)
            np.maximum(clutter, share, out=clutter)


def _add_strip(dice: Dice, picture: np.ndarray, clutter: np.ndarray) -> None:
    """A ruler, colour bar, grey wedge or label, most often along an edge of the frame."""
    turns = dice.count(0, 3)
    picture, clutter = np.rot90(picture, turns, (1, 2)), np.rot90(clutter, turns)
    height, width = clutter.shape
    thickness, length = int(height * dice.between(0.04, 0.3)) + 4, int(width * dice.between(0.25, 1))
    strip = np.empty((thickness, length, 3), np.uint8)
    strip[:] = 255 * dice.pick([dice.colour((0, 360), (0, 0.1), (0, 1)), dice.colour((25, 55), (0.3, 0.7), (0.6, 0.9))])
    ink = (20, 20, 20) if strip[0, 0, 1] > 110 else (220, 220, 220)
    kind, step = (
        dice.pick(["colours", "colours", "greys", "ruler", "ruler"]),
        max(4, int(thickness * dice.between(0.25, 0.6))),
    )
    first_hue = dice.between(0, 360)
    for number, left in enumerate(range(0, length, step)):
        if kind == "colours":
            hue = first_hue - 55 * number
            strong = dice.colour((hue - 20, hue + 20), (0.5, 1), (0.3, 1))
            weak = dice.pick([0.55 + 0.4 * strong, dice.colour((0, 360), (0.2, 1), (0.3, 1))])
            for top, patch in ((0, strong), (thickness // 3, weak)):
                strip[top : top + thickness // 3, left : left + step] = 255 * patch
        elif kind == "greys":
            strip[: thickness * 2 // 3, left : left + step] = 240 * left // length
        else:
            strip[: thickness // 5, left : left + step : max(2, step // 5)] = strip[: thickness // 3, left] = ink
        cv2.putText(strip, str(number), (left, thickness * 9 // 10), cv2.FONT_HERSHEY_SIMPLEX, step / 60, ink)
    inset = dice.pick([dice.between(-0.6, 0) * thickness, 0, dice.between(0, 0.15) * height])
    place = cv2.getRotationMatrix2D((0, 0), dice.pick([0, dice.between(-2, 2), dice.between(-12, 12)]), 1)
    place[:, 2] = dice.between(0, width - length), inset
    lit = strip[:: dice.pick([1, -1])] * dice.pick([1, 1.1, dice.between(0.12, 0.6)])
    layers = cv2.warpAffine(np.dstack([lit / 255, np.ones(strip.shape[:2])]).astype(np.float32), place, (width, height))
    picture *= 1 - layers[..., 3]
    picture += layers[..., :3].transpose(2, 0, 1)
    np.maximum(clutter, layers[..., 3], out=clutter)


def _scale_marks(dice: Dice, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Black dots, squares or rings at the corners of a rectangle."""
    share, radius = np.zeros(shape, np.uint8), int(shape[0] * dice.scale(0.006, 0.04)) + 1
    corner, kind = dice.generator.uniform(0.04, 0.25, 2), dice.count(0, 3)
    for place in (corner, 1 - corner, (corner[0], 1 - corner[1]), (1 - corner[0], corner[1])):
        x, y = ((place + dice.generator.normal(0, 0.02, 2)) * shape[::-1]).astype(int).tolist()
        if kind == 0:
            cv2.rectangle(
                share, (x - radius, y - radius), (x + radius, y + radius), 255, dice.pick([-1, radius // 2 + 1])
            )
        else:
            cv2.circle(share, (x, y), radius, 255, radius // 2 + 1 if kind == 1 else -1, cv2.LINE_AA)
    return dice.colour((0, 360), (0, 0.15), (0.03, 0.3)), share / np.float32(255)


def _writing(dice: Dice, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Words in black or blue, and sometimes a square code."""
    share = np.zeros(shape, np.uint8)
    for _ in range(dice.count(1, 3)):
        text = "".join(dice.pick(string.ascii_letters + string.digits + "   ") for _ in range(dice.count(3, 20)))
        origin, size = dice.point(shape).astype(int).tolist(), shape[0] * dice.scale(0.0006, 0.004)
        cv2.putText(share, text, origin, dice.pick([0, 2, 3, 6]), size, 255, dice.count(1, 3), cv2.LINE_AA)
    if dice.chance(0.4):
        module, (x, y) = dice.count(2, 6), dice.point(shape).astype(int)
        code = share[y : y + 21 * module, x : x + 21 * module]
        code[:] = (
            255
            * np.kron(dice.generator.integers(0, 2, (21, 21)), np.ones((module, module)))[: len(code), : code.shape[1]]
        )
    return dice.colour((210, 250), (0, 0.7), (0.05, 0.45)), share / np.float32(255)


def _fingers(dice: Dice, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    outwards, width = dice.direction(), shape[0] * dice.between(0.07, 0.2)
    tip = np.array(shape[::-1]) * (0.5 + outwards * dice.between(0.25, 0.45))
    rounded = width * np.sqrt(1 - (1 - np.linspace(0, shape[0] / width * 2, 200).clip(0, 1)) ** 2)
    beside = (outwards[::-1] * (1, -1) + outwards * 0.3) * width
    paths = [
        arc(tip + number * beside, outwards * shape[0], dice.between(-0.2, 0.2), 200)
        for number in range(dice.count(1, 3))
    ]
    share = cover(shape, [ribbon(path, rounded) for path in paths])
    roundness = cv2.blur(share, (int(width / 2) + 1,) * 2) * 0.6 + 0.4 + 0.03 * dice.clouds(shape, 8)
    return dice.colour((5, 28), (0.22, 0.55), (0.35, 0.95))[:, None, None] * roundness, share
