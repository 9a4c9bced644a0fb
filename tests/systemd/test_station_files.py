import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import segno
from gpiozero.pins.mock import MockFactory

from lab.wiring import DIAGRAM, HEADER, diagram

ROOT = Path(__file__).parents[2]
SYSTEMD = ROOT / "systemd"


def run(*command, **env):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | env)


def test_the_unit_is_valid_and_its_exposure_is_4_at_most(tmp_path):
    text = (SYSTEMD / "tableref.service").read_text()
    unit = tmp_path / "tableref.service"
    unit.write_text(text.replace("/opt/tableref/current", sys.prefix))
    verified = run("systemd-analyze", "verify", unit)
    assert (verified.returncode, "tableref" in verified.stderr) == (0, False), verified.stderr
    rated = run("systemd-analyze", "security", "--offline=true", "--threshold=40", unit)
    assert rated.returncode == 0, rated.stdout


def test_the_shell_scripts_are_clean():
    checked = run(
        "shellcheck", *SYSTEMD.glob("*.sh"), *ROOT.glob("lab/*/*.sh"), ROOT / ".ci" / "run"
    )
    assert checked.returncode == 0, checked.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--hotsopt"], "not an option"),
        (["--hotspot"], "needs a value"),
        (["--hotspot", "England"], "two letters"),
        (["--hotspot", "uk"], "GB for the UK"),
        (["--name", "Room 4"], "small letters"),
        (["--model", "gone"], "not an unpacked Vosk model"),
    ],
)
def test_the_installer_refuses_a_mistyped_option_at_once(tmp_path, options, cause):
    # With only these programs in reach it could change nothing, even if it failed to refuse.
    for program in ("sh", "dirname", "cat", "grep", "tr"):
        (tmp_path / program).symlink_to(shutil.which(program))
    refused = run("sh", SYSTEMD / "install.sh", *options, PATH=str(tmp_path))
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert cause in refused.stderr


@pytest.mark.parametrize(("password", "codes"), [("", 1), ("k7mq2", 2)])
def test_the_card_opens_the_page_and_has_a_wifi_code_only_for_a_hotspot(password, codes):
    words = (SYSTEMD / "card.py", "https://room4.local/", "room4")
    card = run(sys.executable, *words, TABLE_CODE="ACEFHJ", WIFI_PASSWORD=password).stdout
    assert card.count("<svg") == codes
    assert all(words in card for words in ("https://room4.local/", "ACEFHJ", password))
    assert segno.make_qr("https://room4.local/?code=ACEFHJ").svg_inline(omitsize=True) in card


@pytest.mark.parametrize(
    ("words", "stops"),
    [
        ("doctor", True),
        ("demo", True),
        ("teach", True),
        ("settings rate=7", True),
        ("settings", False),
    ],
)
def test_the_service_makes_way_for_a_command_that_needs_its_parts(tmp_path, words, stops):
    stand_ins = {"id": "echo 0", "systemctl": 'echo "$*"', "runuser": "echo command"}
    for name, does in stand_ins.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{does}\n")
        (tmp_path / name).chmod(0o755)
    script = (SYSTEMD / "tableref.sh").read_text().replace("/var/lib/tableref", str(tmp_path))
    done = run(shutil.which("sh"), "-c", script, "tableref", *words.split(), PATH=str(tmp_path))
    around = ["stop tableref", "command", "--no-block start tableref"]
    assert done.stdout.splitlines()[-3:] == (around if stops else ["command"])


def test_the_wiring_diagram_shows_the_pin_plan_on_a_true_header():
    assert DIAGRAM.read_text(encoding="utf-8") == diagram(), "run python -m lab.wiring"
    pins = MockFactory(revision="c03114").board_info.headers["J8"].pins
    names = {"G": "GND", "3.3V": "3V3", "5V": "5V"}
    drawn = [names.get(use, f"GPIO{use}") for use in HEADER.split()]
    assert drawn == [pins[number].name for number in range(1, 41)]


def test_the_lock_file_names_no_address():
    assert "://" not in (ROOT / "requirements.lock").read_text()
