"""Find the photos that the command's paths stand for, and give each the name of its results."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from leafseg_core.desktop.backup import Backup
from leafseg_core.desktop.photos import SUFFIX

JSON, MASK, SVG, OVERLAY = OUTPUTS = (".json", ".mask.png", ".outline.svg", ".overlay.jpg")


@dataclass(frozen=True, slots=True)
class Source:
    """A photo file, or with `record` a photo in the notebook backup at `path`."""

    name: str
    path: Path
    record: str | None = None


def find_sources(paths: Sequence[Path], strokes: Path | None = None) -> list[Source]:
    """Each photo once, in name order. Raises BackupError."""
    found: dict[tuple[Path, str | None], Source] = {}
    for path in paths:
        for source in _sources_at(path.absolute(), strokes):
            if source.record or not _is_output(source.name):
                found.setdefault((source.path.parent.resolve() / source.path.name, source.record), source)
    if len({source.name.casefold() for source in found.values()}) == len(found):
        return list(found.values())

    # Two cameras' IMG_0001.jpg must not share results: name every photo from the folder that holds them all.
    root = os.path.commonpath([path.parent for path, _ in found])
    return [
        replace(source, name=(path / source.name if record else path).relative_to(root).as_posix())
        for (path, record), source in found.items()
    ]


def _sources_at(path: Path, strokes: Path | None) -> Iterator[Source]:
    if path.is_dir():
        for file in _photos_under(path, strokes.resolve() if strokes else None):
            yield Source(file.relative_to(path).as_posix(), file)
    elif path.suffix.lower() == ".zip":
        with Backup(path) as backup:
            yield from (Source(name, path, record) for record, name in backup.photo_names.items())
    else:
        yield Source(path.name, path)


def _photos_under(folder: Path, skipped: Path | None) -> Iterator[Path]:
    try:
        children = sorted(folder.iterdir())
    except OSError:
        yield folder  # reading it fails again, and is reported with the other failures
        return
    for child in children:
        if child.name.startswith("."):  # such as the "._IMG.jpg" that macOS leaves on memory cards
            continue
        if child.is_dir():
            if child.resolve() != skipped and not _leads_back(child):
                yield from _photos_under(child, skipped)
        elif SUFFIX.fullmatch(child.suffix):
            yield child


def _leads_back(folder: Path) -> bool:
    return folder.is_symlink() and any(folder.samefile(parent) for parent in folder.parents)


def _is_output(name: str) -> bool:
    return any(name.endswith(ending) and PurePath(name.removesuffix(ending)).suffix for ending in OUTPUTS)
