import json

import pytest
import soundfile

from device.recorded import RecordedCamera, has_sound
from lab.chase.staging import shoot, staged
from lab.sound.soundtrack import soundtrack
from lab.sound.voices import ESPEAK, duration
from lab.table.actions import Speak
from lab.table.film import film
from tableref.cli.main import main

GAME = """
players Ana
1.0 Ana rolls 8 4
3.8 Ana says eight times four is thirty six
6.8 Ana says eight times four is thirty two
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, actions = tmp_path_factory.mktemp("game"), staged(GAME, ESPEAK, duration)
    sound = soundtrack([action for action in actions if isinstance(action, Speak)], 8, seed=1)
    shoot(folder / "game.mp4", film(actions[:1], 8, seed=1), sound)
    soundfile.write(folder / "game.wav", sound, 16000)
    (folder / "empty.mp4").touch()
    (folder / "notes.mp4").write_text("not a video")
    (folder / "cut.mp4").write_bytes((folder / "game.mp4").read_bytes()[:9000])
    return folder


def calls(capsys):
    game = json.loads(capsys.readouterr().out)
    return [(sorted(call["dice"] or ()), call["answer"], call["verdict"]) for call in game["calls"]]


def test_a_video_is_refereed_and_drawn_again_with_its_sound(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    assert (
        main(["replay", "--players", "Ana", "--video", "game.mp4", "--draw", "drawn.mp4", "--json"])
        == 0
    )
    assert calls(capsys) == [([4, 8], 36, "wrong"), ([4, 8], 32, "right")]
    assert has_sound(folder / "drawn.mp4")
    assert RecordedCamera(folder / "drawn.mp4").duration == pytest.approx(8, abs=0.3)


def test_with_sound_alone_only_the_arithmetic_is_judged(folder, capsys):
    assert main(["replay", "--players", "Ana", "--audio", str(folder / "game.wav"), "--json"]) == 0
    assert calls(capsys) == [([], 36, "wrong"), ([], 32, "right")]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--video missing.mp4", "missing.mp4"),
        ("--video empty.mp4", "empty.mp4"),
        ("--video notes.mp4", "notes.mp4"),
        ("--video cut.mp4", "cut.mp4"),
        ("--video game.wav", "game.wav"),
        ("--video game.mp4 --audio notes.mp4", "notes.mp4"),
        ("--video game.mp4 --mics uma8", "has 1 channels"),
        ("--video game.mp4 --draw game.mp4", "is the recording itself"),
        ("--video game.mp4 --draw drawn.txt", "drawn.txt"),
        ("--video game.mp4 --draw nowhere/drawn.mp4", "drawn.mp4"),
        ("--video game.mp4 --model nowhere", "nowhere"),
        ("--video game.mp4 --lives none", "lives takes"),
        ("--video game.mp4 --table Zed 7", "'Zed' is not playing"),
        ("", "--video"),
    ],
)
def test_bad_input_gets_one_line(folder, monkeypatch, capfd, flags, cause):
    monkeypatch.chdir(folder)
    assert main(f"replay --json --players Ana,Ben,Cy {flags}".split()) == 2
    out, error = capfd.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert cause in error
