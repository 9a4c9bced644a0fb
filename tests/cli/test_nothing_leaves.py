"""The commands under strace, which also sees what native libraries write and where they connect."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tableref.station.demo import FOLDER as DEMO
from tableref.web.guard import STATIC

CALLS = "connect,sendto,sendmsg,sendmmsg,openat,mkdir,mkdirat,symlink,symlinkat,rename,renameat"
TABLEREF = ("-c", "from tableref.cli.main import main; raise SystemExit(main())")
COMMANDS = {
    "see": ("see", STATIC / "samples/dice.jpg"),
    "hear": ("hear", STATIC / "samples/calls.mp3"),
    "replay": ("replay", "--audio", STATIC / "samples/calls.mp3", "--players", "Ana", "--save"),
    "script": ("script", DEMO / "chase.txt", "--save"),
    "roster": ("roster", "import", "-"),
    "report": ("report",),
    "settings": ("settings", "volume=0.5"),
    "doctor": ("doctor", "--quick"),
    "run": ("run", "--camera", "none", "--port", "0", "--players", "Ana"),
}


@pytest.fixture
def strays(tmp_path):
    """Runs Python, and returns what it did outside its folder."""
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    user, scratch, trace = tmp_path / "user", tmp_path / "scratch", tmp_path / "trace"
    user.mkdir()
    scratch.mkdir()
    env = {
        name: os.environ[name]
        for name in ("PATH", "TABLEREF_HOME", "TABLEREF_MODEL", "TABLEREF_VOICE")
    }
    env |= {"HOME": user, "TMPDIR": scratch, "PYTHONPATH": Path(__file__).parents[2]}
    env |= {"PYTHONDONTWRITEBYTECODE": "1"}
    allowed = (env["TABLEREF_HOME"], str(scratch), "/dev/")

    def run(*words, until=None):
        strace = ("strace", "-f", "-qq", "--seccomp-bpf", "-o", trace, "-e", f"trace={CALLS}")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([*strace, sys.executable, *words], env=env, cwd=user, **pipes) as it:
            if until:
                assert any(until in line for line in it.stdout)
                os.kill(int(trace.read_text().split()[0]), signal.SIGTERM)
            it.communicate("Ana Ruiz\n", timeout=120)
        calls = trace.read_text(errors="replace").splitlines()
        assert it.returncode == 0 and len(calls) > 100
        writes = [c for c in calls if re.search(r"O_WRONLY|O_RDWR|\d +(mkdir|symlink|rename)", c)]
        return [
            *(call for call in writes if not any(f'"{place}' in call for place in allowed)),
            *(call for call in calls if "AF_INET" in call),
            *user.iterdir(),
            *scratch.iterdir(),
        ]

    return run


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_writes_only_in_its_folder_and_connects_to_nobody(strays, command):
    until = "Ana, " if command == "run" else None
    assert strays(*TABLEREF, *COMMANDS[command], until=until) == []


def test_nor_does_the_lab(strays):
    load = "import lab.sound.engines, speech.networks as n; n.network(n.FOLDER / 'gate.onnx')"
    assert strays("-c", load) == []


def test_a_stray_file_would_be_noticed(strays):
    assert len(strays("-c", "import numpy; open('id', 'w')")) == 2
