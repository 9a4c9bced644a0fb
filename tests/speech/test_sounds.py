import subprocess

import pytest

from speech import sounds


@pytest.fixture(autouse=True)
def nothing_known(monkeypatch):
    monkeypatch.setattr(sounds, "_known", {})


def spelled(*words):
    return " ".join(sounds.SOUNDS[sound] for sound in sounds.sounds(words))


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("siobhan", "SH IH V AO N"),
        ("zoë", "Z OW IY"),
        ("maria", "M ER IY AH"),
        ("joy", "JH OY"),
        ("--help", "HH EH L P"),
    ],
)
def test_any_word_has_sounds(word, said):
    assert spelled(word) == said


def test_a_word_without_end_or_without_sound_does_not_shift_the_others():
    sounds.learn(["ab" * 600, "-", "ben"])
    assert (spelled("ben"), spelled("-", "ben")) == ("B EH N", "")


@pytest.mark.parametrize(("installed", "said"), [(True, "B EH N K IH M"), (False, "")])
def test_espeak_is_asked_once_and_may_be_missing(monkeypatch, tmp_path, installed, said):
    runs, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *a, **k: runs.append(a) or run(*a, **k))
    if not installed:
        monkeypatch.setenv("PATH", str(tmp_path))
    assert [spelled("ben", "kim") for _ in range(3)] == [said] * 3
    assert len(runs) == 1
