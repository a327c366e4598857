"""`leafseg teach`."""

import csv
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import click
from tqdm import tqdm

from leafseg_core.desktop.batch.files import whole_file
from leafseg_core.desktop.labelled import each_photo, labelled_photos, measured
from leafseg_core.desktop.options import FOLDER, OUT_FILE, jobs_option
from leafseg_core.desktop.photos import PhotoError, read_photo
from leafseg_core.export.teaching import lesson_of
from leafseg_core.species.names import Names, names_of
from leafseg_core.species.pack_file import MOST_LEAVES, Lesson, write_pack

FEW_LEAVES = 5


@click.command()
@click.argument("folder", type=FOLDER)
@click.option("--out", required=True, type=OUT_FILE, help="Such as park.leafpack.")
@click.option("--title", help="What the page calls the pack. [default: the folder's name]")
@jobs_option
def teach(folder: Path, out: Path, title: str | None, jobs: int) -> None:
    """Make a species pack from your own photos, for `analyze --pack` and the page.

    FOLDER holds one folder of photos for each tree, named after it. The largest leaf of each photo is learnt.
    FOLDER/names.csv may give each folder's `label` a scientific `name` and a `common_name`.
    """
    labels, names = labelled_photos(folder), _read_names(folder / "names.csv")
    if len(labels) > MOST_LEAVES:
        raise click.UsageError(f"A pack holds up to {MOST_LEAVES:,} leaves, and {folder} has {len(labels):,} photos.")
    lessons, unread = [], 0
    for label, (lesson, note, was_read) in zip(labels.values(), each_photo(_study, list(labels), jobs), strict=True):
        unread += not was_read
        if note:
            tqdm.write(note, sys.stderr)
        if lesson:
            lessons.append(replace(lesson, names=names.get(names_of(label).label) or names_of(label)))
    if not lessons:
        raise click.ClickException(f"No photo in {folder} shows a leaf, so no pack was made.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(out) as path:
            path.write_bytes(write_pack(title or folder.resolve().name, lessons))
    except OSError as error:
        raise click.ClickException(f"Cannot write {out}: {error.strerror}") from error

    counts = Counter(lesson.names.label for lesson in lessons)
    for label in dict.fromkeys(labels.values()):
        if (count := counts[names_of(label).label]) < FEW_LEAVES:
            click.echo(f"{label}: learnt from only {count} of the {FEW_LEAVES} or more leaves advised.", err=True)
    click.echo(f"Learnt {len(counts)} species from {len(lessons)} of {len(labels)} photos into {out}")
    sys.exit(1 if unread else 0)


def _study(path: Path) -> tuple[Lesson | None, str | None, bool]:
    """The lesson, anything to tell the user, and whether the file could be read."""
    try:
        analysis = measured(read_photo(path))
    except PhotoError as error:
        return None, str(error), False
    if not analysis.leaves:
        return None, f"{path}: left out, since no leaf was found.", True
    doubts = analysis.segmentation.warnings
    return (
        lesson_of(analysis, Names("")),
        f"{path}: learnt, but check it. {doubts[0].message}" if doubts else None,
        True,
    )


def _read_names(path: Path) -> dict[str, Names]:
    if not path.exists():
        return {}
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise click.UsageError(f'{path} is not in UTF-8. Save it as "CSV UTF-8".') from error
    rows = csv.DictReader(lines, delimiter=";" if lines and ";" in lines[0] else ",")  # as Excel saves it in France
    if "label" not in (rows.fieldnames or ()):
        raise click.UsageError(f"{path} must start with the line label,name,common_name.")
    filled = (row for row in rows if (row["label"] or "").strip())
    named = (names_of(row["label"], row.get("name"), row.get("common_name")) for row in filled)
    return {names.label: names for names in named}
