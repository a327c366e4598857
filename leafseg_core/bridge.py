"""What the page's worker calls: flat bytes and JSON in, JSON or flat bytes out."""

import importlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from leafseg_core.analysis import Analysis, Edits, Stage, advance
from leafseg_core.export.result import compact, result_text
from leafseg_core.imaging.photo import Photo, as_photo
from leafseg_core.outline.aiming import while_aiming


class Bridge:
    """The page's open photos, by key, each with its latest analysis so that an edit redoes only what it affects."""

    def __init__(self) -> None:
        self._photos: dict[int, Photo] = {}
        self._analyses: dict[int, Analysis] = {}
        self._packs: tuple = ()

    def open(self, key: int, rgba: memoryview, columns: int, width: int, height: int, dpi: float | None) -> None:
        """Take a canvas's pixels, `columns` wide, as a copy of a photo of `width` by `height`."""
        self.close(key)
        self._photos[key] = Photo(_rgb(rgba, columns), width, height, dpi)

    def close(self, key: int) -> None:
        self._photos.pop(key, None)
        self._analyses.pop(key, None)

    def advance(self, key: int, edits: str, until: Stage) -> str:
        previous = self._analyses.get(key)
        analysis = advance(self._photos[key], Edits.from_json(json.loads(edits)), until, self._packs, previous)
        self._analyses[key] = analysis
        return result_text(analysis)

    def aim(self, rgba: memoryview, columns: int) -> str:
        """The outline of one frame of the live view."""
        analysis = advance(as_photo(_rgb(rgba, columns)), Edits(), "outline")
        return result_text(replace(analysis, segmentation=while_aiming(analysis.segmentation)))

    def set_packs(self, packs: Iterable[memoryview | None]) -> None:
        """A null in place of a file stands for the built-in species."""
        from leafseg_core import species  # not at the top: the first outline need not wait for it

        self._packs = tuple(species.read_pack(bytes(pack)) if pack else species.built_in_pack() for pack in packs)

    def call(self, name: str, plain: str, binary: Mapping[str, memoryview], key: int | None = None) -> str | bytes:
        """Call a function of the core by its dotted name, with the analysis of photo `key` first if one is given."""
        module, _, function = f"leafseg_core.{name}".rpartition(".")
        first = () if key is None else (self._analyses[key],)
        keywords = json.loads(plain) | {keyword: bytes(data) for keyword, data in binary.items()}
        answer = getattr(importlib.import_module(module), function)(*first, **keywords)
        return answer if isinstance(answer, bytes) else compact(answer)


def _rgb(rgba: memoryview, columns: int) -> np.ndarray:
    return np.frombuffer(rgba, np.uint8).reshape(-1, columns, 4)[..., :3]
