"""One photo to its result files, unless those of an earlier run still hold."""

import errno
import hashlib
import io
import json
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import leafseg_core
from leafseg_core.analysis import Edits, Stage, advance
from leafseg_core.desktop.backup import Backup, BackupError
from leafseg_core.desktop.batch.files import whole_file
from leafseg_core.desktop.batch.overlay import overlay_jpeg
from leafseg_core.desktop.batch.sources import JSON, MASK, OUTPUTS, OVERLAY, SVG, Source
from leafseg_core.desktop.photos import PhotoError, decode_photo, read_photo
from leafseg_core.export.columns import Json
from leafseg_core.export.png import mask_png
from leafseg_core.export.result import compact, result_json
from leafseg_core.export.svg import outline_svg
from leafseg_core.imaging.photo import Photo
from leafseg_core.outline.strokes import from_picture

if TYPE_CHECKING:
    from leafseg_core.species import Pack


class WriteError(Exception):
    """The results cannot be written, so the run stops."""


@dataclass(frozen=True)
class Outcome:
    name: str
    entry: Json  # as `export.tables` takes it
    reused: bool = False


@dataclass(frozen=True)
class Job:
    """The command's options, and the work that they ask for. It is sent to each worker."""

    until: Stage
    out: Path
    strokes: Path | None
    scale: Json | None = None
    packs: tuple[Path, ...] = ()
    with_built_in: bool = False

    def __call__(self, source: Source) -> Outcome:
        if self._would_replace_sidecar(source):
            message = f"{source.name}: {source.name}{JSON} is another program's file. Choose another --out"
            return Outcome(source.name, _entry(source, {}) | {"error": _printable(message)})
        record: Json = {}
        try:
            if source.record is None:
                with source.path.open("rb") as file:
                    return self._process(source, file, record)
            backup = _open_backup(source.path)
            record = backup.record(source.record)
            return self._process(source, io.BytesIO(backup.photo(source.record)), record)
        except (PhotoError, BackupError) as error:
            return self.failed(source, str(error), record)
        except OSError as error:
            return self.failed(source, f"{source.name}: {error.strerror}", record)
        except WriteError:
            raise
        except Exception as error:  # a fault that one photo brings out must not cost the other 9,999
            return self.failed(source, f"{source.name}: leafseg failed on this photo ({error!r})", record)

    def crashed(self, source: Source) -> Outcome:
        return self.failed(source, f"{source.name}: the process died on this photo, perhaps for lack of memory", {})

    def failed(self, source: Source, message: str, record: Json) -> Outcome:
        for ending in OUTPUTS:  # they belong to what the file once was
            with suppress(OSError):
                self._path(source, ending).unlink()
        return Outcome(source.name, _entry(source, record) | {"error": _printable(message)})

    def _process(self, source: Source, file: io.BufferedReader | io.BytesIO, record: Json) -> Outcome:
        edits = record.get("edits") or {}
        if self.scale:
            edits = edits | {"scale": self.scale}
        strokes = self._strokes_file(source)
        result = self._earlier_result(source)
        if result and result["fingerprint"] == self._fingerprint(file, edits, strokes):
            return Outcome(source.name, _entry(source, record) | {"result": _without_points(result)}, reused=True)

        photo = decode_photo(file, source.name)  # before any fingerprint, which would read a refused file whole
        corrections = Edits.from_json(edits)
        if strokes:
            corrections = replace(corrections, strokes=from_picture(_matching_picture(strokes, photo).rgb))
        analysis = advance(photo, corrections, self.until, load_packs(self.packs, self.with_built_in))
        result = result_json(analysis) | {"fingerprint": self._fingerprint(file, edits, strokes)}
        files = {MASK: mask_png(result), SVG: outline_svg(result).encode(), OVERLAY: overlay_jpeg(photo, result)}
        self._write(source, files | {JSON: compact(result).encode()})
        return Outcome(source.name, _entry(source, record) | {"result": _without_points(result)})

    def _would_replace_sidecar(self, source: Source) -> bool:
        """Photo libraries export a photo's details beside it, under the very name that its result takes."""
        path = self._path(source, JSON)
        with suppress(OSError):
            return path.samefile(f"{source.path}{JSON}") and b'"fingerprint"' not in path.read_bytes()
        return False

    def _strokes_file(self, source: Source) -> Path | None:
        if self.strokes is None:
            return None
        path = (self.strokes / source.name).with_suffix(".png")
        return path if path.exists() and not path.samefile(source.path) else None

    def _fingerprint(self, file: io.BufferedReader | io.BytesIO, edits: Json, strokes: Path | None) -> str:
        """Changes with anything that could change the result. Dates would miss a photo that was swapped."""
        file.seek(0)
        photo = hashlib.file_digest(file, "sha256").hexdigest()
        marks = strokes and hashlib.sha256(strokes.read_bytes()).hexdigest()
        inputs = [photo, marks, edits, self.until, self.with_built_in, _program_digest(self.packs)]
        return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()

    def _earlier_result(self, source: Source) -> Json | None:
        with suppress(OSError, ValueError, TypeError):
            result = json.loads(self._path(source, JSON).read_bytes())
            if "fingerprint" in result and all(self._path(source, end).exists() for end in OUTPUTS):
                return result
        return None

    def _write(self, source: Source, files: dict[str, bytes]) -> None:
        """The JSON vouches for the other files, so the old one goes first and the new one comes last."""
        try:
            self._path(source, JSON).parent.mkdir(parents=True, exist_ok=True)
            self._path(source, JSON).unlink(missing_ok=True)
            for ending, data in files.items():
                with whole_file(self._path(source, ending)) as path:
                    path.write_bytes(data)
        except OSError as error:
            if error.errno == errno.ENAMETOOLONG:  # this photo's own trouble
                raise
            raise WriteError(error.strerror) from error

    def _path(self, source: Source, ending: str) -> Path:
        return self.out / (source.name + ending)


@cache
def load_packs(paths: tuple[Path, ...], with_built_in: bool) -> tuple["Pack", ...]:
    """Raises ValueError."""
    if not paths:
        return ()
    from leafseg_core import species

    packs = [species.built_in_pack()] if with_built_in else []
    for path in paths:
        try:
            packs.append(species.read_pack(path.read_bytes()))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error
    return tuple(packs)


@cache
def _program_digest(packs: tuple[Path, ...]) -> str:
    """Of the code, the trained parameters and the packs: `leafseg train` changes results within one version."""
    package = Path(leafseg_core.__file__).parent
    digest = hashlib.sha256()
    for path in [*sorted({*package.rglob("*.py"), *package.glob("models/*.*")}), *packs]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


_open_backup = lru_cache(maxsize=1)(Backup)  # reading a large ZIP's directory again for each photo would be quadratic


def _matching_picture(path: Path, photo: Photo) -> Photo:
    picture = read_photo(path)
    if (picture.width, picture.height) != (photo.width, photo.height):
        raise PhotoError(
            f"{path}: the strokes are {picture.width} x {picture.height} pixels, "
            f"but their photo is {photo.width} x {photo.height}"
        )
    return picture


def _without_points(result: Json) -> Json:
    """They are most of a result, and no use to the parent process that it is copied to."""
    bulky = ("outline", "holes", "axis", "leaflets", "measured")
    return result | {"leaves": [{key: leaf[key] for key in leaf.keys() - bulky} for leaf in result["leaves"]]}


def _entry(source: Source, record: Json) -> Json:
    return record | {"file": _printable(source.name), "result": None, "error": None}


def _printable(text: str) -> str:
    """A file's name need not be valid Unicode."""
    return text.encode(errors="backslashreplace").decode()
