"""Fine-tunes the network on augmented cut-outs."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from tqdm import trange

from leafseg_core.research.training.species.augment import augment
from leafseg_core.research.training.species.specimens import Specimen
from leafseg_core.research.training.species.torch_network import Network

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
    network = Network().to(memory_format=torch.channels_last).train()
    head = nn.Sequential(nn.Dropout(0.2), nn.Linear(LAST_WIDTH, len(names)))
    # The depthwise kernels are general edge and line filters, and their gradients would cost a third of the time.
    for bottleneck in network.blocks:
        bottleneck["filter"].conv.requires_grad_(False)
    trained = [parameter for parameter in (*network.parameters(), *head.parameters()) if parameter.requires_grad]
    groups = [
        {"params": [parameter for parameter in trained if parameter.ndim > 1], "weight_decay": 0.05},
        {"params": [parameter for parameter in trained if parameter.ndim == 1], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, foreach=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.08)
    progress = trange(steps, desc="Fine-tuning", mininterval=5)
    for _ in progress:
        batch = rng.choice(len(specimens), BATCH, p=chances / chances.sum())
        planes = torch.from_numpy(np.stack([augment(specimens[index], rng) for index in batch]))
        embeddings = network(planes.contiguous(memory_format=torch.channels_last))
        loss = functional.cross_entropy(head(embeddings[:, -LAST_WIDTH:]), targets[classes[batch]])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        progress.set_postfix(loss=loss.item(), refresh=False)
    return network.weights()


def _soft_targets(names: np.ndarray) -> torch.Tensor:
    genera = np.array([name.split("_")[0] for name in names])
    related = genera[:, None] == genera
    shares = related / related.sum(axis=1, keepdims=True) + 1 / len(names)
    return torch.tensor((1 - 2 * GENUS_SHARE) * np.eye(len(names)) + GENUS_SHARE * shares, dtype=torch.float32)
