"""A photo's corrections, which stay beside its results and hold on every later run."""

import json
from dataclasses import dataclass
from pathlib import Path

from leafseg_core.desktop.batch.files import whole_file
from leafseg_core.desktop.batch.names import EDITS, STROKES
from leafseg_core.desktop.photos import PhotoError
from leafseg_core.export.columns import Json

EDITS_VERSION = 1


@dataclass(frozen=True)
class Corrections:
    edits: Json
    strokes: Path | None = None  # a picture of them
    are_stale: bool = False  # there are some, but they were made on another photo of this name


def read_corrections(out: Path, name: str, photo_hash: str) -> Corrections:
    """Raises PhotoError: a result without its corrections would be wrong in silence."""
    path, strokes = out / (name + EDITS), out / (name + STROKES)
    try:
        saved: Json = json.loads(path.read_bytes()) if path.exists() else {"version": EDITS_VERSION, "edits": {}}
        is_newer, edits = saved["version"] > EDITS_VERSION, {**saved["edits"]}
    except (ValueError, TypeError, KeyError) as error:
        raise PhotoError(f"{name}: its corrections in {path} are damaged. Mend or delete that file") from error
    if is_newer:
        raise PhotoError(f"{name}: its corrections were saved by a newer leafseg. Update leafseg")
    if saved.get("photo_hash", photo_hash) != photo_hash:
        return Corrections({}, are_stale=True)
    return Corrections(edits, strokes if strokes.exists() else None)


def save_corrections(out: Path, name: str, photo_hash: str, edits: Json, strokes: Path | None = None) -> None:
    """`edits` replace the earlier ones. An earlier picture of strokes on this photo stays, unless one is given."""
    if read_corrections(out, name, photo_hash).are_stale:
        (out / (name + STROKES)).unlink(missing_ok=True)
    if strokes:
        with whole_file(out / (name + STROKES)) as path:
            path.write_bytes(strokes.read_bytes())
    with whole_file(out / (name + EDITS)) as path:
        path.write_text(json.dumps({"version": EDITS_VERSION, "photo_hash": photo_hash, "edits": edits}), "utf-8")


def laid_over(base: Json, top: Json) -> Json:
    """Edits, key by key. The species' are settings, so a region does not undo a confirmed name."""
    merged = base | top
    return (
        merged | {"species": base["species"] | top["species"]} if base.get("species") and top.get("species") else merged
    )
