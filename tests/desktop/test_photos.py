import csv
import io
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageCms

from leafseg_core import segment
from leafseg_core.desktop.photos import PhotoError, decode_photo, read_photo
from tests import photo_files, pictures

COVERAGE = pictures.leaf()
RGB = pictures.photo((COVERAGE, pictures.GREEN))


def decoded(file, name="photo"):
    return decode_photo(io.BytesIO(file), name)


def test_every_way_of_saving_gives_the_same_pixels_and_area():
    area = segment(RGB).leaves[0].area_px
    for name, file in photo_files.in_colour(RGB).items():
        photo = decoded(file)
        assert (photo.width, photo.height) == (700, 525), name
        assert np.abs(photo.rgb - RGB.astype(int)).mean() < 2.5, name
        assert segment(photo).leaves[0].area_px == pytest.approx(area, rel=0.01), name


def test_a_profile_converts_every_pixel_as_littlecms_does():
    stored = np.random.default_rng(0).choice(np.uint8([0, 1, 90, 200, 255]), (301, 299, 3))
    stored[150:] = RGB[200:351, 200:499]
    profile = photo_files.swapped_profile()
    expected = ImageCms.profileToProfile(Image.fromarray(stored), io.BytesIO(profile), ImageCms.createProfile("sRGB"))
    assert np.array_equal(decoded(photo_files.saved(stored, "PNG", icc_profile=profile)).rgb, expected)


def test_grey_and_transparent_photos_give_the_same_area():
    for name, file in (photo_files.in_grey(RGB) | photo_files.cut_out(pictures.GREEN, COVERAGE)).items():
        assert segment(decoded(file)).leaves[0].area_px == pytest.approx(COVERAGE.sum(), rel=0.01), name


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_large_photo_is_reduced_but_keeps_its_own_size(kind):
    stored = Image.new("L", (4803, 101))
    stored.paste(255, (0, 0, 2400, 101))
    photo = decoded(photo_files.saved(stored, kind, exif=photo_files.exif(6)))
    assert (photo.width, photo.height, photo.rgb.shape) == (101, 4803, (1201, 26, 3))
    assert photo.rgb[:595].min() > 250
    assert photo.rgb[605:].max() < 5


def test_a_bad_file_is_named_with_its_cause(tmp_path):
    for name, (file, cause) in photo_files.unreadable(RGB).items():
        with pytest.raises(PhotoError, match=f"^{name}: .*{cause}"):
            decoded(file, name)
    with pytest.raises(PhotoError, match=r"absent\.jpg: No such file"):
        read_photo(tmp_path / "absent.jpg")


def test_a_broken_profile_is_ignored():
    assert (decoded(photo_files.saved(RGB, "PNG", icc_profile=b"nonsense")).rgb == RGB).all()


@pytest.mark.parametrize(
    ("kind", "options", "dpi"),
    [
        ("PNG", {"dpi": (300, 300)}, 300),
        ("JPEG", {"dpi": (600, 600)}, 600),
        ("TIFF", {"dpi": (150, 150)}, 150),
        ("PNG", {}, None),
        ("TIFF", {}, None),
        ("JPEG", {"dpi": (300, 300), "exif": photo_files.exif(camera=True)}, None),
    ],
)
def test_only_a_scan_has_a_dpi(kind, options, dpi):
    assert decoded(photo_files.saved(RGB[:8, :8], kind, **options)).dpi == dpi


def test_oblong_pixels_keep_both_resolutions_and_turn_with_the_photo():
    photo = decoded(photo_files.saved(RGB[:8, :8], "JPEG", dpi=(200, 100), exif=photo_files.exif(6)))
    assert (photo.dpi, photo.dpi_down) == (100, 200)


@pytest.mark.parametrize("kind", ["HEIF", "AVIF"])
def test_colours_that_are_stated_by_code_are_converted(kind):
    vivid = np.full((64, 64, 3), (40, 180, 30), np.uint8)
    assert decoded(photo_files.coded_as_p3(vivid, kind)).rgb[32, 32] == pytest.approx(vivid[0, 0], abs=8)


@pytest.mark.parametrize("mode", ["LAB", "YCbCr"])
def test_a_tiff_in_another_colour_space(mode):
    file = photo_files.saved(Image.fromarray(RGB).convert(mode), "TIFF", compression="tiff_lzw")
    assert np.abs(decoded(file).rgb - RGB.astype(int)).mean() < 2


@pytest.mark.parametrize("options", [{}, {"rowsperstrip": 7, "compression": "zlib"}, {"tile": (48, 512)}])
def test_a_tiff_that_is_reduced_in_bands_equals_one_reduced_whole(options):
    stored = np.random.default_rng(0).integers(0, 256, (601, 4803, 3), np.uint8)
    assert np.array_equal(decoded(photo_files.tiff_of(stored, **options)).rgb, Image.fromarray(stored).reduce(4))


@pytest.mark.parametrize(("kind", "options"), [("TIFF", {}), ("PDF", {"quality": 95})])
def test_each_page_is_read_with_its_resolution(kind, options):
    second = Image.fromarray(RGB[::-1, :600])
    file = photo_files.saved(RGB, kind, save_all=True, append_images=[second], dpi=(150, 150), **options)
    photo = read_photo(io.BytesIO(file), page=2)
    assert (photo.width, photo.height, photo.dpi) == (600, 525, 150)
    assert np.abs(photo.rgb - np.asarray(second, int)).mean() < 2
    with pytest.warns(UserWarning, match="has 2 pages"):
        assert read_photo(io.BytesIO(file)).width == 700
    with pytest.raises(PhotoError, match="no page 3"):
        read_photo(io.BytesIO(file), page=3)


def test_reading_photos_changes_nothing_in_pillow(tmp_path):
    (tmp_path / "a.heic").write_bytes(photo_files.saved(RGB[:64, :64], "HEIF"))
    script = """
import sys
from PIL import Image
before = Image.MAX_IMAGE_PIXELS, dict(Image.registered_extensions())
from leafseg_core.desktop.photos import read_photo
assert read_photo(sys.argv[1]).width == 64
assert before == (Image.MAX_IMAGE_PIXELS, Image.registered_extensions())
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.heic"], check=True)


def test_real_files_come_out_at_their_displayed_size(shared_data):
    with (shared_data / "formats/manifest.csv").open(encoding="utf-8") as manifest:
        for row in csv.DictReader(manifest):
            photo = read_photo(shared_data / "formats" / row["file"])
            assert f"{photo.width}x{photo.height}" == row["displayed_size"], row["file"]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "BMP", "GIF", "TIFF"])
def test_pillows_size_limit_does_not_apply_and_is_left_as_it_was(kind, monkeypatch):
    Image.new("RGB", (64, 48), "green").save(file := io.BytesIO(), kind)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1000)
    assert read_photo(file).rgb.shape == (48, 64, 3)
    assert Image.MAX_IMAGE_PIXELS == 1000


def test_a_200_megapixel_jpeg_is_read_and_a_larger_one_is_refused_by_its_size():
    def jpeg(size):
        Image.new("L", size).save(file := io.BytesIO(), "JPEG")
        return file

    assert read_photo(jpeg((16320, 12240))).width == 16320
    with pytest.raises(PhotoError, match="20000 x 15000 pixels is over the limit"):
        read_photo(jpeg((20000, 15000)))
