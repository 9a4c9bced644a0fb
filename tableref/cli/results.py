"""Prints how a game went, for people or as JSON."""

import json
from typing import TYPE_CHECKING, Any

from tableref.referee.umpire import Umpire

if TYPE_CHECKING:  # A typed game should not wait for OpenCV to load.
    from tableref.station.loop import Loop


def result(umpire: Umpire[Any]) -> dict[str, Any]:
    said = [{"at": round(signal.at, 6), "text": signal.text} for signal in umpire.said]
    return {"game": umpire.setup.game, **umpire.result(), "said": said}


def show(umpire: Umpire[Any], as_json: bool, **more: object) -> None:
    if as_json:
        print(json.dumps({**result(umpire), **more}))
    else:
        print(umpire.score())


def show_sensed(loop: "Loop", as_json: bool, **more: object) -> None:
    """A result that came through the senses names its speech engine."""
    if loop.referee.umpire:
        engine = loop.sound.engine.name if loop.sound else None
        show(loop.referee.umpire, as_json, engine=engine, **more)
