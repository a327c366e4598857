"""The notebook's exports, which the page feeds one record at a time: `start`, `add` for each, and a `finish_`.

An analysis arrives as the JSON text that the notebook stores. Parsed in the page, thousands of outlines would leave
more garbage than a phone has room for.
"""

import json
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from leafseg_core.export.columns import Json
from leafseg_core.export.location import without_location
from leafseg_core.export.png import mask_png
from leafseg_core.export.spreadsheets import Spreadsheets
from leafseg_core.export.svg import outline_svg
from leafseg_core.version import BACKUP_FORMAT, BACKUP_INDEX, BACKUP_VERSION


class _Pipe:
    """A file that holds only what was written since it was last drained."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: bytes, /) -> int:
        self._pieces.append(data)
        return len(data)

    def flush(self) -> None: ...

    def close(self) -> None: ...

    def drain(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


class _Export:
    def __init__(self, with_location: bool) -> None:
        self.with_location = with_location
        self.resources = ExitStack()
        self.folder = Path(self.resources.enter_context(TemporaryDirectory()))
        self.tables = self.resources.enter_context(Spreadsheets(self.folder, in_memory=True))
        self.pipe = _Pipe()
        self.zip = self.resources.enter_context(ZipFile(self.pipe, "w"))

    def write(self, name: str, data: bytes | str) -> None:
        """Text is compressed. Pictures and workbooks are so already."""
        member = ZipInfo(name, time.localtime()[:6])
        member.external_attr = 0o644 << 16
        self.zip.writestr(member, data, ZIP_DEFLATED if isinstance(data, str) else ZIP_STORED, compresslevel=1)


_running: dict[str, _Export] = {}


def start(key: str, with_location: bool) -> None:
    """Begin an export, and drop any that was cancelled."""
    while _running:
        _running.popitem()[1].resources.close()
    _running[key] = _Export(with_location)


def add(key: str, record: Json, analysis: bytes, name: str = "", photo: bytes = b"", thumbnail: bytes = b"") -> bytes:
    """Add a record to the tables, and with a `photo` to the backup too, as `name`. Gives the ZIP's next bytes."""
    export = _export(key)
    entry = record | json.loads(analysis)
    if not export.with_location:
        # With no time of change, the missing place will not erase the place that a notebook has.
        entry["location"] = None
        entry["changed"].pop("location", None)
    result = entry["result"]
    export.tables.add(entry | {"file": name or entry["file"], "error": None if result else "Not analysed yet."})
    if photo:
        export.write(f"records/{entry['id']}.json", json.dumps(entry, separators=(",", ":")))
        export.write(f"photos/{name}", photo if export.with_location else without_location(photo))
        if thumbnail:
            export.write(f"records/{entry['id']}.jpg", thumbnail)
        if result:
            export.write(f"masks/{name}.mask.png", mask_png(result))
            export.write(f"outlines/{name}.outline.svg", outline_svg(result))
    return export.pipe.drain()


def finish_table(key: str, name: str) -> bytes:
    """leaves.csv or leaves.xlsx."""
    export = _export(key)
    with _running.pop(key).resources:
        export.tables.close()
        return (export.folder / name).read_bytes()


def finish_backup(key: str, collections: list[Json], photos: dict[str, str]) -> bytes:
    """The ZIP's last bytes."""
    export = _export(key)
    with _running.pop(key).resources:
        export.tables.close()
        for path in sorted(export.folder.iterdir()):
            export.write(path.name, path.read_bytes())
        index = {"format": BACKUP_FORMAT, "version": BACKUP_VERSION, "collections": collections, "photos": photos}
        export.write(BACKUP_INDEX, json.dumps(index, indent=1))
    return export.pipe.drain()


def _export(key: str) -> _Export:
    if key not in _running:
        raise ValueError("The export was interrupted. Try again.")
    return _running[key]
