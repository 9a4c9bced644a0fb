"""The teacher's pages, through real requests and in real Chromium."""

import csv
import io
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import pytest
from playwright.sync_api import expect

from speech.hearings import Command
from tableref.classroom import backups, groups, madeup, pupils, reports
from tableref.classroom.journal import opened
from tableref.web import teacher
from tests.web.teaching import FORM, answer_roll_call, call, go, post, press

AWKWARD = ["<b>Bo</b>", "=1+1", "O'Neil; --"]


@pytest.mark.parametrize("screen", ["phone", "laptop"])
def test_from_an_empty_station_to_a_printout(school, browse, accessible, caplog, screen):
    tab = browse(school.url, screen)
    go(tab, "Teacher")
    accessible(tab)
    press(tab, "Print a code in the terminal")
    tab.get_by_label("Code").fill(re.search(r"PIN is (\d{6})", caplog.text)[1])
    tab.get_by_label("New PIN").fill("2468")
    press(tab, "Set the PIN")

    expect(tab.get_by_role("heading", name="Your recovery code is")).to_be_visible()
    accessible(tab)
    press(tab, "I have written it down")

    go(tab, "Add pupils")
    tab.get_by_label("Paste names").fill("Ruiz,Ana,Pat\nLee,Cy,Jo")
    press(tab, "Show the names")
    expect(tab.get_by_role("alert")).to_contain_text("could be the name")
    accessible(tab)
    for label, column in (
        (re.compile("Surname"), "0"),
        ("First name", "2"),
        (re.compile("Surname"), "1"),
    ):
        with tab.expect_navigation():
            tab.get_by_label(label).select_option(column)
    expect(tab.get_by_label("The names to add")).to_have_value("Ana Ruiz\nCy Lee")
    with opened(school.classroom.folder) as journal:
        assert pupils.everyone(journal) == []
    press(tab, "Add these pupils")
    press(tab, "Undo the last import, of 2")
    tab.get_by_label("Paste names").fill("\n".join(["1. Ruiz, Ana", "2. Lee, Sy"]))
    press(tab, "Show the names")
    tab.get_by_label("The names to add").fill("\n".join(["Ana Ruiz", "Cy Lee", *AWKWARD]))
    press(tab, "Add these pupils")
    expect(tab.get_by_role("status")).to_have_text("Added 5 pupils.")
    accessible(tab)

    go(tab, "Groups")
    for name, members in {"Blue": ["<b>Bo</b>", "Ana Ruiz", "Cy Lee"], "Red": AWKWARD[1:]}.items():
        go(tab, "New group")
        tab.get_by_label("Name, as").fill(name)
        for label in ("2", "5", "10", *members):
            tab.get_by_label(label, exact=True).check()
        accessible(tab)
        press(tab, "Save the group")
    go(tab, "Queue the groups")
    tab.get_by_label("Minutes for Blue").fill("2")
    accessible(tab)
    press(tab, "Start")

    answer_roll_call(school, True, True, False)  # Cy is absent.
    call(school)
    call(school, off_by=1)
    school.do(lambda loop: loop.tell(None, Command("help")))
    expect(tab.get_by_text("The table is asking for help.")).to_be_visible(timeout=30_000)
    accessible(tab)
    press(tab, "Overrule")
    press(tab, "Put out the lamp")
    call(school)
    call(school)
    school.skip(120)
    answer_roll_call(school, True, True)
    call(school)
    call(school, off_by=1)

    go(tab, "Reports")
    accessible(tab)
    rows = tab.locator("section", has_text="Each pupil").locator("tr")
    assert [row.locator("th, td").all_text_contents()[:2] for row in rows.all()[1:]] == [
        ["<b>Bo</b>", "100% of 2"],
        ["=1+1", "100% of 1"],
        ["Ana Ruiz", "100% of 1"],
        ["Cy Lee", "–"],
        ["O'Neil; --", "0% of 1"],
    ]
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download CSV").click()
    table = csv.DictReader(io.StringIO(Path(download.value.path()).read_text("utf-8-sig")))
    assert {row["pupil"] for row in table} == {"<b>Bo</b>", "'=1+1", "Ana Ruiz", "O'Neil; --"}

    go(tab, "Print all")
    accessible(tab)
    names = ["<b>Bo</b>", "=1+1", "Ana", "Cy", "O'Neil"]
    letters = tab.locator("article").all_inner_texts()
    assert [[name for name in names if name in letter] for letter in letters] == [
        [n] for n in names
    ]
    assert len(re.findall(rb"/Type /Page\b", tab.pdf())) == 5


