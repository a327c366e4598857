"""What a review does to a folder of results: open its photos, keep their corrections, and update the tables."""

import io
import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from leafseg_core.analysis import Edits, EditsJson, Stage
from leafseg_core.bridge import Bridge
from leafseg_core.desktop.batch.corrections import laid_over, read_corrections, save_corrections
from leafseg_core.desktop.batch.folder import Folder, printable
from leafseg_core.desktop.batch.job import decoded, edits_with, painted_strokes
from leafseg_core.desktop.batch.names import OVERLAY
from leafseg_core.desktop.batch.run import job_of, redo
from leafseg_core.desktop.batch.sources import Source
from leafseg_core.export.columns import Json
from leafseg_core.imaging.photo import Photo

KEPT_OPEN = 3  # photos; the editor closes the one before only when its work is over


@dataclass(frozen=True)
class OpenPhoto:
    source: Source
    photo: Photo
    photo_hash: str
    until: Stage
    base: Json  # the edits that the run's options, or a notebook's record, give it
    painted: np.ndarray | None


class Desk:
    """Photos go by their names on the contact sheet. Each method raises ValueError, FolderError or OSError."""

    def __init__(self, out: Path) -> None:
        self.out = out
        self.bridge = _FolderBridge(self)
        self._names: dict[str, str] = {}
        self._open: dict[str, OpenPhoto] = {}
        self._unpublished: set[str] = set()
        self._publishing = threading.Lock()

    def photos(self) -> list[Json]:
        """Each that was read, with whether it needs a look and whether it has had one."""
        with Folder.open(self.out) as folder:
            self._names = {printable(name): name for name in folder.names()}
            reviewed = folder.settings.get("reviewed", {})
            doubts = {name: _doubts(folder, name) for name in self._names.values()}
        return [
            {"name": printable(name), "is_doubtful": bool(codes), "is_reviewed": reviewed.get(name) == codes}
            for name, codes in doubts.items()
            if codes is not None
        ]

    def overlay(self, name: str) -> bytes:
        return (self.out / (self._own_name(name) + OVERLAY)).read_bytes()

    def describe(self, name: str) -> Json:
        """What the editor starts from."""
        self._open.pop(name, None)  # a run may have changed it since
        opened = self.opened(name)
        held = read_corrections(self.out, opened.source.name, opened.photo_hash)
        size = {"width": opened.photo.width, "height": opened.photo.height}
        return size | {"edits": laid_over(opened.base, held.edits), "until": opened.until}

    def picture(self, name: str) -> bytes:
        """Only to look at: the analysis has the file's own pixels."""
        file = io.BytesIO()
        Image.fromarray(self.opened(name).photo.rgb).save(file, "JPEG", quality=92)
        return file.getvalue()

    def save(self, name: str, edits: Json) -> None:
        """Keep what differs from the run's options, so that a later run may still change the rest."""
        opened = self.opened(name)
        own = {key: edit for key, edit in edits.items() if (edit or None) != (opened.base.get(key) or None)}
        save_corrections(self.out, opened.source.name, opened.photo_hash, own)
        self._unpublished.add(opened.source.name)

    def publish(self) -> None:
        """Analyse the corrected photos again, and rewrite the tables and the contact sheet."""
        with self._publishing:
            while self._unpublished:
                name = self._unpublished.pop()
                try:
                    with Folder.open(self.out) as folder:
                        if error := redo(folder, name).error:
                            raise ValueError(error)
                except BaseException:
                    self._unpublished.add(name)
                    raise

    def accept(self, name: str) -> None:
        """Note that a person has seen the photo's present warnings."""
        self.publish()
        name = self._own_name(name)
        with Folder.open(self.out) as folder:
            folder.settings.setdefault("reviewed", {})[name] = _doubts(folder, name)
            folder.save()

    def opened(self, name: str) -> OpenPhoto:
        opened = self._open.get(name) or self._read(self._own_name(name))
        self._open = dict(list((self._open | {name: opened}).items())[-KEPT_OPEN:])
        return opened

    def _own_name(self, name: str) -> str:
        if name not in self._names:
            self.photos()
        if name not in self._names:
            raise ValueError(f"{self.out} has no photo called {name}.")
        return self._names[name]

    def _read(self, name: str) -> OpenPhoto:
        with Folder.open(self.out) as folder:
            source = folder.source(name)
            if source is None or not source.path.exists():
                raise ValueError(f"{name} is not where it was. Run leafseg on the photo again, with the same --out.")
            job = job_of(folder, name)
        photo, photo_hash = decoded(source), source.photo_hash()
        strokes = read_corrections(self.out, name, photo_hash).strokes
        painted = painted_strokes(strokes, photo) if strokes else None
        return OpenPhoto(source, photo, photo_hash, job.until, job.base_edits(source.read_record(), strokes), painted)


def _doubts(folder: Folder, name: str) -> list[str] | None:
    """None for a photo with no result."""
    result = (folder.entry(name) or {}).get("result")
    return result and [warning["code"] for warning in result["warnings"]] + ["no-leaf"] * (not result["leaves"])


class _FolderBridge(Bridge):
    """Opens a photo by its name, so that the editor works on the very pixels that the command read."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._painted: dict[int, np.ndarray | None] = {}

    def open_named(self, key: int, name: str) -> None:
        self.close(key)
        opened = self._desk.opened(name)
        self._photos[key], self._painted[key] = opened.photo, opened.painted
        for old in list(self._photos)[: -2 * KEPT_OPEN]:  # a page that is left closes nothing
            self.close(old)

    def close(self, key: int) -> None:
        super().close(key)
        self._painted.pop(key, None)

    def _parse(self, key: int, edits: EditsJson) -> Edits:
        return edits_with(self._painted[key], edits, self._photos[key])
