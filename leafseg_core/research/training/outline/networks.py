"""Fit the survey's U-Net, then each refining network on the doubts that those before it leave."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from tqdm import tqdm

from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.models import Weights, read_arrays
from leafseg_core.outline import refine, survey
from leafseg_core.outline.evidence import REFINE_FILE, SURVEY_FILE
from leafseg_core.outline.pyramid import whole_cells
from leafseg_core.research.scenes.dice import Dice
from leafseg_core.research.training.outline.lessons import Lesson, leaf_and_trust
from leafseg_core.research.training.unet import UNet, fit

_SURVEY_WIDTHS = (20, 32, 48, 72)
_REFINER_WIDTHS = ((64, 32), (48, 24), (32, 16))  # narrower where there are more pixels to split
_SURVEY_BATCH, _REFINER_BATCH = 12, 1024
_PIXELS_PER_LESSON = 500


def train_networks(lessons: Callable[[range], Sequence[Lesson]], scenes: int, steps: int, folder: Path) -> None:
    """The refiners get scenes of their own, on which the survey errs as it will on new photos."""
    torch.manual_seed(0)
    fit_survey(lessons(range(scenes)), steps).save(folder / SURVEY_FILE)
    refiners = fit_refiners(lessons(range(scenes, scenes * 4 // 3)), read_arrays(folder / SURVEY_FILE), steps)
    np.savez_compressed(folder / REFINE_FILE, allow_pickle=False, **refiners)


def fit_survey(lessons: Sequence[Lesson], steps: int) -> UNet:
    dice = Dice(1)
    by_shape = defaultdict(list)
    for lesson in lessons:
        by_shape[lesson.second_level.shape].append(lesson)
    network = UNet(survey.INPUTS, _SURVEY_WIDTHS, survey.CELL**2 + len(survey.CLASSES), 1, is_ring=False)

    def batch_loss() -> torch.Tensor:
        alike, turn = by_shape[dice.pick(lessons).second_level.shape], dice.count(0, 3)
        batch = [_survey_sample(dice, dice.pick(alike), turn) for _ in range(_SURVEY_BATCH)]
        inputs, truth, weight = (torch.from_numpy(np.stack(part)) for part in zip(*batch, strict=True))
        outputs = network(inputs)[0][:, : truth.shape[1], : truth.shape[2]]
        return cross_entropy(outputs, truth, weight)

    fit(network, batch_loss, steps)
    return network


def _survey_sample(dice: Dice, lesson: Lesson, turn: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    mirror, cell = dice.pick([1, -1]), survey.CELL

    def turned(image: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(np.rot90(image[::mirror], turn))

    def by_cell(image: np.ndarray) -> np.ndarray:
        return (
            image.reshape(-1, cell, image.shape[1] // cell, cell)
            .swapaxes(1, 2)
            .reshape(len(image) // cell, -1, cell**2)
        )

    pixels = turned(whole_cells(lesson.second_level, 2 * cell))
    gains = (*(dice.tint(dice.pick([0, 0.05])) * dice.scale(0.8, 1.2)).tolist(), 1)
    relit = cv2.multiply(pixels[..., None].view(np.uint8), gains).view(np.uint32)[..., 0]
    leaf, trust = leaf_and_trust(turned(whole_cells(lesson.coarsest_truth, cell)))
    near_edge = dilate(leaf > 0.03) & ~erode(leaf > 0.97)  # stalks and needles would otherwise count for nothing
    leaf, weight = by_cell(leaf), by_cell(trust * (1 + 2 * near_edge).astype(np.float32))
    classes = np.zeros((*leaf.shape[:2], len(survey.CLASSES)), np.float32)
    class_weight = np.zeros_like(classes)
    if lesson.classes is not None:
        classes += cv2.resize(turned(lesson.classes), leaf.shape[1::-1], interpolation=cv2.INTER_AREA) / 255
        class_weight += 0.3
    return survey.network_inputs(relit), np.dstack([leaf, classes]), np.dstack([weight, class_weight])


def fit_refiners(lessons: Sequence[Lesson], survey_weights: Weights, steps: int) -> dict[str, np.ndarray]:
    dice = Dice(2)
    weights: dict[str, np.ndarray] = {}
    doublings = [_first_step(lesson, survey_weights) for lesson in tqdm(lessons, "Surveying", mininterval=5)]
    for number, widths in enumerate(_REFINER_WIDTHS):
        samples = []
        for index, lesson in enumerate(tqdm(lessons, "Collecting doubts", mininterval=5)):
            levels, step = lesson.levels(), doublings[index]
            if number + 1 >= len(levels):
                continue
            step = replace(step, levels=levels)
            if number:
                step = replace(step, number=number, log_odds=step.refined(weights))
            doublings[index] = replace(step, levels=[])
            rows, columns = step.doubtful()
            if len(rows):
                chosen = dice.generator.permutation(len(rows))[:_PIXELS_PER_LESSON]
                rows, columns = rows[chosen], columns[chosen]
                truth = leaf_and_trust(lesson.truth_levels()[number + 1].take(step.children(rows, columns)))
                samples.append(np.concatenate([*truth, step.features(rows, columns)]).T)
        layers = _fit_perceptron(torch.from_numpy(np.concatenate(samples)), widths, steps)
        for depth, layer in enumerate(layers):
            weights[f"{number}.{depth}"] = layer.weight.detach().numpy()
            weights[f"{number}.{depth}.bias"] = layer.bias.detach().numpy()
    return weights


def _first_step(lesson: Lesson, weights: Weights) -> refine.Step:
    found = survey.survey(lesson.levels(), weights)
    return refine.Step(0, [], found, refine.quantise(found.log_odds))


def _fit_perceptron(samples: torch.Tensor, widths: tuple[int, int], steps: int) -> list[nn.Linear]:
    """Rows are four leaf shares, four trusts, then features.

    Neighbouring pixels are nearly equal and the evidence lies in their differences, so the features are
    whitened for training. The whitening is then folded into the first layer.
    """
    samples = samples[torch.randperm(len(samples))].contiguous()
    features = samples[:, 8:]
    mean = features.mean(0)
    variances, axes = torch.linalg.eigh(features[:200_000].T.cov())
    whitening = axes / (variances.clamp(min=0) + 0.003).sqrt()
    for part in features.split(100_000):
        part.copy_((part - mean) @ whitening)
    layers = [nn.Linear(features.shape[1], widths[0]), nn.Linear(*widths), nn.Linear(widths[1], 4)]
    network = nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])

    def batch_loss() -> torch.Tensor:
        start = int(torch.randint(max(1, len(samples) - _REFINER_BATCH), ()))
        batch = samples[start : start + _REFINER_BATCH]
        with torch.autocast("cpu", enabled=False):
            return cross_entropy(network(batch[:, 8:]), batch[:, :4], batch[:, 4:8])

    fit(network, batch_loss, steps, rate=5e-3)
    with torch.no_grad():
        layers[0].weight.copy_(layers[0].weight @ whitening.T)
        layers[0].bias -= layers[0].weight @ mean
    return layers
