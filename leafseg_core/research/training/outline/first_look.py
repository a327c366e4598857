"""Trains the coarse network on small scenes and on real photos."""

from functools import partial

import cv2
import numpy as np
import torch
from torch.nn import functional

from leafseg_core.outline import coarse
from leafseg_core.outline.pyramid import pack
from leafseg_core.research.scenes import foliage, real
from leafseg_core.research.scenes.library import Library
from leafseg_core.research.scenes.render import Scene, laid_out
from leafseg_core.research.scenes.rng import Rng
from leafseg_core.research.training import samples
from leafseg_core.research.training.fit import fit
from leafseg_core.research.training.job import Job
from leafseg_core.research.training.network import Network

# The sizes of a batch's pictures, and how often each comes up. A scene may be up to a block smaller.
_SHAPES = {
    (96, 128): 0.5,
    (160, 192): 2,
    (160, 224): 1.5,
    (192, 256): 1.5,
    (128, 256): 1,
    (224, 320): 1.3,
    (224, 224): 0.7,
    (96, 288): 0.3,
}
_SCENES, _STEPS, _BATCH = 50_000, 30_000, 96


def train(job: Job, library: Library) -> tuple[Network, dict[str, float]]:
    shares = np.array(list(_SHAPES.values())) / sum(_SHAPES.values())
    groups = []
    for number, (shape, share) in enumerate(zip(_SHAPES, shares, strict=True)):
        seeds = range(number * 10**6, number * 10**6 + job.scaled(int(_SCENES * share)))
        groups.append(
            samples.split(
                samples.collect(job.cache / f"coarse-{number}", partial(_sample, library, shape), seeds, job.jobs)
            )
        )
    network, rng = Network(coarse.architecture, (3, 32, 32), (3, 1, 1), (1, 8, 8)), np.random.default_rng(0)

    def batch_loss() -> torch.Tensor:
        batch = samples.draw(groups[rng.choice(len(groups), p=shares)][0], min(_BATCH, job.scaled(_STEPS)))
        return _loss(
            network, samples.turned(batch, may_transpose=False), samples.random_gains(len(batch["usual"]), 0.03)
        )

    steps = fit(network, batch_loss, job.scaled(_STEPS), seconds=job.seconds, name="The first look")
    with torch.no_grad():
        loss = np.mean([_loss(network, samples.turned(held_out, False), 1).item() for _, held_out in groups])
    return network, {"steps": steps, "loss on other scenes": float(loss)}


def any_scene(rng: Rng, library: Library, shape: tuple[int, int]) -> Scene:
    """Leaves on a surface, synthetic or real."""
    kind = rng.between(0, 1)
    photos = (
        library.drawn_masks if kind < 0.12 else library.plain if kind < 0.27 else library.holed if kind < 0.33 else None
    )
    return real.varied(rng, rng.pick(photos), shape) if photos else laid_out(rng, library, shape)


def _outdoor_scene(rng: Rng, library: Library, shape: tuple[int, int]) -> Scene:
    kind = rng.between(0, 1)
    if kind < 0.65 and library.foliage:
        photo = rng.pick(library.one_leaf if kind < 0.25 else library.foliage)
        is_dark = np.median(photo.rgb[::8, ::8]) < 40  # a flash leaves other leaves dim, not gone
        return real.varied(rng, photo, shape, True if real.has_a_rough_border(photo.rgb) or is_dark else None)
    return foliage.outdoors(rng, library, shape) if kind < 0.87 else foliage.without_a_leaf(rng, library, shape)


def _sample(library: Library, padded: tuple[int, int], seed: int) -> samples.Arrays:
    rng = Rng(seed)
    height, width = shape = (padded[0] - 4 * rng.count(0, 7), padded[1] - 4 * rng.count(0, 7))
    is_laid_out = rng.chance(0.86)
    scene = (any_scene if is_laid_out else _outdoor_scene)(rng, library, shape)
    pixels, usual, in_frame = coarse.network_inputs(pack(scene.rgb))
    truth, classes = (
        np.zeros((2, padded[0] // 2, padded[1] // 2), np.uint8),
        np.zeros((4, *in_frame.shape[1:]), np.uint8),
    )
    trust = np.full(shape, 255 * is_laid_out, np.uint8) if scene.trust is None or not is_laid_out else scene.trust
    for plane, full in zip(truth, (scene.leaf, trust), strict=True):
        plane[: height // 2, : width // 2] = cv2.resize(full, (width // 2, height // 2), interpolation=cv2.INTER_AREA)
    if scene.classes is not None:
        classes[:, : height // 4, : width // 4] = [
            *scene.classes.transpose(2, 0, 1),
            np.full(scene.classes.shape[:2], 255),
        ]
    setting = np.array([bool(scene.is_outdoors), scene.is_outdoors is not None], np.float32)
    parts: dict[str, np.ndarray] = {
        "pixels": pixels.astype(np.uint8),
        "usual": usual,
        "in_frame": in_frame.astype(np.uint8),
        "truth": truth,
        "classes": classes,
        "setting": setting,
    }
    return {name: part[None] for name, part in parts.items()}


def _loss(network: Network, batch: samples.Tensors, gains: torch.Tensor | float) -> torch.Tensor:
    pixels, usual = ((batch[name] * gains).clamp(max=255) for name in ("pixels", "usual"))
    leaf, classes, is_outdoors = (x.float() for x in network(pixels, usual, batch["in_frame"]))
    truth, trust = (batch["truth"] / 255).split(1, 1)
    # Stalks and needles would otherwise count for nothing.
    near_edge = (functional.max_pool2d(truth, 3, 1, 1) > 0.03) & (functional.max_pool2d(-truth, 3, 1, 1) > -0.97)
    entropy = functional.binary_cross_entropy_with_logits
    return (
        entropy(leaf, truth, trust * (1 + 2 * near_edge))
        + 0.2 * entropy(classes, batch["classes"][:, :3] / 255, batch["classes"][:, 3:] / 255)
        + 0.03 * entropy(is_outdoors, batch["setting"][:, 0], batch["setting"][:, 1])
    )
