import argparse
import errno
import json
import os

import pytest

from device.panel import Pins
from tableref.cli import settings as command
from tableref.games.errors import BadInput
from tableref.station.settings import Settings, load, update


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("TABLEREF_HOME", str(tmp_path / "home"))
    return tmp_path / "home" / "settings.json"


def test_changes_add_up_and_come_back(file):
    assert load() == (Settings(), None)
    update(camera="pi", pins=Pins(red=5), game={"players": ["Zoë"]})
    update(size=(1280, 720), pins={"seats": [], "passive_buzzer": True})
    pins = Pins(red=5, seats=(), passive_buzzer=True)
    assert load() == (Settings("pi", size=(1280, 720), pins=pins, game={"players": ["Zoë"]}), None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_short_file_from_a_windows_editor_is_read(file, encoding):
    file.parent.mkdir()
    file.write_text('{"volume": 1,\r\n"pins": {"button": null}}', encoding)
    assert load() == (Settings(volume=1, pins=Pins(button=None)), None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged at line 1"),
        (b'{"rate": 15,\n"vol', "damaged at line 2"),
        (b"\x9f\xff\x81", "damaged"),
        (b"[]", "does not hold settings"),
        (b'{"version": 2}', "version 2"),
        (b'{"volum": 1}', "'volum' is not a setting"),
        (b'{"volume": NaN}', "from 0 to 1"),
        (b'{"pins": {"red": 12}}', "two parts"),
    ],
)
def test_a_damaged_file_is_set_aside_and_nothing_stored_is_lost(file, content, cause):
    good = update(camera="pi", game={"lives": 3})
    file.write_bytes(content)
    settings, fault = load()
    assert settings == good
    assert fault.startswith(f"{file}: ") and cause in fault and "last good" in fault
    assert file.with_name("settings.damaged-1.json").read_bytes() == content
    assert load() == (good, None)


def test_a_full_disk_leaves_the_old_settings(file, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    good = update(volume=0.5)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"cannot be written: No space.*settings\.json"):
        update(volume=0.1)
    assert load() == (good, None)
    assert len(list(file.parent.iterdir())) == 2


def test_whichever_command_sets_a_damaged_file_aside_says_so(file, caplog):
    update(camera="pi")
    file.write_text("{")
    assert update(rate=7).camera == "pi"
    assert "kept as settings.damaged-1.json" in caplog.text


def run(*changes, as_json=False):
    command.main(argparse.Namespace(changes=changes, json=as_json))


def test_the_command_takes_what_it_prints(file, capsys):
    run("camera=0", "size=1280x720", "pins.red=none", "pins.seats=13", "pins.passive_buzzer=True")
    wanted = Settings("0", size=(1280, 720), pins=Pins(red=None, seats=(13,), passive_buzzer=True))
    assert load()[0] == wanted
    run(*capsys.readouterr().out.split(), as_json=True)
    assert (load()[0], json.loads(capsys.readouterr().out)["camera"]) == (wanted, "0")


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("volume", "NAME=VALUE"),
        ("rate=fast", "1 to 60"),
        ("pins.blue=4", "not a"),
        ("pins=3", "by"),
        ("camera=USB camera", "give a number"),
    ],
)
def test_the_command_refuses_a_bad_change_and_stores_nothing(file, word, cause):
    with pytest.raises(BadInput, match=cause):
        run("camera=pi", word)
    assert not file.exists()
