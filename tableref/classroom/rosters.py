"""Finds the pupils' names in the lists that teachers have, and keeps nothing else."""

import re
from collections import Counter
from dataclasses import dataclass, field

from tableref.classroom import files, sheets
from tableref.classroom.pupils import MOST_PUPILS, folded, tidy
from tableref.classroom.sheets import Rows
from tableref.games.errors import BadInput

WHO = r"(student|pupil|child|children|learner)s?"
# In English, then in Spanish, French, German, Portuguese, Italian and Dutch.
HEADINGS = {
    "first": rf"({WHO} )?(legal )?(first( ?names?)?|given ?names?|forenames?|fname)"
    r"|pr[eé]noms?|vornamen?|voornaam",
    "whole": rf"({WHO} ?)?(full ?|display ?)?names?( of {WHO})?( last first| first last)?|{WHO}"
    r"|last( name)? first( name)?|surname (forename|first name)"
    r"|nom(bres?|e)?( completo?)?|naam|alum?n[oa]s?|estudiantes?|[eé]l[eè]ves?|schüler(in)?",
    "last": rf"({WHO} )?(legal )?(last( ?names?)?|family ?names?|surnames?|lname)"
    r"|apell?idos?|nom de famille|(nach|familien)name|sobrenome|cognome|achternaam",
}
NOT_PUPILS = re.compile(
    r"(due )?dates?|(max(imum)? )?points( possible)?|(class |grand |sub ?)?(average|total)s?"
    rf"|total {WHO}|mean|median|sum|count|test student|student test|page( of)?"
)
TITLE = re.compile(
    rf"\b(class|grade|year|period|room|roster|register|list|school|teacher|group|{WHO})\b"
    r"|^(mrs?|ms|miss)\b|\d{4}|^\d+[a-z]{1,2}\b|:$|^#",
    re.IGNORECASE,
)
NUMBERING = re.compile(r"^(\(?#?\d+\s*[.):\-–]+\s*|\d+\s+|[•·*▪\-–]\s+)(?=\S)")
EMAIL = re.compile(r"[<(]?[\w.+'-]+@[\w-]+(\.[\w-]+)+[>)]?")
SUFFIX = re.compile(r"[js]r\.?|ii|iii|iv", re.IGNORECASE)
REMARK = re.compile(
    r"^[\d\s.,;:/()_\-–]*$|^#|^```|^(printed|generated|exported|source|notes?)\b.*[\d:]",
    re.IGNORECASE,
)
OTHER_FORMATS = {b"\xd0\xcf\x11\xe0": "an old or locked Office file", b"%PDF": "a PDF"}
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
        if NOT_PUPILS.fullmatch(_words(bare)) or REMARK.search(bare):
            self.skipped += [text] if text else []
            return
        if "\n" in bare and bare.count("\n") + bare.count(",") > 1:
            raise BadInput(f"line {line}: a quotation mark is not closed")
        parts = [part.strip() for part in bare.split(",") if part.strip()]
        suffix = [parts.pop()] if parts[1:] and SUFFIX.fullmatch(parts[-1]) else []
        if len(parts) > 2:
            raise BadInput(f"line {line}: {bare[:60]!r} is more than a name; give one a line")
        try:
            self.names.append(tidy(" ".join(parts[::-1] + suffix)))
        except BadInput as error:
            raise BadInput(f"line {line}: {error}") from None


def read(data: bytes) -> Found:
    """Raises BadInput, with the cause, for a list that can be read in more than one way."""
    if len(data) > sheets.MOST_BYTES:
        raise BadInput(f"a class list is at most {sheets.MOST_BYTES // 1_000_000} MB")
    for start, what in OTHER_FORMATS.items():
        if data.startswith(start):
            raise BadInput(f"this is {what}; save it as XLSX or CSV, or paste the names")
    if data.startswith(b"PK\x03\x04"):
        found = _from_workbook(sheets.workbook(data))
    else:
        found = _from_text(files.decoded(data))
    if not found.names:
        raise BadInput(f"there are no names in it; give one a line, or {ADD_HEADINGS}")
    if len(found.names) > MOST_PUPILS:
        raise BadInput(f"a class list has at most {MOST_PUPILS} names")
    ((_, times),) = (counts := Counter(map(folded, found.names))).most_common(1)
    if times > MOST_NAMESAKES:
        name = max(found.names, key=lambda name: counts[folded(name)])
        raise BadInput(f"{name!r} is in it {times} times; give each pupil one row")
    return found


