"""Accuracy of scale and traits: `python -m bench.measure DATA [PART...]`."""

import csv
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path

import click
import numpy as np
from PIL import Image

from bench.sheet_scenes import random_view, render
from leafseg_core.desktop.options import FOLDER
from leafseg_core.desktop.photos import read_photo
from leafseg_core.imaging.photo import Photo, as_photo
from leafseg_core.leaflets.find import find_leaflets
from leafseg_core.outline import segment
from leafseg_core.scale.find import Scaling, find_scale
from leafseg_core.scale.spec import ScaleSpec
from leafseg_core.traits.measure import Traits, measure

SCENES = 60
SCAN_LEAVES = {  # the fewest and the most that are right: a green square may count as a leaf
    **{name: (count, count) for name, count in (("A1-01", 2), ("A1-02", 1), ("A123-01", 1), ("A123-02", 2))},
    **{name: (count, count) for name, count in (("A2", 4), ("A300-1", 1), ("A300-2", 2), ("objects_300dpi", 4))},
    **{"la_leaves": (5, 6), "mult_leaves": (3, 3), "potato_leaves": (3, 3), "shadow": (1, 1)},
}
IMAGEJ_CM2 = {"A1": 350.3, "A123": 418.5, "A2": 177.2, "A300": 384.9}
EXACT_CM2 = (100, 25, 8, np.pi * 1.5**2)


def measured(photo: Photo | np.ndarray, spec: str = "sheet") -> tuple[Scaling, list[Traits]]:
    segmentation = segment(as_photo(photo))
    scaling = find_scale(segmentation, ScaleSpec.parse(spec))
    return scaling, [
        measure(segmentation.photo, leaf, find_leaflets(segmentation, leaf), scaling.scale) for leaf in scaling.leaves
    ]


def spread(errors: list[float]) -> str:
    return f"mean {np.mean(np.abs(errors)):.2%}, worst {np.max(np.abs(errors)):.2%}"


