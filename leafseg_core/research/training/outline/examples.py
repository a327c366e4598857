"""Real photos as training examples, and their leaves cut out for staging."""

import cv2
import numpy as np

from leafseg_core.imaging.components import fill_holes, label
from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.outline.paper import Parameters, segment_by_paper
from leafseg_core.outline.paper.lighting import even_lighting
from leafseg_core.research.scenes.dice import Dice
from leafseg_core.research.scenes.on_paper import SHAPES, Example
from leafseg_core.research.scenes.painting import spread

RealPhoto = tuple[Example, np.ndarray | None]  # with its leaf cut out, if that is large enough


def from_mask(rgb: np.ndarray, mask: np.ndarray) -> RealPhoto:
    """An example and a cut-out from a drawn mask.

    Drawn masks miss the edge by a pixel or so, and often paint over holes. Neither is learned from.
    """
    even = even_lighting(rgb)
    looks_like_paper = dilate(erode(even.min(axis=2) > 205), 3) & erode(mask, 4)
    unsure = looks_like_paper | (dilate(mask) & ~erode(mask))
    return _example(rgb, mask, unsure), _cut_out(even, mask & ~looks_like_paper)


def from_unlabelled(rgb: np.ndarray, parameters: Parameters) -> RealPhoto | None:
    """The same from the paper's method, or None unless its outline follows a sharp edge nearly all the way."""
    mask, even = segment_by_paper(rgb, parameters), even_lighting(rgb)
    darkest = even.min(axis=2)
    rim = mask & ~erode(mask)
    contrast = dilate(darkest, 2) - erode(darkest, 2)
    if not rim.any() or np.mean(contrast[rim] > 55) < 0.96:
        return None
    # The method loses pale stalks, and takes glare for holes.
    thin_marks = cv2.morphologyEx(darkest, cv2.MORPH_BLACKHAT, np.ones((15, 15), np.uint8)) > 25
    groups, _ = label(dilate(thin_marks, 2) | fill_holes(mask))
    unsure = (np.isin(groups, groups[rim]) & ~mask) | (dilate(mask) & ~erode(mask))
    return _example(rgb, mask, unsure), _cut_out(even, mask)


def _example(rgb: np.ndarray, mask: np.ndarray, unsure: np.ndarray) -> Example:
    return Example(rgb, mask * np.uint8(255), ~unsure * np.uint8(255))


def _cut_out(even: np.ndarray, mask: np.ndarray) -> np.ndarray | None:
    """The leaf's box as RGBA under white light. Colour spreads outwards from within, so that no paper clings to it."""
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    if max(width, height) < 100:
        return None
    colour, inside = even[top : top + height, left : left + width], mask[top : top + height, left : left + width]
    core = erode(inside, 2)
    weight = (core + 0.02 * erode(inside) + 0.001 * inside).astype(np.float32)
    outwards = spread(colour, weight)
    outwards[~dilate(inside, 4)] = colour[inside].mean(axis=0)
    return np.dstack([np.where(core[..., None], colour, outwards), inside * 255]).astype(np.uint8)


def vary(dice: Dice, example: Example) -> Example:
    """A real photo mirrored, reframed and relit."""
    assert example.trust is not None
    layers = np.dstack([example.rgb, example.leaf, example.trust])
    layers = np.rot90(layers, dice.pick([0, 2]) + (layers.shape[0] > layers.shape[1]))[:: dice.pick([1, -1])]
    height, width = dice.pick([*SHAPES, (768, 1024), (700, 1400), (700, 1400)])
    rows, columns = (int(side * dice.between(0, 0.06)) for side in layers.shape[:2])
    layers = np.ascontiguousarray(layers[rows:, columns:])
    rgb, leaf, trust = (
        cv2.resize(layers[..., part], (width, height), interpolation=cv2.INTER_AREA) for part in (np.s_[:3], 3, 4)
    )
    levels = (np.arange(256)[:, None] / 255) ** dice.scale(0.8, 1.25) * dice.tint(0.06) * dice.scale(0.7, 1.25)
    return Example(cv2.LUT(rgb, (255 * levels.clip(0, 1)).astype(np.uint8)[:, None]), leaf, trust)
