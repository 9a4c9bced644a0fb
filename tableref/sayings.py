"""Fills in the lines of `sayings.toml`, which has all that the referee says."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

SAYINGS: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def line(key: str, /, *values: object, way: int = 0, **named: object) -> str:
    """`key` is a table and a name, as in "chase.caught". `way` picks from a list, going round."""
    ways = _ways(key)
    return ways[way % len(ways)].format(*values, **named)


def joined(*lines: str | None) -> str:
    return " ".join(filter(None, lines))


def listed(words: Sequence[object], link: str = "and") -> str:
    *most, last = map(str, words)
    return line(f"words.{link}", ", ".join(most), last) if most else last


def counted(number: int, things: str) -> str:
    return line(f"words.{things}", number, way=number != 1)


def addressed(name: str | None, text: str) -> str:
    return text[0].upper() + text[1:] if name is None else line("words.to", name=name, text=text)


def urgent(names: Sequence[str]) -> Iterator[str]:
    """The lines to have ready. What is not known yet is left open, as "…"."""
    for key in SAYINGS["urgent"]:
        for way in _ways(key):
            for name in names:
                yield way.format_map(defaultdict(lambda: "…", name=name, lives=2))


def _ways(key: str) -> list[str]:
    table, name = key.split(".")
    found = SAYINGS[table][name]
    return [found] if isinstance(found, str) else list(found)
