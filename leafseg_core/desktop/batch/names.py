"""The names of the files in a folder of results."""

import re
from collections.abc import Collection

from leafseg_core.export.file_names import COCO as COCO
from leafseg_core.export.file_names import LABELS, cut_out_file, yolo_files
from leafseg_core.export.file_names import YOLO_DATA as YOLO_DATA

CONTACT_SHEET = "contact-sheet.html"

# Endings, after the photo's name.
JSON, MASK, SVG, OVERLAY = OUTPUTS = (".json", ".mask.png", ".outline.svg", ".overlay.jpg")
EDITS, STROKES = CORRECTIONS = (".edits.json", ".strokes.png")

OUR_PICTURE = re.compile(r".+\.[^.]+\.((mask|strokes|labels|leaf-\d+)\.png|(overlay|yolo)\.jpg|outline\.svg|json)")


def is_output(name: str) -> bool:
    return bool(OUR_PICTURE.fullmatch(name))


def exported_files(name: str, leaves: int, exports: Collection[str] = ("labels", "yolo", "cutouts")) -> list[str]:
    """What `--export` adds for a photo."""
    files = {
        "labels": [name + LABELS],
        "yolo": yolo_files(name),
        "cutouts": [cut_out_file(name, leaf) for leaf in range(1, leaves + 1)],
    }
    return [file for kind in exports for file in files.get(kind, ())]
