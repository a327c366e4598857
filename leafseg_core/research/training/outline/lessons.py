"""Examples held small enough for thousands to fit in memory, and read back as pyramids."""

import zlib
from collections.abc import Sequence

import cv2
import numpy as np
from tqdm import tqdm

from leafseg_core.outline.pyramid import build_pyramid, planes
from leafseg_core.research.scenes.dice import Dice
from leafseg_core.research.scenes.on_paper import Example, stage_scene
from leafseg_core.research.training.outline.examples import RealPhoto, vary

_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 98, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]


class Lesson:
    def __init__(self, example: Example) -> None:
        trust = np.full_like(example.leaf, 255) if example.trust is None else example.trust
        truth = cv2.merge([example.leaf, trust, trust])
        self.classes = example.classes
        self.second_level, self.coarsest_truth = build_pyramid(example.rgb)[1], build_pyramid(truth)[0]
        self._shape, self._truth = truth.shape, zlib.compress(truth, 1)
        self._photo = cv2.imencode(".jpg", example.rgb[..., ::-1], _JPEG)[1]

    def levels(self) -> list[np.ndarray]:
        return build_pyramid(cv2.imdecode(self._photo, cv2.IMREAD_COLOR_RGB))

    def truth_levels(self) -> list[np.ndarray]:
        return build_pyramid(np.frombuffer(zlib.decompress(self._truth), np.uint8).reshape(self._shape))


def leaf_and_trust(truth: np.ndarray) -> np.ndarray:
    """Packed pixels of a truth level as two planes from 0 to 1."""
    return planes(truth)[:2] / 255


def make_lessons(labelled: Sequence[RealPhoto], unlabelled: Sequence[RealPhoto], scenes: range) -> list[Lesson]:
    """A scene for each seed, a third as many variations of labelled photos, and a seventh as many of others."""
    dice, cut_outs = Dice(scenes.start), [cut_out for _, cut_out in (*labelled, *unlabelled) if cut_out is not None]
    shares = ((labelled, len(scenes) // 3), (unlabelled, len(scenes) // 7))
    real = [photos[number % len(photos)][0] for photos, count in shares if photos for number in range(count)]
    lessons = [Lesson(vary(dice, example)) for example in tqdm(real, "Varying photos", mininterval=5)]
    return lessons + [Lesson(stage_scene(Dice(seed), cut_outs)) for seed in tqdm(scenes, "Staging", mininterval=5)]
