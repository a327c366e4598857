"""One picture, saved in each of the ways that people save photos."""

import io
import struct
import zlib

import numpy as np
import pillow_heif
import tifffile
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

from leafseg_core.export.png import SIGNATURE, chunk

LATITUDE = (45.0, 46.0, 12.34)
XMP = b'<x:xmpmeta xmlns:x="x"><rdf:RDF xmlns:rdf="r"><rdf:Description City="Secretville"/></rdf:RDF></x:xmpmeta>'
STORED_AS = {  # what a camera stores, for a viewer that obeys each orientation to show the picture upright
    2: np.fliplr,
    3: lambda rgb: np.rot90(rgb, 2),
    4: np.flipud,
    5: lambda rgb: rgb.transpose(1, 0, 2),
    6: np.rot90,
    7: lambda rgb: np.rot90(rgb, 2).transpose(1, 0, 2),
    8: lambda rgb: np.rot90(rgb, -1),
}


def saved(picture, kind, **options):
    pillow_heif.register_heif_opener()
    file = io.BytesIO()
    quick = {"HEIF": {"enc_params": {"preset": "ultrafast"}}, "AVIF": {"speed": 10}}.get(kind, {})
    image = Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture
    image.save(file, kind, **quick, **options)
    return file.getvalue()


def exif(orientation=1, *, camera=False):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    if camera:
        tags[ExifTags.IFD.GPSInfo] = {1: "N", 2: LATITUDE, 3: "E", 4: (4.0, 51.0, 0.0)}
        tags[ExifTags.IFD.Exif] = {
            ExifTags.Base.FNumber: 1.8,
            ExifTags.Base.DateTimeOriginal: "2026:05:17 09:30:00",
            ExifTags.Base.OffsetTimeOriginal: "+02:00",
            ExifTags.Base.MakerNote: b"Secretville, says the maker",
        }
    return tags.tobytes()


def with_location(rgb, kind):
    """A camera's photo that says where it was taken in every way that its format allows."""
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", XMP.decode(), zip=True)
    extras = {"PNG": {"pnginfo": text}, "TIFF": {}, "JPEG": {"xmp": XMP, "comment": "Secretville"}}
    return saved(STORED_AS[6](rgb), kind, exif=exif(6, camera=True), **extras.get(kind, {"xmp": XMP}))


