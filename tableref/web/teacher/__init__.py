"""The teacher's pages: plain forms, drawn on the server. All but the first two need the PIN."""

from urllib.parse import parse_qs, urlsplit

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import BaseRoute, Route

from tableref.sayings import joined, line
from tableref.station.classroom import Classroom
from tableref.web.teacher import (
    classes,
    copies,
    door,
    grouping,
    importing,
    papers,
    people,
    progress,
    results,
    station,
    today,
)
from tableref.web.teacher.repeats import Repeats
from tableref.web.teacher.visit import page

ROUTES: list[BaseRoute] = [
    Route("/teacher/clock", door.clock, methods=["POST"]),
    page("pin", door.show, door.ACTIONS, open_to_all=True),
    page("admitted", lambda visit: JSONResponse({"admitted": True})),
    page("", today.show, today.ACTIONS),
    page("pupils", people.show_pupils, importing.ACTIONS),
    page("pupils/{id:int}", people.show_pupil, people.PUPIL_ACTIONS),
    page("pupils/{id:int}/voice", people.say_name),
    page("pupils/{id:int}/log", progress.show, progress.ACTIONS),
    page("classes", classes.show_all, classes.LIST_ACTIONS),
    page("classes/{id:int}", classes.show_one, classes.ACTIONS),
    page("groups", grouping.show_all, grouping.LIST_ACTIONS),
    page("groups/new", grouping.show_one, grouping.ACTIONS),
    page("groups/{id:int}", grouping.show_one, grouping.ACTIONS),
    page("games", results.show_games, results.GAME_ACTIONS),
    page("report", results.show),
    page("report.csv", results.as_csv),
    page("days.csv", results.days_as_csv),
    page("print", papers.for_parents),
    page("certificates", papers.certificates),
    page("privacy", papers.privacy),
    page("station", station.show, station.ACTIONS, takes_backups=True, whole_station=True),
    page("station/{name}", copies.show, copies.ACTIONS, whole_station=True),
    page("backup", copies.download, whole_station=True),
]


def attach(app: Starlette, classroom: Classroom) -> None:
    """Opens the teacher's pages, and lets the station say where they are."""

    def spoken() -> str:
        address = urlsplit(app.state.page.url)  # The network may come up after the station.
        host = (address.hostname or "").replace(".", line("station.dot"))
        key = "station.address_and_port" if address.port else "station.address"
        codes = parse_qs(address.query).get("code", ())
        return joined(
            line(key, host=host, port=", ".join(str(address.port))),
            *(line("station.table_code", code=", ".join(code)) for code in codes),
        )

    app.state.classroom, classroom.address = classroom, spoken
    app.state.repeats = Repeats()
