"""Fine-tunes the network on augmented cut-outs."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from leafseg_core.research.training.fit import DEVICE, fit
from leafseg_core.research.training.network import Network
from leafseg_core.research.training.pretrained import load_mobilenet
from leafseg_core.research.training.species.augment import augment
from leafseg_core.research.training.species.specimens import Specimen
from leafseg_core.species.network import architecture

BATCH = 32
LEARNING_RATE = 2e-3
GENUS_SHARE = 0.1  # of each target goes to the species' relatives, and as much again to all
LAST_WIDTH = 576


def fine_tune(specimens: Sequence[Specimen], steps: int) -> dict[str, np.ndarray]:
    """The head only shapes the embedding, and is thrown away."""
    labels = [specimen.label for specimen in specimens]
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    names, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    chances = counts[classes] ** -0.8
    targets = _soft_targets(names)
    network = Network(architecture, (2, 128, 192))
    load_mobilenet(network, [(-2, -2, -2), (1, 1, 1)])  # both planes start as grey pictures: a dark leaf, and its veins
    head = nn.Sequential(nn.Dropout(0.2), nn.Linear(LAST_WIDTH, len(names)))

    def batch_loss() -> torch.Tensor:
        batch = rng.choice(len(specimens), BATCH, p=chances / chances.sum())
        planes = torch.from_numpy(np.stack([augment(specimens[index], rng) for index in batch])).to(DEVICE)
        return functional.cross_entropy(head(network(planes)[:, -LAST_WIDTH:]), targets[classes[batch]].to(DEVICE))

    fit(nn.ModuleList([network, head]), batch_loss, steps, LEARNING_RATE)
    return network.export()


def _soft_targets(names: np.ndarray) -> torch.Tensor:
    genera = np.array([name.split("_")[0] for name in names])
    related = genera[:, None] == genera
    shares = related / related.sum(axis=1, keepdims=True) + 1 / len(names)
    return torch.tensor((1 - 2 * GENUS_SHARE) * np.eye(len(names)) + GENUS_SHARE * shares, dtype=torch.float32)
