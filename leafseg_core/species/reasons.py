"""Says where a leaf agrees with a species and where it does not, in terms that can be checked by eye."""

import numpy as np

from leafseg_core.species.ellipsoids import DESCRIPTORS, SET_STARTS, SETS
from leafseg_core.species.example import Example
from leafseg_core.species.names import COUNTED, Build
from leafseg_core.species.shortlist import Reason
from leafseg_core.traits.words import Words

UNUSUAL = 2.0  # times the mean distance of a training leaf to its own species
_KINDS = {"simple": "simple leaf", "needles": "needles or scales"}


def give_reasons(
    example: Example, words: Words | None, build: Build, distances: np.ndarray, offsets: np.ndarray
) -> tuple[Reason, ...]:
    """`distances` are the weighted ones of each set; `offsets` are each descriptor's, in the species' deviations."""
    reasons = [_of_build(example, build)]
    offsets = np.where(np.isnan(example.descriptors), 0, offsets)
    if example.arrangement not in COUNTED:
        offsets[["leaflet" in feature.subject or feature.subject == "axis" for feature in DESCRIPTORS]] = 0
    offsets[[feature.name == "log_leaflets" for feature in DESCRIPTORS]] = 0  # the first reason has the count
    praise = _praise(example, words)
    for name, distance, start, own in zip(SETS, distances, SET_STARTS, np.split(offsets, SET_STARTS[1:]), strict=True):
        if name not in praise:
            continue
        if distance < UNUSUAL:
            reasons.append(Reason(praise[name], True))
        else:
            worst = np.abs(own).argmax()
            feature = DESCRIPTORS[start + worst]
            reasons.append(
                Reason(f"{feature.subject} {feature.more if own[worst] > 0 else feature.less} than usual", False)
            )
    return tuple(dict.fromkeys(reasons))


def describe_build(build: Build) -> str:
    leaflets = f", {_span(*build.leaflets)} leaflets" if build.leaflets else ""
    return _KINDS.get(build.arrangement, build.arrangement) + leaflets


def _of_build(example: Example, build: Build) -> Reason:
    found, count = example.arrangement, example.leaflet_count
    # Three leaflets are as pinnate as they are palmate.
    alike = found == build.arrangement or (found == "trifoliate" and build.arrangement in COUNTED)
    if alike and count and build.leaflets:
        return Reason(
            f"{count} leaflets, usual {_span(*build.leaflets)}", build.leaflets[0] <= count <= build.leaflets[1]
        )
    kind = _KINDS.get(found, found)
    if alike:
        return Reason(f"{kind}, as usual", True)
    if found == "simple" and build.arrangement != "needles":
        return Reason(f"one blade, which fits only as a loose leaflet: the leaf is {describe_build(build)}", False)
    return Reason(f"{kind}; usual: {describe_build(build)}", False)


def _praise(example: Example, words: Words | None) -> dict[str, str]:
    """What to say of each set that agrees. A set that could not be measured is left out."""
    compound = example.arrangement in COUNTED
    praise = {"compound": "leaflets set out as usual" if compound else "proportions as usual"}
    if words:
        praise["polygon"] = f"{'leaflets' if compound else 'blade'} {words.shape}"
        praise["ends"] = f"base {words.base} and apex {words.apex}"
        if words.margin:
            praise["margin"] = f"margin {words.margin}"
    return praise


def _span(fewest: int, most: int) -> str:
    return str(most) if fewest == most else f"{fewest} to {most}"
