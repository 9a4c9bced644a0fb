"""A teacher with two classes, from the first day to the year's end, in real Chromium."""

from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from tableref.classroom import classes, groups, madeup, pupils, reports
from tableref.classroom.journal import opened
from tests.web.screens import tap
from tests.web.teaching import answer_roll_call, call, go, post, press


@pytest.fixture
def sign_in(school, browse):
    school.classroom.pin.change("2468")
    school.classroom.pin.written_down()

    def enter(pin="2468"):
        tab = browse(f"{school.url}/teacher/pin", "phone")
        tab.get_by_label("PIN", exact=True).fill(pin)
        press(tab, "Open")
        return tab

    return enter


def to_classes(tab):
    with tab.expect_navigation():
        tab.get_by_role("link", name="Classes; this is").click()


def manage(tab, label, link="Name, PIN, year's end"):
    to_classes(tab)
    with tab.expect_navigation():
        tab.get_by_role("region", name=label).get_by_role("link", name=link).click()


def test_two_classes_and_a_years_end(school, sign_in, accessible):
    tab = sign_in()
    for name, names, off_by in (("3A", "Sam Lee\nZoe", 0), ("3B", "Sam Lee\nÉlodie", 1)):
        to_classes(tab)
        tab.get_by_label("A new class's name").fill(name)
        press(tab, "Add the class")
        tab.get_by_label("Paste names").fill(names)
        press(tab, "Show the names")
        press(tab, "Add these pupils")
        go(tab, "Make groups")
        press(tab, "Split them up")
        go(tab, "Queue the groups")
        press(tab, "Start")
        answer_roll_call(school, not off_by, bool(off_by))  # Sam plays alone in each.
        call(school, off_by)
        tab.reload()
        press(tab, "Stop")
        go(tab, "Reports")
        expect(tab.get_by_role("row", name="Sam Lee")).to_contain_text(
            f"{100 - 100 * off_by}% of 1"
        )
    expect(tab.locator("main")).not_to_contain_text("Zoe")

    manage(tab, "3B")
    accessible(tab)
    tab.get_by_label("The class's PIN").fill("1357")
    press(tab, "Set the PIN")
    theirs = sign_in("1357")
    go(theirs, "Pupils")
    expect(theirs.locator(".names a")).to_have_text(["Élodie", "Sam Lee"])
    go(theirs, "Élodie")
    accessible(theirs)
    go(theirs, "Log and one-minute check")
    expect(theirs.get_by_text("Did not answer the roll call")).to_be_visible()

    manage(tab, "3B")
    go(tab, "Pupils")
    go(tab, "Élodie")
    press(tab, "Move this pupil")
    expect(tab.get_by_role("status")).to_contain_text("Élodie is in 3A now")
    manage(tab, "3A")
    press(tab, "Archive the class")
    tab.get_by_label("Keep results").select_option("12")
    press(tab, "Save the period")
    accessible(tab)
    manage(tab, "3B")
    tab.get_by_label("I am sure").check()
    press(tab, "Delete the class")
    expect(tab.get_by_role("region", name="3B")).to_have_count(0)
    manage(tab, "3A", "Open")
    expect(tab.get_by_role("row", name="Sam Lee")).to_contain_text("100% of 1")
    expect(tab.get_by_text("This class is archived.")).to_be_visible()
    theirs.reload()
    expect(theirs.get_by_role("heading", name="Teacher's PIN")).to_be_visible()

    go(tab, "Pupils")
    go(tab, "Privacy notice")
    go(tab, "Español")
    expect(tab.locator("[lang=es]")).to_contain_text("Durante 12 meses")
    accessible(tab)
    assert tab.pdf().count(b"/Type /Page\n") == 1


