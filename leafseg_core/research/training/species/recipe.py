"""The species models: two networks, the embedding space, the built-in species, and the calibration.

Each slow step is kept in the job's cache. After a change to outlines or descriptors, delete `examples.pickle`
and `done` there to refit the rest in a few minutes.
"""

import pickle
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import astuple
from functools import partial
from itertools import chain, compress, zip_longest
from pathlib import Path

import click
import numpy as np

from leafseg_core.desktop.labelled import each_photo, measured
from leafseg_core.models import Weights, read_arrays
from leafseg_core.research.training.job import Job, add_scores
from leafseg_core.research.training.samples import on_every_core
from leafseg_core.research.training.species import batches, calibrating, fitting
from leafseg_core.research.training.species.fine_tune import train_cutout_network, train_foliage_network
from leafseg_core.research.training.species.samples import (
    DOUBTFUL,
    FOLIAGE_SETS,
    LEAF_SETS,
    WITH_RULERS,
    Sample,
    list_samples,
)
from leafseg_core.research.training.species.specimens import (
    Specimen,
    collect,
    drawn_grasses,
    is_clear_of_rulers,
    read_training_photo,
)
from leafseg_core.species.calibration import CALIBRATION_FILE
from leafseg_core.species.cutout import Cutout
from leafseg_core.species.example import Example, observe
from leafseg_core.species.foliage import FOLIAGE_FILE
from leafseg_core.species.model import NETWORK_FILE, SPACE_FILE, Model, network_features
from leafseg_core.species.names import built_in_species
from leafseg_core.species.pack import BUILT_IN_FILE
from leafseg_core.species.pose import find_pose
from leafseg_core.species.shape import shape_features

SETS = (*LEAF_SETS, *FOLIAGE_SETS)
CUTOUT_STEPS, FOLIAGE_STEPS = 9000, 2500
EXAMPLES = 20  # of each species, for its descriptors
DESCRIBING = "leafsnap-sharp"  # it shows the teeth, but as exemplars or in training it names other sources no better


def build(job: Job) -> None:
    samples = [sample for sample in list_samples(job.data) if not sample.path.startswith(DOUBTFUL)]
    specimens = _specimens(job, samples)
    first_weights = _cached(job, "first-weights", lambda: read_arrays(job.out / NETWORK_FILE))
    cutout_weights = _cached(job, "cutout-network", lambda: _cutout_network(job, specimens, first_weights))
    foliage_weights = _cached(job, "foliage-network", lambda: _foliage_network(job, samples))
    job.save(NETWORK_FILE, cutout_weights, LEAF_SETS, {})
    job.save(FOLIAGE_FILE, foliage_weights, FOLIAGE_SETS, {})
    _fit(job, read_arrays(job.out / NETWORK_FILE), specimens)

    trial = calibrating.trial_samples(samples)
    observations = calibrating.observe_all(job.data, trial, job.jobs)
    pack = calibrating.trial_pack()
    cases = [calibrating.case_of(seen, pack) for seen in observations]
    calibrations = calibrating.calibrate_all(cases)
    right = defaultdict(list)
    for case in (case for case in cases if case.truth >= 0):
        right[case.sample.source].append(calibrations[case.setting].probabilities(case.evidence).argmax() == case.truth)
    scores = {f"top 1 on held-out {source}": round(float(np.mean(each)), 3) for source, each in right.items()}
    numbers: Weights = {setting: np.array(astuple(each)) for setting, each in calibrations.items()}
    job.save(CALIBRATION_FILE, numbers, SETS, scores)
    for file_name in (NETWORK_FILE, FOLIAGE_FILE, SPACE_FILE, BUILT_IN_FILE):
        add_scores(job.out / file_name, scores)


def _specimens(job: Job, samples: Sequence[Sample]) -> list[Specimen]:
    phone_labels = frozenset(sample.label for sample in samples if sample.source == "species/train")
    specimens = []
    for source in LEAF_SETS:
        own = [sample for sample in samples if sample.source == source]
        name = f"specimens-{source.replace('/', '-')}"
        specimens += _cached(job, name, partial(collect, job.data, own, job.jobs, phone_labels))
    return [*specimens, *drawn_grasses()]


def _cutout_network(job: Job, specimens: Sequence[Specimen], first_weights: Weights) -> Weights:
    learnt = [each for each in specimens if not each.sample.is_held_out and each.sample.source != DESCRIBING]
    drawn = batches.cutout_batches(learnt, job.jobs)
    return train_cutout_network(drawn, first_weights, job.scaled(CUTOUT_STEPS))


