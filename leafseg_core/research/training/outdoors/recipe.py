"""Fine-tunes MobileNetV3 to find the main leaf, then trains the refiners that place its edge."""

from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch.nn import functional

from leafseg_core.models import read_arrays
from leafseg_core.outline import main_leaf, refine
from leafseg_core.outline.outdoors import REFINE_MODEL, first_step
from leafseg_core.outline.pyramid import build_pyramid, pack
from leafseg_core.research.scenes import foliage, real
from leafseg_core.research.scenes.library import Library, read_library
from leafseg_core.research.scenes.render import Scene
from leafseg_core.research.scenes.rng import Rng
from leafseg_core.research.training import refiners, samples
from leafseg_core.research.training.fit import DEVICE, fit
from leafseg_core.research.training.job import Job
from leafseg_core.research.training.network import Network
from leafseg_core.research.training.outdoors.views import view
from leafseg_core.research.training.outline.full_size import cached_scene
from leafseg_core.research.training.photos.recipe import SETS
from leafseg_core.research.training.photos.store import photos_folder

_VIEWS, _STEPS, _BATCH = 44_000, 5000, 96
_REFINER_SCENES = 900


def build(job: Job) -> None:
    torch.manual_seed(0)
    library = read_library(photos_folder(job), job.jobs)
    for part in (build_finder, build_refiners):
        if not (done := job.cache / part.__name__).exists():
            part(job, library)
            done.touch()


def build_finder(job: Job, library: Library) -> None:
    from leafseg_core.research.training.pretrained import load_mobilenet

    taught = [photo for photo in library.foliage if photo.labels.any()]
    views = samples.collect(job.cache / "views", partial(view, library, taught), range(job.scaled(_VIEWS)), job.jobs)
    learnt, held_out = samples.split(views, 0.005)
    network = Network(main_leaf.architecture, (3, 64, 64), (2, 64, 64))
    load_mobilenet(network, [(1, 0, 0), (0, 1, 0), (0, 0, 1), (0.3, 0.3, 0.3), (0, 0, 0)])
    for name, layer in network.layers.items():
        if name.startswith("4.") and name.endswith(".filter"):  # on so few cells their gradients are the slowest step
            layer.conv.requires_grad_(False)
    middle = torch.from_numpy(main_leaf.distance_from_middle(main_leaf.CLOSE_SIDE)).to(DEVICE)

    def batch_loss() -> torch.Tensor:
        batch = samples.turned(samples.draw(learnt, min(_BATCH, job.scaled(_STEPS))))
        shows_marks = (torch.rand_like(batch["needs_marks"]) < 0.3) | (batch["needs_marks"] > 0)
        marks = batch["marks"] * shows_marks[:, None, None]
        planes = torch.cat(
            [_recoloured(batch["pixels"]), torch.stack([marks, middle.expand_as(marks), batch["leaf"] / 255], 1)], 1
        )
        if torch.rand(()) < 0.45:
            planes = functional.interpolate(planes, main_leaf.WIDE_SIDE, mode="bilinear")
        found, has_leaf = network(planes[:, :3], planes[:, 3:5])
        return _mask_loss(found.float(), planes[:, 5]) + 0.3 * functional.binary_cross_entropy_with_logits(
            has_leaf.float(), batch["has_leaf"]
        )

    steps = fit(
        network, batch_loss, job.scaled(_STEPS), 2e-3, weight_decay=0.03, seconds=job.seconds, name="The main leaf"
    )
    with torch.no_grad():
        marks = held_out["marks"].float()
        found = network(held_out["pixels"].float(), torch.stack([marks, middle.expand_as(marks)], 1))[0]
    scores = {"steps": steps, "loss on other views": _mask_loss(found, held_out["leaf"] / 255).item()}
    job.save(main_leaf.MODEL, network.export(), SETS, scores, photos_labelled_by_the_teacher=len(taught))


def build_refiners(job: Job, library: Library) -> None:
    finder, weights, scores = read_arrays(job.out / main_leaf.MODEL), dict[str, np.ndarray](), {}

    def doubts(refiner: refine.Refiner, seed: int) -> samples.Arrays | None:
        scene = scene_of(job, library, seed)
        levels = build_pyramid(pack(scene.rgb))
        step = first_step(levels, main_leaf.find_main_leaf(levels, [], finder)[1])
        if refiner != step.refiner:
            if step.number + 2 == len(levels):
                return None
            step = replace(step, number=step.number + 1, log_odds=step.refined(weights), refiner=refiner)
        return refiners.doubtful_pixels(Rng(seed), step, refiners.truth_pyramid(scene))

    for refiner in (refine.FIRST_OUTDOORS, refine.LATER_OUTDOORS):
        pixels = samples.collect(job.cache / refiner.name, partial(doubts, refiner), seeds(job), job.jobs)
        trained, scores[f"{refiner.name}: loss on other scenes"] = refiners.train(
            refiner, pixels, job.scaled(refiners.STEPS), job.seconds
        )
        weights |= trained
    job.save(REFINE_MODEL, weights, SETS, scores)


def seeds(job: Job) -> range:
    return range(10**8, 10**8 + job.scaled(_REFINER_SCENES))


def scene_of(job: Job, library: Library, seed: int) -> Scene:
    def render(rng: Rng, _: tuple[int, int]) -> Scene:
        shape = rng.pick([(525, 700), (600, 800), (600, 800), (750, 1000)])
        if library.one_leaf and rng.chance(0.3):
            return real.varied(rng, rng.pick(library.one_leaf), shape)
        return foliage.outdoors(rng, library, shape)

    return cached_scene(job.cache / "scenes", render, seed)


def _recoloured(pixels: torch.Tensor) -> torch.Tensor:
    """Other exposures, hues, saturations and contrasts."""
    count = len(pixels)
    grey = pixels.mean(1, keepdim=True)
    hue = pixels + (pixels.roll(1, 1) - pixels.roll(-1, 1)) * 0.18 * torch.randn(count, 1, 1, 1, device=DEVICE)
    coloured = (grey + (hue - grey) * samples.random_gains(count, 0.1)[:, :1]) * samples.random_gains(count, 0.07)
    return 255 * (coloured / 255).clamp(1e-4, 1) ** samples.random_gains(count, 0.08)[:, :1]


def _mask_loss(log_odds: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
    """Cross-entropy that counts the edge most, and a soft intersection over union."""
    weight = 1 + 5 * (functional.avg_pool2d(truth, 15, 1, 7) - truth).abs()
    found = log_odds.sigmoid()
    common = (found * truth).sum((1, 2))
    overlap = (common + 50) / ((found + truth).sum((1, 2)) - common + 50)
    return functional.binary_cross_entropy_with_logits(log_odds, truth, weight) + 0.5 * (1 - overlap).mean()