def test_a_classs_pin_reaches_nothing_of_another_class(school):
    school.classroom.pin.change("2468")
    with opened(school.classroom.folder) as journal:
        mine, other = classes.add(journal, "3A"), classes.add(journal, "3B")
        pupils.enrol(journal, ["Zebedee"], other)
        groups.split(journal, 1, other)
        (pupil,), (group,) = pupils.roster(journal), groups.saved(journal)
    school.classroom.pin.set_for(mine, "1357")
    visit = school.classroom.pin.enter("1357")
    code = school.classroom.pin.recovery_code.encode()
    lists = (
        "",
        "pupils",
        "groups",
        "games",
        "report",
        "report.csv",
        "days.csv",
        "print",
        "certificates",
    )
    for path in (
        *(
            f"{page}?{query}"
            for page in lists
            for query in ("", f"class={other}", f"pupil={pupil.id}")
        ),
        *(f"pupils/{pupil.id}{more}" for more in ("", "/log", "/voice")),
        *(f"groups/{group.id}", f"classes/{other}", "classes", "station", "backup"),
    ):
        answer = school.ask(f"/teacher/{path}", cookie=f"teacher={visit}; class={other}")
        assert answer.status in (200, 400) and answer.headers.get_content_maintype() == "text"
        assert b"Zebedee" not in answer.body and code not in answer.body, path
    for path, form in (
        (f"pupils/{pupil.id}", {"do": "delete", "sure": "on"}),
        (f"pupils/{pupil.id}", {"do": "move", "to": mine}),
        (f"classes/{other}", {"do": "delete", "sure": "on"}),
        (f"classes/{mine}", {"do": "pin", "new": "1111"}),
        (f"groups/{group.id}", {"do": "remove"}),
        ("pupils", {"do": "enrol", "names": "Ed", "class": other}),
        ("classes", {"do": "keep", "months": 6}),
        ("station", {"do": "pin", "new": "1111"}),
    ):
        assert post(school, path, visit, **form).status == 400, path


def test_the_report_opens_with_who_needs_help_and_orders_its_periods(school, sign_in, accessible):
    with opened(school.classroom.folder) as journal:
        madeup.fill(journal, today := date.today())
    tab = sign_in()
    go(tab, "Reports")
    first = tab.get_by_role("region", name="Who needs help").locator("p").first
    expect(first).to_be_in_viewport(ratio=1)
    expect(first).to_contain_text("% right")
    early, late = today - timedelta(today.weekday() + 29), today - timedelta(today.weekday() + 14)
    for query in (f"to={early}&earlier_from={late}", f"from={late}&earlier_to={early}"):
        tab.goto(f"{school.url}/teacher/report?{query}")
        expect(tab.get_by_text("More calls are right now.")).to_be_visible()
    tab.goto(f"{school.url}/teacher/report?from={early}&earlier_to={late}")
    expect(tab.get_by_role("alert")).to_contain_text("overlap")
    go(tab, "Print all")
    go(tab, "Español")
    expect(tab.locator("[lang=es]").first).to_contain_text("al primer intento")


def test_a_check_by_keypad_is_timed_to_the_first_key_and_charted(school, sign_in, accessible):
    with opened(school.classroom.folder) as journal:
        pupils.enrol(journal, ["Ana Ruiz"])
    tab = sign_in()
    go(tab, "Pupils")
    go(tab, "Ana Ruiz")
    go(tab, "Log and one-minute check")
    log = tab.url
    for label in ("Division", "7"):
        tab.get_by_label(label, exact=True).check()
    press(tab, "Start the minute")
    tab.clock.install()
    school.skip(3.1)
    expect(tab.locator(".sum")).to_contain_text("÷ 7 =")
    tab.clock.pause_at(tab.evaluate("Date.now()") / 1000 + 60)
    school.skip(2)
    tab.keyboard.type(str(int(tab.locator(".sum").inner_text().split()[0]) // 7))
    tab.clock.fast_forward(1500)
    school.skip(1.5)
    with tab.expect_response("**/say"):
        tab.keyboard.press("Enter")
    tab.clock.resume()
    school.skip(0.5)
    with tab.expect_response("**/say"):
        tap(tab, "I don’t know")
    school.skip(60)
    tab.goto(log)
    expect(tab.get_by_role("img", name="against a goal of 20: 1.")).to_be_visible()
    accessible(tab)
    with opened(school.classroom.folder) as journal:
        whole, own = (
            reports.report(journal, reports.Period(), 6, exported=True).whole.total().exported
        )
    assert (whole.seconds, own.seconds) == (pytest.approx(3.6), pytest.approx(2, abs=0.05))
