"""`leafseg segment` and `leafseg analyze`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
from tqdm import tqdm

from leafseg_core.analysis import scale_edits
from leafseg_core.desktop.backup import BackupError
from leafseg_core.desktop.batch.contact_sheet import Card, card_of, summary, write_contact_sheet
from leafseg_core.desktop.batch.files import whole_file, whole_files
from leafseg_core.desktop.batch.job import Job, WriteError, load_packs
from leafseg_core.desktop.batch.pool import map_in_order
from leafseg_core.desktop.batch.sources import Source, find_sources
from leafseg_core.desktop.options import FOLDER, OUT_FOLDER, jobs_option
from leafseg_core.export.columns import Json
from leafseg_core.scale.spec import SPEC_HELP

CONTACT_SHEET = "contact-sheet.html"


def batch_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, readable=False, path_type=Path)),
        click.option("--out", required=True, type=OUT_FOLDER, help="Where results go."),
        click.option(
            "--strokes",
            type=FOLDER,
            help="Holds a/b.png for photo a/b.jpg, the same size: green marks leaf, red marks not leaf.",
        ),
        jobs_option,
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@batch_options
def segment(paths: tuple[Path, ...], out: Path, strokes: Path | None, jobs: int) -> None:
    """Outline the leaves in photos.

    Each of PATHS is a photo, a folder of photos or a notebook's ZIP. Run it again to resume.
    """
    sources = _find(paths, strokes)
    with _writing_to(out):
        cards = _run(Job("outline", out, strokes), sources, jobs)
    _finish(cards, out)


@click.command()
@batch_options
@click.option("--scale", metavar="SPEC", help=SPEC_HELP)
@click.option(
    "--pack",
    "packs",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A species pack from `leafseg teach`, to use in place of the built-in species. May be repeated.",
)
@click.option("--with-built-in", is_flag=True, help="Use the built-in species as well as the packs.")
def analyze(
    paths: tuple[Path, ...],
    out: Path,
    strokes: Path | None,
    jobs: int,
    scale: str | None,
    packs: tuple[Path, ...],
    with_built_in: bool,
) -> None:
    """Outline, measure and name the leaves in photos.

    Each of PATHS is a photo, a folder of photos or a notebook's ZIP. Run it again to resume.
    """
    from leafseg_core.export.spreadsheets import Spreadsheets  # imports every stage, which `segment` need not wait for

    try:
        job = Job("species", out, strokes, scale_edits(scale), packs, with_built_in)
        load_packs(packs, with_built_in)
    except ValueError as error:
        raise click.UsageError(str(error)) from error
    sources = _find(paths, strokes)
    with _writing_to(out), whole_files(out) as folder, Spreadsheets(folder) as tables:
        cards = _run(job, sources, jobs, tables.add)
    _finish(cards, out)


def _find(paths: tuple[Path, ...], strokes: Path | None) -> list[Source]:
    try:
        sources = find_sources(paths, strokes)
    except BackupError as error:
        raise click.ClickException(str(error)) from error
    if not sources:
        raise click.UsageError(f"There are no photos in {', '.join(map(str, paths))}.")
    return sources


@contextmanager
def _writing_to(out: Path) -> Iterator[None]:
    try:
        out.mkdir(parents=True, exist_ok=True)
        yield
    except (OSError, WriteError) as error:
        raise click.ClickException(f"Cannot write to {out}: {error}. Run it again to resume.") from error
    except KeyboardInterrupt:
        click.echo("\nStopped. Run it again to resume.", err=True)
        sys.exit(130)


def _run(job: Job, sources: list[Source], jobs: int, on_entry: Callable[[Json], None] | None = None) -> list[Card]:
    cards = []
    with closing(map_in_order(job, sources, min(jobs, len(sources)), job.crashed)) as outcomes:
        for outcome in tqdm(outcomes, total=len(sources), unit="photo", leave=False, disable=None):
            if not outcome.entry["result"]:
                tqdm.write(outcome.entry["error"], sys.stderr)
            if on_entry:
                on_entry(outcome.entry)
            cards.append(card_of(outcome))
    with whole_file(job.out / CONTACT_SHEET) as path:
        write_contact_sheet(cards, path)
    return cards


def _finish(cards: list[Card], out: Path) -> None:
    click.echo(f"{summary(cards)}.\nCheck the outlines in {out / CONTACT_SHEET}")
    if not all(card.picture for card in cards):
        sys.exit(1)
