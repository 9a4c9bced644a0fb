import json

import pytest
import soundfile
import soxr

from lab.sound.soundtrack import soundtrack
from lab.sound.voices import ESPEAK
from lab.table.actions import Speak
from speech import arrays
from speech.audio import RATE
from tableref.cli.main import main

CALL = Speak(at=0.5, bearing=90, voice=ESPEAK[1], words="eight times four is thirty two")
EQUATION = {"kind": "equation", "a": 8, "op": "*", "b": 4, "answer": 32, "sure": True}


def test_every_usual_format_gives_a_line_in_order(tmp_path, capsys):
    forms = {
        "a.wav": (8000, "PCM_16"),
        "b.wav": (48000, "FLOAT"),
        "c.flac": (96000, "PCM_24"),
        "d.ogg": (22050, "VORBIS"),
        "e.mp3": (44100, None),
    }
    sound = soundtrack([CALL], 3.2, 0).repeat(2, axis=1)
    for name, (rate, depth) in forms.items():
        soundfile.write(tmp_path / name, soxr.resample(sound, RATE, rate), rate, depth)
    files = [str(tmp_path / name) for name in forms]
    assert not main(["hear", "--json", *files])
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [(line["file"], line["engine"]) for line in lines] == [(file, "vosk") for file in files]
    for (call,) in (line["heard"] for line in lines):
        assert call.items() >= {**EQUATION, "bearing": None}.items()
        assert 0.3 < call["start"] < 0.7 < call["end"] < call["decided"] < 3.2


def test_an_array_gives_bearings_and_must_fit_the_file(tmp_path, capsys):
    path = tmp_path / "table.wav"
    soundfile.write(path, soundtrack([CALL], 3.2, 0, arrays.positions("xvf3800")), RATE)
    assert not main(["hear", "--json", "--mics", "xvf3800", "--bearings", "90,270", str(path)])
    (call,) = json.loads(capsys.readouterr().out)["heard"]
    assert call.items() >= {**EQUATION, "bearing": pytest.approx(90, abs=8)}.items()
    assert main(["hear", "--mics", "uma8", str(path)]) == 2
    assert "has 6 channels, but uma8 has 8\n" in capsys.readouterr().err
