"""A pupil's evidence for a meeting: the days at the table, and the one-minute check."""

from starlette.responses import Response

from tableref.classroom import evidence, groups, pupils
from tableref.classroom.groups import Group
from tableref.classroom.reports import Period
from tableref.games.errors import BadInput
from tableref.games.settings import Setting, Setup
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.web.teacher.people import asked_for
from tableref.web.teacher.visit import Visit


def show(visit: Visit) -> Response:
    asked = visit.request.query_params
    period = Period.read(asked.get("from"), asked.get("to"))
    with visit.journal() as journal:
        pupil = asked_for(visit, journal)
        theirs = (
            group for group in groups.saved(journal, pupil.class_id) if pupil in group.members
        )
        usual = next(theirs, Group(None, "", ()))
        days, checks = (
            evidence.days(journal, pupil.id, period),
            evidence.checks(journal, pupil.id, period),
        )
        last = evidence.last_check(journal, pupil.id) or (usual.op, usual.tables, usual.up_to)
        mastered = evidence.mastered(journal, pupil.id)
    goal = pupil.goal or evidence.USUAL_GOAL
    return visit.render(
        "log",
        pupil=pupil,
        days=days,
        checks=checks,
        last=last,
        goal=goal,
        mastered=mastered,
        asked=asked,
    )


def set_goal(visit: Visit) -> Response:
    with visit.journal() as journal:
        pupil = asked_for(visit, journal)
        pupils.adjust(journal, pupil.id, pupil.say_as, pupil.limit_s, visit.number("goal"))
    return visit.done("The goal is saved.")


def check(visit: Visit) -> Response:
    with visit.journal() as journal:
        pupil = asked_for(visit, journal)
    seated = pupils.table_names([pupil])
    settings: list[Setting] = [("check",), ("short_answers",), ("operation", visit.text("op"))]
    settings.append(("up_to", visit.text("up_to")))
    if tables := visit.numbers("table"):
        settings.append(("table", *map(str, tables)))
    plan = Plan(Setup("chase", tuple(seated), tuple(settings)), gentle=True)

    def begin(loop: Loop) -> None:
        umpire = loop.referee.umpire
        if visit.classroom.rotation.turns or (umpire and not umpire.game.over):
            raise BadInput("the table is in use; stop it from Today first")
        keeper = visit.classroom.keeper
        keeper.seated = seated
        loop.start(plan, vouched=True)
        keeper.keep()
        keeper.seated = {}  # The next game under this name may be a namesake's.

    visit.on_loop(begin)
    return visit.done(to="../#table")


ACTIONS = {"goal": set_goal, "check": check}
