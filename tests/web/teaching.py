"""What the tests of the teacher's pages do."""

from urllib.parse import urlencode

from speech.hearings import Equation, YesNo

FORM = "application/x-www-form-urlencoded"


def post(school, path, visit="", **fields):
    body = urlencode(fields, doseq=True)
    return school.ask(f"/teacher/{path}", body, content_type=FORM, cookie=f"teacher={visit}")


def press(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("button", name=name, exact=True).click()


def go(tab, name):
    with tab.expect_navigation():
        tab.get_by_role("link", name=name, exact=True).first.click()


def answer_roll_call(school, *answers):
    school.skip(31)
    for yes in answers:
        school.do(lambda loop, yes=yes: loop.tell(None, YesNo(yes)))


def call(school, off_by=0):
    """Whoever has the dice calls them."""

    def say(loop):
        game = loop.referee.umpire.game
        roll = game.pairs[0].standing
        if not roll or any(game.calls[n].verdict == "right" for n in roll.calls):
            return False
        right = game.level(roll).right_sums(roll.faces)[0]
        loop.tell(roll.seat, Equation(right.a, right.op, right.b, right.answer + off_by))
        return True

    assert any(school.skip(1) or school.do(say) for _ in range(10))
