"""The species pack's file, as docs/species.md describes it: NumPy arrays and a JSON header in one ZIP.

It keeps each leaf's cut-out, and not only its signature, so that a later release with another network can read it.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from leafseg_core.leaflets.structure import ARRANGEMENTS
from leafseg_core.species.cutout import OUTLINE_POINTS, Cutout
from leafseg_core.species.ellipsoids import DESCRIPTORS
from leafseg_core.species.example import Example
from leafseg_core.species.model import shipped_model
from leafseg_core.species.names import Names
from leafseg_core.species.pack import Pack, learn
from leafseg_core.species.pose import FRAME

FORMAT, VERSION = "leafseg species pack", 1
MOST_LEAVES = 3000
MOST_BYTES = MOST_LEAVES * 60_000  # unpacked
OUTLINE_STEPS = 32  # for each pixel of the frame


@dataclass(frozen=True, eq=False)
class Lesson:
    """One labelled leaf."""

    names: Names
    example: Example
    signature: np.ndarray


def read_pack(data: bytes) -> Pack:
    """Raises ValueError, with the cause."""
    title, lessons = read_lessons(data)
    names, examples = [lesson.names for lesson in lessons], [lesson.example for lesson in lessons]
    return learn(title, names, examples, np.array([lesson.signature for lesson in lessons]), shipped_model().norms)


def write_pack(title: str, lessons: Sequence[Lesson]) -> bytes:
    if not 0 < len(lessons) <= MOST_LEAVES:
        raise ValueError(f"A pack holds 1 to {MOST_LEAVES:,} leaves, not {len(lessons):,}.")
    index = {names: number for number, names in enumerate(dict.fromkeys(lesson.names for lesson in lessons))}
    examples = [lesson.example for lesson in lessons]
    header = {
        "format": FORMAT,
        "version": VERSION,
        "title": title,
        "model": shipped_model().id,
        "species": [asdict(names) for names in index],
        "descriptors": [feature.name for feature in DESCRIPTORS],
        "leaves": [
            [index[lesson.names], each.arrangement, each.leaflet_count, round(float(each.heading), 4)]
            for lesson, each in zip(lessons, examples, strict=True)
        ],
    }
    outlines = np.rint(np.array([each.cutout.outline for each in examples]) * OUTLINE_STEPS)
    file = io.BytesIO()
    np.savez_compressed(
        file,
        header=np.frombuffer(json.dumps(header).encode(), np.uint8),
        outlines=outlines.clip(-32767, 32767).astype(np.int16),
        covers=np.array([each.cutout.cover for each in examples]),
        veins=np.array([each.cutout.veins for each in examples]),
        descriptors=np.array([each.descriptors for each in examples], np.float32),
        signatures=np.array([lesson.signature for lesson in lessons]),
    )
    return file.getvalue()


def read_lessons(data: bytes) -> tuple[str, list[Lesson]]:
    """The title and the leaves. Raises ValueError, with the cause."""
    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MOST_BYTES:
            raise _Refusal(f"This file is too large for a species pack, which holds up to {MOST_LEAVES:,} leaves.")
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as arrays:
            header = _header(arrays)
            return str(header["title"]), _lessons(header, arrays)
    except _Refusal as refusal:
        raise ValueError(str(refusal)) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        AttributeError,
        OverflowError,
        MemoryError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise ValueError("This is not a species pack, or it is damaged.") from error


class _Refusal(Exception):
    """A sound file that this release cannot use."""


def _header(arrays: np.lib.npyio.NpzFile) -> dict:
    header = json.loads(bytes(arrays["header"]))
    if header["format"] != FORMAT:
        raise ValueError(header["format"])
    if header["version"] > VERSION:
        raise _Refusal("This species pack is from a newer leafseg. Update leafseg to use it.")
    return header


def _lessons(header: dict, arrays: np.lib.npyio.NpzFile) -> list[Lesson]:
    model, count = shipped_model(), len(header["leaves"])

    def checked(name: str, dtype: type, *shape: int) -> np.ndarray:
        array = np.asarray(arrays[name])
        if array.dtype != dtype or array.shape != (count, *shape) or count == 0:
            raise ValueError(name)
        return array

    outlines = checked("outlines", np.int16, OUTLINE_POINTS, 2) * np.float32(1 / OUTLINE_STEPS)
    if not np.ptp(outlines, axis=1).any(axis=1).all():
        raise ValueError("outlines")
    cutouts = list(map(Cutout, outlines, checked("covers", np.uint8, *FRAME), checked("veins", np.int8, *FRAME)))
    stored = dict(
        zip(header["descriptors"], checked("descriptors", np.float32, len(header["descriptors"])).T, strict=True)
    )
    descriptors = np.transpose([stored.get(feature.name, np.full(count, np.nan)) for feature in DESCRIPTORS])
    if header["model"] == model.id:
        signatures = checked("signatures", np.int8, len(model.of_network.axes) + len(model.of_shape.axes))
    else:
        signatures = np.array([model.signature(cutout) for cutout in cutouts])

    species = [Names(**{key: name and str(name) for key, name in names.items()}) for names in header["species"]]
    lessons = []
    for row, (owner, arrangement, leaflets, heading) in enumerate(header["leaves"]):
        if arrangement not in ARRANGEMENTS or not np.isfinite(heading) or not species[owner].label:
            raise ValueError("leaves")
        example = Example(cutouts[row], heading, arrangement, int(leaflets or 0) or None, descriptors[row])
        lessons.append(Lesson(species[owner], example, signatures[row]))
    return lessons
