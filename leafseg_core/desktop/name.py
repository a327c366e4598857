"""`leafseg name`."""

import json
import sys
from functools import partial
from pathlib import Path

import click

from leafseg_core.analysis import Edits, advance
from leafseg_core.desktop.batch.job import decoded, load_packs
from leafseg_core.desktop.batch.sources import Source, search
from leafseg_core.desktop.labelled import each_photo
from leafseg_core.desktop.options import jobs_option, species_options
from leafseg_core.desktop.photos import PhotoError
from leafseg_core.export.species import shortlist_json
from leafseg_core.species import Shortlist, name_together
from leafseg_core.species.edits import Language


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@species_options
@click.option("--json", "as_json", is_flag=True, help="Print the shortlist with the keys that `analyze` gives a leaf.")
@jobs_option
def name(
    paths: tuple[Path, ...],
    region: str | None,
    language: Language | None,
    packs: tuple[Path, ...],
    with_built_in: bool,
    as_json: bool,
    jobs: int,
) -> None:
    """Name one tree from all the leaves in its photos. Several leaves beat any one of them."""
    try:
        load_packs(packs, with_built_in)
    except ValueError as error:
        raise click.UsageError(str(error)) from error
    found = search(paths)
    edits = Edits(species={"region": region, "language": language})
    work = partial(_shortlists, edits=edits, packs=packs, with_built_in=with_built_in)
    answers = list(each_photo(work, found.sources, jobs))
    failures = [*found.failures, *(answer for answer in answers if isinstance(answer, str))]
    empty = [
        f"{source.name}: no leaf was found." for source, own in zip(found.sources, answers, strict=True) if not own
    ]
    for note in (*failures, *found.notes, *empty):
        click.echo(note, err=True)
    shortlists = [shortlist for answer in answers if not isinstance(answer, str) for shortlist in answer]
    if not shortlists:
        raise click.ClickException("There is no leaf to name.")
    tree = name_together(shortlists, language or "en")
    click.echo(json.dumps(shortlist_json(tree), ensure_ascii=False) if as_json else _described(tree, len(shortlists)))
    sys.exit(1 if failures else 0)


def _shortlists(source: Source, edits: Edits, packs: tuple[Path, ...], with_built_in: bool) -> list[Shortlist] | str:
    """Or why the photo could not be read."""
    try:
        analysis = advance(decoded(source), edits, "species", load_packs(packs, with_built_in))
    except (OSError, PhotoError) as error:
        return str(error)
    return [found.shortlist for found in analysis.leaves if found.shortlist]


def _described(tree: Shortlist, leaves: int) -> str:
    first = tree.candidates[0].names
    verdict = {
        "species": f"probably {first.common or first.name}",
        "genus": f"{tree.genus_common_name or tree.genus}, but which?",
        "unsure": "not sure",
        "unknown": "not like any tree in the list",
    }[tree.verdict]
    lines = [f"From {leaves} {'leaf' if leaves == 1 else 'leaves'}: {verdict}"]
    for each in tree.candidates:
        lines.append(
            f"{each.probability:4.0%}  {each.names.name}" + (f" ({each.names.common})" if each.names.common else "")
        )
        lines += [f"      {'+' if reason.agrees else '-'} {reason.text}" for reason in each.reasons]
    return "\n".join(lines)
