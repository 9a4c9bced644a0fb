import os
import shutil
import subprocess
import sys
from contextlib import suppress
from types import SimpleNamespace

import pytest

from lab import vosk_model
from lab.standins import VirtualMicrophone


@pytest.fixture(scope="session")
def model_folder():
    return vosk_model.folder()


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch, model_folder):
    """No test touches the user's own settings or journal, or downloads a model into them."""
    monkeypatch.setenv("TABLEREF_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("TABLEREF_MODEL", str(model_folder))
    monkeypatch.setenv("TABLEREF_VOICE", os.devnull)


@pytest.fixture
def card():
    if not shutil.which("pulseaudio"):
        pytest.skip("needs pulseaudio")
    with VirtualMicrophone() as card:
        yield card


@pytest.fixture
def small_disk(own_home, tmp_path, monkeypatch):
    """Puts the station's folder on a disk of its own. `fill()` fills that, `free()` undoes it."""
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", disk]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a small disk")
    monkeypatch.setenv("TABLEREF_HOME", str(disk / "home"))

    def fill():
        with suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
            while True:
                file.write(bytes(4096))

    yield SimpleNamespace(home=disk / "home", fill=fill, free=(disk / "filler").unlink)
    subprocess.run(["umount", "--lazy", disk], check=True)
