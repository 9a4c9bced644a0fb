"""`tableref settings`: show the station's settings, or change some."""

import argparse
import json
from typing import Any

from tableref.games.errors import BadInput
from tableref.station import settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "changes",
        nargs="*",
        metavar="NAME=VALUE",
        help="such as camera=pi, size=1280,720, pins.red=5 or pins.seats=[]; null is no choice",
    )


def main(args: argparse.Namespace) -> None:
    chosen = settings.update(**_changes(args.changes)) if args.changes else settings.current()
    values = settings.plain(chosen)
    if args.json:
        print(json.dumps(values))
        return
    del values["game"]
    values |= {f"pins.{part}": pin for part, pin in values.pop("pins").items()}
    for name, value in values.items():
        print(f"{name}={value if isinstance(value, str) else json.dumps(value).replace(' ', '')}")


def _changes(words: list[str]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not equals:
            raise BadInput(f"{word!r}: write NAME=VALUE, such as volume=0.5")
        if name.startswith("pins."):
            changes["pins"] = changes.get("pins") or {}
            changes["pins"][name.removeprefix("pins.")] = _value(name, text)
        else:
            changes[name] = None if name == "pins" else _value(name, text)
    return changes


def _value(name: str, text: str) -> object:
    if settings.RULES.get(name) is settings.NAME:
        return None if text in ("", "null") else text
    if name in ("size", "pins.seats"):
        text = f"[{text.strip('[]').replace('x', ',')}]"
    try:
        return json.loads(text.lower().replace("none", "null"))
    except ValueError:
        return text
