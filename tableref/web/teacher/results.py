"""Reports: on the screen, as a spreadsheet and on paper; and the games that they count."""

from datetime import date, timedelta
from urllib.parse import urlencode

from starlette.responses import Response

from tableref.classroom import dates, exports, pupils, reports, standings
from tableref.classroom.journal import Journal
from tableref.classroom.pupils import Pupil
from tableref.classroom.reports import Period, Report
from tableref.classroom.standings import Standing
from tableref.web.teacher.visit import TEMPLATES, Handler, Visit, whole

FIELDS = ("pupil", "from", "to", "earlier_from", "earlier_to")

TEMPLATES.globals.update(reports=reports, exports=exports)
TEMPLATES.filters.update(
    day=lambda day: f"{day.day} {day:%b %Y}", percent=lambda share: f"{share:.0%}"
)


def show(visit: Visit) -> Response:
    asked = {name: visit.request.query_params.get(name, "") for name in FIELDS}
    with visit.journal() as journal:
        only, period, report = _asked_for(visit, journal)
        earlier = None
        if asked["earlier_from"] or asked["earlier_to"]:
            then = Period.read(asked["earlier_from"], asked["earlier_to"])
            earlier = reports.report(journal, then, report.fluent_s, only)
        weeks = reports.weeks(journal, period, report.fluent_s, only)
        everyone, today = pupils.everyone(journal), dates.today(journal, visit.classroom.clock)
        waiting = standings.waiting(journal)

    def query(**changes: object) -> str:
        return urlencode({name: value for name, value in (asked | changes).items() if value})

    return visit.render(
        "report",
        report=report,
        earlier=earlier,
        weeks=weeks,
        waiting=waiting,
        only=only,
        everyone=everyone,
        asked=asked,
        query=query,
        shortcuts={label: query(**days) for label, days in _shortcuts(today).items()},
    )


def as_csv(visit: Visit) -> Response:
    with visit.journal() as journal:
        *_, report = _asked_for(visit, journal)
    attachment = {"Content-Disposition": 'attachment; filename="tableref-results.csv"'}
    return Response(exports.as_csv(report), headers=attachment, media_type="text/csv")


def for_parents(visit: Visit) -> Response:
    with visit.journal() as journal:
        only, _, report = _asked_for(visit, journal)
    listed = {pupil: results for pupil, results in report.pupils.items() if pupil.listed}
    return visit.render(
        "print", report=report, pages=report.pupils if only else listed or report.pupils
    )


def show_games(visit: Visit) -> Response:
    skip = whole(visit.request.query_params.get("skip", "0"))
    with visit.journal() as journal:
        games = standings.played(journal, skip)
    older = skip + len(games) if len(games) == standings.PAGE else None
    return visit.render("games", games=games, skip=skip, older=older)


def _decide(standing: Standing, said: str) -> Handler:
    def decide(visit: Visit) -> Response:
        with visit.journal() as journal:
            standings.decide(journal, visit.numbers("game"), standing)
        return visit.done(said)

    return decide


GAME_ACTIONS = {
    "accept": _decide("counts", "Accepted, and counted in the reports."),
    "strike": _decide("struck", "Struck out. It counts in no report, unless you accept it again."),
}


def _asked_for(visit: Visit, journal: Journal) -> tuple[Pupil | None, Period, Report]:
    asked = visit.request.query_params
    only = pupils.get(journal, whole(asked["pupil"])) if asked.get("pupil") else None
    period = Period.read(asked.get("from"), asked.get("to"))
    return only, period, reports.report(journal, period, reports.fluent_seconds(journal), only)


def _shortcuts(today: date) -> dict[str, dict[str, date | None]]:
    def ago(days: int) -> date:
        return today - timedelta(days)

    periods = {
        "All time": (None, None, None, None),
        "This week": (ago(today.weekday()), None, None, None),
        "Six weeks": (ago(41), None, None, None),
        "Three weeks against the three before": (ago(20), None, ago(41), ago(21)),
    }
    return {label: dict(zip(FIELDS[1:], days, strict=True)) for label, days in periods.items()}
