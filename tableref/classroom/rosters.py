"""Finds the pupils' names in the lists that teachers have, and keeps nothing else."""

import re
from collections import Counter
from dataclasses import dataclass, field

from tableref.classroom import sheets
from tableref.classroom.pupils import MOST_PUPILS, folded, tidy
from tableref.classroom.sheets import Rows

WHO = r"(student|pupil|child|children|learner)s?"
HEADINGS = {
    "first": rf"({WHO} )?(legal )?(first( ?names?)?|given ?names?|forenames?|fname)",
    "last": rf"({WHO} )?(legal )?(last( ?names?)?|family ?names?|surnames?|lname)",
    "whole": rf"({WHO} ?)?(full ?|display ?)?names?( of {WHO})?( last first| first last)?|{WHO}"
    r"|last( name)? first( name)?|surname (forename|first name)",
}
NOT_PUPILS = re.compile(
    r"(due )?dates?|(max(imum)? )?points( possible)?|(class |grand |sub ?)?(average|total)s?"
    rf"|total {WHO}|mean|median|sum|count|test student|student test|(page|printed|generated)\b.*"
)
TITLE = re.compile(
    rf"\b(class|grade|year|period|room|roster|register|list|school|teacher|group|{WHO})\b"
    r"|^(mrs?|ms|miss)\b|\d{4}|^\d+[a-z]{1,2}\b|:$|^#",
    re.IGNORECASE,
)
NUMBERING = re.compile(r"^(\(?#?\d+\s*[.):\-–]+\s*|\d+\s+|[•·*▪\-–]\s+)(?=\S)")
EMAIL = re.compile(r"[<(]?[\w.+'-]+@[\w-]+(\.[\w-]+)+[>)]?")
SUFFIX = re.compile(r"[js]r\.?|ii|iii|iv", re.IGNORECASE)
MOST_NAMESAKES = 4
ADD_HEADINGS = "put Name, or First Name and Last Name, above the names"


@dataclass(slots=True)
class Found:
    names: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # Titles and totals, to show the teacher.

    def outcome(self, added: int) -> str:
        there = len(self.names) - added
        skipped = ", ".join(repr(text[:40]) for text in self.skipped[:8])
        return (
            f"Added {added} pupil{'s' * (added != 1)}."
            + (f" Already on the list: {there}." if there else "")
            + (f" Left out, as not pupils: {skipped}." if skipped else "")
        )

    def take(self, line: int, text: str) -> None:
        """One cell or line, which may be numbered, or have its surname first."""
        bare = EMAIL.sub("", NUMBERING.sub("", text)).strip(" \t,")
        if NOT_PUPILS.fullmatch(_words(bare)) or not re.search(r"[^\d\s.,;:/()_\-–]", bare):
            self.skipped += [text] if text else []
            return
        if "\n" in bare and bare.count("\n") + bare.count(",") > 1:
            raise ValueError(f"line {line}: a quotation mark is not closed")
        parts = [part.strip() for part in bare.split(",") if part.strip()]
        suffix = [parts.pop()] if parts[1:] and SUFFIX.fullmatch(parts[-1]) else []
        if len(parts) > 2:
            raise ValueError(f"line {line}: {bare[:60]!r} is more than a name; give one a line")
        try:
            self.names.append(tidy(" ".join(parts[::-1] + suffix)))
        except ValueError as error:
            raise ValueError(f"line {line}: {error}") from None


def read(data: bytes) -> Found:
    """Raises ValueError, with the cause, for a list that can be read in more than one way."""
    if len(data) > sheets.MOST_BYTES:
        raise ValueError(f"a class list is at most {sheets.MOST_BYTES // 1_000_000} MB")
    if data.startswith(b"PK\x03\x04"):
        found = _from_workbook(sheets.workbook(data))
    else:
        found = _from_text(sheets.decoded(data))
    if not found.names:
        raise ValueError(f"there are no names in it; give one a line, or {ADD_HEADINGS}")
    if len(found.names) > MOST_PUPILS:
        raise ValueError(f"a class list has at most {MOST_PUPILS} names")
    ((_, times),) = (counts := Counter(map(folded, found.names))).most_common(1)
    if times > MOST_NAMESAKES:
        name = max(found.names, key=lambda name: counts[folded(name)])
        raise ValueError(f"{name!r} is in it {times} times; give each pupil one row")
    return found


def _from_workbook(book: dict[str, Rows]) -> Found:
    filled = {title: rows for title, rows in book.items() if any(map(any, rows))}
    headed = {title: found for title, rows in filled.items() if (found := _headed(rows))}
    lists = headed or {title: _unheaded(rows) for title, rows in filled.items()}
    if len({tuple(sorted(found.names)) for found in lists.values()}) > 1:
        raise ValueError(
            f"the sheets {' and '.join(map(repr, lists))} list different names; "
            "save the one that you want by itself"
        )
    return next(iter(lists.values()), Found())


