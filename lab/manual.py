"""Writes the manual's table of phrases from speech/phrases.toml: python -m lab.manual."""

from pathlib import Path

from speech.language import PATTERNS

PAGE = Path(__file__).parents[1] / "docs" / "phrases.md"
HEAD = """# What can be said

Aloud or typed. `(a/b)` is one of them, and `[a/b]` may be left out. `{a}`, `{b}` and `{n}` are
numbers, `{bs}` is one in the plural, and `{name}` is a name or a seat, such as "seat two".
[Hearing](hearing.md#what-can-be-said) says how they go together.

`python -m lab.manual` makes this page from `speech/phrases.toml`.

| part | meaning | words |
|---|---|---|
"""


def page() -> str:
    rows = (
        f"| {heading} | `{key}` | {'; '.join(patterns).replace('|', '/')} |\n"
        for (heading, key), patterns in PATTERNS.items()
    )
    return HEAD + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
