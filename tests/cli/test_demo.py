"""The bundled demo, refereed from its pixels and samples, against the game it was made from."""

import json
import os
import subprocess
import sys
import zipfile
from itertools import takewhile

import pytest
from hatchling.builders.wheel import WheelBuilder

from tableref.cli.main import main
from tableref.station import demo, typed
from tableref.station.announcer import Announcer
from tableref.station.recording import replay

TRUTH = typed.play((demo.FOLDER / "chase.txt").read_text()).result()
BUZZER, GREEN, YELLOW, RED = 12, 23, 24, 25


def timeless(entries):
    return [{**entry, "at": None, "dice": sorted(entry.get("dice", ()))} for entry in entries]


def test_the_demo_is_small_and_shows_a_challenge_a_catch_and_a_final():
    assert sum(path.stat().st_size for path in demo.FOLDER.glob("chase.*")) < 4_000_000
    assert [out["why"] for out in TRUTH["out"]] == ["wrong call", "caught"]
    assert TRUTH["winners"]


def test_from_an_installed_wheel_the_referee_agrees_with_the_truth(tmp_path, pytestconfig):
    (wheel,) = WheelBuilder(str(pytestconfig.rootpath)).build(
        directory=str(tmp_path), versions=["standard"]
    )
    zipfile.ZipFile(wheel).extractall(installed := tmp_path / "installed")
    program = (
        "import device, speech, vision, tableref.cli.main as cli\n"
        f"assert all({str(installed)!r} in m.__file__ for m in (device, speech, vision, cli))\n"
        "raise SystemExit(cli.main())"
    )
    ran = subprocess.run(
        [sys.executable, "-c", program, "demo", "--fast", "--json"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(installed)},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    game = json.loads(ran.stdout)
    assert (game["engine"], game["simulated"], game["winners"]) == ("vosk", True, TRUTH["winners"])
    for field, slack in (("calls", 0.4), ("out", 1.5)):
        assert timeless(game[field]) == timeless(TRUTH[field])
        times = [entry["at"] for entry in TRUTH[field]]
        assert [entry["at"] for entry in game[field]] == pytest.approx(times, abs=slack)


@pytest.fixture
def no_model(monkeypatch):
    def offline(*_):
        raise OSError("there is no network")

    monkeypatch.setattr("speech.model.download", offline)
    monkeypatch.delenv("TABLEREF_MODEL")


def test_with_no_model_the_spotter_alone_referees_the_chase_to_its_winner(no_model, capsys, caplog):
    assert main(["demo", "--fast", "--json"]) == 0
    game = json.loads(capsys.readouterr().out)
    assert (game["engine"], game["winners"]) == ("spotter", TRUTH["winners"])
    for field in ("calls", "out"):
        assert timeless(game[field]) == timeless(TRUTH[field])
    assert caplog.text.count("hearing with the spotter alone") == 1


def test_the_dominoes_demo_needs_no_model(no_model, capsys):
    assert main(["demo", "--fast", "--json", "--game", "dominoes"]) == 0
    game = json.loads(capsys.readouterr().out)
    truth = typed.play((demo.FOLDER / "dominoes.txt").read_text()).result()
    for told in (game, truth):
        # A typed game has no times, and a camera gives two tiles in either order.
        told["verdicts"] = [v | {"at": 0, "tiles": sorted(v["tiles"])} for v in told["verdicts"]]
    assert truth["sheet"] and {field: game[field] for field in truth} == truth


def test_the_pins_keep_a_poker_face_until_the_challenge_is_settled():
    recording, plan = demo.load("chase")
    with Announcer() as announcer:
        loop = recording.loop(announcer, None)
        pins = [announcer.panel.factory.pin(pin) for pin in (BUZZER, GREEN, YELLOW, RED)]
        known, raised = [], {}

        def before():
            known[:] = [len(pin.states) - 1 for pin in pins]

        def after(signals):
            if cue := next((signal.cue for signal in signals if signal.cue), None):
                high = [
                    any(s.state for s in p.states[n:]) for p, n in zip(pins, known, strict=True)
                ]
                raised.setdefault(cue, high)

        loop.keepers.append(before)
        loop.watchers.append(after)
        loop.start(plan)
        for _ in replay(loop, takewhile(lambda capture: capture.at < 17, recording.captures())):
            pass
    buzzer, green, yellow, red = ({cue for cue in raised if raised[cue][n]} for n in range(4))
    assert list(raised) == ["go", "heard", "challenge", "out"]
    assert buzzer >= {"go", "challenge", "out"}
    assert ("go" in green, yellow >= {"heard", "challenge"}, red) == (True, True, {"out"})
