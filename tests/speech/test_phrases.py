from lab import manual
from speech.hearings import Command, Listening
from speech.phrases import phrase_list


def test_the_manual_lists_what_can_be_said():
    assert manual.PAGE.read_text(encoding="utf-8") == manual.page(), "run: python -m lab.manual"


def test_requests_are_listened_for_at_length_only_after_referee():
    in_play, requests = (phrase_list(Listening(frozenset(kinds))) for kinds in ((), (Command,)))
    assert "referee pause" in in_play
    assert "referee rematch" in set(requests) - set(in_play)
