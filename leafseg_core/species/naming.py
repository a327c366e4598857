"""One leaf -> its shortlist."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leafseg_core.imaging.photo import Photo
from leafseg_core.imaging.polygons import resample
from leafseg_core.leaflets.structure import Structure
from leafseg_core.outline import Leaf
from leafseg_core.species.calibration import shipped_calibration
from leafseg_core.species.cutout import Cutout, cut_out
from leafseg_core.species.example import Example
from leafseg_core.species.model import shipped_model
from leafseg_core.species.names import Names
from leafseg_core.species.pack import Pack, built_in_pack
from leafseg_core.species.pose import Pose, find_pose
from leafseg_core.species.reasons import give_reasons
from leafseg_core.species.shortlist import Candidate, Shortlist, Verdict
from leafseg_core.species.typical import POINTS, in_unit_square
from leafseg_core.traits.measure import Traits

LENGTH = 5
SURE = 0.8


@dataclass(frozen=True, eq=False)
class Appearance:
    """The slow part of naming. It rests on the outline alone, so a change of leaflets, scale or packs keeps it."""

    pose: Pose
    cutout: Cutout
    signature: np.ndarray


def look_at(photo: Photo, leaf: Leaf) -> Appearance:
    pose = find_pose(leaf.outline)
    cutout = cut_out(photo, leaf, pose)
    return Appearance(pose, cutout, shipped_model().signature(cutout))


def identify(appearance: Appearance, structure: Structure, traits: Traits, packs: Sequence[Pack] = ()) -> Shortlist:
    """The likeliest species of the packs, or with no packs of the built-in ones."""
    packs, model = packs or [built_in_pack()], shipped_model()
    example = Example.of(appearance.cutout, appearance.pose, structure, traits)
    point = model.norms.normalise(example.descriptors)
    entries = [(pack, row) for pack in packs for row in range(len(pack.profiles))]
    names = [pack.profiles[row].names for pack, row in entries]
    likeness = np.concatenate([pack.likeness(appearance.signature) for pack in packs])
    distances = np.concatenate([pack.ellipsoids.distances(point) for pack in packs]) * model.norms.significance

    kept = _each_species_once(names, likeness)
    probabilities = shipped_calibration().probabilities(likeness[kept], distances[kept].sum(axis=1))
    candidates = []
    for rank in np.argsort(-probabilities)[:LENGTH]:
        pack, row = entries[kept[rank]]
        profile, offsets = pack.profiles[row], (point - pack.ellipsoids.means[row]) / pack.ellipsoids.deviations[row]
        reasons = give_reasons(example, traits.words, profile.build, distances[kept[rank]], offsets)
        candidates.append(Candidate(profile.names, float(probabilities[rank]), reasons, profile.outline))
    verdict, genus = judge(probabilities, [names[entry].genus for entry in kept])
    return Shortlist(tuple(candidates), verdict, genus, in_unit_square(resample(example.upright, POINTS)))


def judge(probabilities: np.ndarray, genera: Sequence[str | None]) -> tuple[Verdict, str | None]:
    """The verdict, and the genus if that is all that is clear."""
    if probabilities.sum() < 0.5:
        return "unknown", None
    if probabilities.max() >= SURE:
        return "species", None
    totals: dict[str | None, float] = defaultdict(float)
    for genus, probability in zip(genera, probabilities.tolist(), strict=True):
        totals[genus] += probability
    clear = [genus for genus, total in totals.items() if genus and total >= SURE]
    return ("genus", clear[0]) if clear else ("unsure", None)


def _each_species_once(names: Sequence[Names], likeness: np.ndarray) -> list[int]:
    """Of a species that is in several packs, the entry most like the leaf."""
    return list({names[entry].name: entry for entry in np.argsort(likeness).tolist()}.values())
