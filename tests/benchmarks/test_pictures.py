"""The reader gives what a viewer shows, or an error that names the file."""

import io
import os
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from imagenet_wiki.benchmarks.features.pictures import (
    PictureInMemory,
    file_stamp,
    find_labelled_pictures,
    find_pictures,
    read_picture,
)
from imagenet_wiki.support import Error

NOISE = np.random.default_rng(0).integers(0, 256, (16, 12), np.uint8)
PHOTO = Image.fromarray(NOISE).resize((120, 160), Image.Resampling.BICUBIC)
GREY = np.asarray(PHOTO)


def read(content):
    picture = Path(content) if isinstance(content, str) else PictureInMemory(Path("it"), content)
    return read_picture(picture, 200)


def distance(image, wanted=GREY):
    assert image.mode == "RGB"
    return np.abs(np.asarray(image.convert("L"), float) - wanted).mean()


def encoded(image, kind="JPEG", **options):
    image.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


@pytest.mark.parametrize("suffix", [".jfif", ".ppm", ".jp2", ".HEIC", ".tga", ".avif"])
def test_formats(suffix):
    PHOTO.convert("RGB").save(f"a{suffix}")
    [path] = find_pictures([Path()])
    assert distance(read_picture(path, 200)) < 3


@pytest.mark.parametrize(
    ("dtype", "factor", "offset"),
    [
        *[(np.uint16, factor, 0) for factor in (1, 4, 16, 257)],
        (np.uint16, 4, 29_000),
        (np.int32, 2**23, 0),
        (np.float32, 1 / 255, 0),
        (np.float32, 1 / 64, -2),
    ],
)
def test_deep_pixels_are_scaled(dtype, factor, offset):
    values = (GREY.astype(float) * factor + offset).astype(dtype)
    assert distance(read(encoded(Image.fromarray(values), "TIFF"))) < 2
    assert distance(read(np.stack([values] * 3))) < 2


def test_a_hot_pixel_or_a_missing_value_sets_no_scale():
    values = GREY.astype(np.float32) * 4
    values[0, :2] = 65_535, np.nan
    assert distance(read(values)) < 2


def test_16_bit_colours_that_would_be_black_are_refused():
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 16, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(struct.pack(">B3H", 0, 900, 500, 100)))
    with pytest.raises(Error, match="nearly black"):
        read(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))


def test_transparency_is_laid_on_a_background_that_shows_it():
    black_ink, white_ink = (Image.new("LA", PHOTO.size, colour) for colour in ("black", "white"))
    black_ink.putalpha(ImageOps.invert(PHOTO))
    white_ink.putalpha(PHOTO)
    assert distance(read(encoded(black_ink, "PNG"))) < 1
    assert distance(read(white_ink)) < 1
    erased = np.dstack([GREY] * 3 + [np.zeros_like(GREY)])
    erased[:20, :20, 3] = 255
    assert np.asarray(read(erased))[20:].min() == 255
    assert distance(read(np.dstack([GREY / 255] * 3 + [np.ones(GREY.shape)]))) < 1


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "HEIF"])
def test_a_picture_is_turned_once(orientation, kind):
    (exif := Image.Exif())[274] = orientation
    wanted = ImageOps.exif_transpose(Image.open(io.BytesIO(encoded(PHOTO, "PNG", exif=exif))))
    data = encoded(PHOTO, kind, exif=exif.tobytes())
    assert distance(read(data), np.asarray(wanted)) < 4
    assert distance(read(Image.open(io.BytesIO(data))), np.asarray(wanted)) < 4


def test_a_mistyped_exif_field_is_passed_over():
    fields = struct.pack("<HHI4sHHI4s", 274, 3, 1, b"\6", 282, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + fields + bytes(4)
    assert distance(read(encoded(PHOTO.rotate(90, expand=True), exif=exif))) < 3


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_without_its_end_is_read_with_a_warning(progressive, capsys):
    whole = encoded(PHOTO, progressive=progressive)
    for data in (whole[:-2], whole[: len(whole) * 97 // 100]):
        image = read(data)
        assert distance(image, GREY[: image.height]) < 4
        assert "it is cut short" in capsys.readouterr().err


def test_what_cannot_be_read_is_named():
    Path("half.jpg").write_bytes((whole := encoded(PHOTO))[: len(whole) // 2])
    Path("loop.jpg").symlink_to("loop.jpg")
    Path("empty.png").touch()
    PHOTO.save("script.png", "EPS")
    os.mkfifo("pipe.jpg")
    paths = find_pictures([Path()])
    assert len(paths) == 5
    for path in paths:
        assert file_stamp(path)
        with pytest.raises(Error, match=f"Cannot read {path}"):
            read_picture(path, 200)
    for array in (np.zeros((9, 9, 9)), np.zeros(9), np.array([["a"]]), np.full((9, 9), np.nan)):
        with pytest.raises(Error, match="Cannot read it"):
            read(array)


def test_a_large_jpeg_shrinks_while_it_is_decoded_and_is_no_attack(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1_000_000)
    large = Image.new("L", (2400, 1600))
    assert read(encoded(large)).size == (300, 200)
    with pytest.raises(Error, match="only a JPEG may have over 2 megapixels"):
        read(encoded(large, "BMP"))


def test_folders_are_followed_through_links_and_without_a_systems_files(capsys):
    wanted = ["all/emu/1.jpg", "all/emu/site/2.jpg"]
    junk = ["all/emu/@eaDir/1.jpg/t.jpg", "all/#recycle/a.jpg", "all/$Recycle.Bin/S/a.jpg"]
    for path in map(Path, [*wanted, *junk, "elsewhere/3.jpg"]):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    Path("all/emu/site/linked").symlink_to("../../../elsewhere")
    Path("all/emu/up").symlink_to("../..")
    wanted.append("all/emu/site/linked/3.jpg")
    assert find_labelled_pictures(Path("all")) == dict.fromkeys(map(Path, wanted), "emu")
    assert "Skipped all/emu/up: it is a link back" in capsys.readouterr().err
