import json
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from numpy.random import default_rng
from PIL import ExifTags, Image

from lab.render import looks
from tableref.cli.main import main


@pytest.fixture(scope="module")
def picture(photograph):
    pieces = [
        (looks.d12(default_rng(1), colour="purple"), 8, 60),
        (looks.d6(default_rng(1), "white"), 3, 56),
        (looks.domino(default_rng(2), (6, 2)), None, 110),
        (looks.domino(default_rng(2), None), None, 110),
    ]
    return Image.fromarray(photograph(*pieces)[..., ::-1])


def see(capsys, *words):
    status = main(["see", "--json", *map(str, words)])
    out, err = capsys.readouterr()
    return status, [json.loads(line) for line in out.splitlines()], err.splitlines()


def values(line):
    dice = [[die["value"] for die in line[kind]] for kind in ("d12", "d6")]
    return *dice, [tile["halves"] for tile in line["dominoes"]], line["face_down"]


def on_its_side(picture, path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    picture.rotate(90, expand=True).save(path, exif=exif)


SAVERS = {
    "plain.jpg": Image.Image.save,
    "plain.webp": Image.Image.save,
    "phone.jpg": on_its_side,
    "phone.avif": on_its_side,
    "phone.HEIC": lambda picture, path: pillow_heif.from_pillow(picture).save(path, quality=90),
    "grey.png": lambda picture, path: picture.convert("L").save(path),
    "deep.png": lambda picture, path: cv2.imwrite(path, np.uint16(picture.convert("L")) * 257),
    "alpha.png": lambda picture, path: picture.convert("RGBA").save(path),
    "würfel cmyk.jpg": lambda picture, path: picture.convert("CMYK").save(path),
}


@pytest.mark.parametrize("name", SAVERS)
def test_a_photograph_is_read_however_it_was_saved(picture, tmp_path, capsys, name):
    SAVERS[name](picture, tmp_path / name)
    status, [line], errors = see(capsys, tmp_path / name)
    assert (status, errors, values(line)) == (0, [], ([8], [3], [[2, 6]], 1))
    assert line["d12"][0]["xy"] == pytest.approx([75, 120], abs=6)


def test_only_the_kind_asked_for_is_reported(picture, tmp_path, capsys):
    picture.save(tmp_path / "a.png")
    assert values(see(capsys, tmp_path / "a.png", "--pieces", "d6")[1][0]) == ([], [3], [], 0)


def test_drawing_never_overwrites_a_photograph(picture, tmp_path, capsys):
    picture.save(path := tmp_path / "a.png")
    before = path.read_bytes()
    assert see(capsys, path, "--draw", tmp_path)[0] == 0
    assert path.read_bytes() == before
    assert (cv2.imread(tmp_path / "a-2.png") != cv2.imread(path)).any()


def claiming_to_be(png, width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda png: b"", "is empty"),
        (lambda png: b"Ana rolls 8 4", "not a JPEG, PNG, WebP, HEIC or AVIF"),
        (lambda png: png[: len(png) // 2], "cut off"),
        (lambda png: claiming_to_be(png, 12000, 10000), "more than 110 megapixels"),
        (lambda png: claiming_to_be(png, 90000, 90000), "more than 110 megapixels"),
    ],
)
def test_a_bad_file_gets_one_line_and_the_rest_are_read(picture, tmp_path, capsys, spoil, cause):
    picture.save(good := tmp_path / "good.png")
    (bad := tmp_path / "bad.png").write_bytes(spoil(good.read_bytes()))
    status, lines, [error] = see(capsys, bad, good)
    assert (status, [line["file"] for line in lines]) == (2, [str(good)])
    assert str(bad) in error
    assert cause in error
