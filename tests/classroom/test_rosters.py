import io
import json
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tableref.classroom import pupils, rosters
from tableref.games.errors import BadInput

NAMES = ["Ana Ruiz", "Zoë O’Neil"]
SHAPES = Path(__file__).parents[3] / "shared/cases/rosters"
CASES = [json.loads(line) for f in SHAPES.glob("*.jsonl") for line in f.read_bytes().splitlines()]
GOOGLE = """Last Name,First Name,Email Address,Quiz 1
Date,,,"Sep 8, 2026"
Points,,,10
Class average,,,8.5
Ruiz,Ana,ana@school.example,9
O’Neil,Zoë,zoe@school.example,8
"""
OWN = "Class 3B;;\r\n\r\nNo.;Pupil;Parent name\r\n1;Ruiz, Ana;Eva\r\n2;O’Neil, Zoë;Jo\r\n;;\r\n"


def plain(data):
    """The names, if the command would take them."""
    found = rosters.read(data)
    if found.doubts or not found.names:
        raise BadInput(found.doubts[0] if found.doubts else "no names")
    return found.names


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
        'Name,Surname\n"Ruiz, Ana",Ruiz\nZoë O’Neil,O’Neil\n',
        "Sunflowers\n1. Ana Ruiz\n2. Zoë O’Neil\n",
        "Nombre\nAna Ruiz\nZoë O’Neil\n",
        "Apellidos,Nombre\nRuiz,Ana\nO’Neil,Zoë\n",
        "Name;Vorname;Klasse\nRuiz;Ana;3b\nO’Neil;Zoë;3b\n",
        "NOM;Prénom\nRuiz;Ana\nO’Neil;Zoë\n",
        "Surname,Known as,Form\nRuiz,Ana,4B\nO’Neil,Zoë,4B\n",
        "Legal Surname,Legal Forename,Preferred Name\nRuiz,Ana,Nita\nO’Neil,Zoë,Zo\n",
        "student_last_name,student_first_name,student_id\nRuiz,Ana,1\nO’Neil,Zoë,2\n",
        "Student,First Name,Middle Name,Last Name\n1,Ana,Eva,Ruiz\n2,Zoë,,O’Neil\n",
        "Name,First Name,Last Name\nRuiz Ana,Ana,Ruiz\nO’Neil Zoë,Zoë,O’Neil\n",
        "First Name,Last Name,Child's name\nPat,Day,Ana Ruiz\nJo,Fu,Zoë O’Neil\n",
        "Parent First Name,Parent Last Name,Pupil\nPat,Day,Ana Ruiz\nJo,Fu,Zoë O’Neil\n",
        "Name,Role\nJo Dale,Teacher\nAna Ruiz,Student\nZoë O’Neil,Student\n",
        "Name,Status\nAna Ruiz,Active\nGil Fu,Withdrawn\nZoë O’Neil,Active\n",
        "Nom et prénom\nRuiz Ana\nO’Neil Zoë\n",
        "Apellidos y nombre\nRuiz, Ana\nO’Neil, Zoë\n",
        "Name (Last, First)\nRuiz, Ana\nO’Neil, Zoë\n",
        "Class list\nTeacher: Mrs Green\nGroup A\nAna Ruiz\nGroup B\nZoë O’Neil\nPage 1 of 1\n",
        "Girls:\nAna Ruiz\nZoë O’Neil\nMrs Green\n",
        "Name, Team\nAna Ruiz, Red\nZoë O’Neil, Blue\n",
        "Forename,Legal Surname,Surname\nAna,Paz,Ruiz\nZoë,O’Neil,O’Neil\n",
        "Apellido 1;Apellido 2;Nombre\nRuiz;;Ana\nO’Neil;;Zoë\n",
        "Nom de l'élève\nAna Ruiz\nZoë O’Neil\n",
        GOOGLE,
        OWN,
    ],
)
def test_lists_as_teachers_have_them(text, encoding):
    assert plain(text.encode(encoding)) == NAMES


