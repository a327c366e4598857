"""`leafseg segment` and `leafseg analyze`."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import get_args

import click

from leafseg_core.analysis import scale_edits
from leafseg_core.desktop.batch.contact_sheet import Card, summary
from leafseg_core.desktop.batch.folder import Folder, FolderError, printable
from leafseg_core.desktop.batch.job import Job, Outcome, WriteError, load_packs
from leafseg_core.desktop.batch.names import CONTACT_SHEET
from leafseg_core.desktop.batch.reports import FROM_CODES, report_files
from leafseg_core.desktop.batch.run import run
from leafseg_core.desktop.batch.sources import search, with_strokes
from leafseg_core.desktop.options import FOLDER, OUT_FOLDER, jobs_option, species_options
from leafseg_core.desktop.photos import read_photo
from leafseg_core.export.columns import Json
from leafseg_core.outline.result import Method
from leafseg_core.scale.spec import SPEC_HELP

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
MASK_EXPORTS = ("coco", "yolo", "labels", "cutouts")


def batch_options(*exports: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    options = (
        click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, readable=False, path_type=Path)),
        click.option("--out", required=True, type=OUT_FOLDER, help="Where results go. Later runs add to it."),
        click.option(
            "--strokes",
            type=FOLDER,
            help="Holds a/b.png for photo a/b.jpg, the same size: green marks leaf, red marks not leaf.",
        ),
        click.option(
            "--export", "exports", multiple=True, type=click.Choice(exports), help="Write this too. May be repeated."
        ),
        click.option(
            "--method",
            type=click.Choice(get_args(Method)),
            help="soares-jacobs outlines one leaf on light paper by their EM and graph cut. [default: networks]",
        ),
        jobs_option,
    )

    def decorated(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorated


@click.command()
@batch_options(*MASK_EXPORTS)
def segment(
    paths: tuple[Path, ...], out: Path, strokes: Path | None, exports: tuple[str, ...], method: str | None, jobs: int
) -> None:
    """Outline the leaves in photos.

    Each of PATHS is a photo, a folder of photos or a notebook's ZIP. Run it again to resume.
    """
    _batch(Job(out, "outline", _given({"method": method})), paths, strokes, jobs, exports)


@click.command()
@batch_options(*MASK_EXPORTS, "shapes")
@click.option("--scale", metavar="SPEC", help=SPEC_HELP)
@click.option(
    "--id",
    "id_pattern",
    metavar="PATTERN",
    help=f"A regular expression whose first group, in a photo's name, is its sample id; or '{FROM_CODES}', for a QR "
    "code or barcode in the photo. [default: plot3_tree2 for plot3_tree2-01.jpg]",
)
@click.option("--samples", type=FILE, help="Your CSV or Excel sheet, with a sample_id column and perhaps dry_mass_g.")
@click.option("--healthy", type=FILE, help="A picture of nothing but healthy tissue, cropped from one of the photos.")
@click.option("--diseased", type=FILE, help="The same of diseased tissue. Lesions are then found by these colours.")
@click.option("--skip", type=click.Choice(["species"]), help="Leave out a stage that you do not need.")
@species_options
def analyze(
    paths: tuple[Path, ...],
    out: Path,
    strokes: Path | None,
    exports: tuple[str, ...],
    method: str | None,
    jobs: int,
    scale: str | None,
    id_pattern: str | None,
    samples: Path | None,
    healthy: Path | None,
    diseased: Path | None,
    skip: str | None,
    packs: tuple[Path, ...],
    with_built_in: bool,
    region: str | None,
    language: str | None,
) -> None:
    """Outline, measure and name the leaves in photos.

    Each of PATHS is a photo, a folder of photos or a notebook's ZIP. Run it again to resume.
    """
    from leafseg_core.export import samples as sampling

    try:
        edits = {
            "method": method,
            "scale": scale_edits(scale),
            "palette": _palette(healthy, diseased),
            "species": _given({"region": region, "language": language}),
        }
        load_packs(packs, with_built_in)
        if id_pattern not in (None, FROM_CODES):
            sampling.id_pattern(id_pattern or "")
        if samples:
            sampling.SampleSheet.read(samples.read_bytes(), str(samples))
    except ValueError as error:
        raise click.UsageError(str(error)) from error
    job = Job(out, "traits" if skip else "species", _given(edits), packs, with_built_in)
    settings = {"has_tables": True, "id": id_pattern, "samples": samples and str(samples.resolve())}
    _batch(job, paths, strokes, jobs, exports, _given(settings))


def _palette(*swatches: Path | None) -> Json | None:
    from leafseg_core.traits.palette import Palette

    return asdict(Palette.of(*(read_photo(path).rgb if path else None for path in swatches))) if any(swatches) else None


def _given(options: Json) -> Json:
    return {key: value for key, value in options.items() if value}


def _batch(
    job: Job,
    paths: tuple[Path, ...],
    strokes: Path | None,
    jobs: int,
    exports: tuple[str, ...],
    settings: Json | None = None,
) -> None:
    """`settings` and `exports` are the whole folder's, so those of earlier runs hold unless they are given anew."""
    found = search(paths, strokes)
    _tell([*found.failures, *found.notes])
    if found.failures and not found.sources:
        sys.exit(1)
    if not found.sources:
        raise click.UsageError(f"There are no photos in {', '.join(map(str, paths))}.")
    with _writing_to(job.out) as folder:
        folder.settings |= (settings or {}) | {"exports": sorted({*folder.settings.get("exports", ()), *exports})}
        _tell(folder.check_free(report_files(folder.settings)))
        sources, notes = folder.place(found.sources)
        _tell(notes)
        if strokes:
            sources, notes = with_strokes(sources, [source.name for source in found.sources], strokes)
            _tell(notes)
        outcomes, cards, notes = run(folder, job, sources, jobs)
    _tell(notes)
    _sum_up(outcomes, cards, job.out)
    if found.failures or any(outcome.error for outcome in outcomes):
        sys.exit(1)


@contextmanager
def _writing_to(out: Path) -> Iterator[Folder]:
    try:
        with Folder.open(out, lambda: _tell([f"Waiting for another run in {out} to end."])) as folder:
            yield folder
    except FolderError as error:
        raise click.ClickException(str(error)) from error
    except (OSError, WriteError) as error:
        raise click.ClickException(f"Cannot write to {out}: {error}. Run it again to resume.") from error
    except KeyboardInterrupt:
        click.echo("\nStopped. Run it again to resume.", err=True)
        sys.exit(130)


def _tell(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(printable(note), err=True)


def _sum_up(outcomes: list[Outcome], cards: list[Card], out: Path) -> None:
    names = {outcome.name for outcome in outcomes}
    of_run = [card for card in cards if card.name in names]
    for message, photos in Counter(message for card in of_run for message in card.scale_doubts).most_common(5):
        _tell([f"{photos:,} photo{'s' * (photos > 1)}: {message}"])
    click.echo(f"{summary(of_run, sum(outcome.reused for outcome in outcomes))}.")
    if len(cards) > len(of_run):
        click.echo(f"With earlier runs, {out} holds {summary(cards)}.")
    click.echo(f"Check the outlines in {out / CONTACT_SHEET}")
