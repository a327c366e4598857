"""Draws training batches."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from torch import Tensor

from leafseg_core.desktop.photos import read_photo
from leafseg_core.imaging.resize import fit
from leafseg_core.research.training.fit import DEVICE
from leafseg_core.research.training.samples import on_every_core, streamed
from leafseg_core.research.training.species.augment import augment_cutout, augment_photo
from leafseg_core.research.training.species.samples import Sample
from leafseg_core.research.training.species.specimens import Specimen

BATCH = 32
PHOTO_SIDE = 280
ABSENT = -2.0  # the log prior of a class in a source that lacks it


class Batch(NamedTuple):
    """The priors are added to the logits in training (Menon et al. 2021), so that a network gains little by telling
    which source a picture is from."""

    pictures: Tensor  # (picture, channel, row, column)
    targets: Tensor  # (picture, class) shares
    log_priors: Tensor  # (picture, class)


class Sampler:
    """Draws labelled pictures. Those of scarce classes and sources are drawn more often."""

    def __init__(self, labels: Sequence[str], sources: Sequence[str], classes: Sequence[str]) -> None:
        """A label that is none of the classes counts as the last."""
        self.targets = np.zeros((len(labels), len(classes)), np.float32)
        index = {name: number for number, name in enumerate(classes)}
        for row, label in zip(self.targets, labels, strict=True):
            row[[index.get(each, -1) for each in label.split()]] = 1 / len(label.split())
        self.sources, owner = np.unique(sources, return_inverse=True)[1], self.targets.argmax(axis=1)
        _, pair, counts = np.unique([owner, self.sources], axis=1, return_inverse=True, return_counts=True)
        chances = counts[pair] ** -0.5 * np.bincount(owner)[owner] ** -0.15
        self.chances = chances / chances.sum()
        self.priors = np.full((self.sources.max() + 1, len(classes)), ABSENT, np.float32)
        rows, columns = np.nonzero(self.targets)
        self.priors[self.sources[rows], columns] = 0

    def batches(self, picture: Callable[[int, np.random.Generator], np.ndarray], jobs: int) -> Iterator[Batch]:
        def stream(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, ...]]:
            while True:
                rows = rng.choice(len(self.chances), BATCH, p=self.chances)
                yield np.array([picture(row, rng) for row in rows]), self.targets[rows], self.priors[self.sources[rows]]

        return (Batch(*(part.to(DEVICE) for part in parts)) for parts in streamed(stream, None, jobs))


def cutout_batches(specimens: Sequence[Specimen], jobs: int) -> Iterator[Batch]:
    """Each plant that is not in the list is a class of its own."""
    labels = [specimen.sample.label for specimen in specimens]
    sampler = Sampler(labels, [specimen.camera for specimen in specimens], sorted(set(labels)))
    return sampler.batches(lambda row, rng: augment_cutout(specimens[row], rng), jobs)


def foliage_batches(data: Path, samples: Sequence[Sample], species: Sequence[str], jobs: int) -> Iterator[Batch]:
    """The classes are the `species`, then one for all other plants."""

    def reduced(sample: Sample) -> np.ndarray:
        rgb = read_photo(data / sample.path).rgb
        return cv2.resize(rgb, fit(rgb.shape, PHOTO_SIDE)[::-1], interpolation=cv2.INTER_AREA)

    photos = on_every_core(reduced, samples, jobs, "Reading photos")
    sampler = Sampler([sample.label for sample in samples], [""] * len(samples), [*species, "other"])
    return sampler.batches(lambda row, rng: augment_photo(photos[row], rng), jobs)
