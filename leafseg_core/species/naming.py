"""One leaf -> its shortlist."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leafseg_core.imaging.polygons import contains, resample
from leafseg_core.leaflets.structure import Structure
from leafseg_core.outline import Leaf
from leafseg_core.species.calibration import shipped_calibration
from leafseg_core.species.edits import Confirmation, SpeciesEdits
from leafseg_core.species.evidence import Appearance, gather_evidence, setting_of
from leafseg_core.species.example import Example
from leafseg_core.species.model import shipped_model
from leafseg_core.species.names import genus_name, in_language
from leafseg_core.species.pack import Pack, built_in_pack
from leafseg_core.species.reasons import give_reasons
from leafseg_core.species.shortlist import LENGTH, Candidate, Shortlist, judge
from leafseg_core.species.typical import POINTS, in_unit_square
from leafseg_core.traits.measure import Traits


def identify(
    leaf: Leaf,
    appearance: Appearance,
    structure: Structure,
    traits: Traits,
    packs: Sequence[Pack] = (),
    edits: SpeciesEdits | None = None,
    is_doubted: bool = False,
) -> Shortlist:
    """The likeliest species of the packs, or with no packs of the built-in ones. `is_doubted` is of the outline."""
    edits = edits or SpeciesEdits()
    if not packs or (any(pack.with_built_in for pack in packs) and not any(pack.is_built_in for pack in packs)):
        packs = [built_in_pack(), *packs]
    example = Example.of(appearance.cutout, appearance.pose, structure, traits)
    entries, evidence = gather_evidence(appearance, example.descriptors, shipped_model().norms, packs, edits.region)
    probabilities = shipped_calibration(setting_of(appearance, packs, is_doubted)).probabilities(evidence)

    ranks = np.argsort(-probabilities)[:LENGTH].tolist()
    best = [entries[rank] for rank in ranks]
    profiles = [
        replace(each.profile, names=in_language(each.profile.names, edits.language, each.is_built_in)) for each in best
    ]
    reasons = give_reasons(example, profiles, shows_teeth=bool(traits.words and traits.words.margin))
    candidates = tuple(
        Candidate(profile.names, float(probabilities[rank]), own, profile.outline, not entries[rank].is_built_in)
        for rank, profile, own in zip(ranks, profiles, reasons, strict=True)
    )
    genera = [entry.profile.names.genus for entry in entries]
    verdict, genus = judge(probabilities, genera, is_doubted, candidates[0].is_taught)
    return Shortlist(
        candidates,
        verdict,
        genus,
        in_unit_square(resample(example.upright, POINTS)),
        genus and genus_name(genus, edits.language),
        is_doubted,
        edits.region if any(pack.is_built_in for pack in packs) else None,
        _confirmation(leaf, edits.confirmed),
    )


def _confirmation(leaf: Leaf, confirmed: Sequence[Confirmation]) -> Confirmation | None:
    return next((each for each in reversed(confirmed) if contains(leaf.outline, np.array([each.at]))[0]), None)
