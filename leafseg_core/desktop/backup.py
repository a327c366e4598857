"""Read the ZIP that the page's notebook exports."""

import json
import zipfile
import zlib
from contextlib import AbstractContextManager
from pathlib import Path, PureWindowsPath

from leafseg_core.export.columns import Json
from leafseg_core.version import BACKUP_FORMAT, BACKUP_INDEX, BACKUP_VERSION


class BackupError(ValueError):
    """A backup, or a part of one, that cannot be read. The message names the file and the cause."""


class Backup(AbstractContextManager["Backup"]):
    """An open backup. `photo_names` maps each record's id to its photo's name under `photos/`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._zip = zipfile.ZipFile(path)
        except (OSError, zipfile.BadZipFile) as error:
            raise BackupError(f"{path}: not a ZIP file, or cut short ({error})") from error
        try:
            self.photo_names = self._read_index()
        except BackupError:
            self._zip.close()
            raise

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def record(self, record_id: str) -> Json:
        record = self._json(f"records/{record_id}.json")
        return record if self._shows_places else record | {"location": None}

    def photo(self, record_id: str) -> bytes:
        return self._read(f"photos/{self.photo_names[record_id]}")

    def _read_index(self) -> dict[str, str]:
        index = self._json(BACKUP_INDEX) if BACKUP_INDEX in self._zip.namelist() else {}
        if index.get("format") != BACKUP_FORMAT:
            raise BackupError(f"{self.path}: not a leafseg notebook. Unpack other ZIP files first")
        photos = index.get("photos", {})
        is_named = isinstance(photos, dict) and all(name and isinstance(name, str) for name in photos.values())
        if not (isinstance(index.get("version"), int) and is_named):
            raise BackupError(f"{self.path}: {BACKUP_INDEX} is damaged: it lacks its version or its list of photos")
        if index["version"] > BACKUP_VERSION:
            raise BackupError(f"{self.path}: saved by a newer leafseg. Update leafseg to read it")
        for name in photos.values():  # results are written under these names
            if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts:
                raise BackupError(f"{self.path}: the photo name {name!r} leads out of its folder")
        self._shows_places = index.get("places_in_tables", True)  # otherwise they are there only to be restored
        return photos

    def _json(self, member: str) -> Json:
        try:
            content = json.loads(self._read(member))
        except (json.JSONDecodeError, UnicodeDecodeError) as error:
            raise BackupError(f"{self.path}: {member} is damaged ({error})") from error
        if not isinstance(content, dict):
            raise BackupError(f"{self.path}: {member} is damaged (it holds no JSON object)")
        return content

    def _read(self, member: str) -> bytes:
        try:
            return self._zip.read(member)
        except (KeyError, EOFError, OSError, zipfile.BadZipFile, zlib.error) as error:
            raise BackupError(f"{self.path}: {member} is missing or damaged ({error})") from error
