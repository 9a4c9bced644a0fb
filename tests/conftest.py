import shutil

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


@pytest.fixture
def card():
    if not shutil.which("pulseaudio"):
        pytest.skip("needs pulseaudio")
    with VirtualMicrophone() as card:
        yield card
