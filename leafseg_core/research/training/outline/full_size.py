"""Scenes at a photo's size, which the networks after the first look learn from as the pipeline meets them."""

import os
import pickle
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from leafseg_core.models import Weights
from leafseg_core.outline import coarse, nomination
from leafseg_core.outline.pyramid import build_pyramid, pack
from leafseg_core.outline.refine import FIRST, LAST, MIDDLE, Refiner, Step, quantise
from leafseg_core.research.scenes.render import Scene
from leafseg_core.research.scenes.rng import Rng

SHAPES = [(525, 700), (600, 800)] * 3 + [
    (600, 600),
    (256, 340),
    (384, 512),
    (768, 1024),
    (350, 700),
    (450, 600),
    (500, 1000),
    (830, 1170),
]
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 98, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]


def cached_scene(folder: Path, render: Callable[[Rng, tuple[int, int]], Scene], seed: int) -> Scene:
    path = folder / f"{seed}.pickle"
    if not path.exists():
        rng = Rng(seed)
        scene = render(rng, rng.pick(SHAPES))
        truth = (scene.leaf, scene.numbers.astype(np.uint8), scene.trust)
        encoded = [None if plane is None else cv2.imencode(".png", plane)[1] for plane in truth]
        folder.mkdir(exist_ok=True)
        (partial := path.with_suffix(f".{os.getpid()}")).write_bytes(
            pickle.dumps((cv2.imencode(".jpg", scene.rgb[..., ::-1], _JPEG)[1], encoded))
        )
        partial.replace(path)
    photo, encoded = pickle.loads(path.read_bytes())
    planes: list = [None if plane is None else cv2.imdecode(plane, cv2.IMREAD_GRAYSCALE) for plane in encoded]
    return Scene(cv2.imdecode(photo, cv2.IMREAD_COLOR_RGB), *planes)


def step_of(refiner: Refiner, scene: Scene, first_look: Weights, earlier: Weights) -> Step | None:
    """The first doubling that falls to a refiner. The last one's map is as yet without its nominees."""
    levels = build_pyramid(pack(scene.rgb))
    context = coarse.look(levels, first_look)[0]
    step = Step(0, levels, context, quantise(context.log_odds), FIRST)
    while step.refiner != refiner:
        if step.refiner == LAST:
            return None
        following = MIDDLE if step.number + 3 < len(levels) else LAST
        step = replace(step, number=step.number + 1, log_odds=step.refined(earlier), refiner=following)
    return step


def nominees_of(step: Step) -> nomination.Nominees:
    return nomination.nominate(step.levels[step.number], step.number, step.context, step.log_odds > 0)
