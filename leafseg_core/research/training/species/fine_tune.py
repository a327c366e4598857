"""Fine-tunes the two networks."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from leafseg_core.models import Weights
from leafseg_core.nn.mobilenet import LAST_CHANNELS
from leafseg_core.research.training.fit import DEVICE, Tensors, fit
from leafseg_core.research.training.network import Network
from leafseg_core.research.training.species.batches import Batch
from leafseg_core.species.network import embedder, foliage_classifier

RATE = 1.5e-3
FROZEN = ("stem", "0.0.", "1.0.")  # the first layers find edges and lines, and their gradients cost the most


def train_cutout_network(batches: Iterator[Batch], first_weights: Weights, steps: int) -> dict[str, np.ndarray]:
    """The head only shapes the features, and is thrown away."""
    torch.manual_seed(0)
    first = [next(batches) for _ in range(8)]
    body = Network(embedder, first[0].pictures.shape[1:]).to(DEVICE)
    body.load(first_weights, torch.cat([batch.pictures for batch in first]))
    classes = nn.Linear(LAST_CHANNELS, first[0].targets.shape[1])
    head = nn.Sequential(nn.BatchNorm1d(LAST_CHANNELS, affine=False), nn.Dropout(0.15), classes)
    _train(body, lambda planes: head(body(planes)[:, -LAST_CHANNELS:]), [head], batches, steps)
    return body.export()


def train_foliage_network(batches: Iterator[Batch], steps: int) -> dict[str, np.ndarray]:
    from leafseg_core.research.training.pretrained import load_mobilenet  # a refit needs no `huggingface_hub`

    torch.manual_seed(0)
    first = next(batches)
    classifier = Network(partial(foliage_classifier, classes=first.targets.shape[1]), first.pictures.shape[1:])
    load_mobilenet(classifier, np.eye(3).tolist())
    _train(classifier, classifier, [], batches, steps)
    return classifier.export()


def _train(body: Network, logits: Callable, more: list[nn.Module], batches: Iterator[Batch], steps: int) -> None:
    torch.set_flush_denormal(True)  # a sixth less time on a processor
    for name, layer in body.layers.items():
        if name.startswith(FROZEN):
            layer.requires_grad_(False)
        elif name.endswith(".filter"):  # general filters too, whose gradients would take a third of the time
            layer.conv.requires_grad_(False)

    def loss(batch: Tensors) -> torch.Tensor:
        pictures, targets, priors = batch.values()
        scores = logits(pictures.contiguous(memory_format=torch.channels_last)) + priors
        return functional.cross_entropy(scores, targets, label_smoothing=0.1)

    fit(nn.ModuleList([body, *more]), lambda: next(batches)._asdict(), loss, steps, RATE, name="Species")
