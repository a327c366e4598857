"""The figures of the leaflet stage: counts on paper and outdoors, their stability, and what each step is worth."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from leafseg_core.desktop.photos import read_photo
from leafseg_core.imaging.polygons import area
from leafseg_core.leaflets import Structure, find_leaflets, regions
from leafseg_core.outline import segment
from leafseg_core.research.datasets.counts import Counted, read_counts
from leafseg_core.research.datasets.truth import read_truth
from leafseg_core.research.evaluation.figures import Table
from leafseg_core.research.evaluation.leaflets import METHODS, count_three_ways
from leafseg_core.research.evaluation.photo_results import Rows, for_each, largest_leaf, share
from leafseg_core.research.training.leaflets.specimens import traced_leaves

_Verdict = tuple[int | None, str, bool]  # the count, the arrangement, and whether they were a close call


def count_figures(data: Path, jobs: int) -> Iterator[Table]:
    held_out = read_counts(data / "leaflets")[1::2]
    outdoors = [
        Counted(Path(row["path"]), None, int(row["leaflets"]), "")
        for row in read_truth(data / "anywhere")
        if row["leaflets"]
    ]
    groups = {
        "leaflets, compound": ([row for row in held_out if row.count > 1], _poses),
        "leaflets, simple": ([row for row in held_out if row.count == 1], _poses),
        "anywhere, no touch": (outdoors, _poses),
        "anywhere, from its masks": (outdoors, _from_mask),
    }
    rows: Rows = [[name, *_scores(each, for_each(read, each, jobs))] for name, (each, read) in groups.items()]
    columns = ("Photos", "Number", "Counted", "Exact", "MSE", "Arrangement", "Same turned or mirrored")
    yield Table("Leaflets", (*columns, "Wrong in silence", "Right but cautioned"), rows)


def ablation_figures(data: Path, jobs: int) -> Iterator[Table]:
    compound = [row for row in read_counts(data / "leaflets")[1::2] if row.count > 1]
    errors = np.array(for_each(count_three_ways, compound, jobs), float) - [[row.count] for row in compound]
    rows: Rows = [
        [name, share(each == 0), float(np.nanmean(each**2))] for name, each in zip(METHODS, errors.T, strict=True)
    ]
    yield Table("Counting methods", ("Method", "Exact", "MSE"), rows)
    covered = np.mean(for_each(_covered, compound, jobs), axis=0)
    yield Table(
        "The share of the leaf that its leaflets cover",
        ("With level sets", "Without"),
        [[f"{each:.1%}" for each in covered]],
    )


def _scores(truth: Sequence[Counted], found: Sequence[Sequence[_Verdict]]) -> list[str | int | float]:
    errors = np.array([poses[0][0] for poses in found], float) - [row.count for row in truth]
    named = (poses[0][1] == row.arrangement for poses, row in zip(found, truth, strict=True) if row.arrangement)
    same = (other[0] == first[0] for first, *others in found for other in others)
    is_close = np.array([poses[0][2] for poses in found])
    return [
        len(truth),
        share(~np.isnan(errors)),
        share(errors == 0),
        float(np.nanmean(errors**2)),
        share(named),
        share(same),
        share((np.abs(errors) > 0) & ~is_close),
        share(is_close[errors == 0]),
    ]


def _poses(row: Counted) -> list[_Verdict]:
    rgb = read_photo(row.photo).rgb
    leaves = (largest_leaf(each, "leaflets") for each in (rgb, np.rot90(rgb), np.fliplr(rgb)))
    return [_verdict(found.structure if found else None) for found in leaves]


def _from_mask(row: Counted) -> list[_Verdict]:
    leaves = traced_leaves(row.photo.parents[1] / "masks" / f"{row.photo.stem}.png")
    return [_verdict(find_leaflets(replace(segment(read_photo(row.photo)), leaves=tuple(leaves)), leaves[0]))]


def _verdict(structure: Structure | None) -> _Verdict:
    return (structure.count, structure.arrangement, structure.is_close_call) if structure else (None, "", False)


def _covered(row: Counted) -> tuple[float, float]:
    found = segment(read_photo(row.photo))

    def covered() -> float:
        return sum(
            area(each.contour) / leaf.area_px
            for leaf in found.leaves[:1]
            for each in find_leaflets(found, leaf).leaflets
        )

    with_level_sets = covered()
    with patch.object(regions, "CYCLES", 0):
        return with_level_sets, covered()
