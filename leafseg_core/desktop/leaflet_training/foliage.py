"""Lessons for the network that finds a stroked leaf among others."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional
from tqdm import trange

from leafseg_core.desktop.leaflet_training import scenes
from leafseg_core.desktop.unet_training import UNet, fit
from leafseg_core.outline.natural_cues import CUES, find_cues, in_blocks

WIDTHS = (16, 24, 32, 48, 64)
LEVELS = 32  # per unit: lessons are kept as bytes


def make_lessons(
    rng: Generator, leaves: Sequence[scenes.Cutout], backgrounds: Sequence[np.ndarray], count: int
) -> np.ndarray:
    """(count, SIDE, SIDE, CUES + 1): the cues, and last the leaf's alpha."""
    lessons = np.empty((count, scenes.SIDE, scenes.SIDE, CUES + 1), np.int8)
    leaves = list(leaves)
    drawn = [scenes.painted(rng) for _ in leaves]
    for index in trange(count, desc="Staging", mininterval=5):
        if index % 3 == 0:
            drawn[rng.integers(len(drawn))] = scenes.painted(rng)
        rgb, alpha, strokes = scenes.stage(rng, leaves + drawn, backgrounds)
        believed = (strokes > 0) | (scenes.first_guess(rng, alpha) & (rng.random() < 0.5))
        lessons[index] = np.rint(np.dstack([find_cues(rgb, strokes, believed), alpha]) * LEVELS)
    return lessons


def train(rng: Generator, lessons: np.ndarray, steps: int) -> UNet:
    network = UNet(4 * CUES, WIDTHS, 4, 1, is_ring=False)

    def batch_loss() -> torch.Tensor:
        batch = [
            np.rot90(lessons[i], rng.integers(4))[:: rng.choice([-1, 1])] for i in rng.integers(len(lessons), size=8)
        ]
        blocks = torch.from_numpy(np.stack([in_blocks(lesson) for lesson in batch])).unflatten(3, (4, CUES + 1))
        odds, _ = network(blocks[..., :CUES].flatten(3).bfloat16() / LEVELS)
        alpha = blocks[..., CUES].float() / LEVELS
        # Edges and thin stalks are few pixels, and what an outline is judged by.
        nearby = functional.avg_pool2d(alpha.mean(3), 3, 1, 1)[..., None]
        weight = 1 + 12 * nearby * (1 - nearby) + 6 * (alpha - nearby).relu()
        found = odds.sigmoid()
        dice = 2 * (found * alpha).sum((1, 2, 3)) / (found + alpha).sum((1, 2, 3))
        return 2 * functional.binary_cross_entropy_with_logits(odds, alpha, weight) + 1 - dice.mean()

    fit(network, batch_loss, steps)
    return network
