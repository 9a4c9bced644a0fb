import json

import pytest
from numpy.random import default_rng

from device.captures import Frame
from device.recorder import Recorder
from lab.render import looks
from tableref.cli.main import main
from tableref.station.home import home
from vision import taught
from vision.networks import WEIGHTS
from vision.pieces import PieceReader
from vision.teaching import Prompt, Teaching

LETTERED = looks.lettered(default_rng(0), "purple")
NUMBERED = looks.d12(default_rng(1), colour="blue")
VALUES = list(range(1, 13))


@pytest.fixture
def showing(photograph):
    """Frames in which a die shows each of some values, seen at these moments of six seconds."""

    def film(die, values, moments=(0, 1)):
        pictures = [photograph((die, value, 56), spin=31 * value)[:, :200] for value in values]
        return [Frame(6 * n + at, one.copy()) for n, one in enumerate(pictures) for at in moments]

    return film


def recorded(frames, path):
    with Recorder(path, quality=20) as recorder:
        for frame in frames:
            recorder.write(frame)
    return str(path)


def read(picture):
    return [die.value if die.sure else None for die in PieceReader(home()).find(picture, ["d12"])]


def test_a_taught_die_is_read_until_it_is_forgotten(showing, photograph, tmp_path, capsys):
    lettered = photograph(*[(LETTERED, value, 50) for value in VALUES], spin=100, seed=1)
    numbered = photograph(*[(NUMBERED, value, 50) for value in VALUES])
    before = read(lettered), read(numbered)
    assert sum(seen == value for seen, value in zip(before[0], VALUES, strict=False)) < 4

    film = recorded(showing(LETTERED, VALUES, (0, 1, 5.5)), tmp_path / "faces.mp4")
    assert main(["teach", "--video", film, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"taught": {"sides": 12, "colour": "purple"}}
    after = read(lettered)
    assert all(seen in (value, None) for seen, value in zip(after, VALUES, strict=True))
    assert after.count(None) <= 2
    assert read(numbered) == before[1]

    assert main(["teach", "--forget"]) == 0
    assert read(lettered) == before[0]


def test_the_wrong_face_is_questioned_and_an_unturned_die_is_not_learnt_twice(reader, showing):
    teaching = Teaching(reader)
    said = [teaching.feed(one.at, one.image_bgr) for one in showing(NUMBERED, [1, 1, 1, 5, 2])]
    prompts = [Prompt("next", 2), Prompt("mistaken", 2, 5), Prompt("next", 3)]
    assert list(filter(None, said)) == prompts


def test_a_film_that_stops_short_teaches_nothing(showing, tmp_path, capsys):
    film = recorded(showing(NUMBERED, [1, 2]), tmp_path / "short.mp4")
    assert main(["teach", "--video", film]) == 2
    assert "short.mp4: showed no die lying still with 3 on top" in capsys.readouterr().err
    assert not (home() / taught.FILE).exists()


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1, "reader": "older", "dice": []}'])
def test_a_damaged_or_outdated_file_is_passed_over_with_a_warning(photograph, caplog, text):
    (home() / taught.FILE).write_text(text)
    assert read(photograph((NUMBERED, 8, 56))) == [8]
    assert "teach the dice again" in caplog.text


def test_taught_dice_are_known_by_the_released_reader_even_after_training(tmp_path):
    for name in ("finder", "poser", "squarer"):
        (tmp_path / f"{name}.onnx").symlink_to(WEIGHTS / f"{name}.onnx")
    (tmp_path / taught.NETWORK).symlink_to(WEIGHTS / "reader.onnx")
    (tmp_path / "reader.onnx").symlink_to(WEIGHTS / "poser.onnx")
    assert PieceReader().version == PieceReader(weights=tmp_path).version == "0a1081e9bc50e9e4"
