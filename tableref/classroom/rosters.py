"""Reads the names in a class list. Where that would take a guess, it gives a doubt as well."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tableref.classroom import headings as h
from tableref.classroom import sheets
from tableref.classroom.names import JOINERS, tidy
from tableref.classroom.pupils import MOST_PUPILS
from tableref.classroom.sheets import Sheet
from tableref.games.errors import BadInput, quoted

NUMBERING = re.compile(r"^(\(?#?\d+\s*[.):\-–]+\s*|\d+\s+|[•·*▪\-–]\s+)(?=\S)")
SUFFIX = re.compile(r"[js]r\.?|ii|iii|iv", re.IGNORECASE)
REMARK = re.compile(r"^[\d\s.,;:/()_\-–]*$|^#|^```|:$|^\w+( \w+)?:\s")
PUNCTUATION = " '’`.-\u2018\xb4\u2010\u2011" + JOINERS
MOST_NAMESAKES = 4


@dataclass(slots=True)
class Reading:
    sheet: Sheet
    columns: list[int] = field(default_factory=list)  # Those that make up a name, in its order.
    names: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # Titles, totals and adults.
    doubts: list[str] = field(default_factory=list)


def read(data: bytes, columns: Sequence[str | int] = ()) -> Reading:
    """`columns` are headings, or numbers from 1. With none, it chooses."""
    readings = {title: look(rows, columns) for title, rows in sheets.read(data).items()}
    headed = {title: each for title, each in readings.items() if each.sheet.heading} or readings
    if len({tuple(sorted(each.names)) for each in headed.values()}) > 1:
        titles = " and ".join(map(repr, headed))
        raise BadInput(f"the sheets {titles} list different names; save the one that you want")
    return next(iter(headed.values()))


def look(rows: sheets.Rows, columns: Sequence[str | int] = ()) -> Reading:
    found = Reading(sheet := Sheet.of(rows, columns), skipped=sheet.titles())
    found.columns = [sheet.column(each) for each in columns] or _choose(sheet, found.doubts)
    for line, row in sheet.body():
        try:
            _take(found, line, row)
        except BadInput as error:
            raise BadInput(f"line {line}: {error}") from None
    if len(found.names) > MOST_PUPILS:
        raise BadInput(f"a class list has at most {MOST_PUPILS} names")
    found.doubts += _oddities(found)
    return found


def _choose(sheet: Sheet, doubts: list[str]) -> list[int]:
    heading, worded = dict(enumerate(sheet.heading)), sheet.worded()
    parts = {n: h.parts(heading[n]) for n in worded if h.parts(heading.get(n, ""))}
    if not parts:
        if worded[1:]:
            one, other = (sheet.cells(n)[-1] for n in worded[:2])
            doubts.append(f"{quoted(one)} or {quoted(other)} could be the name")
        return worded[:2]
    own = {n: part for n, part in parts.items() if h.has(heading[n], h.PUPIL)}
    if own and any(parts[n] != "L" for n in parts.keys() - own):
        parts = own

    def columns(surnames: bool) -> list[int]:
        fitting = [n for n in parts if (parts[n] == "L") == surnames]
        rank = {n: (h.has(heading[n], h.SECOND_BEST), h.has(heading[n], "legal")) for n in fitting}
        best = [n for n in fitting if rank[n] == min(rank.values())]
        return sorted(best, key=lambda n: parts[n] != "F")

    given, last = columns(surnames=False), columns(surnames=True)
    # Beside half a name, "Name" is the whole name or the other half.
    if given and parts[given[-1]] != "F" and (halves := given[:-1] + last):
        if sheet.holds(given[-1], halves[0]):
            return halves if given[1:] and last else given[-1:]
        if given[1:] and not last and parts[given[0]] == "F":
            last = [given.pop()]
    if given[1:]:
        doubts.append(
            f"both {quoted(heading[given[0]])} and {quoted(heading[given[1]])} could be the name"
        )
    if not given:
        doubts.append(f"{quoted(heading[last[0]])} has surnames, but no first names are known")
    if not own and any(h.only(cell, "relationship") for cell in sheet.heading):
        doubts.append("these may be parents, since no names are headed as the pupils'")
    return given[:1] + last


def _take(found: Reading, line: int, row: list[str]) -> None:
    heading, text = found.sheet.heading, " ".join(row[n] for n in found.columns).strip()
    bare = sheets.EMAIL.sub("", NUMBERING.sub("", text[:300])).strip(" \t,")
    if bare.count("\n") > 1:
        raise BadInput("a quotation mark is not closed")
    status = (row[n] for n, cell in enumerate(heading) if cell.lower() in ("role", "status"))
    title = not (found.names or heading) and _is_title(found.sheet, line, bare)
    away = any(h.only(cell, h.NOT_ENROLLED) for cell in status)
    if title or away or REMARK.search(bare) or re.fullmatch(h.NOT_A_PUPIL, h.words(bare)):
        found.skipped += [text] if text else []
        return
    if heading and any(row[len(heading) :]):
        found.doubts.append(f"line {line} has more cells than the headings; is a name unquoted?")
    parts = [part.strip() for part in bare.split(",") if part.strip()]
    suffix = [parts.pop()] if parts[1:] and SUFFIX.fullmatch(parts[-1]) else []
    if len(parts) == 1 and re.match("L.|NF", h.parts("".join(heading[found.columns[0] :][:1]))):
        parts = parts[0].split()  # It is headed "Surname Forename".
    if parts[2:] or (parts[1:] and text == bare and len(found.sheet.rows) == 1):
        found.doubts.append(f"line {line}: {quoted(bare[:60])} could be read in more than one way")
    found.names.append(tidy(" ".join(parts[1:] + parts[:1] + suffix)))


def _is_title(sheet: Sheet, line: int, text: str) -> bool:
    numbered = [bool(NUMBERING.match(row[0])) for row in sheet.rows[line - 1 :][:9] if any(row)]
    dated = re.search(r"\d{4}|^\d", text)
    return bool(dated or h.has(text, h.TITLE) or numbered[:3] == [False, True, True])


def _oddities(found: Reading) -> Iterator[str]:
    stems = Counter(name.rstrip(" 0123456789") for name in found.names)
    for name in found.names:
        stem = name.rstrip(" 0123456789")  # Numbers may tell namesakes apart.
        if odd := _odd_character(stem if stems[stem] > 1 else name):
            yield f"{quoted(name)} has {quoted(odd)} where no name would"
        elif h.has(name, h.NAME) or (
            name == stem and h.only(name, h.HEADING) and not h.only(name, h.FILLER)
        ):
            yield f"{quoted(name)} could be a heading or a pupil"
    if found.names and not found.skipped and found.sheet.first_row_stands_apart():
        yield f"{quoted(found.names[0])} could be a title or a pupil"
    above = [text for text in found.sheet.titles() if not re.search(r"[\d:]", text)]
    if sum(not h.has(text, f"{h.TITLE}|{h.HEADING}") for text in above) > 1:
        yield f"{quoted(above[-1])} stands above the headings, but could be a pupil"
    contacts = any(h.has(cell, h.ADULT) for cell in found.sheet.heading)
    for name, times in Counter(found.names).most_common(1):
        if times > (1 if contacts else MOST_NAMESAKES):
            yield f"{quoted(name)} is in it {times} times, and could be one pupil"


def _odd_character(name: str) -> str | None:
    """Also what a wrong guess at the encoding leaves, such as JosŽ."""
    for before, c, after in zip(f" {name}", name, f"{name[1:]} ", strict=False):
        misplaced = (c.isupper() and not c.isascii() and before.islower()) or c + after in (
            "\u2018 ",
            "- ",
        )
        if misplaced or not (unicodedata.category(c)[0] in "LM" or c in PUNCTUATION):
            return c
    return None