def _from_text(text: str) -> Found:
    tables, lines = sheets.splits(text), sheets.split(text, "\0")
    for rows in tables:
        if found := _headed(rows, least_columns=2):
            return found
    if found := _headed(lines):
        return found
    filled = [line for line in text.splitlines() if line.strip()]
    if len(filled) == 1:
        return _from_one_line(filled[0].strip(), tables)
    # "Ruiz, Ana" is how people write one name; a spreadsheet leaves out the space.
    in_columns = sum(bool(re.search(r'[\t;|]|",|,(?! )|\d,|,.*,', line)) for line in filled)
    return _unheaded(tables[0] if tables and in_columns > len(filled) / 2 else lines)


def _from_one_line(line: str, tables: list[Rows]) -> Found:
    cells = [cell for row in tables[0] for cell in row if _is_text(cell)] if tables else []
    if len(cells) == 2 and not NUMBERING.match(line) and not SUFFIX.fullmatch(cells[1]):
        raise ValueError(
            f"{line[:60]!r} could be one pupil or two; give one a line, with the first name first"
        )
    return _unheaded([[cell] for cell in cells] if len(cells) > 2 else sheets.split(line, "\0"))


def _headed(rows: Rows, least_columns: int = 1) -> Found | None:
    at = next((n for n, row in enumerate(rows) if len(row) >= least_columns and _roles(row)), None)
    if at is None:
        return None
    heading, roles = rows[at], _roles(rows[at])
    used = next(
        choice
        for choice in (["first", "last"], ["whole", "last"], ["whole"], ["first"], ["last"])
        if set(choice) <= roles.keys()
    )
    for role in used:
        if len(roles[role]) > 1:
            twice = " and ".join(repr(heading[column]) for column in roles[role])
            raise ValueError(f"line {at + 1}: both {twice} could hold the names; keep one of them")
    found = Found(skipped=[_first(row) for row in rows[:at] if any(row)])
    for line, row in enumerate(rows[at + 1 :], at + 2):
        if row == heading:
            continue
        if any(row[len(heading) :]) and roles[used[0]][0] < len(heading):
            raise ValueError(f"line {line} has more cells than the headings; is a name unquoted?")
        cells = [row[column] for role in used if (column := roles[role][0]) < len(row)]
        if any(NOT_PUPILS.fullmatch(_words(cell)) for cell in cells) and not all(
            map(_is_text, cells)
        ):
            found.skipped.append(_first(row))
        elif len(used) == 1 or (
            used[0] == "whole" and cells[-1:] and cells[-1] in cells[0].split()
        ):
            found.take(line, "".join(cells[:1]))
        else:
            found.take(line, " ".join(cells).replace(",", " ").strip())
    return found


def _unheaded(rows: Rows) -> Found:
    filled = [(line, row) for line, row in enumerate(rows, 1) if any(row)]
    numbered = [bool(NUMBERING.match(_first(row)) or _first(row).isdigit()) for _, row in filled]
    found, start = Found(), 0
    while start < len(filled) - 1 and not numbered[start]:
        title = _first(filled[start][1])
        if not (TITLE.search(title) or sum(numbered) > max(1, len(filled) / 2)):
            break
        found.skipped.append(title)
        start += 1
    body = filled[start:]
    texts = Counter(column for _, row in body for column, cell in enumerate(row) if _is_text(cell))
    columns = [column for column, count in texts.items() if count > len(body) / 2] or list(texts)
    if len(columns) > 1:
        line, row = max(body, key=lambda each: sum(map(_is_text, each[1])))
        one, other, *_ = [cell for cell in row if _is_text(cell)] * 2
        raise ValueError(f"line {line}: {one!r} or {other!r} could be the name; {ADD_HEADINGS}")
    for line, row in body:
        found.take(line, "".join(row[column] for column in columns if column < len(row)))
    return found


def _roles(row: list[str]) -> dict[str, list[int]]:
    """Which columns a row of headings gives to which part of a name."""
    roles: dict[str, list[int]] = {}
    for column, cell in enumerate(row):
        for role, pattern in HEADINGS.items():
            if re.fullmatch(pattern, _words(cell)) and not re.search(r"[\d#]", cell):
                roles.setdefault(role, []).append(column)
    return roles


def _words(cell: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"['’]s\b", "", cell.casefold())))


def _is_text(cell: str) -> bool:
    """Not a number, a code, an initial or an address."""
    letters = sum(map(str.isalpha, EMAIL.sub("", cell)))
    worded = letters > max(cell.isascii(), sum(map(str.isdigit, cell)))
    return worded or cell.startswith("=")


def _first(row: list[str]) -> str:
    return next(filter(None, row), "")
