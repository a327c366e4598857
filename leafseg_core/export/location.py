"""Take the place where a photo was taken out of its file, and leave its pixels as they are."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress

from leafseg_core.export import png

GPS_TAG, EXIF_TAG, MAKER_NOTE_TAG, IPTC_TAG, PHOTOSHOP_TAG = 0x8825, 0x8769, 0x927C, 0x83BB, 0x8649
TYPE_BYTES = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4}  # the other TIFF types take one
XMP = re.compile(rb"<x:xmpmeta.*?</x:xmpmeta>|<rdf:RDF.*?</rdf:RDF>", re.DOTALL)
VIDEO_PLACE = re.compile(rb"\xa9xyz....([+-][-+.\d]+)", re.DOTALL)  # in a motion photo's film
JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
JPEG_KEPT = (b"JFIF\0", b"Exif\0", b"ICC_PROFILE\0", b"Adobe")


def without_location(file: bytes) -> bytes:
    """The file with no GPS tags, maker's notes, XMP, IPTC or text. Orientation, colour and time stay."""
    if file.startswith(b"\xff\xd8"):
        return b"".join(_jpeg_pieces(file))
    if file.startswith(png.SIGNATURE):
        return b"".join(_png_pieces(file))
    return _blanked(file)  # HEIC, AVIF, WebP and TIFF locate their parts by offset, so nothing may move


def _jpeg_pieces(file: bytes) -> Iterator[bytes]:
    """The first picture's segments. Phones append depth maps and films, which have tags of their own."""
    yield file[:2]
    at = 2
    while found := JPEG_MARKER.search(file, at):
        start, marker = found.start(), file[found.start() + 1]
        yield file[at:start]  # compressed pixels
        if marker == 0xD9:
            yield found[0]
            return
        at = start + 2 + int.from_bytes(file[start + 2 : start + 4])
        if marker < 0xE0:
            yield file[start:at]
        elif file.startswith(JPEG_KEPT, start + 4):
            yield _blanked(file[start:at])
    yield file[at:]


def _png_pieces(file: bytes) -> Iterator[bytes]:
    yield png.SIGNATURE
    at, kind = len(png.SIGNATURE), b""
    while at < len(file) and kind != b"IEND":
        end, kind = at + 12 + int.from_bytes(file[at : at + 4]), file[at + 4 : at + 8]
        if kind == b"eXIf":
            yield png.chunk(kind, _blanked(file[at + 8 : end - 4]))
        elif kind not in (b"tEXt", b"zTXt", b"iTXt"):
            yield file[at:end]
        at = end


def _blanked(data: bytes) -> bytes:
    """`data` at the same length, with the location overwritten in each EXIF block, XMP packet and film."""
    blank = bytearray(data)
    for signature, order in ((rb"II\*\0", "<"), (rb"MM\0\*", ">")):
        for found in re.finditer(signature, data):
            with suppress(struct.error):  # the signature also turns up by chance, among pixels
                _blank_exif(memoryview(blank)[found.start() :], order)
    for found in (*XMP.finditer(data), *VIDEO_PLACE.finditer(data)):
        start, end = found.span(found.lastindex or 0)
        blank[start:end] = b" " * (end - start)
    return bytes(blank)


def _blank_exif(block: memoryview, order: str) -> None:
    def directory(pointer: memoryview) -> tuple[memoryview, dict[int, memoryview]]:
        """A directory's own bytes, and the bytes of each tag's value."""
        (start,) = struct.unpack_from(order + "I", pointer)
        (count,) = struct.unpack_from(order + "H", block, start)
        values = {}
        for at in range(start + 2, start + 2 + 12 * count, 12):
            tag, kind, number, offset = struct.unpack_from(order + "HHII", block, at)
            if kind > max(TYPE_BYTES):
                break
            size = number * TYPE_BYTES.get(kind, 1)
            values[tag] = block[offset : offset + size] if size > 4 else block[at + 8 : at + 12]
        return block[start : start + 2 + 12 * count], values

    def erase(*places: memoryview | None) -> None:
        for place in filter(None, places):
            place[:] = bytes(len(place))

    _, tags = directory(block[4:])
    if GPS_TAG in tags:
        entries, values = directory(tags[GPS_TAG])
        erase(entries, *values.values())
    erase(tags.get(IPTC_TAG), tags.get(PHOTOSHOP_TAG))
    if EXIF_TAG in tags:
        erase(directory(tags[EXIF_TAG])[1].get(MAKER_NOTE_TAG))
