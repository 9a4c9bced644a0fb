"""Reads the names in a class list, and says where that took a guess.

The page shows any reading to the teacher. The command takes only one that has no doubt.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tableref.classroom import headings as h
from tableref.classroom import sheets
from tableref.classroom.pupils import JOINERS, LONGEST_FULL_NAME, MOST_PUPILS, folded, tidy
from tableref.classroom.sheets import Rows
from tableref.games.errors import BadInput

NUMBERING = re.compile(r"^(\(?#?\d+\s*[.):\-–]+\s*|\d+\s+|[•·*▪\-–]\s+)(?=\S)")
EMAIL = re.compile(r"[<(]?[^\s<(@,]+@\S+")
SUFFIX = re.compile(r"[js]r\.?|ii|iii|iv", re.IGNORECASE)
REMARK = re.compile(
    r"^[\d\s.,;:/()_\-–]*$|^#|^```|^(mrs?|ms|miss|dr)\b|:$|^\w+( \w+)?:\s", re.IGNORECASE
)
PUNCTUATION = " '’`.-\u2018\xb4\u2010\u2011" + JOINERS
MOST_NAMESAKES = 4


@dataclass(slots=True)
class Reading:
    rows: Rows
    top: int = -1  # The row of headings, if there is one.
    columns: list[int] = field(default_factory=list)  # Those that make up a name, in its order.
    names: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # Titles, totals and adults.
    doubts: list[str] = field(default_factory=list)

    @property
    def heading(self) -> list[str]:
        return self.rows[self.top] if self.top >= 0 else []

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows[self.top + 1 :] if any(row[column : column + 1])]


def read(data: bytes, columns: Sequence[str | int] = ()) -> Reading:
    readings = {title: look(rows, columns) for title, rows in sheets.read(data).items()}
    headed = {title: each for title, each in readings.items() if each.heading} or readings
    if len({tuple(sorted(each.names)) for each in headed.values()}) > 1:
        titles = " and ".join(map(repr, headed))
        raise BadInput(f"the sheets {titles} list different names; save the one that you want")
    if not headed:
        raise BadInput("there are no names in it; give one a line")
    return next(iter(headed.values()))


def look(rows: Rows, columns: Sequence[str | int] = ()) -> Reading:
    """`columns` are headings, or numbers from 1. With none, it chooses."""
    filled = [row for row in rows if any(row)]
    if len(filled) == 1 and sum(map(_is_text, filled[0])) > 2 and not columns:
        rows = [[cell] for cell in filled[0]]
    found = Reading(rows, _top(rows, columns))
    found.columns = [_column(found, each) for each in columns] or (
        _headed_columns(found) if found.heading else _unheaded_columns(found)
    )
    _take_names(found)
    if len(found.names) > MOST_PUPILS:
        raise BadInput(f"a class list has at most {MOST_PUPILS} names")
    found.doubts += _doubts(found)
    return found


def outcome(added: int, given: int) -> str:
    there = f" Already on the list: {given - added}." if given > added else ""
    return f"Added {added} pupil{'s' * (added != 1)}.{there}"


def _top(rows: Rows, columns: Sequence[str | int]) -> int:
    named = {folded(each) for each in columns if isinstance(each, str)}

    def fit(n: int) -> tuple[int, bool]:
        cells = list(filter(None, rows[n][: sheets.MOST_COLUMNS]))
        hits = (
            len(named & set(map(folded, cells))) if named else sum(map(bool, map(h.heading, cells)))
        )
        return hits, len(cells) > 1  # A title such as "Pupils" may stand above the real headings.

    best = max(range(min(len(rows), 30)), key=fit)
    return best if fit(best)[0] else -1


def _column(found: Reading, wanted: str | int) -> int:
    headings, width = list(map(folded, found.heading)), max(map(len, found.rows))
    if isinstance(wanted, str) and folded(wanted) in headings:
        return headings.index(folded(wanted))
    if isinstance(wanted, int) and 1 <= wanted <= width:
        return wanted - 1
    raise BadInput(f"it has no column {wanted!r}; give a heading, or a number from 1 to {width}")


def _headed_columns(found: Reading) -> list[int]:
    known = {
        n: heading
        for n, cell in enumerate(found.heading[: sheets.MOST_COLUMNS])
        if (heading := h.heading(cell)) and any(map(_is_text, found.cells(n)))
    }

    def best(columns: list[int]) -> list[int]:
        order = {n: (not known[n].pupils, known[n].rank) for n in columns}
        return [n for n in columns if order[n] == min(order.values())]

    given = best([n for n in known if known[n].part != "last"])
    last = best([n for n in known if known[n].part == "last"])
    own = any(known[n].pupils for n in given)
    if own and any(each.part == "first" and not each.pupils for each in known.values()):
        last = [n for n in last if known[n].pupils]  # The other pair of names is an adult's.
    first = [n for n in given if known[n].part == "first"]
    name = [n for n in given if n not in first]
    rivals = max(first, name, key=len)
    if first and name:  # "Name" is the surname, the whole name, or somebody else's.
        pairs = list(zip(found.cells(first[0]), found.cells(name[0]), strict=False))
        others = sum(
            not _holds(whole, part) and bool(last or " " in whole) for part, whole in pairs
        )
        rivals = given if others > len(pairs) / 2 else rivals
    if rivals[1:]:
        both = " and ".join(repr(found.heading[n]) for n in rivals)
        found.doubts.append(f"both {both} could hold the pupils' names")
    if last and not given:
        found.doubts.append(
            f"{found.heading[last[0]]!r} has surnames, but no first names are known"
        )
    if not own and any(h.only(cell, h.KINSHIP) for cell in found.heading):
        found.doubts.append("these may be parents, since no names are headed as the pupils'")
    return first[:1] + (last or name[:1]) if first else name[:1] + last


def _unheaded_columns(found: Reading) -> list[int]:
    rows = [row[: sheets.MOST_COLUMNS] for row in found.rows if any(row)]
    texts = Counter(n for row in rows for n, cell in enumerate(row) if _is_text(cell))
    columns = sorted(n for n, count in texts.items() if count > len(rows) / 2) or sorted(texts)
    if columns[1:]:
        one, other = (found.cells(n)[-1][:60] for n in columns[:2])
        found.doubts.append(f"{one!r} or {other!r} could be the name")
    elif len(rows) == 1 and "," in rows[0][0] and not NUMBERING.match(rows[0][0]):
        found.doubts.append(f"{rows[0][0][:60]!r} could be one pupil or two")
    # Words above a column of numbers are headings that we do not know.
    if rows[2:] and any(
        _is_text(top) and re.search(r"\d", below) and n not in columns
        for n, (top, below) in enumerate(zip(rows[0], rows[1], strict=False))
    ):
        found.top = next(n for n, row in enumerate(found.rows) if any(row))
    return columns[:2]


def _take_names(found: Reading) -> None:
    heading = found.heading
    above = [next(filter(None, row)) for row in found.rows[: max(0, found.top)] if any(row)]
    found.skipped += above
    if sum(not _is_title(text) and not h.only(text, h.VOCABULARY) for text in above) > 1:
        found.doubts.append(f"line {found.top + 1} looks like headings, but names stand above it")
    status = [n for n, cell in enumerate(heading) if h.only(cell, h.STATUS)]
    parts = [(each := h.heading(cell)) and each.part for cell in heading]
    rows = [(line, row) for line, row in enumerate(found.rows, 1) if line > found.top + 1]
    numbered = [line for line, row in rows if NUMBERING.match(" ".join(row[:3]).strip())]
    first_line = numbered[0] if len(numbered) > max(1, sum(any(r) for _, r in rows) / 2) else 0
    for line, row in rows:
        cells = {n: row[n] for n in found.columns if any(row[n : n + 1])}
        if not cells or row == heading:
            continue
        if heading and any(row[len(heading) :]):
            found.doubts.append(
                f"line {line} has more cells than the headings; is a name unquoted?"
            )
        for n, cell in cells.items():  # Beside half a name, "Name" may be the whole of it.
            if parts[n:] and parts[n] != "last" and all(_holds(cell, c) for c in cells.values()):
                cells = {n: cell} if " " in cell else cells
        text = " ".join(cells.values())
        if len(text) > 3 * LONGEST_FULL_NAME:
            raise BadInput(f"line {line} is too long to be a name")
        bare = EMAIL.sub("", NUMBERING.sub("", text)).strip(" \t,")
        away = any(h.only(row[n], h.NOT_ENROLLED) for n in status if row[n:])
        if away or line < first_line or _is_title(bare, leading=not found.names and not heading):
            found.skipped.append(text)
            continue
        turned = len(cells) == 1 and parts[min(cells) :][:1] == ["whole, surname first"]
        name = _in_order(bare.replace(",", " ") if len(cells) > 1 else bare, turned, line, found)
        try:
            found.names.append(tidy(name))
        except BadInput as error:
            raise BadInput(f"line {line}: {error}") from None


def _in_order(text: str, surname_first: bool, line: int, found: Reading) -> str:
    if "\n" in text and text.count("\n") + text.count(",") > 1:
        raise BadInput(f"line {line}: a quotation mark is not closed")
    parts = [part.strip() for part in text.split(",") if part.strip()]
    suffix = [parts.pop()] if parts[1:] and SUFFIX.fullmatch(parts[-1]) else []
    if surname_first and len(parts) == 1:
        parts = parts[0].split()
    if len(parts) > 2:
        found.doubts.append(f"line {line}: it is not clear where the surname is in {text[:60]!r}")
    return " ".join(parts[1:] + parts[:1] + suffix)


def _doubts(found: Reading) -> Iterator[str]:
    stems = Counter(name.rstrip(" 0123456789") for name in found.names)
    for name in found.names:
        stem = name.rstrip(" 0123456789")  # Numbers may tell namesakes apart.
        if odd := _odd_character(stem if stems[stem] > 1 else name):
            yield f"{name!r} has {odd!r} where no name would"
        elif name == stem and h.only(name, h.VOCABULARY):
            yield f"{name!r} could be a heading or a pupil"
    gaps = [not any(row) for row in found.rows[:4]]
    if gaps == [False, True, False, False] and not (found.heading or found.skipped):
        yield f"{found.names[0]!r} could be a title or a pupil"
    contacts = any(not h.ADULTS.isdisjoint(h.words(cell)) for cell in found.heading)
    for name, times in Counter(map(folded, found.names)).most_common(1):
        if times > (1 if contacts else MOST_NAMESAKES):
            shown = next(each for each in found.names if folded(each) == name)
            yield f"{shown!r} is in it {times} times, and could be one pupil"


def _odd_character(name: str) -> str | None:
    """Also what a wrong guess at the encoding leaves, such as JosŽ."""
    for before, c, after in zip(f" {name}", name, f"{name[1:]} ", strict=False):
        misplaced = (c.isupper() and not c.isascii() and before.islower()) or c + after == "\u2018 "
        if misplaced or not (unicodedata.category(c)[0] in "LM" or c in PUNCTUATION):
            return c
    return None


def _is_title(text: str, leading: bool = True) -> bool:
    """A remark, a total or a section's name; or, above the names, any line about a class."""
    if REMARK.search(text) or h.NOT_A_PUPIL.fullmatch(" ".join(h.words(text))):
        return True
    return leading and bool(h.TITLE.search(text))


def _holds(whole: str, part: str) -> bool:
    return set(h.words(part)) <= set(h.words(whole))


def _is_text(cell: str) -> bool:
    """Not a number, a code, an initial or an address."""
    cell = EMAIL.sub("", cell[:LONGEST_FULL_NAME])
    return sum(map(str.isalpha, cell)) > max(cell.isascii(), sum(map(str.isdigit, cell)))