def _foliage_network(job: Job, samples: Sequence[Sample]) -> Weights:
    learnt = [sample for sample in samples if sample.source in FOLIAGE_SETS and not sample.is_held_out]
    species = sorted({label for sample in learnt for label in sample.label.split()} & built_in_species().keys())
    drawn = batches.foliage_batches(job.data, learnt, species, job.jobs)
    weights = train_foliage_network(drawn, job.scaled(FOLIAGE_STEPS))
    return weights | {"labels": np.array(species)}


def _fit(job: Job, weights: Weights, specimens: Sequence[Specimen]) -> None:
    """Held-out photos give exemplars, and shape nothing else."""

    def features(name: str, of: Callable[[Cutout], np.ndarray]) -> np.ndarray:
        return _cached(job, name, lambda: np.array(on_every_core(lambda s: of(s.cutout), specimens, job.jobs, name)))

    network = features("network-features", partial(network_features, weights))
    shape = features("shape-features", shape_features)
    owner = np.array([specimen.sample.label for specimen in specimens])
    is_learnt = np.array([not specimen.sample.is_held_out for specimen in specimens])
    is_exemplar = np.array([specimen.sample.source != DESCRIBING for specimen in specimens])
    fitted = is_learnt & is_exemplar
    of_network = fitting.fit_projection(network[fitted], owner[fitted], fitting.NETWORK_AXES)
    of_shape = fitting.fit_projection(shape[fitted], owner[fitted], fitting.SHAPE_AXES)

    directions = of_network.direction(network)
    chosen = {}
    for label in (label for label in built_in_species() if label in owner[fitted]):
        rows = np.flatnonzero(is_learnt & (owner == label))
        chosen[label] = _typical([specimens[row] for row in rows.tolist()], directions[rows])
    examples = _cached(job, "examples", lambda: _examples(job, chosen))
    if left_out := [label for label in built_in_species() if label not in examples]:
        click.echo(f"Left out, for want of a photo with a usable leaf: {', '.join(left_out)}", err=True)
    labels, (norms, described) = list(examples), fitting.fit_descriptors(examples)
    model = Model(weights, of_network, of_shape, norms)
    space = {
        f"{part}.{name}": array.astype(np.float16 if name == "axes" else np.float32)
        for part in ("of_network", "of_shape", "norms")
        for name, array in vars(getattr(model, part)).items()
    }
    job.save(SPACE_FILE, space, LEAF_SETS, {})
    embeddings = model.project(network, shape)[is_exemplar]
    exemplars = fitting.fit_exemplars(list(compress(specimens, is_exemplar)), embeddings, labels)
    job.save(BUILT_IN_FILE, {"labels": np.array(labels), **described, **exemplars}, LEAF_SETS, {})


def _typical(specimens: Sequence[Specimen], directions: np.ndarray) -> list[Sample]:
    """Of one species: from each camera in turn, sharpest first, without the fifth that is least like the rest."""
    likeness = directions @ directions.mean(axis=0)
    by_camera = defaultdict(list)
    for row in np.random.default_rng(0).permutation(np.flatnonzero(likeness >= np.quantile(likeness, 0.2))):
        if specimens[row].camera not in ("shrunk", "anywhere"):
            by_camera[specimens[row].camera].append(specimens[row])
    cameras = sorted(by_camera.values(), key=lambda own: np.median([specimen.zoom for specimen in own]))
    return [specimen.sample for specimen in chain(*zip_longest(*cameras)) if specimen][:EXAMPLES]


def _examples(job: Job, chosen: dict[str, list[Sample]]) -> dict[str, list[tuple[Example, float]]]:
    samples = list(chain(*chosen.values()))
    examples: dict[str, list[tuple[Example, float]]] = {label: [] for label in chosen}
    for sample, found in zip(samples, each_photo(partial(_example, data=job.data), samples, job.jobs), strict=True):
        examples[sample.label] += found
    return {label: own for label, own in examples.items() if own}


def _example(sample: Sample, data: Path) -> list[tuple[Example, float]]:
    """With its pose's zoom; none if no leaf is found."""
    photo, _ = read_training_photo(data, sample)
    for found in measured(photo).leaves if photo else ():
        is_leaf = photo and (sample.source not in WITH_RULERS or is_clear_of_rulers(found.leaf, photo))
        if photo and is_leaf and found.structure and found.traits:
            # The small photos were enlarged, which sharpened nothing.
            zoom = np.inf if sample.source == "leafsnap-small" else find_pose(found.leaf.outline).zoom
            return [(observe(photo, found.leaf, found.structure, found.traits), zoom)]
    return []


def _cached[Cached](job: Job, name: str, make: Callable[[], Cached]) -> Cached:
    path = job.cache / f"{name}.pickle"
    if not path.exists():
        path.with_suffix(".partial").write_bytes(pickle.dumps(make()))
        path.with_suffix(".partial").replace(path)
    return pickle.loads(path.read_bytes())
