"""Learns the seams between touching leaves, and that a compound or lobed leaf, or a conifer's sprig, has none."""

from functools import partial

import cv2
import numpy as np
import torch
from torch.nn import functional

from leafseg_core.imaging.components import find_components
from leafseg_core.imaging.morphology import dilate, erode
from leafseg_core.outline import coarse, touching
from leafseg_core.outline.pyramid import build_pyramid, pack
from leafseg_core.research.scenes import real
from leafseg_core.research.scenes.library import Library, read_library
from leafseg_core.research.scenes.render import Scene, laid_out
from leafseg_core.research.scenes.rng import Rng
from leafseg_core.research.training import samples
from leafseg_core.research.training.chance import exposures
from leafseg_core.research.training.fit import Tensors, fit
from leafseg_core.research.training.job import Job
from leafseg_core.research.training.network import Network
from leafseg_core.research.training.photos.recipe import SETS
from leafseg_core.research.training.photos.store import photos_folder

_SCENES, _STEPS, _BATCH = 24_000, 12_000, 128
_SHAPE = (288, 328)
_SEAM_REACH = 2  # cells


def build(job: Job) -> None:
    torch.manual_seed(0)
    library = read_library(photos_folder(job), job.jobs)
    pieces = samples.collect(job.cache / "pieces", partial(_sample, library), range(job.scaled(_SCENES)), job.jobs)
    learnt, held_out = samples.split(pieces, 0.01)
    network = Network(touching.architecture, *(pieces[name].shape[1:] for name in ("pixels", "background", "piece")))

    def draw() -> Tensors:
        return samples.turned(samples.draw(learnt, min(_BATCH, len(learnt["piece"]))))

    def loss(batch: Tensors) -> torch.Tensor:
        piece = batch["piece"] / 255
        seams, is_several = network(batch["pixels"] * exposures(piece, 0.06), batch["background"], piece)
        entropy = functional.binary_cross_entropy_with_logits
        weight = (piece[:, 0] > 0) * (1 + 4 * batch["seams"])  # a seam with a gap parts nothing
        return 8 * entropy(seams.float(), batch["seams"], weight) + 0.3 * entropy(
            is_several.float(), batch["is_several"]
        )

    steps = fit(network, draw, loss, job.scaled(_STEPS), seconds=job.seconds, name="Touching leaves")
    with torch.no_grad():
        is_several = network(held_out["pixels"].float(), held_out["background"], held_out["piece"] / 255)[1] > 0
    accuracy = (is_several == held_out["is_several"]).float().mean().item()
    job.save(touching.MODEL, network.export(), SETS, {"steps": steps, "one or several, in other scenes": accuracy})


def _scene(rng: Rng, library: Library) -> Scene:
    kind = rng.between(0, 1)
    photos = [
        photo for photo in library.plain if kind < 0.04 or (photo.is_conifer if kind < 0.1 else photo.is_compound)
    ]
    if kind < 0.22 and photos:
        return real.varied(rng, rng.pick(photos), _SHAPE)
    return laid_out(rng, library, _SHAPE, "one" if kind < 0.44 else "pair" if kind < 0.7 else "touching")


def _sample(library: Library, seed: int) -> samples.Arrays | None:
    scene = _scene(Rng(seed), library)
    pieces = find_components(scene.leaf > 50)
    if not pieces.count or pieces.areas().max() < 100:
        return None
    levels = build_pyramid(pack(scene.rgb))
    share = cv2.resize(scene.leaf, levels[0].shape[::-1], interpolation=cv2.INTER_AREA)
    context = coarse.in_context(levels[0], (share.astype(np.float32) - 128) / 16)
    piece = pieces.only(np.arange(pieces.count) == pieces.areas().argmax())
    windows = touching.windows_of(piece, levels)
    pixels, background, cover = touching.network_inputs(windows, levels, context)
    numbers = windows.values(dilate(scene.numbers) * (scene.numbers == 0) + scene.numbers)[0] * (cover[0, 0] > 0)
    areas = np.bincount(numbers.ravel())
    numbers[areas[numbers] < 0.03 * np.count_nonzero(numbers)] = 0
    highest, lowest = dilate(numbers, _SEAM_REACH), erode(np.where(numbers > 0, numbers, 255), _SEAM_REACH)
    return {
        "pixels": pixels.astype(np.uint8),
        "background": background,
        "piece": np.ceil(255 * cover).astype(np.uint8),
        "seams": (highest > lowest)[None],
        "is_several": np.array([len(np.unique(numbers[numbers > 0])) > 1]),
    }