def test_a_made_up_class_is_compared_printed_backed_up_and_deleted(school, browse, accessible):
    with opened(school.classroom.folder) as journal:
        madeup.fill(journal, date.today(), games=1)
        # The fullest page for parents has all three operations on it.
        journal.execute("UPDATE marks SET op = substr('*+-', place % 3 + 1, 1)")
    school.classroom.pin.change("2468")
    tab = browse(f"{school.url}/teacher/report", "phone")
    tab.get_by_label("PIN", exact=True).fill("2468")
    press(tab, "Open")
    go(tab, "Reports")
    expect(tab.get_by_text("This class and all its results are made up.")).to_be_visible()
    go(tab, "Otter Made-Up")
    tab.get_by_text("Choose a pupil or dates").click()
    go(tab, "Three weeks against the three before")
    expect(tab.get_by_role("table", name="Before: Right")).to_have_count(3)
    accessible(tab)
    tab.goto(f"{school.url}/teacher/print")
    assert len(re.findall(rb"/Type /Page\b", tab.pdf())) == 28

    go(tab, "Station")
    accessible(tab)
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download a backup").click()
    go(tab, "Pupils")
    go(tab, "Otter Made-Up")
    accessible(tab)
    tab.get_by_label("I am sure").check()
    press(tab, "Delete this pupil")
    for button, size in (("Merge", 27), ("Restore", 28), ("Undo the last restore", 27)):
        go(tab, "Station")
        if button in ("Merge", "Restore"):
            tab.get_by_label("A backup file").set_input_files(download.value.path())
            press(tab, "See what it would change")
            expect(tab.get_by_text("brings back pupils who were deleted: Otter")).to_be_visible()
        else:
            go(tab, button)
            expect(tab.get_by_text("Pupils who go: 1 (Otter Made-Up)")).to_be_visible()
        accessible(tab)
        press(tab, "Merge" if button == "Merge" else "Restore")
        expect(tab.get_by_role("status")).to_be_visible()
        go(tab, "Pupils")
        expect(tab.get_by_role("heading", name=f"The class of {size}")).to_be_visible()
    press(tab, "Lock these pages")
    tab.goto(f"{school.url}/teacher/pupils")
    expect(tab.get_by_role("heading", name="Teacher's PIN")).to_be_visible()


@pytest.mark.parametrize("pin_is_set", [False, True])
def test_no_teachers_route_answers_without_the_pin(school, pin_is_set):
    with opened(school.classroom.folder) as journal:
        pupils.enrol(journal, ["Ana Ruiz"])
        (ana,) = pupils.roster(journal)
    if pin_is_set:
        school.classroom.pin.change("2468")
    routes = [r for r in school.page.app.routes if r.path.startswith("/teacher")]
    guarded = [r for r in routes if r.path not in ("/teacher/pin", "/teacher/clock")]
    assert len(guarded) > 10
    for route in guarded:
        path = route.path.replace("{id:int}", str(ana.id))
        for body in (None, "do=delete&sure=on") if "POST" in route.methods else (None,):
            for cookie in (None, "teacher=", "teacher=guess"):
                got = school.ask(path, body, content_type=FORM, cookie=cookie)
                assert (got.status, got.headers["location"], got.body) == (303, "/teacher/pin", b"")
    assert post(school, "pin", do="enter", pin="").status == 400
    with opened(school.classroom.folder) as journal:
        assert pupils.roster(journal) == [ana]


def test_a_reset_is_shown_to_the_teacher_and_ends_other_visits(school):
    old = school.classroom.pin.change("2468")
    got = post(school, "pin", do="recover", code=school.classroom.pin.recovery_code, new="1357")
    cookie = got.headers.get_all("set-cookie")[-1].split(";")[0]
    assert b"The PIN was reset" in school.ask("/teacher/", cookie=cookie).body
    assert school.ask("/teacher/", cookie=f"teacher={old}").status == 303


def test_the_held_button_speaks_the_address_and_code_and_no_page_sees_them(school):
    spoken = []
    school.loop.announcer.give = spoken.extend
    school.loop.announcer.hold()
    school.skip(1)
    assert "The page is at 127 dot 0 dot 0 dot 1, colon" in spoken[0].text
    assert ", ".join(school.classroom.pin.first_code()) in spoken[0].text
    assert not school.page.app.state.feed.lines


def test_once_there_is_a_pin_neither_the_button_nor_the_terminal_gives_a_code(school, caplog):
    code, spoken = school.classroom.pin.first_code(), []
    school.classroom.pin.change("2468")
    school.loop.announcer.give = spoken.extend
    school.loop.announcer.hold()
    post(school, "pin", do="print code")
    assert "The page is at" in spoken[0].text and "code" not in spoken[0].text + caplog.text
    for do in ("set", "recover"):
        assert post(school, "pin", do=do, code=code, new="1111").status == 400


def test_a_game_from_any_page_waits_for_the_teacher_but_her_own_counts(school, browse, accessible):
    def calls():
        with opened(school.classroom.folder) as journal:
            return reports.report(journal, reports.Period(), 6).whole.total().calls

    school.classroom.pin.change("2468")
    tab = browse(f"{school.url}/teacher/", "phone")
    tab.get_by_label("PIN", exact=True).fill("2468")
    press(tab, "Open")
    school.ask("/start", {"players": ["Ana"]})
    call(school, off_by=1)
    tab.evaluate("""fetch("/start", {method: "POST", body: '{"players": ["Ben"]}'})""")
    call(school)
    assert calls() == 1
    with opened(school.classroom.folder) as journal:
        assert reports.report(journal, reports.Period(), 6).whole.to_practise() == []
    go(tab, "Accept them or strike them out")
    accessible(tab)
    press(tab, "Accept")
    assert calls() == 2
    with tab.expect_navigation():
        tab.locator("form", has_text="Ben: 1 of 1").get_by_role("button", name="Strike").click()
    assert calls() == 1


