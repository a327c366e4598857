"""Training scenes with exact truth: leaves on a sheet, with shadows, clutter and a phone's camera."""

from collections.abc import Sequence

import cv2
import numpy as np

from .dice import Dice, arc, cover, mix, ribbon, soften
from .examples import Example
from .staged_clutter import add_clutter, ground
from .staged_leaves import stage_leaf

# Few sizes, so that scenes fall into batches of one shape.
_SHAPES = [(525, 700), (600, 800)] * 3 + [
    (600, 600),
    (256, 340),
    (384, 512),
    (768, 1024),
    (350, 700),
    (450, 600),
    (240, 320),
]


def stage_scene(dice: Dice, cut_outs: Sequence[np.ndarray]) -> Example:
    shape = dice.pick(_SHAPES)
    if dice.chance(0.03):  # no sheet at all
        nothing = np.zeros(shape, np.float32)
        return _photograph(dice, ground(dice, shape, outdoors=True), nothing, [nothing + 1, nothing, nothing])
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
        shadow = _cast_shadows(dice, picture, colour, alpha)
    if is_backlit:  # light passes through a blade, but not through a stalk or a needle
        blades = cv2.morphologyEx(alpha, cv2.MORPH_OPEN, np.ones((7, 7), np.uint8))
        mix(
            colour,
            dice.colour((0, 360), (0, 0.15), (0.02, 0.4)),
            soften((alpha - blades > 0.1).astype(np.float32), 0.7) ** 0.3,
        )
    if paper.max() < 0.35:  # the camera exposes for a dark ground
        colour = colour ** dice.between(0.55, 0.8) + 0.05
    mix(picture, colour, alpha)
    if is_flat:
        picture *= dice.between(0.97, 1.25)
    else:
        hand = _light(dice, picture)
    return _photograph(dice, picture, alpha, [clutter * (1 - alpha), np.maximum(shadow * (1 - alpha), hand), glare])


def _paper_colour(dice: Dice) -> np.ndarray:
    kind = dice.between(0, 1)
    if kind < 0.66:
        return dice.tint(0.02) * dice.between(0.88, 1)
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
    if not dice.chance(0.33):
        return picture, np.zeros(shape, np.float32)
    # Each side of the sheet lies within the frame or well beyond it.
    insets = [dice.between(0, 0.22) if dice.chance(0.55) else -0.4 for _ in range(4)]
    left, top, right, bottom = insets[0], insets[1], 1 - insets[2], 1 - insets[3]
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    beyond = 1 - cover(shape, [(corners + dice.generator.normal(0, dice.scale(0.005, 0.1), (4, 2))) * shape[::-1]])
    mix(picture, ground(dice, shape, outdoors=dice.chance(0.25)), beyond)
    return picture, beyond