def swapped_profile():
    """sRGB with its red and green exchanged: a reader that ignores profiles sees a red leaf."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"?XYZ").replace(b"gXYZ", b"rXYZ").replace(b"?XYZ", b"gXYZ")


def png_of(width, height, depth, colour_type, rows):
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows))
    return SIGNATURE + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def tiff_of(*pages, **options):
    file = io.BytesIO()
    with tifffile.TiffWriter(
        file, **{key: options.pop(key) for key in ("bigtiff", "byteorder") if key in options}
    ) as tiff:
        for page in pages:
            tiff.write(page, **options)
    return file.getvalue()


def coded_as_p3(rgb, kind):
    """Display P3, stated by its code and with no profile."""
    to_p3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])
    light = ((rgb / 255 + 0.055) / 1.055) ** 2.4 @ to_p3.T
    stored = np.uint8((1.055 * light ** (1 / 2.4) - 0.055) * 255 + 0.5)
    file = saved(
        stored, kind, quality=95, **({"save_nclx_profile": True, "color_primaries": 1} if kind == "HEIF" else {})
    )
    assert b"colrnclx\0\1" in file
    return file.replace(b"colrnclx\0\1", b"colrnclx\0\x0c")


def in_colour(rgb):
    """{name: file}. Each shows `rgb`."""
    image, (height, width, _) = Image.fromarray(rgb), rgb.shape
    swapped = {"picture": rgb[..., [1, 0, 2]], "icc_profile": swapped_profile(), "quality": 92}
    linear = PngImagePlugin.PngInfo()
    linear.add(b"gAMA", (100_000).to_bytes(4))
    deep = rgb.astype(np.uint16) * 256 + (np.arange(width) * 37 % 256)[:, None].astype(np.uint16)
    selection = np.dstack([rgb, np.zeros((height, width), np.uint8)])
    turned = [(6, kind) for kind in ("PNG", "WEBP", "AVIF", "HEIF", "TIFF")] + [(turn, "JPEG") for turn in STORED_AS]
    return {
        "CAPITALS.JPG": saved(rgb, "JPEG", quality=92),
        "progressive 葉 ورقة.jpeg": saved(rgb, "JPEG", quality=92, progressive=True),
        "cmyk.jpg": saved(image.convert("CMYK"), "JPEG", quality=92),
        "really-a-png.jpg": saved(rgb, "PNG"),
        "palette.png": saved(image.quantize(), "PNG"),
        "linear.png": saved(np.uint8(((rgb / 255 + 0.055) / 1.055) ** 2.4 * 255 + 0.5), "PNG", pnginfo=linear),
        "16-bit.png": png_of(width, height, 16, 2, [row.repeat(2).tobytes() for row in rgb]),
        "lzw.tif": saved(rgb, "TIFF", compression="tiff_lzw"),
        "16-bit-lzw.tif": tiff_of(deep, compression="lzw"),
        "big-endian-predictor.tif": tiff_of(deep, byteorder=">", compression="zlib", predictor=True, rowsperstrip=1),
        "big-endian.tif": tiff_of(deep, byteorder=">"),
        "bigtiff-tiles.tif": tiff_of(rgb, bigtiff=True, tile=(128, 128), compression="lzw", predictor=True),
        "planes.tif": tiff_of(np.moveaxis(rgb, 2, 0), photometric="rgb", planarconfig="separate", rowsperstrip=100),
        "float.tif": tiff_of(np.float32(rgb / 255), photometric="rgb"),
        "selection.tif": tiff_of(selection, photometric="rgb", extrasamples=["unspecified"]),
        "jpeg.tif": tiff_of(rgb, compression="jpeg", compressionargs={"level": 92}),
        "palette.tif": saved(image.quantize(), "TIFF"),
        "cmyk.tif": saved(image.convert("CMYK"), "TIFF", compression="packbits"),
        **{f"p3.{kind.lower()}": coded_as_p3(rgb, kind) for kind in ("HEIF", "AVIF")},
        "plain.bmp": saved(rgb, "BMP"),
        "tiles.heic": saved(STORED_AS[6](rgb), "HEIF", exif=exif(6), tile_size=128, quality=70),
        **{f"profile.{kind.lower()}": saved(kind=kind, **swapped) for kind in ("JPEG", "PNG", "WEBP", "AVIF", "HEIF")},
        "profile.tiff": saved(swapped["picture"], "TIFF", icc_profile=swapped["icc_profile"]),
        **{f"turn-{turn}.{kind.lower()}": saved(STORED_AS[turn](rgb), kind, exif=exif(turn)) for turn, kind in turned},
    }


def in_grey(rgb):
    grey = np.asarray(Image.fromarray(rgb).convert("L"))
    deep = grey.astype(np.uint16) * 257
    return {
        "grey.jpg": saved(grey, "JPEG", quality=92),
        "grey-16.png": saved(deep, "PNG"),
        "grey-16.tif": saved(deep, "TIFF"),
        "white-is-zero.tif": tiff_of(65535 - deep, photometric="miniswhite"),
        "group-4.tif": saved(grey > 140, "TIFF", compression="group4"),
    }


def cut_out(colour, coverage):
    """The leaf alone, on a transparent ground whose hidden colour is black."""
    rgba = np.dstack([(coverage[..., None] > 0) * colour, np.round(coverage * 255)]).astype(np.uint8)
    return {f"transparent.{kind.lower()}": saved(rgba, kind) for kind in ("PNG", "WEBP", "TIFF")}


def unreadable(rgb):
    """{name: (file, words of the cause)}."""
    whole = {kind: saved(rgb, kind) for kind in ("JPEG", "PNG", "WEBP", "AVIF", "TIFF")}
    whole["HEIF"] = saved(rgb, "HEIF", tile_size=128)
    return {
        "empty.jpg": (b"", "empty"),
        "words.png": (b"Not a picture at all.", "not a JPEG, PNG"),
        "preview.dng": (tiff_of(rgb[:64, :64], extratags=[(50706, "B", 4, (1, 4, 0, 0))]), "camera RAW"),
        "huge.png": (png_of(20_000, 15_000, 8, 2, []), "20000 x 15000 pixels is over the limit of 250 megapixels"),
        **{f"cut.{kind.lower()}": (file[: len(file) * 4 // 5], "damaged") for kind, file in whole.items()},
    }