def test_every_form_is_drawn_with_the_token_that_tells_a_repeat():
    for template in Path(teacher.__file__).with_name("templates").iterdir():
        forms = re.findall(r'<form method="post".*?</form>', template.read_text("utf-8"), re.S)
        assert all("{{ once }}" in form or "data-sends-itself" in form for form in forms), template


def test_a_form_that_is_sent_twice_acts_once(school):
    def twice(path, visit="", **fields):
        page = school.ask(f"/teacher/{path}", cookie=f"teacher={visit}").body.decode()
        fields["once"] = re.search(r'name="once" value="(\w+)"', page)[1]
        with ThreadPoolExecutor() as pool:
            answers = list(pool.map(lambda _: post(school, path, visit, **fields), range(2)))
        assert [answer.status for answer in answers] == [303, 303]
        return answers[1]

    folder = school.classroom.folder
    got = twice("pin", do="set", code=school.classroom.pin.first_code(), new="2468")
    visit = re.search("teacher=(.*?);", " ".join(got.headers.get_all("set-cookie")))[1]
    empty = backups.keep(folder)
    twice("pupils", visit, do="enrol", names="Ana\nBen\nCy")
    twice("groups", visit, do="split", size=1)
    with opened(folder) as journal:
        ids = [group.id for group in groups.saved(journal)]
    queue = {f"{field}-{id}": 5 for id in ids for field in ("place", "minutes")}
    twice("", visit, do="start", group=ids, **queue)
    twice("", visit, do="skip")
    assert len(school.classroom.rotation.turns) == 2
    twice("station", visit, do="pin", new="1357")
    twice(f"station/{empty.name}", visit, do="restore")
    (replaced,) = backups.copies(folder, "replaced")
    assert backups.describe(replaced).pupils == 3


@pytest.mark.parametrize(
    ("path", "fields", "why"),
    [
        ("", {"do": "start"}, "Choose at least one group"),
        ("", {"do": "overrule"}, "No game is under way"),
        ("groups", {"do": "split", "size": "many"}, "not a whole number"),
        (
            "groups/new",
            {"do": "save", "name": "Blue", "mode": "coach", "op": "*"},
            "1 to 12 pupils",
        ),
        ("pupils/7", {"do": "rename", "name": "Bo"}, "not on this station"),
        ("station", {"do": "look"}, "Choose a backup file"),
        ("station/journal.sqlite3", {"do": "restore"}, "no longer here"),
        ("station", {"do": "parts", "camera": "USB camera", "volume": "5"}, "give a number"),
        ("pupils", {"do": "columns", "rows": "7"}, "out of date"),
        ("station", {"do": "pin", "new": "12"}, "4 to 12 digits"),
        ("station", {"do": "parts", "volume": "500"}, "from 0 to 1"),
        ("report?from=soon", None, "year-month-day"),
        ("report?from=2026-02-01&to=2026-01-01", None, "before it starts"),
    ],
)
def test_a_bad_form_is_answered_with_its_cause(school, path, fields, why):
    visit = school.classroom.pin.change("2468")
    if fields:
        got = post(school, path, visit, **fields)
    else:
        got = school.ask(f"/teacher/{path}", cookie=f"teacher={visit}")
    assert got.status == 400
    assert why in got.body.decode()


def test_a_page_tells_the_time_and_nonsense_is_refused(school):
    told = [{"now": 1.8e9, "zone": 60}, {"now": 0, "zone": 0}, {"now": "noon"}]
    assert [school.ask("/teacher/clock", each).status for each in told] == [204, 400, 400]


def test_a_page_with_no_journal_says_where_reports_are(station):
    assert "tableref sample" in station.ask("/teacher/").body["error"]


def test_a_form_outlives_a_station_that_is_away_or_has_restarted(school, browse):
    pin = school.classroom.pin
    visit = pin.set_first(pin.first_code(), "2468")
    tab = browse(school.url)
    tab.context.add_cookies([{"name": "teacher", "value": visit, "url": school.url}])
    tab.goto(f"{school.url}/teacher/pupils")
    tab.get_by_label("Paste names").fill("Ana Ruiz\nCy Lee")
    tab.route("**/admitted", lambda route: route.abort(), times=1)
    tab.get_by_role("button", name="Show the names").click()
    expect(tab.get_by_role("alert")).to_contain_text("Nothing was sent or lost")
    pin.leave(visit)
    tab.get_by_role("button", name="Show the names").click()
    tab.get_by_label("PIN", exact=True).fill("1111")
    tab.get_by_role("button", name="Open and send").click()
    expect(tab.get_by_role("dialog").get_by_role("alert")).to_contain_text("PIN")
    tab.get_by_label("PIN", exact=True).fill("2468")
    press(tab, "Open and send")
    assert "Cy Lee" in tab.content() and "/pupils" in tab.url
