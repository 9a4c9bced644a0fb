"""One request to a teacher's page: the PIN, the form, the journal and the template."""

import queue
import shutil
import tempfile
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, TypeVar
from urllib.parse import quote, unquote

import jinja2
from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from tableref.classroom import classes, madeup, pupils, sheets
from tableref.classroom.classes import Class
from tableref.classroom.journal import Journal, opened
from tableref.classroom.pupils import Pupil
from tableref.games.errors import BadInput, one_line, quoted
from tableref.station.classroom import Classroom
from tableref.station.loop import Loop
from tableref.web.asking import PATIENCE_S
from tableref.web.teacher.repeats import FIELD, Repeats

T = TypeVar("T")
ROOT = "/teacher/"
MOST_FORM_BYTES = 6 * sheets.MOST_BYTES  # A class list grows as it is sent back with a form.
PASS, SAID = "teacher", "said"  # Cookies: the visit's pass, and what the last form did.
CLASS = "class"  # A cookie, and a field of every form, so that two tabs cannot be mixed up.
YEAR_S = 365 * 86_400
ONCE = '<input type="hidden" name="{}" value="{}">'
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(slots=True)
class Visit:
    request: Request
    classroom: Classroom
    form: FormData
    error: str = ""
    chosen: Class | None = None

    @property
    def only_for(self) -> frozenset[int] | None:
        """The classes that this PIN opens, unless it is the station's."""
        return self.classroom.pin.only_for(self.request.cookies.get(PASS, ""))

    def classes(self, journal: Journal) -> list[Class]:
        return [c for c in classes.every(journal) if self.only_for is None or c.id in self.only_for]

    def class_by(self, journal: Journal, id: int) -> Class:
        for one in self.classes(journal):
            if one.id == id:
                return one
        raise BadInput("that class is not here, or your PIN does not open it")

    def class_id(self, journal: Journal) -> int:
        """Of the class that the pages are about."""
        if not self.chosen:
            allowed, asked = self.classes(journal), self.request.query_params.get(CLASS)
            last = [one for one in allowed if str(one.id) == self.request.cookies.get(CLASS)]
            named = self.text(CLASS) or asked
            usual = next((one.id for one in (*last, *allowed)), 0)
            self.chosen = self.class_by(journal, whole(named) if named else usual)
        return self.chosen.id

    def pupil(self, journal: Journal, id: int) -> Pupil:
        """The pages turn to their class."""
        pupil = pupils.get(journal, id)
        self.chosen = self.class_by(journal, pupil.class_id)
        return pupil

    def need_station_pin(self) -> None:
        if self.only_for is not None:
            raise BadInput("that needs the station's PIN, and not a class's")

    def changed(self, said: str, to: str | None = None) -> Response:
        """For a change that a running rotation must follow."""
        self.on_loop(lambda _: self.classroom.follow_changes())
        return self.done(said, to)

    def journal(self) -> AbstractContextManager[Journal]:
        return self.classroom.journal()

    def text(self, name: str) -> str:
        value = self.form.get(name, "")
        return value if isinstance(value, str) else ""

    def number(self, name: str) -> int:
        return whole(self.text(name))

    def numbers(self, name: str) -> list[int]:
        return [whole(value) for value in self.form.getlist(name)]

    def file(self) -> tuple[str, BinaryIO] | None:
        upload = self.form.get("file")
        chosen = isinstance(upload, UploadFile) and upload.filename
        return (chosen, upload.file) if chosen and isinstance(upload, UploadFile) else None

    def on_loop(self, job: Callable[[Loop], T]) -> T:
        loop: Loop = self.request.app.state.loop
        try:
            return loop.do(lambda: job(loop)).result(PATIENCE_S)
        except (queue.Full, TimeoutError):
            raise OSError("the referee is busy; try again") from None

    def render(self, template: str, **values: Any) -> Response:
        made_up, allowed = False, []
        with suppress(OSError, BadInput), opened(self.classroom.folder) as journal:
            made_up = madeup.is_made_up(journal)
            if is_teacher(self.request):
                allowed = self.classes(journal)
                self.class_id(journal)
        hidden = {
            FIELD: self.request.app.state.repeats.token,
            CLASS: self.chosen and self.chosen.id,
        }
        text = TEMPLATES.get_template(f"{template}.html").render(
            values,
            path=self.request.url.path.removeprefix(ROOT),
            form=self.form,
            error=self.error,
            said=unquote(self.request.cookies.get(SAID, "")),
            made_up=made_up,
            chosen=self.chosen,
            classes=allowed,
            whole_station=self.only_for is None,
            once=Markup().join(Markup(ONCE).format(*one) for one in hidden.items() if one[1]),
        )
        response = HTMLResponse(text, 400 if self.error else 200)
        if SAID in self.request.cookies:
            response.delete_cookie(SAID, ROOT)
        return response

    def done(self, said: str = "", to: str | None = None, visit: str | None = None) -> Response:
        """Sends the browser on, so that reloading does not send the form again."""
        url = self.request.url
        here = f"{url.path}?{url.query}".rstrip("?")
        response = RedirectResponse(here if to is None else ROOT + to, 303)
        private: dict[str, Any] = {"httponly": True, "samesite": "strict", "secure": url.is_secure}
        if said:
            response.set_cookie(SAID, quote(said[:400]), 60, path=ROOT, **private)
        if visit is not None:  # For the table's page too, which asks who has started a game.
            response.set_cookie(PASS, visit, **private)
        return response


