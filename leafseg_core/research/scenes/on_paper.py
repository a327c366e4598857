"""Training scenes with exact truth: leaves on a sheet, with shadows, clutter and a phone's camera."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from leafseg_core.desktop.sheet import draw_sheet
from leafseg_core.imaging.polygons import as_points
from leafseg_core.research.scenes.clutter import add_clutter, ground
from leafseg_core.research.scenes.dice import Dice
from leafseg_core.research.scenes.light import cast_shadows, photograph, relight
from leafseg_core.research.scenes.painting import arc, cover, mix, ribbon, soften, thin_parts
from leafseg_core.research.scenes.sprites import stage_leaf

# Few sizes, so that scenes fall into batches of one shape.
SHAPES = [(525, 700), (600, 800)] * 3 + [
    (600, 600),
    (256, 340),
    (384, 512),
    (768, 1024),
    (350, 700),
    (450, 600),
    (240, 320),
]


@dataclass(frozen=True, eq=False)
class Example:
    """A photo and its uint8 truth: the share of each pixel that is leaf, and how far that can be trusted.

    `classes` holds the shares of `survey.CLASSES`, at any size. Only staged scenes have it.
    """

    rgb: np.ndarray
    leaf: np.ndarray
    trust: np.ndarray | None = None
    classes: np.ndarray | None = None


def stage_scene(dice: Dice, cut_outs: Sequence[np.ndarray]) -> Example:
    shape = dice.pick(SHAPES)
    if dice.chance(0.03):  # no sheet at all
        nothing = np.zeros(shape, np.float32)
        return _example(dice, ground(dice, shape, outdoors=True), nothing, [nothing + 1, nothing, nothing])
    is_backlit = dice.chance(0.08)
    paper = np.ones(3, np.float32) if is_backlit else _paper_colour(dice)
    picture, clutter = _sheet(dice, shape, paper)
    if not clutter.any() and dice.chance(0.14):
        colour, alpha, glare = _fill_frame(dice, cut_outs, shape)
    else:
        add_clutter(dice, picture, clutter)
        colour, alpha, glare = _lay_leaves(dice, cut_outs, clutter)
    is_flat = is_backlit or dice.chance(0.1)  # or a scan
    shadow = hand = np.zeros_like(alpha)
    if not is_flat or dice.chance(0.15):
        shadow = cast_shadows(dice, picture, colour, alpha)
    if is_backlit:  # light passes through a blade, but not through a stalk or a needle
        mix(colour, dice.colour((0, 360), (0, 0.15), (0.02, 0.4)), thin_parts(alpha, 7))
    if paper.max() < 0.35:  # the camera exposes for a dark ground
        colour = colour ** dice.between(0.55, 0.8) + 0.05
    elif np.ptp(paper) > 0.2:  # coloured paper tints what lies on it, and above all what is thin
        tint = dice.between(0, 0.25) + dice.between(0, 0.6) * thin_parts(alpha, 9)
        colour = colour * (paper / paper.max()).clip(0.15)[:, None, None] ** tint
    mix(picture, colour, alpha)
    if is_flat:
        picture *= dice.between(0.97, 1.25)
    else:
        hand = relight(dice, picture)
    return _example(dice, picture, alpha, [clutter * (1 - alpha), np.maximum(shadow * (1 - alpha), hand), glare])


def _paper_colour(dice: Dice) -> np.ndarray:
    kind = dice.between(0, 1)
    if kind < 0.6:
        return dice.tint(0.02) * dice.between(0.88, 1)
    if kind < 0.66:  # cream, buff or recycled
        return dice.colour((25, 170), (0.05, 0.25), (0.75, 1))
    if kind < 0.72:
        return dice.tint(0.04) * dice.between(0.45, 0.8)
    if kind < 0.8:
        return dice.tint(0.08) * dice.between(0.02, 0.2)
    return dice.colour((185, 365), (0.2, 1.4), (0.65, 1)).clip(0)


def _sheet(dice: Dice, shape: tuple[int, int], paper: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    texture = 1 + dice.between(0, 0.025) * dice.clouds(shape, dice.scale(2, 6))
    texture += dice.between(0, 0.025) * dice.clouds(shape, dice.scale(15, 90))
    if dice.chance(0.2):  # creases
        folds = [ribbon(arc(dice.point(shape), dice.direction() * shape[1], 0.05), dice.scale(1, 30)) for _ in range(3)]
        texture += dice.between(-0.12, 0.08) * soften(cover(shape, folds), dice.scale(0.8, 8))
    if dice.chance(0.06):  # ruled
        texture[:: dice.count(15, 45)] *= dice.between(0.6, 0.9)
    picture = paper[:, None, None] * texture
    if dice.chance(0.3):
        dirt = [dice.blob(dice.point(shape), dice.scale(0.4, 2.5)) for _ in range(dice.count(1, 25))]
        mix(picture, dice.colour((0, 60), (0, 0.4), (0.1, 0.7)), cover(shape, dirt))
    if not dice.chance(0.42):
        return picture, np.zeros(shape, np.float32)
    beyond, ink = _whole_sheet(dice, shape) if dice.chance(0.38) else (_beyond_edges(dice, shape), 0)
    picture *= 1 - ink * dice.between(0.6, 0.95)
    mix(picture, ground(dice, shape, outdoors=dice.chance(0.25)), beyond)
    return picture, np.maximum(beyond, ink)


def _whole_sheet(dice: Dice, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray | int]:
    """What lies beyond a sheet that is seen from afar, turned and tilted; and its print, if it is leafseg's own."""
    turn = dice.pick([dice.between(0, np.pi), dice.between(-0.15, 0.15), np.pi / 2 + dice.between(-0.15, 0.15)])
    corners = as_points(np.array([-1 - 1.4j, 1 - 1.4j, 1 + 1.4j, -1 + 1.4j]) * np.exp(1j * turn))
    corners += dice.generator.normal(0, dice.scale(0.01, 0.14), (4, 2))
    corners *= (shape[::-1] / np.ptp(corners, axis=0)).min() * dice.pick([dice.between(0.4, 1), dice.between(0.8, 1.1)])
    corners += (shape[::-1] - np.ptp(corners, axis=0)) * dice.generator.uniform(0.2, 0.8, 2) - corners.min(axis=0)
    beyond = 1 - cover(shape, [corners])
    if dice.chance(0.6):
        return beyond, 0
    height, width = _print().shape
    page = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    return beyond, cv2.warpPerspective(_print(), cv2.getPerspectiveTransform(page, corners.astype("f4")), shape[::-1])


