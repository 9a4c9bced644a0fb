"""Turns a text file or a workbook into rows of cells under their headings."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tableref.classroom import headings
from tableref.classroom.files import decoded
from tableref.classroom.names import folded
from tableref.games.errors import BadInput, quoted

Rows = list[list[str]]

MOST_BYTES = 5_000_000
MOST_ROWS, MOST_COLUMNS = 10_000, 100
EMAIL = re.compile(r"[<(]?[^\s<(@,]+@\S+")
OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or locked Office file",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text (RTF)",
}


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: Rows  # All of one width.
    heading: list[str]
    top: int  # The row of headings, or -1.

    @classmethod
    def of(cls, rows: Rows, columns: Sequence[str | int]) -> "Sheet":
        """The headings are in the row that has these columns, or else the most that we know."""
        named = {folded(each) for each in columns if isinstance(each, str)}
        fits = (lambda cell: folded(cell) in named) if named else headings.parts

        def fit(n: int) -> tuple[int, bool]:  # A title such as "Pupils" may stand above them.
            return sum(bool(fits(cell)) for cell in rows[n] if cell), sum(map(bool, rows[n])) > 1

        top = max(range(min(len(rows), 30)), key=fit)
        heading, width = rows[top] if fit(top)[0] else [], max(map(len, rows))
        return cls(
            [row + [""] * (width - len(row)) for row in rows], heading, top if heading else -1
        )

    def titles(self) -> list[str]:
        return [next(filter(None, row)) for row in self.rows[: max(0, self.top)] if any(row)]

    def body(self) -> list[tuple[int, list[str]]]:
        """By line, without empty rows or the headings again."""
        again = self.rows[self.top] if self.heading else None
        below = enumerate(self.rows[self.top + 1 :], self.top + 2)
        return [(line, row) for line, row in below if any(row) and row != again]

    def column(self, wanted: str | int) -> int:
        known, width = list(map(folded, self.heading)), len(self.rows[0])
        if isinstance(wanted, str) and folded(wanted) in known:
            return known.index(folded(wanted))
        if isinstance(wanted, int) and 1 <= wanted <= width:
            return wanted - 1
        raise BadInput(
            f"it has no column {quoted(wanted)}; give a heading, or a number from 1 to {width}"
        )

    def cells(self, column: int) -> list[str]:
        return [row[column][:60] for _, row in self.body() if row[column]]

    def worded(self) -> list[int]:
        """The columns with words in them. With no headings, a few stray words are not enough."""
        body = self.body()
        counts = Counter(n for _, row in body for n, cell in enumerate(row) if _is_worded(cell))
        most = [n for n in sorted(counts) if self.heading or counts[n] > len(body) / 2]
        return most or sorted(counts)

    def holds(self, whole: int, part: int) -> bool:
        """Whether one column mostly has the words of another."""
        both = [
            (set(re.split(r",? ", row[whole])), set(row[part].split())) for _, row in self.body()
        ]
        return sum(words >= some for words, some in both) > len(both) / 2

    def first_row_stands_apart(self) -> bool:
        """With no headings: by an empty line, or by having no figures where the next rows do."""
        filled = [any(row) for row in self.rows[:4]]
        figures = [bool(re.search(r"\d", "".join(row))) for _, row in self.body()[:3]]
        return not self.heading and (
            filled == [True, False, True, True] or figures == [False, True, True]
        )


def read(data: bytes) -> dict[str, Rows]:
    """Each sheet that has anything in it, by its title."""
    if len(data) > MOST_BYTES:
        raise BadInput(f"a class list is at most {MOST_BYTES // 1_000_000} MB")
    for start, what in OTHER_FORMATS.items():
        if data.startswith(start):
            raise BadInput(f"this is {what}; save it as XLSX or CSV, or paste the names")
    book = _workbook(data) if data.startswith(b"PK\x03\x04") else {"": _text(decoded(data))}
    if not (filled := {title: rows for title, rows in book.items() if any(map(any, rows))}):
        raise BadInput("there are no names in it; give one a line")
    return filled


def _is_worded(cell: str) -> bool:
    """Not a number, a code, an initial or an address."""
    cell = EMAIL.sub("", cell[:100]) if cell else ""
    return sum(map(str.isalpha, cell)) > max(cell.isascii(), sum(map(str.isdigit, cell)))


def _text(text: str) -> Rows:
    if text.count("\n") > MOST_ROWS:
        raise BadInput(f"a class list has at most {MOST_ROWS} lines")
    if hint := re.match(r'"?sep=(.)"?\n', text):
        return _split("\n" + text[hint.end() :], hint[1])
    lines = [line for line in re.sub(r'"[^"]*"', '"', text).split("\n") if line.strip()]
    separator = max("\t;|,", key=lambda each: sum(each in line for line in lines))
    # "Ruiz, Ana" is how people write one name; a spreadsheet leaves out the space.
    in_columns = sum(bool(re.search(r'[\t;|]|[",\d],|,(?! )|,[^,]*,', line)) for line in lines)
    headed = any(
        re.match(r"[^(]*\bname, |[^(]*, [^(]*name\b", top[:200], re.I) for top in lines[:5]
    )
    rows = _split(text, separator if headed or in_columns > len(lines) / 2 else "\0")
    if len(lines) == 1 and sum(map(_is_worded, row := max(rows, key=len))) > 2:
        return [[cell] for cell in row]
    return [row[:MOST_COLUMNS] for row in rows]


def _split(text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    try:
        return [[cell.strip() for cell in row] for row in reader]
    except csv.Error:
        raise BadInput(f"line {reader.line_num} is too long to be a name") from None


def _workbook(data: bytes) -> dict[str, Rows]:
    """What the teacher sees of it: a sheet or a row that is hidden or filtered out is empty."""
    import openpyxl  # It takes a second on a Pi, and most commands never need it.

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            if sum(part.file_size for part in packed.infolist()) > 2 * MOST_BYTES:
                raise OverflowError
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
        sheets: dict[str, Rows] = {}
        for sheet in (each for each in book.worksheets if each.sheet_state == "visible"):
            height, width = min(sheet.max_row, MOST_ROWS + 1), min(sheet.max_column, MOST_COLUMNS)
            rows = sheets[sheet.title] = [
                ["" if value is None else str(value).strip() for value in row]
                * (not sheet.row_dimensions[line].hidden)
                for line, row in enumerate(sheet.iter_rows(1, height, 1, width, True), 1)
            ]
            if any(map(any, rows[MOST_ROWS:])):
                raise OverflowError
        return sheets
    except OverflowError:
        raise BadInput("this workbook is too big; copy the names into a new one") from None
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise.
        raise BadInput("this is not a whole XLSX workbook; save it as XLSX or CSV") from None
