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

from tableref.classroom import madeup, sheets
from tableref.classroom.journal import Journal, opened
from tableref.games.errors import BadInput, one_line, quoted
from tableref.station.classroom import Classroom
from tableref.station.loop import Loop
from tableref.web.asking import PATIENCE_S
from tableref.web.teacher.repeats import FIELD, Repeats

T = TypeVar("T")
ROOT = "/teacher/"
MOST_FORM_BYTES = 6 * sheets.MOST_BYTES  # A class list grows as it is sent back with a form.
PASS, SAID = "teacher", "said"  # Cookies: the visit's pass, and what the last form did.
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
        made_up = False
        with suppress(OSError), opened(self.classroom.folder) as journal:
            made_up = madeup.is_made_up(journal)
        text = TEMPLATES.get_template(f"{template}.html").render(
            values,
            path=self.request.url.path.removeprefix(ROOT),
            form=self.form,
            error=self.error,
            said=unquote(self.request.cookies.get(SAID, "")),
            made_up=made_up,
            once=Markup(ONCE).format(FIELD, self.request.app.state.repeats.token),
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
) -> Route:
    """A form is sent to its own page, and names one of `actions` in its field `do`."""

    def handle(visit: Visit) -> Response:
        if visit.request.method == "POST":
            try:
                if not actions or visit.text("do") not in actions:
                    raise BadInput("that form is out of date; try again")
                act, request = partial(actions[visit.text("do")], visit), visit.request
                sender = f"{request.cookies.get(PASS)} {request.url.path}"
                repeated: Repeats = request.app.state.repeats
                return repeated.once(sender, visit.form, act)
            except (BadInput, OSError) as error:
                visit.error = sentence(error)
        try:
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