@cache
def _print() -> np.ndarray:
    return 1 - np.asarray(draw_sheet("a4", 200).convert("L").reduce(4), np.float32) / 255


def _beyond_edges(dice: Dice, shape: tuple[int, int]) -> np.ndarray:
    """Each side of the sheet lies within the frame or well beyond it."""
    insets = [dice.between(0, 0.22) if dice.chance(0.55) else -0.4 for _ in range(4)]
    left, top, right, bottom = insets[0], insets[1], 1 - insets[2], 1 - insets[3]
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    return 1 - cover(shape, [(corners + dice.generator.normal(0, dice.scale(0.005, 0.1), (4, 2))) * shape[::-1]])


def _lay_leaves(
    dice: Dice, cut_outs: Sequence[np.ndarray], clutter: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Leaves lie apart and mostly on the sheet. Some reach over its edge, or out of the frame."""
    height, width = clutter.shape
    layers = np.zeros((5, height, width), np.float32)  # red, green, blue, alpha, glare
    count = 0 if dice.chance(0.03) else 1 if dice.chance(0.78) else int(dice.scale(2, 24))
    rows_free, columns_free = (np.flatnonzero(clutter.min(axis) < 0.5) for axis in (1, 0))
    room = np.sqrt(np.mean(clutter < 0.5))
    for _ in range(count if room > 0.1 else 0):
        share = dice.between(0.45, 1.05) if dice.chance(0.75) else dice.scale(0.05, 0.5)
        leaf = stage_leaf(dice, cut_outs, int(width * room * share / count**0.45) + 8)
        rows, columns = leaf.alpha.shape
        for attempt in range(12):
            overhang = dice.pick([0, 0, 0, 0, 0.15])
            top, left = (
                int(free[0] + (np.ptp(free) - size) * dice.between(0, 1) + size * overhang * dice.between(-1, 1))
                for free, size in ((rows_free, rows), (columns_free, columns))
            )
            if top >= height or left >= width or top + rows <= 0 or left + columns <= 0:
                continue
            there = np.s_[max(top, 0) : top + rows, max(left, 0) : left + columns]
            here = np.s_[max(-top, 0) : height - top, max(-left, 0) : width - left]
            alpha = leaf.alpha[here]
            if (
                not (alpha * layers[3][there]).any()
                and (alpha * clutter[there]).sum() <= 0.02 * (attempt + 1) * alpha.sum()
            ):
                sprite = np.concatenate([leaf.colour, leaf.alpha[None], leaf.glare[None]])
                np.copyto(layers[:, there[0], there[1]], sprite[:, here[0], here[1]], where=alpha > 0)
                break
    return layers[:3], layers[3], layers[4]


def _fill_frame(
    dice: Dice, cut_outs: Sequence[np.ndarray], shape: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A picture cropped close around one leaf, or a few side by side: more leaf than paper."""
    layers = np.zeros((5, *shape), np.float32)
    for panel in np.array_split(layers, dice.pick([1, 1, 2, 3]), axis=2):
        leaf = stage_leaf(dice, cut_outs, shape[0])
        rows, columns = (int(side * dice.between(0.8, 0.98)) for side in panel.shape[1:])
        top, left = dice.count(0, shape[0] - rows), dice.count(0, panel.shape[2] - columns)
        for layer, sprite in zip(panel, (*leaf.colour, leaf.alpha, leaf.glare), strict=True):
            layer[top : top + rows, left : left + columns] = cv2.resize(sprite, (columns, rows))
    layers[3] = ((layers[3] - 0.5) * 1.5 + 0.5).clip(0, 1)  # stretching softened the edge
    return layers[:3], layers[3], layers[4]


def _example(dice: Dice, picture: np.ndarray, alpha: np.ndarray, classes: list[np.ndarray]) -> Example:
    shares = cv2.merge([cv2.resize(share, None, fx=0.125, fy=0.125, interpolation=cv2.INTER_AREA) for share in classes])
    leaf, shares = (cv2.convertScaleAbs(values, alpha=255) for values in (alpha, shares))
    return Example(photograph(dice, picture), leaf, classes=shares)
