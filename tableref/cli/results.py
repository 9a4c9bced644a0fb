"""Prints how a game went, for people or as JSON."""

import json
from typing import Any

from tableref.referee.umpire import Umpire


def result(umpire: Umpire[Any]) -> dict[str, Any]:
    said = [{"at": round(signal.at, 6), "text": signal.text} for signal in umpire.said]
    return {"game": umpire.setup.game, **umpire.result(), "said": said}


def show(umpire: Umpire[Any], as_json: bool, **more: object) -> None:
    if as_json:
        print(json.dumps({**result(umpire), **more}))
    else:
        print(umpire.score())
