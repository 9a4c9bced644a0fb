import pytest

from speech.hearings import Hearing, YesNo
from tableref.referee.messages import Senses, Told
from tableref.referee.rollcall import RollCall


@pytest.mark.parametrize("voices", [(40, 130, 220, 310), (200, 110, 20, 290)])
def test_the_roll_call_places_an_unheard_seat_however_the_array_lies(voices):
    call = RollCall(("Ana", "Ben", "Cy", "Di"), Senses(camera=False, microphone=True), 0)
    for at, bearing in enumerate(voices[:3]):
        call.take(Hearing(YesNo(True), True, at, at + 0.5, at + 0.9, bearing), at + 0.9)
    call.take(Told(4, 3, YesNo(True)), 4)
    assert call.seating().voices == voices