def test_a_workbook_with_a_title_and_a_sheet_of_notes():
    rows = [["Year 3"], [], [None, "#", "Name"], [None, 1, "Ruiz, Ana"], [None, 2, "Ben Lee"]]
    found = rosters.read(workbook(Notes=[["Bring dice"]], Class=rows))
    assert (found.names, found.skipped) == (["Ana Ruiz", "Ben Lee"], ["Year 3"])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "Christian\nMary-Jo St. Clair\nKa\u02bbiulani",
            ["Christian", "Mary-Jo St. Clair", "Ka\u02bbiulani"],
        ),
        ("Anna List\nSam Grady", ["Anna List", "Sam Grady"]),
        (
            "Apellidos;Nombres\nGil Gil;Ana María\nMartín Paz;Martín",
            ["Ana María Gil Gil", "Martín Martín Paz"],
        ),
        ("Pupil 1\nPupil 2", ["Pupil 1", "Pupil 2"]),
        ("Ana, Ben, Cy", ["Ana", "Ben", "Cy"]),
        ("King, Sam, Jr.\nSam Hill, III\n李", ["Sam King Jr.", "Sam Hill III", "李"]),
        ("Page, Ana\nPage Turner\nMax", ["Ana Page", "Page Turner", "Max"]),
        ("Last Name,First Name\nPage,Ana\nMean,Ben\nSum,Cy", ["Ana Page", "Ben Mean", "Cy Sum"]),
    ],
)
def test_odd_names_are_kept(text, names):
    assert plain(text.encode()) == names


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"", "no names"),
        (b"Ana,Ruiz\nBen,Lee", "'Ben' or 'Lee' could be the name"),
        (b"Ana, Ben", "more than one way"),
        (b"Name,Full name\nAna,Ben", "both 'Name' and 'Full name'"),
        (b"Name,First Name,Last Name\nAna Ruiz,Pat,Day", "both 'First Name' and 'Name'"),
        (b"Surname,Imie\nRuiz,Ana\nLee,Ben", "'Surname' has surnames"),
        (b"Surname\nRuiz\nLee", "'Surname' has surnames"),
        (b"Surname Forename\nDe La Cruz Ana", "more than one way"),
        (b"Name,Relationship\nPat Day,Mother", "may be parents"),
        (b"Pupil,Parent\nAna,Pat\nAna,Jo\nBen,Al", "'Ana' is in it 2 times"),
        (b"Parent Name\nPat Day\nJo Fu", "'Parent Name' could be a heading"),
        (b"Students\nAna\nTeachers\nJo Dale", "'Teachers' could be a heading"),
        (b"Sunflowers\n\nAna\nBen", "'Sunflowers' could be a title"),
        (b"Kind,Note\nAna Ruiz,7\nBen Lee,8", "'Kind' could be a title"),
        (b"Sortable name\nAna\nBen", "could be a heading"),
        (b"Ana Ruiz - absent\nBen", "has '-'"),
        (b"Ana\nBen\nName\nCy", "'Ben' stands above"),
        ("JosŽ Ruiz\nBen".encode(), "has 'Ž'"),
        ("Ana Mu–oz\nBen".encode(), "has '–'"),
        ("JosÃ© Ruiz\nBen".encode(), "has 'Ã'"),
        (b"Ana Ruiz (IEP)\nBen", r"has '\('"),
        (b"Ana Ruiz 8\nBen Lee 9", "has '8'"),
        (b"{\\rtf1 Ana}", "rich text"),
        (b"a" * 40_000, "line 1: a name has 1 to 100"),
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
        plain(data)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*',;\t\n\n" 1.é', "Ana", "Name", "Last Name", "Date", "sep="])))
def test_any_text_gives_tidy_names_or_a_refusal(pieces):
    with suppress(BadInput):
        names = rosters.read("".join(pieces).encode()).names
        assert names == [pupils.tidy(name) for name in names]


def test_odd_names_stay_text_once_their_column_is_named():
    names = ["<b>Bo</b>", "=1+1", "O'Neil; --"]
    assert rosters.read("\n".join(["Name", *names]).encode(), ["name"]).names == names


def test_an_old_macs_list_is_read_and_a_windows_list_is_not_taken_for_one():
    names = ["José Muñoz", "Zoë Smith", "Seán Lee"]
    assert plain("\r".join(names).encode("mac-roman")) == names
    assert plain("\r\n".join(names).encode("cp1252")) == names


@pytest.mark.parametrize("case", CASES or [None], ids=lambda case: case and case["file"])
def test_awkward_real_shapes(case):
    if not case:
        pytest.skip("needs ../shared/cases")
    try:
        assert sorted(plain((SHAPES / case["file"]).read_bytes())) == sorted(case["pupils"])
    except BadInput:
        assert case["or_a_named_cause"]


def test_rows_that_a_filter_hides_are_left_out():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for name in ("Name", "Ana", "Gil", "Ben"):
        book.active.append([name])
    book.active.row_dimensions[3].hidden = True
    book.save(data)
    assert plain(data.getvalue()) == ["Ana", "Ben"]


@pytest.mark.parametrize("columns", ["Imię,Nazwisko", "imię, NAZWISKO", "Imię,1"])
def test_the_command_refuses_to_guess_and_takes_columns(run, tmp_path, columns):
    (file := tmp_path / "a.csv").write_text("Nazwisko;Imię\nRuiz;Ana\nLee;Ben\n", "utf-8")
    status, out, why = run("roster", "import", file)
    assert (status, out) == (2, "") and "--columns" in why
    assert "no column 'Nom'" in run("roster", "import", file, "--columns", "Nom")[2]
    assert run("roster", "import", file, "--columns", columns)[1].startswith("Ana Ruiz\nBen Lee\n")


def test_an_import_is_undone_in_the_backups_too_but_no_result_is_lost(
    run, play, results, folder, tmp_path
):
    play("players Gil; Gil rolls 2 2; Gil says 2 x 2 = 4")
    for names in ("Ana", "Ana\nGil\nPatricia\nBen"):
        (tmp_path / "a.txt").write_text(names)
        run("roster", "import", tmp_path / "a.txt")
    play("players Ben; Ben rolls 2 2; Ben says 2 x 2 = 4")
    assert json.loads(run("roster", "undo", "--json")[1]) == {
        "pupils": [{"name": "Ana", "class": "My class"}],
        "removed": 3,
    }
    assert list(results()) == ["Ana", "Ben", "Gil"] and run("roster", "list") == (0, "Ana\n", "")
    assert not [path for path in folder.rglob("*.sqlite3") if b"Patricia" in path.read_bytes()]
    assert "no import to undo" in run("roster", "undo")[2]


def test_namesakes_stay_two_and_a_second_import_adds_nobody(journal):
    assert pupils.enrol(journal, ["Sam Lee", "Ana", "Sam Lee"]) == 3
    assert pupils.enrol(journal, ["SAM  LEE", "Sam Lee", "Ana"]) == 0
    assert [p.label for p in pupils.roster(journal)] == ["Ana", "Sam Lee", "Sam Lee (2)"]


def test_the_referee_calls_each_by_the_shortest_name_that_is_theirs(journal):
    pupils.enrol(journal, ["Ana Ruiz", "Ben Lee", "Ben Day", "Cy Lo", "Cy Li", "Di Fu", "Di Fu"])
    called = ["Ana", "Ben D", "Ben L", "Cy Li", "Cy Lo", "Di 1", "Di 2"]
    assert list(pupils.table_names(pupils.roster(journal))) == called