def dots(data: Path) -> None:
    with (data / "dots/truth.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for is_tilted in (False, True):
        group = [row for row in rows if row["file"].startswith("tilted") == is_tilted]
        areas, holes = [], []
        for row in group:
            _, leaves = measured(read_photo(data / "dots/photos" / row["file"]), "dots:17")
            if leaves and (whole := leaves[0].area_with_holes.cm):
                areas.append(whole / float(row["whole_cm2"]) - 1)
                holes.append((leaves[0].holes.flat - float(row["holes_cm2"])) / float(row["whole_cm2"]))
        name = "tilted" if is_tilted else "square on"
        print(f"dots, {name}: scale on {len(areas)} of {len(group)}; area {spread(areas)}; holes {spread(holes)}")


def sheet(data: Path) -> None:
    rng = np.random.default_rng(3)
    areas, lengths, scaled, clean = [], [], 0, 0
    for _ in range(SCENES):
        scene = render(random_view(rng))
        scaling, leaves = measured(scene.rgb)
        scaled += scaling.scale is not None
        if scaling.scale and leaves:
            areas.append(leaves[0].area.flat / scene.area_cm2 - 1)
            lengths.append(leaves[0].sizes.length.flat / scene.length_cm - 1)
            clean += len(leaves) == 1 and not scaling.warnings
    print(f"sheet: scale on {scaled} of {SCENES}, a leaf on {len(areas)}, one leaf and no scale warning on {clean}")
    for name, errors in (("area", areas), ("length", lengths)):
        print(f"  {name}: {spread(errors)}; within 0.5% on {(np.abs(errors) <= 0.005).sum()}")


def scans(data: Path) -> None:
    totals, miscounted = dict.fromkeys(IMAGEJ_CM2, 0.0), []
    for path in sorted((data / "scans").iterdir()):
        _, leaves = measured(read_photo(path), "dpi:300" if "300dpi" in path.stem else "dpi")
        fewest, most = SCAN_LEAVES[path.stem]
        if not fewest <= len(leaves) <= most:
            miscounted.append(f"{path.stem} ({len(leaves)})")
        if (prefix := path.stem.split("-")[0]) in totals:
            totals[prefix] += sum(leaf.area.flat for leaf in leaves)
        if "300dpi" in path.stem:
            errors = (leaf.area.flat / exact - 1 for leaf, exact in zip(leaves, EXACT_CM2, strict=False))
            print("scans, exact shapes:", *(f"{error:+.2%}" for error in errors))
    print("scans, against ImageJ:", *(f"{name} {totals[name] / IMAGEJ_CM2[name] - 1:+.2%}" for name in totals))
    print("scans, miscounted:", ", ".join(miscounted) or "none")


def plain(data: Path) -> None:
    paths = sorted((data / "a4").iterdir())
    for spec in ("a4", "letter"):
        found = sum(measured(read_photo(path), spec)[0].scale is not None for path in paths)
        print(f"a4 photos with --scale {spec}: scale on {found} of {len(paths)}")
    with (data / "labs/truth.csv").open(encoding="utf-8") as truth:
        for row in (row for row in csv.DictReader(truth) if row["scale"] == "a4"):
            photo = read_photo(data / "labs/photos" / row["file"])
            scaling = measured(photo, "a4")[0]
            true_px_per_cm2 = float(row["area_share"]) * photo.width * photo.height / float(row["area_cm2"])
            found_px_per_cm = scaling.scale and scaling.scale.px_per_cm(scaling.leaves[0].outline.mean(axis=0))
            error = f"{true_px_per_cm2 / found_px_per_cm**2 - 1:+.1%} in area" if found_px_per_cm else "none"
            print(f"{row['file']}: scale {error}")


def unmarked(data: Path) -> None:
    paths = sorted((data / "field").glob("*/*/*"))
    scaled = dict.fromkeys(("sheet", "dots:17", "a4", "dpi"), 0)
    warned = 0
    for path in paths:
        segmentation = segment(read_photo(path))
        for spec in scaled:
            scaling = find_scale(segmentation, ScaleSpec.parse(spec))
            scaled[spec] += scaling.scale is not None
            warned += spec == "sheet" and bool(scaling.warnings)
    print(f"{len(paths)} unmarked photos: scales found {scaled}; scale warnings with no option: {warned}")


def invariance(data: Path) -> None:
    changes: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "turned": np.rot90,
        "mirrored": np.fliplr,
        "half size": lambda rgb: np.asarray(Image.fromarray(rgb).reduce(2)),
    }
    for folder, paths in (
        ("dots and a4", [*sorted(data.glob("dots/photos/[A-Z]*")), *sorted(data.glob("a4/*"))]),
        ("field/test", sorted(data.glob("field/test/*/*"))),
    ):
        rows: dict[str, list[list[bool]]] = {name: [] for name in changes}
        for path in paths:
            rgb = read_photo(path).rgb
            before = measured(rgb)[1]
            if not before or not before[0].words or before[0].is_too_thin:
                continue
            for name, change in changes.items():
                changed = np.ascontiguousarray(change(rgb))
                rows[name].append(_agreement(before[0], measured(changed)[1], 2 if name == "half size" else 1))
        for name, flags in rows.items():
            labels = ("area within 1%", "perimeter within 2%", "all words", "shape", "base", "apex", "margin")
            shares = (f"{label} {share:.0%}" for label, share in zip(labels, np.mean(flags, axis=0), strict=True))
            print(f"{folder} ({len(flags)}), {name}:", ", ".join(shares))


def _agreement(before: Traits, leaves: list[Traits], zoom: float) -> list[bool]:
    if not leaves:
        return [False] * 7
    after = leaves[0]
    words = [astuple(traits.words) if traits.words else (None,) * 4 for traits in (before, after)]
    return [
        abs(after.area.px * zoom**2 / before.area.px - 1) <= 0.01,
        abs(after.perimeter.px * zoom / before.perimeter.px - 1) <= 0.02,
        words[0] == words[1],
        *(first == second for first, second in zip(*words, strict=True)),
    ]


PARTS = {part.__name__: part for part in (dots, sheet, scans, plain, unmarked, invariance)}


@click.command(help=__doc__)
@click.argument("data", type=FOLDER)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(data: Path, parts: tuple[str, ...]) -> None:
    for name in parts or PARTS:
        PARTS[name](data)


if __name__ == "__main__":
    main()