def _lay_leaves(
    dice: Dice, cut_outs: Sequence[np.ndarray], clutter: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Leaves lie apart and mostly on the sheet. Some reach over its edge, or out of the frame."""
    height, width = clutter.shape
    layers = np.zeros((5, height, width), np.float32)  # red, green, blue, alpha, glare
    count = 0 if dice.chance(0.03) else 1 if dice.chance(0.78) else dice.count(2, 7)
    for _ in range(count):
        share = dice.between(0.45, 1.05) if dice.chance(0.75) else dice.scale(0.05, 0.5)
        leaf = stage_leaf(dice, cut_outs, int(width * share / count**0.45) + 8)
        rows, columns = leaf.alpha.shape
        for attempt in range(12):
            overhang = dice.pick([0, 0, 0, 0, 0.15])
            top, left = (
                int((room - size) * dice.between(0, 1) + size * overhang * dice.between(-1, 1))
                for room, size in ((height, rows), (width, columns))
            )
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


def _cast_shadows(dice: Dice, picture: np.ndarray, colour: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """A leaf curls, so its shadow reaches further in places; and it tints the light that gets beneath it."""
    height, width = shape = alpha.shape
    total = np.zeros_like(alpha)
    through = (colour[:, ::4, ::4] * alpha[::4, ::4]).sum((1, 2)) * (dice.between(1, 1.5), 1, 1) + 1e-3  # yellower
    for _ in range(dice.count(1, 3)):
        reach = width * dice.scale(0.002, 0.05)
        offset, lift = (
            (dice.direction() * reach).tolist(),
            (1 + dice.between(0, 0.7) * dice.clouds(shape, width / 4)).clip(0),
        )
        x, y = np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)[:, None]
        shadow = cv2.remap(alpha, x + offset[0] * lift, y + offset[1] * lift, cv2.INTER_LINEAR)
        shadow = soften(shadow, max(0.6, reach * dice.scale(0.06, 1.3))) * dice.between(0.15, 0.85)
        shadow = np.minimum(shadow, (0.85 - total) / (1 - total))
        bleed = (through / through.max()).clip(0.3) ** dice.pick([0, dice.between(0, 0.7)])
        depth = 1 + 0.6 * (1 - dice.tint(0.07) * bleed * (0.96, 1, 1.05))
        picture *= (1 - shadow * depth.astype(np.float32)[:, None, None]).clip(0.04)
        total += shadow * (1 - total)
    return total


def _light(dice: Dice, picture: np.ndarray) -> np.ndarray:
    """Dim, tinted and uneven light. Returns the depth of any hand's or phone's shadow."""
    shape = picture.shape[1:]
    hand = np.zeros(shape, np.float32)
    small = shape[0] // 16, shape[1] // 16
    y, x = np.linspace(-1, 1, small[0])[:, None], np.linspace(-1, 1, small[1])
    fade = dice.between(0, 0.14) * dice.clouds(small, small[0] * 0.8) - dice.between(-0.08, 0.25) * (
        x * x + y * y - 0.4
    )
    light = dice.tint(0.1) * dice.pick([dice.between(0.3, 0.8), dice.between(0.6, 1.2)])
    for plane, gain in zip(picture, light.tolist(), strict=True):
        cast = dice.between(0, 0.04) * dice.clouds(small, small[0])
        plane *= cv2.resize((gain * np.exp(fade + cast)).astype(np.float32), shape[::-1])
    if dice.chance(0.25):
        if dice.chance(0.75):
            centre = np.array(shape[::-1]) * (0.5 + dice.direction() * dice.between(0.3, 0.8))
            hand = cover(shape, [dice.blob(centre, shape[1] * dice.between(0.25, 0.6))])
        else:  # sun through a canopy
            hand = (dice.clouds(shape, shape[1] * dice.between(0.06, 0.2)) < dice.between(0, 1.2)).astype(np.float32)
        hand = soften(hand, shape[1] * dice.scale(0.002, 0.04)) * dice.between(0.15, 0.65)
        picture *= 1 - hand * (dice.tint(0.08) * np.array([1.04, 1, 0.93], np.float32))[:, None, None]
    return hand


def _photograph(dice: Dice, picture: np.ndarray, alpha: np.ndarray, classes: list[np.ndarray]) -> Example:
    brightest = float(np.quantile(picture[:, ::8, ::8], 0.995))
    picture = (picture * max(1, dice.between(0.25, 0.6) / (brightest + 0.01))).clip(0, 1)  # automatic exposure
    if dice.chance(0.4):  # phones crush the darks
        black = dice.between(0, 0.25) * float(picture[1, ::8, ::8].mean())
        picture = ((picture - black) / (1 - black)).clip(0)
    elif dice.chance(0.15):  # a hazy lens
        picture += dice.between(0, 0.25) * (1 - picture)
    rgb = cv2.convertScaleAbs(cv2.merge(list(picture)), alpha=255)
    if dice.chance(0.07):
        rgb = cv2.merge([cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)] * 3)
    if dice.chance(0.8):
        rgb = cv2.GaussianBlur(rgb, (0, 0), dice.scale(0.4, 1.1) if dice.chance(0.8) else dice.scale(1, 3))
    if dice.chance(0.25):
        amount = dice.between(0.2, 1)
        rgb = cv2.addWeighted(rgb, 1 + amount, cv2.GaussianBlur(rgb, (0, 0), dice.between(0.8, 2)), -amount, 0)
    if dice.chance(0.8):
        noise = dice.generator.integers(0, dice.count(2, 12), alpha.shape, np.uint8)
        rgb = cv2.addWeighted(rgb, 1, cv2.merge([noise] * 3), 1, -float(noise.mean()))
    if dice.chance(0.85):
        jpeg = cv2.imencode(".jpg", rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, dice.count(55, 95)])[1]
        rgb = cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB)
    shares = cv2.merge([cv2.resize(share, None, fx=0.125, fy=0.125, interpolation=cv2.INTER_AREA) for share in classes])
    return Example(rgb, cv2.convertScaleAbs(alpha, alpha=255), classes=cv2.convertScaleAbs(shares, alpha=255))


def vary(dice: Dice, example: Example) -> Example:
    """A real photo mirrored, reframed and relit."""
    assert example.trust is not None
    layers = np.dstack([example.rgb, example.leaf, example.trust])
    layers = np.rot90(layers, dice.pick([0, 2]) + (layers.shape[0] > layers.shape[1]))[:: dice.pick([1, -1])]
    height, width = dice.pick([*_SHAPES, (768, 1024), (700, 1400), (700, 1400)])
    rows, columns = (int(side * dice.between(0, 0.06)) for side in layers.shape[:2])
    layers = np.ascontiguousarray(layers[rows:, columns:])
    rgb, leaf, trust = (
        cv2.resize(layers[..., part], (width, height), interpolation=cv2.INTER_AREA) for part in (np.s_[:3], 3, 4)
    )
    levels = (np.arange(256)[:, None] / 255) ** dice.scale(0.8, 1.25) * dice.tint(0.06) * dice.scale(0.7, 1.25)
    return Example(cv2.LUT(rgb, (255 * levels.clip(0, 1)).astype(np.uint8)[:, None]), leaf, trust)
