"""The command's speed and memory, each beside its yardstick: python -m bench.batch PHOTO_FOLDER"""

import compileall
import io
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import click
from PIL import Image

import leafseg_core
from bench.photos import as_phone_jpeg, spread_over
from leafseg_core.desktop.batch.sources import find_sources
from leafseg_core.desktop.options import FOLDER

LEAFSEG = str(Path(sys.executable).with_name("leafseg"))
# A child's peak memory starts from its parent's, so a small process must stand between.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], capture_output=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of the largest process


def cost(*arguments: object) -> Cost:
    return Cost(
        *map(float, subprocess.check_output([sys.executable, "-c", MEASURE, LEAFSEG, *map(str, arguments)]).split())
    )


def fresh(command: str, photos: Path, jobs: int = 1) -> Cost:
    out = photos.with_name("out")
    shutil.rmtree(out, ignore_errors=True)
    return cost(command, photos, "--out", out, "--jobs", jobs)


def copies(photos: list[Path], count: int, folder: Path) -> Path:
    folder.mkdir()
    for number in range(count):
        photo = photos[number % len(photos)]
        os.symlink(photo.absolute(), folder / f"{number:05}{photo.suffix}")
    return folder


def report_12_mp(photos: list[Path], is_iphone: bool, scratch: Path) -> None:
    originals = [scratch / f"{number}.jpg" for number in range(len(photos))]
    for photo, original in zip(photos, originals, strict=True):
        original.write_bytes(as_phone_jpeg(photo, 4032, is_iphone))
    folder, count = copies(originals, 4 * len(photos), scratch / f"12-{is_iphone}"), 4 * len(photos)
    decodings, costs = [], []
    for _ in range(3):  # in turns, and the best of each, since a shared machine's speed drifts
        start = time.process_time()
        for path in folder.iterdir():
            Image.open(path).load()
        decodings.append(time.process_time() - start)
        costs.append({command: fresh(command, folder) for command in ("segment", "analyze")})
    kind, decoding = "12 MP, P3" if is_iphone else "12 MP", min(decodings)
    print(f"{count} JPEGs of {kind}, CPU time a photo with process start. Pillow decodes in {decoding / count:.3f} s")
    for command in costs[0]:
        spent = min((turn[command] for turn in costs), key=lambda spent: spent.cpu_seconds)
        ratio = spent.cpu_seconds / decoding
        print(f"  {command}: {spent.cpu_seconds / count:.3f} s, {ratio:.1f}x; {spent.megabytes:.0f} MB")


def report_many(photos: list[Path], count: int, scratch: Path) -> None:
    few, many = copies(photos, count // 10, scratch / "few"), copies(photos, count, scratch / "many")
    runs = {
        f"{count // 10} photos, 2 jobs": fresh("analyze", few, 2),
        f"{count} photos, 1 job": (one := fresh("analyze", many, 1)),
        f"{count} photos, 2 jobs": (two := fresh("analyze", many, 2)),
        f"{count} photos, resumed": cost("analyze", many, "--out", scratch / "out", "--jobs", 2),
    }
    for name, spent in runs.items():
        print(f"analyze, {name}: {spent.seconds:.1f} s, CPU {spent.cpu_seconds:.1f} s, {spent.megabytes:.0f} MB")
    print(f"Two jobs give {one.seconds / two.seconds:.2f}x one, which used {one.cpu_seconds / one.seconds:.2f} cores")


def report_scan(photo: Path, scratch: Path) -> None:
    scan = Image.open(photo).convert("RGB").resize((9921, 14031), Image.Resampling.NEAREST)
    for compression in ("raw", "tiff_lzw"):
        scan.save(scratch / "scan.tif", compression=compression)
        spent = fresh("analyze", scratch / "scan.tif")
        print(f"analyze, A4 at 1200 dpi, {compression}: {spent.cpu_seconds:.1f} s, {spent.megabytes:.0f} MB")


def report_single(photo: Path, scratch: Path) -> None:
    print(f"CPU time. leafseg --version: {cost('--version').cpu_seconds:.2f} s. One JPEG, with process start:")
    small = Image.open(photo).convert("RGB")
    for width, height in ((640, 480), (4032, 3024), (8064, 6048), (16320, 12240), (20000, 15000)):
        file = io.BytesIO()
        small.resize((width, height), Image.Resampling.BILINEAR).save(file, "JPEG", quality=90)
        (scratch / "one.jpg").write_bytes(file.getvalue())
        costs = {command: fresh(command, scratch / "one.jpg") for command in ("segment", "analyze")}
        figures = "; ".join(
            f"{name} {spent.cpu_seconds:.2f} s, {spent.megabytes:.0f} MB" for name, spent in costs.items()
        )
        refused = "" if (scratch / "out/one.jpg.json").exists() else " (refused)"
        print(f"  {width * height / 1e6:5.1f} MP{refused}: {figures}")


@click.command(help=__doc__)
@click.argument("folder", type=FOLDER)
@click.option("--photos", "count", default=300, show_default=True, help="How many in the long runs.")
def main(folder: Path, count: int) -> None:
    compileall.compile_dir(leafseg_core.__path__[0], quiet=1)  # as an installer does
    photos = [source.path for source in find_sources([folder])]
    with tempfile.TemporaryDirectory() as scratch:
        for is_iphone in (False, True):
            report_12_mp(spread_over(folder, 12), is_iphone, Path(scratch))
        report_single(photos[len(photos) // 2], Path(scratch))
        report_scan(photos[len(photos) // 2], Path(scratch))
        report_many(photos, count, Path(scratch))


if __name__ == "__main__":
    main()
