"""What needs no PIN: entering or setting it, and telling the station the time."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from tableref.classroom import dates
from tableref.games.errors import BadInput
from tableref.web.asking import fields
from tableref.web.teacher.visit import Visit, classroom_of


def show(visit: Visit) -> Response:
    pin = visit.classroom.pin
    return visit.render("pin", is_set=pin.is_set, damage=pin.damage)


def enter(visit: Visit) -> Response:
    return visit.done(to="", visit=visit.classroom.pin.enter(visit.text("pin")))


def print_code(visit: Visit) -> Response:
    visit.classroom.print_code()
    return visit.done("Look for the code in the terminal where tableref is running.")


def set_first(visit: Visit) -> Response:
    admitted = visit.classroom.pin.set_first(visit.text("code"), visit.text("new"))
    return visit.done("Your PIN is set.", to="", visit=admitted)


def recover(visit: Visit) -> Response:
    today = visit.classroom.today().isoformat()
    admitted = visit.classroom.pin.recover(visit.text("code"), visit.text("new"), today)
    return visit.done("Your PIN is set.", to="", visit=admitted)


ACTIONS = {"enter": enter, "print code": print_code, "set": set_first, "recover": recover}


async def clock(request: Request) -> Response:
    if not hasattr(request.app.state, "classroom"):
        return Response(status_code=204)
    classroom, told = classroom_of(request), await fields(request)
    now, zone = told.get("now"), told.get("zone")
    if not (isinstance(now, int | float) and isinstance(zone, int | float)):
        raise BadInput("give the time and its zone as numbers")

    def tell() -> None:
        with classroom.journal() as journal:
            dates.tell(journal, classroom.clock, now, zone)

    await run_in_threadpool(tell)
    return Response(status_code=204)
