"""Small helpers for what the referee says in any game."""

from collections.abc import Sequence


def listed(words: Sequence[object]) -> str:
    *most, last = map(str, words)
    return f"{', '.join(most)} and {last}" if most else last


def counted(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}"