Handler = Callable[[Visit], Response]


def page(
    path: str,
    show: Handler,
    actions: Mapping[str, Handler] | None = None,
    open_to_all: bool = False,
    takes_backups: bool = False,
    whole_station: bool = False,
) -> Route:
    """A form is sent to its own page, and names one of `actions` in its field `do`."""

    def handle(visit: Visit) -> Response:
        response = answer(visit)
        if visit.chosen and "glance" not in visit.request.query_params:
            secure = visit.request.url.is_secure
            response.set_cookie(
                CLASS,
                str(visit.chosen.id),
                YEAR_S,
                path=ROOT,
                secure=secure,
                httponly=True,
                samesite="strict",
            )
        return response

    def answer(visit: Visit) -> Response:
        if visit.request.method == "POST":
            try:
                if whole_station:
                    visit.need_station_pin()
                if not actions or visit.text("do") not in actions:
                    raise BadInput("that form is out of date; try again")
                act, request = partial(actions[visit.text("do")], visit), visit.request
                sender = f"{request.cookies.get(PASS)} {request.url.path}"
                repeated: Repeats = request.app.state.repeats
                return repeated.once(sender, visit.form, act)
            except (BadInput, OSError) as error:
                visit.error = sentence(error)
        try:
            if whole_station:
                visit.need_station_pin()
            return show(visit)
        except (BadInput, OSError) as error:
            visit.error = sentence(error)
            return visit.render("trouble")

    async def endpoint(request: Request) -> Response:
        classroom = classroom_of(request)
        # A page that only refreshes itself is not a teacher who is still there.
        renew = "glance" not in request.query_params
        if not (open_to_all or classroom.pin.admits(request.cookies.get(PASS, ""), renew)):
            return RedirectResponse(ROOT + "pin", 303)
        length = request.headers.get("content-length", "")
        most = 1000 if open_to_all else MOST_FORM_BYTES
        if takes_backups:
            most += shutil.disk_usage(tempfile.gettempdir()).free
        if request.method == "POST" and not (length.isdecimal() and int(length) <= most):
            why = (
                "The disk is too full for that."
                if takes_backups
                else "That is too big for this page."
            )
            return await run_in_threadpool(
                Visit(request, classroom, FormData(), why).render, "trouble"
            )
        async with request.form(max_files=1, max_fields=5000, max_part_size=most) as form:
            response = await run_in_threadpool(handle, Visit(request, classroom, form))
        response.headers["Cache-Control"] = "no-store"
        return response

    return Route(ROOT + path, endpoint, methods=["GET", "POST"] if actions else ["GET"])


def is_teacher(request: Request) -> bool:
    classroom: Classroom | None = getattr(request.app.state, "classroom", None)
    return bool(classroom and classroom.pin.admits(request.cookies.get(PASS, ""), renew=False))


def classroom_of(request: Request) -> Classroom:
    classroom: Classroom | None = getattr(request.app.state, "classroom", None)
    if not classroom:
        raise HTTPException(404, "The demo keeps no results. Try tableref sample, or tableref run.")
    return classroom


def whole(text: object) -> int:
    if not (isinstance(text, str) and text.strip().isdecimal() and len(text) < 18):
        raise BadInput(f"{quoted(str(text)[:20])} is not a whole number")
    return int(text)


def sentence(error: Exception) -> str:
    why = one_line(error).rstrip(".")
    first, _, _ = why.partition(" ")
    return f"{why if first.endswith(':') else why[:1].upper() + why[1:]}."