def _from_workbook(book: dict[str, Rows]) -> Found:
    filled = {title: rows for title, rows in book.items() if any(map(any, rows))}
    headed = {title: found for title, rows in filled.items() if (found := _headed(rows))}
    lists = headed or {title: _unheaded(rows) for title, rows in filled.items()}
    if len({tuple(sorted(found.names)) for found in lists.values()}) > 1:
        raise BadInput(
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
        raise BadInput(
            f"{line[:60]!r} could be one pupil or two; give one a line, with the first name first"
        )
    return _unheaded([[cell] for cell in cells] if len(cells) > 2 else sheets.split(line, "\0"))


def _headed(rows: Rows, least_columns: int = 1) -> Found | None:
    fitting = [n for n, row in enumerate(rows) if len(row) >= least_columns and _roles(row)]
    if not fitting:
        return None
    # A title such as "Pupils" may stand above the real headings.
    at = max(fitting, key=lambda n: (len(_roles(rows[n])), sum(map(bool, rows[n])) > 1))
    heading, roles = rows[at], _roles(rows[at])
    used = ["first", "last"] if len(roles) == 3 else [role for role in HEADINGS if role in roles]
    for role in used:
        if len(roles[role]) > 1:
            twice = " and ".join(repr(heading[column]) for column in roles[role])
            raise BadInput(f"line {at + 1}: both {twice} could hold the names; keep one of them")
    found = Found(skipped=[_first(row) for row in rows[:at] if any(row)])
    for line, row in enumerate(rows[at + 1 :], at + 2):
        if row == heading:
            continue
        if any(row[len(heading) :]) and roles[used[0]][0] < len(heading):
            raise BadInput(f"line {line} has more cells than the headings; is a name unquoted?")
        cells = {role: row[column] for role in used if (column := roles[role][0]) < len(row)}
        found.take(line, _joined({role: cell for role, cell in cells.items() if cell}))
    return found


def _joined(cells: dict[str, str]) -> str:
    """Beside a first name or a surname, "Name" may be the other half or the whole."""
    whole = cells.get("whole", "").replace(",", " ").split()
    if whole and all(set(cell.replace(",", " ").split()) <= set(whole) for cell in cells.values()):
        return cells["whole"]
    return " ".join(cells.values()).replace(",", " ")


def _unheaded(rows: Rows) -> Found:
    filled = [(line, row) for line, row in enumerate(rows, 1) if any(row)]
    numbered = [bool(NUMBERING.match(_first(row)) or _first(row).isdigit()) for _, row in filled]
    found, start = Found(), 0
    titles = [bool(TITLE.search(_first(row))) for _, row in filled]
    if sum(numbered) > max(1, len(filled) / 2):
        start = numbered.index(True)
    elif not all(titles):  # A list may be of "Pupil 1", "Pupil 2" and so on.
        start = titles.index(False)
    found.skipped += [_first(row) for _, row in filled[:start]]
    body = filled[start:]
    texts = Counter(column for _, row in body for column, cell in enumerate(row) if _is_text(cell))
    columns = [column for column, count in texts.items() if count > len(body) / 2] or list(texts)
    if len(columns) > 1:
        line, row = max(body, key=lambda each: sum(map(_is_text, each[1])))
        one, other, *_ = [cell for cell in row if _is_text(cell)] * 2
        raise BadInput(f"line {line}: {one!r} or {other!r} could be the name; {ADD_HEADINGS}")
    # Words above a column of numbers are headings that we do not know.
    if body[2:] and any(
        _is_text(top) and re.search(r"\d", below)
        for column, (top, below) in enumerate(zip(body[0][1], body[1][1], strict=False))
        if column not in columns
    ):
        found.skipped.append(" ".join(body.pop(0)[1]))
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
