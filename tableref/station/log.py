"""Tells whoever looks after the station, in the terminal or the system's log."""

import sys


def warn(line: str) -> None:
    print(f"tableref: {line}", file=sys.stderr)
