import runpy

from gpiozero.pins.mock import MockFactory

from device import panel
from tableref.station import settings


def test_a_buzzer_left_on_by_a_killed_referee_is_switched_off(monkeypatch):
    settings.update(pins={"buzzer": 5})
    board = MockFactory()
    board.pin(5).output_with_state(1)
    monkeypatch.setattr(panel.Panel, "_wire_a_pi", lambda self: self._wire(board) or True)
    runpy.run_module("tableref.station.hush", run_name="__main__")
    assert [change.state for change in board.pin(5).states] == [0, 1, 0]
