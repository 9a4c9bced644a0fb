from contextlib import closing

from speech.voice import Voice


def test_each_line_is_spoken_whole_and_nothing_is_printed(capfd):
    with closing(Voice()) as voice:
        short, rate = voice.speak("Ben is out.")
        long, _ = voice.speak("Ben is out, because eight times four is thirty-two.")
        assert voice.speak(" ... ") is None
    assert 0.4 * rate < len(short) < len(long) / 2
    assert capfd.readouterr().out == ""


def test_a_name_is_never_taken_for_phonemes():
    with closing(Voice()) as voice:
        marked, plain = (len(voice.speak(name)[0]) for name in ("[[h@l'oU]]", "h@l'oU"))
    assert abs(marked - plain) < plain / 20
