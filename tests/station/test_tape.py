"""A game that was recorded with its taps is refereed the same again."""

import json
from itertools import takewhile

import pytest

from speech.hearings import Command
from tableref.cli import results
from tableref.cli.main import main
from tableref.games.match import Back
from tableref.station import demo
from tableref.station.announcer import Announcer
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.station.recording import replay, taken


def test_pictures_sound_and_taps_give_the_same_rulings(tmp_path, capsys):
    recording, plan = demo.load("chase")
    taps = {17: Command("why"), 18: Command("undo"), 18.5: Command("score")}
    with Announcer() as announcer:
        loop = recording.loop(announcer, None)
        with loop.record(tmp_path / "game"):
            loop.start(plan)
            for capture in replay(loop, recording.captures()):
                if capture.at > min(taps):
                    loop.tell(None, taps.pop(min(taps)))
                if not taps:
                    break
            loop.step(taken(capture))
    live = results.result(loop.referee.umpire)
    assert "being recorded" in live["said"][0]["text"]
    assert any("Chloe is out" in line["text"] for line in live["said"]) and not live["out"]
    assert (tmp_path / "game").stat().st_mode & 0o077 == 0
    assert main(["replay", str(tmp_path / "game"), "--json"]) == 0
    again = json.loads(capsys.readouterr().out)
    assert [line["text"] for line in again["said"]] == [line["text"] for line in live["said"]]
    assert [call["verdict"] for call in again["calls"]] == [c["verdict"] for c in live["calls"]]


@pytest.fixture
def dealt(tmp_path):
    with Announcer() as announcer:
        loop = Loop(announcer, None, None, 1000)
        with loop.record(path := tmp_path / "game"):
            loop.start(
                Plan.read({"players": [*"ABCD"], "computers": dict.fromkeys("ABCD", "quick")})
            )
            for tenth in takewhile(lambda _: not loop.referee.umpire.game.over, range(9000)):
                loop.step(1000 + tenth / 10)
                if tenth == 50:
                    loop.move(Back(0))
    return path, results.result(loop.referee.umpire)


def test_a_dealt_game_is_dealt_the_same_again(dealt, capsys):
    path, result = dealt
    assert main(["replay", str(path), "--json"]) == 0
    assert result["winners"] and json.loads(capsys.readouterr().out) == result | {"engine": None}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[: len(data) // 2], "cut off"),
        (lambda data: data[:21], "cut off"),
        (lambda data: data.replace(b'"players"', b'"prayers"'), "damaged"),
        (lambda data: b"", "not made by run --record"),
    ],
)
def test_a_spoilt_recording_gets_one_line(dealt, capsys, spoil, cause):
    dealt[0].write_bytes(spoil(dealt[0].read_bytes()))
    assert main(["replay", str(dealt[0]), "--json"]) == 2
    out, error = capsys.readouterr()
    assert (out, cause in error, error.count("\n")) == ("", True, 1)


def test_no_file_is_written_over(dealt, capsys):
    before = dealt[0].read_bytes()
    words = ["--camera", "none", "--mic", "none", "--speaker", "none", "--record", str(dealt[0])]
    assert (main(["run", *words]), dealt[0].read_bytes()) == (2, before)
    assert "is there already" in capsys.readouterr().err
