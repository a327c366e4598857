"""Fits the outline network to a stream of samples."""

from collections.abc import Sequence

import torch
from torch.nn import functional

from leafseg_core.leaflets import reading
from leafseg_core.leaflets.reading import BITE, PALMATE, TIP, TIP_REACH, TO_BASE, TO_MARGIN
from leafseg_core.leaflets.rim import FEATURES, POINTS
from leafseg_core.models import Weights
from leafseg_core.research.training.fit import DEVICE, Tensors, fit
from leafseg_core.research.training.leaflets.samples import Sample, stream
from leafseg_core.research.training.leaflets.specimens import Specimen
from leafseg_core.research.training.network import Network
from leafseg_core.research.training.samples import streamed

REUSE = 11  # making a sample costs far more than learning from it, so each is drawn about this often
KEPT = 80_000  # the latest samples, from which batches are drawn
MARK_WEIGHTS = (20, 12, 12, 4, 8)  # by TIP, FOOT, APEX, STALK and BITE


def learn(
    specimens: Sequence[Specimen], first_weights: Weights, steps: int, batch: int, jobs: int, seconds: float
) -> tuple[Network, int]:
    """The network, and the number of steps that it took."""
    torch.manual_seed(0)
    network = Network(reading.NETWORK, (FEATURES, 1, POINTS))
    fresh = -(-batch // REUSE)
    arrivals = streamed(lambda rng: stream(rng, specimens), fresh, jobs)
    capacity = min(steps, KEPT // fresh) * fresh
    store = [torch.empty(capacity, *part.shape[1:], dtype=part.dtype, device=DEVICE) for part in next(arrivals)]
    network.to(DEVICE).load(
        first_weights, torch.cat([next(arrivals)[0] for _ in range(64)]).float().to(DEVICE)[:, :, None]
    )
    ring, weights = torch.arange(POINTS, device=DEVICE), torch.tensor(MARK_WEIGHTS, device=DEVICE)
    made = 0

    def draw() -> Tensors:
        nonlocal made
        for kept, part in zip(store, next(arrivals), strict=True):
            kept[made % capacity :][:fresh].copy_(part, non_blocking=True)
        made += fresh
        chosen = torch.randint(min(made, capacity), (batch,), device=DEVICE)
        return {name: kept[chosen] for name, kept in zip(Sample._fields, store, strict=True)}

    def loss(drawn: Tensors) -> torch.Tensor:
        features, local, whole = drawn.values()
        order = (ring + torch.randint(POINTS, (batch, 1, 1), device=DEVICE)) % POINTS
        features, local = (part.gather(2, order.expand_as(part)).float() for part in (features, local))
        found_local, found_whole = network(features[:, :, None].contiguous(memory_format=torch.channels_last))
        found_local, whole = found_local[:, :, 0].float(), whole.float()
        local[:, TIP] = torch.where(
            whole[:, -1:] > 0, _likeliest_tips(found_local[:, TIP], whole[:, -1:]), local[:, TIP]
        )
        return _local_loss(found_local, local, features[:, :2], weights) + _whole_loss(found_whole.float(), whole)

    return network, fit(network, draw, loss, steps, 3e-3, seconds=seconds, name="Outlines")


@torch.no_grad()
def _likeliest_tips(odds: torch.Tensor, counts: torch.Tensor) -> torch.Tensor:
    """Targets from the network's own best guesses at so many tips; unknown where it has too few."""

    def widened(values: torch.Tensor, reach: int) -> torch.Tensor:
        return functional.max_pool1d(functional.pad(values[:, None], (reach, reach), "circular"), 2 * reach + 1, 1)[
            :, 0
        ]

    odds = odds + 1e-4 * torch.rand_like(odds)  # half floats tie
    peaks = torch.where(odds == widened(odds, TIP_REACH), odds, -torch.inf)
    faintest = peaks.topk(40).values.gather(1, (counts.long() - 1).clamp(0, 39))
    tips = (peaks >= faintest).float()
    bumps = 0.2 * widened(tips, 1) + 0.45 * widened(tips, 2) + 0.35 * widened(tips, 3)
    return torch.where(faintest > reading.FAINTEST_TIP, bumps, torch.nan)


def _local_loss(
    found: torch.Tensor, targets: torch.Tensor, places: torch.Tensor, weights: torch.Tensor
) -> torch.Tensor:
    known, targets = ~targets.isnan(), targets.nan_to_num()
    marks = slice(BITE + 1)
    wrong = functional.binary_cross_entropy_with_logits(found[:, marks], targets[:, marks], reduction="none")
    loss = ((wrong * known[:, marks]).mean((0, 2)) * weights).sum()
    for vector, weight, beta in ((TO_BASE, 4, 0.05), (TO_MARGIN, 8, 0.02)):
        off = functional.smooth_l1_loss(found[:, vector], targets[:, vector], reduction="none", beta=beta)
        loss = loss + weight * (off * known[:, vector]).sum() / known[:, vector].sum().clamp(min=1)
    # Points may slide along a margin unharmed; what is measured is the area that it encloses.
    ours, true = (_area(places + each[:, TO_MARGIN] * targets[:, BITE, None]) for each in (found, targets))
    return loss + 12 * ((ours - true).abs() / true.abs().clamp(min=0.3)).mean()


def _area(rings: torch.Tensor) -> torch.Tensor:
    x, y = rings.unbind(1)
    return (x * (y.roll(-1, 1) - y.roll(1, 1))).sum(1) / 2


def _whole_loss(found: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    allowed = (found[:, :PALMATE].softmax(1) * targets[:, :PALMATE]).sum(1)
    words = targets[:, PALMATE:-1]
    wrong = functional.binary_cross_entropy_with_logits(found[:, PALMATE:], words.nan_to_num(), reduction="none")
    return (
        -0.7 * (0.005 + allowed).log().mean() + 0.8 * (wrong * ~words.isnan()).mean()
    )  # the floor forgives a wrong label
