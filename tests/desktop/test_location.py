"""`export.location`, with Pillow as the oracle."""

import io
import struct

import pytest
from PIL import ExifTags, Image

from leafseg_core.desktop.photos import decode_photo
from leafseg_core.export.location import without_location
from tests import photo_files, pictures

RGB = pictures.photo((pictures.leaf((140, 105)), pictures.GREEN))
SECONDS = [struct.pack(f"{order}II", 617, 50) for order in "<>"]  # the latitude's 12.34, as it is stored


def check(file):
    clean = without_location(file)
    tags = Image.open(io.BytesIO(clean)).getexif()
    assert not tags.get_ifd(ExifTags.IFD.GPSInfo)
    assert not any(secret in clean for secret in (b"Secretville", b"iTXt", b"GPSLatitude", *SECONDS))
    before, after = (decode_photo(io.BytesIO(data), "photo") for data in (file, clean))
    assert (before.rgb == after.rgb).all()
    assert before.dpi == after.dpi
    return tags


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF"])
def test_the_place_goes_and_the_picture_and_time_stay(kind):
    file = photo_files.with_location(RGB, kind)
    assert any(seconds in file for seconds in SECONDS)
    assert check(file).get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] == "2026:05:17 09:30:00"


def test_a_motion_photos_film_says_no_place():
    film = b"\0\0\0\x26mpvd\0\0\0\x1e\xa9xyz\0\x12\x15\xc7+45.7700+004.8500/"
    for kind in ("JPEG", "HEIF"):
        assert b"45.77" not in without_location(photo_files.with_location(RGB, kind) + film)


def test_a_progressive_jpeg_with_no_tags_is_left_as_it_is():
    file = photo_files.saved(RGB, "JPEG", progressive=True, restart_marker_rows=1)
    assert without_location(file) == file


def test_real_files(shared_data):
    for path in (shared_data / "formats").glob("*/*"):
        check(path.read_bytes())
