"""Scenes of one leaf among others, with rough strokes on it, in which the leaf's mask is known."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from leafseg_core.research.scenes import drawn
from leafseg_core.research.scenes.painting import spread
from leafseg_core.research.scenes.rng import smooth_noise

SIDE = 224
PAINTED_SIDE = 400


@dataclass(frozen=True)
class Cutout:
    rgb: np.ndarray  # float32
    alpha: np.ndarray
    is_simple: bool

    @staticmethod
    def of(rgb: np.ndarray, mask: np.ndarray, is_simple: bool) -> "Cutout":
        x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
        zoom = PAINTED_SIDE / max(width, height)
        crops = (picture[y : y + height, x : x + width].astype(np.float32) for picture in (rgb, mask))
        rgb, alpha = (cv2.resize(crop, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA) for crop in crops)
        return Cutout(rgb, alpha, is_simple)

    def trimmed(self) -> "Cutout":
        """Without the fringe of its old background, which would give the edge away as no living leaf does."""
        core = cv2.erode(self.alpha, np.ones((5, 5), np.uint8), borderValue=0) ** 4
        inner = spread(self.rgb, core + 1e-3 * self.alpha**4 + 1e-7)
        return Cutout(inner + core[..., None] * (self.rgb - inner), self.alpha, self.is_simple)


def without_leaf(rgb: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """A scene's background, with the leaf covered by other parts of it."""
    hole = cv2.dilate(mask.astype(np.uint8), np.ones((31, 31), np.uint8)).astype(np.float32)
    picture = rgb.astype(np.float32)
    for share in ((0.5, 0.5), (0.4, 0), (0, 0.4), (0.25, 0.7)):
        shift = (np.array(share) * mask.shape).astype(int)
        usable = hole * (1 - np.roll(hole, shift, (0, 1)))
        picture += cv2.blur(usable, (9, 9))[..., None] * (np.roll(picture, shift, (0, 1)) - picture)
        hole -= usable
    return picture.astype(np.uint8)


def _noise(rng: Generator, side: int, cells: int, channels: int = 1) -> np.ndarray:
    return smooth_noise(rng, (side, side), (cells, cells, channels)).reshape(side, side, channels)


