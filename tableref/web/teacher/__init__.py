"""The teacher's pages: plain forms, drawn on the server. All but the first two need the PIN."""

from urllib.parse import parse_qs, urlsplit

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import BaseRoute, Route

from tableref.station.classroom import Classroom
from tableref.web.teacher import copies, door, importing, people, results, station, today
from tableref.web.teacher.repeats import Repeats
from tableref.web.teacher.visit import page

ROUTES: list[BaseRoute] = [
    Route("/teacher/clock", door.clock, methods=["POST"]),
    page("pin", door.show, door.ACTIONS, open_to_all=True),
    page("admitted", lambda visit: JSONResponse({"admitted": True})),
    page("", today.show, today.ACTIONS),
    page("pupils", people.show_pupils, importing.ACTIONS),
    page("pupils/{id:int}", people.show_pupil, people.PUPIL_ACTIONS),
    page("groups", people.show_groups, people.GROUPS_ACTIONS),
    page("groups/new", people.show_group, people.GROUP_ACTIONS),
    page("groups/{id:int}", people.show_group, people.GROUP_ACTIONS),
    page("games", results.show_games, results.GAME_ACTIONS),
    page("report", results.show),
    page("report.csv", results.as_csv),
    page("print", results.for_parents),
    page("station", station.show, station.ACTIONS, takes_backups=True),
    page("station/{name}", copies.show, copies.ACTIONS),
    page("backup", copies.download),
]


def attach(app: Starlette, classroom: Classroom) -> None:
    """Opens the teacher's pages, and lets the station say where they are."""

    def spoken() -> str:
        address = urlsplit(app.state.page.url)  # The network may come up after the station.
        where = (address.hostname or "").replace(".", " dot ")
        port = f", colon {', '.join(str(address.port))}" if address.port else ""
        codes = parse_qs(address.query).get("code", ())
        table = "".join(f" The table code is {', '.join(code)}." for code in codes)
        return f"The page is at {where}{port}.{table}"

    app.state.classroom, classroom.address = classroom, spoken
    app.state.repeats = Repeats()
