"""Any game's events as JSON: {"is": "Passed", "at": 2.6, "seat": 0, "silent": true}."""

import importlib
import json
from dataclasses import fields, is_dataclass
from typing import Any

from tableref.games import match
from tableref.games.match import Event


def encode(event: Event) -> str:
    return json.dumps(event, default=_plain, separators=(",", ":"))


def decode(game: str, text: str) -> Event:
    """An event is known by its name in the game's `events` module. Raises ValueError."""
    try:
        kinds = vars(match) | vars(importlib.import_module(f"tableref.games.{game}.events"))

        def build(values: dict[str, Any]) -> Any:
            kind = kinds[values.pop("is")]
            if not (isinstance(kind, type) and is_dataclass(kind)):
                raise TypeError(kind)
            return kind(**{name: _frozen(value) for name, value in values.items()})

        event = json.loads(text, object_hook=build)
    except (ImportError, KeyError, TypeError):
        event = None
    if not isinstance(event, Event):
        raise ValueError(f"{text[:60]} is no event of {game}")
    return event


def _plain(value: Any) -> dict[str, Any]:
    return {"is": type(value).__name__} | {f.name: getattr(value, f.name) for f in fields(value)}


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