def find_textures(photos: Sequence[np.ndarray]) -> list[np.ndarray]:
    """From each photo the square that is most evenly green, if it is even enough to be the inside of a living leaf."""
    textures = []
    for photo in photos:
        side = min(photo.shape[:2]) // 3
        logs = np.log(cv2.blur(photo, (3, 3)).astype(np.float32) + 10)
        green = logs[..., 1] - (logs[..., 0] + logs[..., 2]) / 2
        spread = sum(cv2.blur(x * x, (side, side)) - cv2.blur(x, (side, side)) ** 2 for x in (3 * green, logs[..., 1]))
        inner = slice(side // 2, -side // 2)
        spread = np.where(cv2.blur(green, (side, side)) > 0.1, spread, np.inf)[inner, inner]
        top, left = np.unravel_index(spread.argmin(), spread.shape)
        if spread.min() < 0.065:
            patch = photo[top : top + side, left : left + side].astype(np.float32) + 5
            textures.append(patch / patch.mean((0, 1)))
    return textures


def _textured(rng: Generator, texture: np.ndarray) -> np.ndarray:
    zoom = rng.uniform(0.5, 1.1) * PAINTED_SIDE / len(texture)
    move = cv2.getRotationMatrix2D(rng.uniform(0, len(texture), 2).tolist(), rng.uniform(0, 360), zoom)
    move[:, 2] += PAINTED_SIDE / 3
    return cv2.warpAffine(texture, move, (PAINTED_SIDE,) * 2, borderMode=cv2.BORDER_REFLECT) ** rng.uniform(0.8, 1.8)


def painted(rng: Generator, textures: Sequence[np.ndarray]) -> Cutout:
    """A drawn leaf with veins, folds, mottling and a paler stalk."""
    leaf = [drawn.pinnate, drawn.palmate, drawn.simple][rng.choice(3, p=[0.42, 0.13, 0.45])](rng)
    if leaf.kind == "simple" and rng.random() < 0.3:
        leaf.blades = [drawn.Habit(rng, rng.uniform(0.55, 1), rng.uniform(0.4, 0.6)).blade(0, 1)]
    leaf = leaf.posed(rng, PAINTED_SIDE / 1.12)
    tone = drawn.shading(rng, leaf, PAINTED_SIDE)
    mottling = _noise(rng, PAINTED_SIDE, int(rng.integers(25, 130))) * rng.uniform(0.1, 0.36) ** 2
    rgb = np.maximum(tone[..., None] + mottling, 0.2) ** np.array([rng.uniform(1, 1.6), 1, rng.uniform(0.5, 1.4)], "f4")
    if textures and rng.random() < 0.7:
        rgb = rgb ** rng.uniform(0.2, 1) * _textured(rng, textures[int(rng.integers(len(textures)))])
    return Cutout.of(100 * rgb, drawn.silhouette(leaf, PAINTED_SIDE), leaf.kind == "simple")


def _background(rng: Generator, photo: np.ndarray) -> np.ndarray:
    side = int(min(photo.shape[:2]) * rng.uniform(0.4, 1))
    top, left = (rng.integers(size - side + 1) for size in photo.shape[:2])
    crop = cv2.resize(photo[top : top + side, left : left + side], (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    picture = np.rot90(crop, int(rng.integers(4))).astype(np.float32, order="C")
    if rng.random() < 0.3:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.5, 2))
    return picture * rng.lognormal(0, 0.08, 3).astype(np.float32) * rng.lognormal(0, 0.2)


def _colour(rng: Generator, background: np.ndarray) -> np.ndarray:
    """Often the very green of the background."""
    if rng.random() < 0.6:
        patches = cv2.resize(background, (14, 14), interpolation=cv2.INTER_AREA).reshape(-1, 3)[
            rng.integers(196, size=4)
        ]
        greenest = patches[(patches[:, 1] - patches[:, 0]).argmax()]
        return np.maximum(greenest * rng.lognormal(0, 0.07, 3) * rng.lognormal(0.05, 0.15), 10)
    red = rng.uniform(0.4, 1) if rng.random() < 0.9 else rng.uniform(1, 1.8)
    return rng.uniform(55, 190) / max(red, 1) * np.array([red, 1, rng.uniform(0.1, 0.75)])


def _lay(
    rng: Generator, picture: np.ndarray, leaf: Cutout, colour: np.ndarray, span: float, aside: float
) -> np.ndarray:
    """Paints the leaf, with its shadow, into the picture, and returns its alpha."""
    zoom = span / PAINTED_SIDE
    move = cv2.getRotationMatrix2D((leaf.alpha.shape[1] / 2, leaf.alpha.shape[0] / 2), rng.uniform(0, 360), zoom)
    move[:, 2] += SIDE / 2 - np.array(leaf.alpha.shape[::-1]) / 2 + rng.normal(0, aside, 2)
    sharpness = rng.uniform(0.25, 0.5) / zoom
    rgb, alpha = (
        cv2.warpAffine(cv2.GaussianBlur(p, (0, 0), sharpness), move, (SIDE, SIDE)) for p in (leaf.rgb, leaf.alpha)
    )
    if not (alpha > 0.5).any():
        return alpha
    relative = (rgb + 4) / (np.median(rgb[alpha > 0.5][::7], 0) + 4)
    light = _noise(rng, SIDE, int(rng.integers(2, 9))) * rng.uniform(0, 0.16)
    light = light + _noise(rng, SIDE, 4, 3) * rng.uniform(0, 0.06)
    lit = np.minimum(relative, 2.5) ** rng.uniform(0.7, 1.3) * np.exp(light) * colour.astype(np.float32)
    if rng.random() < 0.25:  # the sky's sheen
        lit += np.maximum(_noise(rng, SIDE, int(rng.integers(4, 14))), 0) * rng.uniform(5, 30)
    shadow = np.roll(cv2.GaussianBlur(alpha, (0, 0), rng.uniform(1, 5)), rng.integers(-4, 5, 2), (0, 1))
    picture *= 1 - shadow[..., None] * rng.uniform(0.1, 0.55) * (rng.random() < 0.6)
    picture += alpha[..., None] * (lit - picture)
    return alpha


def _scribble(rng: Generator, mask: np.ndarray, count: int) -> np.ndarray:
    """Strokes well inside the mask, mostly near one another."""
    depth = cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3)
    deep = np.argwhere(depth >= 0.55 * depth.max())[:, ::-1]
    apart = np.hypot(*(deep - deep[(deep @ rng.normal(size=2)).argmax()]).T)
    deep = deep[apart <= np.quantile(apart, rng.uniform(0.3, 1))]
    radius = max(1, min(depth.max() * rng.uniform(0.15, 0.45), rng.uniform(3, 10)))
    marks = np.zeros(mask.shape, np.uint8)
    for start in deep[rng.integers(len(deep), size=count)]:
        ends = deep[rng.integers(len(deep), size=12)]
        lines = np.linspace(start, ends, 16).astype(int)
        stays_inside = depth[lines[..., 1], lines[..., 0]].min(0) >= radius * 0.8
        end = ends[(np.hypot(*(ends - start).T) * stays_inside).argmax()] if stays_inside.any() else start
        cv2.line(marks, start.tolist(), end.tolist(), 1, int(2 * radius))
    return marks > 0


