"""What goes home on paper, in each language of `letters.toml`."""

import tomllib
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from tableref.classroom.exports import ENOUGH_TO_COMPARE
from tableref.classroom.reports import ENOUGH_FOR_A_TABLE, FACES, Results
from tableref.games.chase.sums import Op

LANGUAGES: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@dataclass(frozen=True, slots=True)
class Letters:
    language: str

    def __call__(self, key: str, **values: object) -> Any:
        words = LANGUAGES[self.language][key]
        return words.format(**values) if isinstance(words, str) else words

    def day(self, day: date) -> str:
        return str(self("date", day=day.day, month=self("months")[day.month - 1], year=day.year))

    def tables(self, op: Op, numbers: list[int]) -> str:
        *most, last = map(str, numbers)
        listed = LANGUAGES[self.language]["and"].format(", ".join(most), last) if most else last
        return str(self("tables")[op][bool(most)].format(numbers=listed))

    def about(self, name: str, results: Results, limit_s: float | None) -> list[str]:
        """Sentences about one child, who is compared with nobody."""
        total = results.total()
        if not total.calls:
            return [self("nothing", name=name)]
        key = "answered_one" if total.calls == 1 else "answered"
        lines = [self(key, name=name, calls=total.calls, right=total.right, share=total.accuracy)]
        if limit_s and total.timed >= ENOUGH_FOR_A_TABLE:
            seconds = f"{limit_s:g}".replace(".", self("point"))
            lines.append(self("fluent", share=total.fluency, seconds=seconds))
        if total.calls < ENOUGH_TO_COMPARE:
            lines.append(self("few"))
        for op in results.operations():
            standings = {n: results.table(op, n).by_accuracy(ENOUGH_FOR_A_TABLE) for n in FACES}
            for standing in ("secure", "practise"):
                if numbers := [n for n in FACES if standings[n] == standing]:
                    lines.append(self(standing, tables=self.tables(op, numbers)))
        return lines
