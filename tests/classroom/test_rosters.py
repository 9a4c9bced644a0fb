import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tableref.classroom import pupils, rosters
from tableref.games.errors import BadInput

NAMES = ["Ana Ruiz", "Zoë O’Neil"]
GOOGLE = """Last Name,First Name,Email Address,Quiz 1
Date,,,"Sep 8, 2026"
Points,,,10
Class average,,,8.5
Ruiz,Ana,ana@school.example,9
O’Neil,Zoë,zoe@school.example,8
"""
OWN = "Class 3B;;\r\n\r\nNo.;Pupil;Parent name\r\n1;Ruiz, Ana;Eva\r\n2;O’Neil, Zoë;Jo\r\n;;\r\n"


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    "text",
    [
        "Ana Ruiz\nZoë O’Neil",
        "Mrs Green's lot\n1. Ana Ruiz\n2) Zoë  O’Neil\n",
        "Room 12\n\n• Ana Ruiz <ana@school.example>\r• Zoë O’Neil",
        "Ruiz, Ana\nO’Neil, Zoë\n",
        '"Ruiz, Ana"\n"O’Neil, Zoë"\n',
        "Name\nRuiz, Ana\nO’Neil, Zoë\nTotal: 2\n",
        "1,Ana Ruiz,F,2018-02-03\n2,Zoë O’Neil,F,2018-05-06\n",
        "Student ID\tFirst name\tSurname\n101\tAna\tRuiz\n102\tZoë\tO’Neil\n",
        "sep=;\nName;Score\nAna Ruiz;1,5\nZoë O’Neil;2,5\n",
        "Pupils,,\nName,First name,Age\nRuiz,Ana,8\nO’Neil,Zoë,8\n",
        'Name,Surname\n"Ruiz, Ana",Ruiz\nZoë,O’Neil\n',
        "Who,Score\nAna Ruiz,7\nZoë O’Neil,8\n",
        "Nombre\nAna Ruiz\nZoë O’Neil\n",
        "Apellidos,Nombre\nRuiz,Ana\nO’Neil,Zoë\n",
        "Name;Vorname;Klasse\nRuiz;Ana;3b\nO’Neil;Zoë;3b\n",
        "NOM;Prénom\nRuiz;Ana\nO’Neil;Zoë\n",
        GOOGLE,
        OWN,
    ],
)
def test_lists_as_teachers_have_them(text, encoding):
    assert rosters.read(text.encode(encoding)).names == NAMES


def test_a_workbook_with_a_title_and_a_sheet_of_notes():
    rows = [["Year 3"], [], [None, "#", "Name"], [None, 1, "Ruiz, Ana"], [None, 2, "=1+1"]]
    found = rosters.read(workbook(Notes=[["Bring dice"]], Class=rows))
    assert (found.names, found.skipped) == (["Ana Ruiz", "=1+1"], ["Year 3"])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("<b>Bo</b>\n=1+1\nO'Neil; --", ["<b>Bo</b>", "=1+1", "O'Neil; --"]),
        ("Name\n<b>Bo</b>\n=1+1\nO'Neil; --", ["<b>Bo</b>", "=1+1", "O'Neil; --"]),
        ("O'Neil; --", ["O'Neil; --"]),
        ("Pupil 1\nPupil 2", ["Pupil 1", "Pupil 2"]),
        ("Ana, Ben, Cy", ["Ana", "Ben", "Cy"]),
        ("King, Sam, Jr.\nSam Hill, III\n李", ["Sam King Jr.", "Sam Hill III", "李"]),
        ("Page, Ana\nPage Turner\nMax", ["Ana Page", "Page Turner", "Max"]),
        ("Last Name,First Name\nPage,Ana\nMean,Ben\nSum,Cy", ["Ana Page", "Ben Mean", "Cy Sum"]),
    ],
)
def test_odd_names_are_kept(text, names):
    assert rosters.read(text.encode()).names == names


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"", "no names"),
        (b"Ana,Ruiz\nBen,Lee", "'Ana' or 'Ruiz' could be the name"),
        (b"Ana, Ben", "one pupil or two"),
        (b"Name,Student\nAna,Ben", "both 'Name' and 'Student'"),
        (b"Name,Age\nRuiz, Ana,8", "line 2 has more cells"),
        (b'Name,Age\n"Ana,8\nBen,8\nCy,8', "line 2: a quotation mark"),
        (b"Name,Score\n" + b"Ana,1\n" * 9, "'Ana' is in it 9 times"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (b"\xd0\xcf\x11\xe0", "save it as XLSX"),
        (workbook(A=[["Name"], ["Ana"]])[:900], "not a whole XLSX"),
        (workbook(A=[["Name"], ["Ana"]], B=[["Name"], ["Ben"]]), "'A' and 'B'"),
        (b"a" * 5_000_001, "at most 5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_doubtful_file_is_refused_with_its_cause(data, why):
    with pytest.raises(BadInput, match=why):
        rosters.read(data)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*',;\t\n\n" 1.é', "Ana", "Name", "Last Name", "Date", "sep="])))
def test_any_text_gives_tidy_names_or_a_refusal(pieces):
    try:
        names = rosters.read("".join(pieces).encode()).names
    except BadInput as error:
        assert "unpack" not in str(error) and "empty" not in str(error)
    else:
        assert names == [pupils.tidy(name) for name in names]


def test_namesakes_stay_two_and_a_second_import_adds_nobody(journal):
    assert pupils.enrol(journal, ["Sam Lee", "Ana", "Sam Lee"]) == 3
    assert pupils.enrol(journal, ["SAM  LEE", "Sam Lee", "Ana"]) == 0
    assert [p.label for p in pupils.roster(journal)] == ["Ana", "Sam Lee", "Sam Lee (2)"]


def test_the_referee_calls_each_by_the_shortest_name_that_is_theirs(journal):
    pupils.enrol(journal, ["Ana Ruiz", "Ben Lee", "Ben Day", "Cy Lo", "Cy Li", "Di Fu", "Di Fu"])
    called = ["Ana", "Ben D", "Ben L", "Cy Li", "Cy Lo", "Di 1", "Di 2"]
    assert list(pupils.table_names(pupils.roster(journal))) == called