def stage(
    rng: Generator, leaf: Cutout, leaves: Sequence[Cutout], backgrounds: Sequence[np.ndarray]
) -> tuple[np.ndarray, ...]:
    """A picture of the leaf in front of other leaves, its alpha, and the strokes."""
    picture = _background(rng, backgrounds[int(rng.integers(len(backgrounds)))])
    colour, span = _colour(rng, picture), rng.uniform(110, 330)
    for _ in range(int(rng.integers(1, 5)) * (rng.random() < (0.75 if leaf.is_simple else 0.2))):
        other = leaf if leaf.is_simple and rng.random() < 0.6 else leaves[int(rng.integers(len(leaves)))]
        _lay(rng, picture, other, colour * rng.lognormal(-0.05, 0.12) * rng.lognormal(0, 0.03, 3), span, 85)
    alpha = _lay(rng, picture, leaf, colour, span * (0.85 if leaf.is_simple else 1), 16)
    if np.count_nonzero(alpha > 0.5) < 300:
        return stage(rng, leaf, leaves, backgrounds)
    picture += rng.standard_normal((SIDE, SIDE, 1), np.float32) * rng.uniform(0, 2.5)
    picture = cv2.GaussianBlur(picture, (3, 3), rng.uniform(0.1, 0.7))
    if rng.random() < 0.3:  # phones sharpen
        picture += (picture - cv2.GaussianBlur(picture, (0, 0), 1.2)) * rng.uniform(0.3, 1.2)
    strokes = _scribble(rng, alpha > 0.5, int(rng.integers(1, 5))).astype(np.int8)
    if rng.random() < 0.2:  # fingers slip
        strokes = np.roll(strokes, rng.integers(-5, 6, 2), (0, 1))
    if rng.random() < 0.2:
        alike = cv2.blur(np.abs(picture - colour).sum(2), (5, 5)) + 1000 * alpha
        strokes[_scribble(rng, alike <= np.quantile(alike, 0.2), int(rng.integers(1, 4))) & (strokes == 0)] = -1
    return np.clip(picture, 0, 255).astype(np.uint8), alpha, strokes


def first_guess(rng: Generator, rgb: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """A mask as wrong as a first look may be: it errs in patches, and leans to the leaf's usual colour."""
    unlike = cv2.blur(np.abs(rgb - np.median(rgb[alpha > 0.5][::9], 0)).sum(2), (3, 3))
    leaning = np.tanh(1.3 - unlike / (np.median(unlike[alpha > 0.5]) + 3) / 1.5) * rng.uniform(0, 0.55)
    patches = _noise(rng, SIDE, int(rng.integers(4, 12)))[..., 0] * rng.uniform(0.1, 0.35)
    return cv2.blur(alpha, (5, 5)) + leaning + patches > 0.5
