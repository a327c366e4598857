"""The notebook's exports, which the page feeds one record at a time.

An entry is a record with its `edits` and `result`. Each `add` gives the file's next bytes, and `finish` the last.
"""

import json
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, TypedDict

import numpy as np

from leafseg_core.export import annotations, file_names
from leafseg_core.export.columns import Json, listed
from leafseg_core.export.location import without_location
from leafseg_core.export.png import mask_png
from leafseg_core.export.samples import SampleSheet
from leafseg_core.export.shape_report import shape_report
from leafseg_core.export.shapes import Shapes
from leafseg_core.export.spreadsheets import Spreadsheets
from leafseg_core.export.svg import outline_svg
from leafseg_core.export.zip_stream import ZipStream
from leafseg_core.imaging.photo import Photo
from leafseg_core.version import BACKUP_FORMAT, BACKUP_INDEX, BACKUP_VERSION

Kind = Literal["leaves.xlsx", "leaves.csv", "samples.csv", "methods.txt", "backup", "shapes", "masks"]


class Pictures(TypedDict, total=False):
    """What a ZIP needs of a record besides its entry."""

    name: str  # unique within the export
    photo: bytes  # for a backup, the user's file; for masks, an upright JPEG
    thumbnail: bytes
    rgba: bytes  # for masks, a canvas's pixels
    columns: int


class UserFile(TypedDict):
    name: str
    data: bytes


class Export:
    def add(self, entry: Json, pictures: Pictures) -> bytes:
        raise NotImplementedError

    def finish(self, index: Json, files: dict[str, bytes]) -> bytes:
        """A backup takes `index` into its own, and `files` as they are."""
        raise NotImplementedError

    def notes(self) -> list[str]:
        """What the user should know of the finished file."""
        return []

    def close(self) -> None:
        """Free what an export that is given up holds."""


def start(kind: Kind, with_location: bool, sheet: UserFile | None = None) -> Export:
    """Raises ValueError for a `sheet` that cannot be joined."""
    match kind:
        case "backup":
            return _Backup(with_location)
        case "shapes":
            return _Shapes()
        case "masks":
            return _Masks()
    return _Table(kind, with_location, SampleSheet.read(sheet["data"], sheet["name"]) if sheet else None)


class _Table(Export):
    """One of the files that `Spreadsheets` writes. Places are in it only while location is on."""

    def __init__(self, name: str, with_location: bool, sheet: SampleSheet | None = None) -> None:
        self._name, self._with_location, self._resources = name, with_location, ExitStack()
        self._folder = Path(self._resources.enter_context(TemporaryDirectory()))
        self._tables = self._resources.enter_context(Spreadsheets(self._folder, in_memory=True, sheet=sheet))

    def add(self, entry: Json, pictures: Pictures) -> bytes:
        names = {"file": pictures.get("name", entry["file"]), "original_file": entry["file"]}
        place = entry["location"] if self._with_location else None
        self._tables.add(entry | names | {"location": place, "error": None if entry["result"] else "Not analysed yet."})
        return b""

    def finish(self, index: Json, files: dict[str, bytes]) -> bytes:
        return self.all_files()[self._name]

    def all_files(self) -> dict[str, bytes]:
        with self._resources:
            self._tables.close()
            return {path.name: path.read_bytes() for path in sorted(self._folder.iterdir())}

    def notes(self) -> list[str]:
        samples = self._tables.samples
        return samples.notes() if self._name == "samples.csv" or (samples.sheet and self._name == "leaves.xlsx") else []

    def close(self) -> None:
        self._resources.close()


class _Backup(Export):
    """It keeps the bin, and every place that the user recorded. Its tables have neither, unless location is on."""

    def __init__(self, with_location: bool) -> None:
        self._with_location, self._zip, self._tables = with_location, ZipStream(), _Table("", with_location)

    def add(self, entry: Json, pictures: Pictures) -> bytes:
        name, photo, result = pictures["name"], pictures["photo"], entry["result"]
        self._zip.write(f"records/{entry['id']}.json", json.dumps(entry, separators=(",", ":")))
        if pictures["thumbnail"]:
            self._zip.write(f"records/{entry['id']}.jpg", pictures["thumbnail"])
        folder, keeps_tags = "bin" if entry["deleted"] else "photos", self._with_location or entry["location"]
        self._zip.write(f"{folder}/{name}", photo if keeps_tags else without_location(photo))
        if not entry["deleted"]:
            self._tables.add(entry, pictures)
            if result:
                self._zip.write(f"masks/{name}.mask.png", mask_png(result))
                self._zip.write(f"outlines/{name}.outline.svg", outline_svg(result))
        return self._zip.drain()

    def finish(self, index: Json, files: dict[str, bytes]) -> bytes:
        for name, data in (self._tables.all_files() | files).items():
            self._zip.write(name, data)
        about = {"format": BACKUP_FORMAT, "version": BACKUP_VERSION, "places_in_tables": self._with_location}
        self._zip.write(BACKUP_INDEX, json.dumps(about | index, indent=1))
        return self._zip.close()

    def close(self) -> None:
        self._tables.close()


class _Shapes(Export):
    def __init__(self) -> None:
        self._shapes = Shapes()

    def add(self, entry: Json, pictures: Pictures) -> bytes:
        # One collection's folders are its groups, as they are for the command.
        self._shapes.add(entry | {"file": pictures["name"], "collection": None})
        return b""

    def finish(self, index: Json, files: dict[str, bytes]) -> bytes:
        archive = ZipStream()
        for name, data in self._shapes.files().items():
            archive.write(name, data.decode())
        if report := shape_report(self._shapes):
            head = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Shapes</title>'
            archive.write("shapes.html", f'{head}<body style="font:15px system-ui">{report}</html>')
        return archive.close()

    def notes(self) -> list[str]:
        return self._shapes.notes()


class _Masks(Export):
    def __init__(self) -> None:
        self._zip, self._coco = ZipStream(), annotations.Coco()
        self._waiting: list[str] = []

    def add(self, entry: Json, pictures: Pictures) -> bytes:
        name, result = pictures["name"], entry["result"]
        if not result:
            self._waiting.append(name)
            return b""
        self._coco.add(entry | {"file": name})
        self._zip.write(name + file_names.LABELS, annotations.labels_png(result))
        picture_file, labels_file = file_names.yolo_files(name)
        self._zip.write(picture_file, pictures["photo"])
        self._zip.write(labels_file, annotations.yolo_labels(result))
        rgb = np.frombuffer(pictures["rgba"], np.uint8).reshape(-1, pictures["columns"], 4)[..., :3]
        photo = Photo(rgb, result["width"], result["height"])
        for number, leaf in enumerate(result["leaves"], 1):
            self._zip.write(file_names.cut_out_file(name, number), annotations.cut_out_png(photo, leaf))
        return self._zip.drain()

    def finish(self, index: Json, files: dict[str, bytes]) -> bytes:
        self._zip.write(file_names.COCO, self._coco.text())
        self._zip.write(file_names.YOLO_DATA, annotations.YOLO_DATA)
        return self._zip.close()

    def notes(self) -> list[str]:
        return [f"Not analysed yet, and so left out: {listed(self._waiting)}."] if self._waiting else []
