"""Lessons for the network that finds a stroked leaf among others."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional
from tqdm import trange

from leafseg_core.outline.natural_cues import CUES, find_cues, in_blocks
from leafseg_core.research.scenes import on_foliage
from leafseg_core.research.training.unet import UNet, fit

WIDTHS = (16, 24, 48, 64, 64)
LEVELS = 32  # per unit: lessons are kept as bytes


def make_lessons(
    rng: Generator, leaves: Sequence[on_foliage.Cutout], backgrounds: Sequence[np.ndarray], count: int
) -> tuple[np.ndarray, np.ndarray]:
    """(count, SIDE, SIDE, CUES + 1) cues, with the leaf's alpha last; and whether each leaf is simple."""
    lessons = np.empty((count, on_foliage.SIDE, on_foliage.SIDE, CUES + 1), np.int8)
    is_simple = np.empty(count, np.float32)
    textures = on_foliage.find_textures(backgrounds)
    pool = [*(on_foliage.painted(rng, textures) for _ in range(2 * len(leaves))), *leaves]
    for index in trange(count, desc="Staging", mininterval=5):
        if index % 3 == 0:
            pool[rng.integers(2 * len(leaves))] = on_foliage.painted(rng, textures)
        leaf = pool[rng.integers(len(pool))]
        is_simple[index] = leaf.is_simple
        rgb, alpha, strokes = on_foliage.stage(rng, leaf, pool, backgrounds)
        believed = (strokes > 0) | (rng.random() < 0.5 and on_foliage.first_guess(rng, rgb, alpha))
        lessons[index] = np.rint(np.dstack([find_cues(rgb, strokes, believed), alpha]) * LEVELS)
    return lessons, is_simple


def train(rng: Generator, lessons: np.ndarray, is_simple: np.ndarray, steps: int) -> UNet:
    network = UNet(4 * CUES, WIDTHS, 4, 1, is_ring=False)

    def batch_loss() -> torch.Tensor:
        chosen = rng.integers(len(lessons), size=8)
        batch = [np.rot90(lessons[index], int(rng.integers(4)))[:: rng.choice([-1, 1])] for index in chosen]
        blocks = torch.from_numpy(np.stack([in_blocks(lesson) for lesson in batch])).unflatten(3, (4, CUES + 1))
        odds, whole = network(blocks[..., :CUES].flatten(3).bfloat16() / LEVELS)
        alpha = blocks[..., CUES].float() / LEVELS
        # Edges and thin stalks are few pixels, and what an outline is judged by.
        nearby = functional.avg_pool2d(alpha.mean(3), 3, 1, 1)[..., None]
        weight = 1 + 12 * nearby * (1 - nearby) + 6 * (alpha - nearby).relu()
        found = odds.sigmoid()
        dice = 2 * (found * alpha).sum((1, 2, 3)) / (found + alpha).sum((1, 2, 3))
        kind = functional.binary_cross_entropy_with_logits(whole[:, 0], torch.from_numpy(is_simple[chosen]))
        return 2 * functional.binary_cross_entropy_with_logits(odds, alpha, weight) + 1 - dice.mean() + 0.15 * kind

    fit(network, batch_loss, steps)
    return network
