"""Trains a refiner on the pixels that the steps before it leave in doubt."""

import numpy as np
import torch
from torch.nn import functional

from leafseg_core.outline.pyramid import build_pyramid, pack, planes
from leafseg_core.outline.refine import FEATURES, Refiner, Step
from leafseg_core.research.scenes.render import Scene
from leafseg_core.research.scenes.rng import Rng
from leafseg_core.research.training import samples
from leafseg_core.research.training.fit import Tensors, fit
from leafseg_core.research.training.network import Network

STEPS = 40_000
_PIXELS_PER_SCENE, _BATCH = 600, 4096


def truth_pyramid(scene: Scene) -> list[np.ndarray]:
    """Packed pixels whose red is the share of leaf, and whose green is the trust in it."""
    trust = np.full_like(scene.leaf, 255) if scene.trust is None else scene.trust
    return build_pyramid(pack(np.dstack([scene.leaf, trust, trust])))


def doubtful_pixels(rng: Rng, step: Step, truth: list[np.ndarray]) -> samples.Arrays | None:
    rows, columns = step.doubtful()
    if not len(rows):
        return None
    chosen = rng.generator.permutation(len(rows))[:_PIXELS_PER_SCENE]
    rows, columns = rows[chosen], columns[chosen]
    leaf, trust = planes(truth[step.number + 1].take(step.children(rows, columns)))[:2].astype(np.uint8)
    return {"features": step.features(rows, columns).T, "leaf": leaf.T, "trust": trust.T}


def train(refiner: Refiner, pixels: Tensors, steps: int, seconds: float) -> tuple[dict[str, np.ndarray], float]:
    """The weights, and the loss on other scenes.

    Neighbouring pixels are nearly equal and the evidence lies in their differences, so the features are whitened for
    training. The whitening is then folded into the first layer, which half floats could not hold.
    """
    mean = pixels["features"].mean(0)
    variances, axes = torch.linalg.eigh(samples.draw(pixels, 200_000)["features"].T.cov().cpu())
    whitening = (axes / (variances.clamp(min=0) + 0.003).sqrt()).to(mean.device)
    learnt, held_out = samples.split(pixels | {"features": (pixels["features"] - mean) @ whitening})
    network = Network(refiner, (FEATURES, 1, 1))

    def loss(batch: Tensors) -> torch.Tensor:
        found = network(batch["features"][None, None].permute(0, 3, 1, 2))[0, :, 0].T
        return functional.binary_cross_entropy_with_logits(found, batch["leaf"] / 255, batch["trust"] / 255)

    size = min(_BATCH, len(learnt["leaf"]))
    fit(
        network,
        lambda: samples.draw(learnt, size),
        loss,
        steps,
        1e-2,
        weight_decay=0.01,
        seconds=seconds,
        half_precision=False,
        name=refiner.name,
    )
    weights, first = network.export(np.float32), f"{refiner.name}.0"
    folded = weights[first][..., 0, 0] @ whitening.cpu().numpy().T
    weights[first], weights[f"{first}.bias"] = (
        folded[..., None, None],
        weights[f"{first}.bias"] - folded @ mean.cpu().numpy(),
    )
    return weights, loss(held_out).item()
