"""The notebook's exports, which the page feeds one record at a time.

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


class NotebookExport:
    """One export: `add` each record, then call one `finish_` method, or `close` to give up."""

    def __init__(self, with_location: bool) -> None:
        self._with_location = with_location
        self._resources = ExitStack()
        self._folder = Path(self._resources.enter_context(TemporaryDirectory()))
        self._tables = self._resources.enter_context(Spreadsheets(self._folder, in_memory=True))
        self._pipe = _Pipe()
        self._zip = self._resources.enter_context(ZipFile(self._pipe, "w"))

    def add(self, record: Json, analysis: bytes, name: str = "", photo: bytes = b"", thumbnail: bytes = b"") -> bytes:
        """Add a record to the tables, and with a `photo` to the backup too, as `name`. Gives the ZIP's next bytes.

        A backup keeps the bin, and every place that the user recorded. The tables have neither, unless location is on.
        """
        entry = record | json.loads(analysis)
        result = entry["result"]
        if not entry["deleted"]:
            place = entry["location"] if self._with_location else None
            names = {"file": name or entry["file"], "original_file": entry["file"]}
            self._tables.add(entry | names | {"location": place, "error": None if result else "Not analysed yet."})
        if photo:
            self._write(f"records/{entry['id']}.json", json.dumps(entry, separators=(",", ":")))
            keeps_tags = self._with_location or entry["location"]
            self._write(
                f"{'bin' if entry['deleted'] else 'photos'}/{name}", photo if keeps_tags else without_location(photo)
            )
            if thumbnail:
                self._write(f"records/{entry['id']}.jpg", thumbnail)
            if result and not entry["deleted"]:
                self._write(f"masks/{name}.mask.png", mask_png(result))
                self._write(f"outlines/{name}.outline.svg", outline_svg(result))
        return self._pipe.drain()

    def finish_table(self, name: str) -> bytes:
        """leaves.csv or leaves.xlsx."""
        with self._resources:
            self._tables.close()
            return (self._folder / name).read_bytes()

    def finish_backup(self, contents: Json, files: dict[str, bytes]) -> bytes:
        """The ZIP's last bytes. `contents` go into its index, and `files` into it as they are."""
        with self._resources:
            self._tables.close()
            for path in sorted(self._folder.iterdir()):
                self._write(path.name, path.read_bytes())
            for name, data in files.items():
                self._write(name, data)
            index = {"format": BACKUP_FORMAT, "version": BACKUP_VERSION, "places_in_tables": self._with_location}
            self._write(BACKUP_INDEX, json.dumps(index | contents, indent=1))
        return self._pipe.drain()

    def close(self) -> None:
        self._resources.close()

    def _write(self, name: str, data: bytes | str) -> None:
        """Text is compressed. Pictures and workbooks are so already."""
        member = ZipInfo(name, time.localtime()[:6])
        member.external_attr = 0o644 << 16
        self._zip.writestr(member, data, ZIP_DEFLATED if isinstance(data, str) else ZIP_STORED, compresslevel=1)
