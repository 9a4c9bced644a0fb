"""The page's routes, behind the guard."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from tableref.games.errors import BadInput, one_line
from tableref.web import checkup, media, phone, table, teacher, tryout
from tableref.web.certificate import Certificate
from tableref.web.guard import STATIC, Guard, refusal


def make(host: str, code: str | None, certificate: Certificate | None, port: int) -> Starlette:
    routes: list[BaseRoute] = [
        Route("/", _index),
        *table.ROUTES,
        *media.ROUTES,
        *phone.ROUTES,
        *tryout.ROUTES,
        *checkup.ROUTES,
        *teacher.ROUTES,
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    return Starlette(
        routes=routes,
        middleware=[Middleware(Guard, host=host, code=code, certificate=certificate, port=port)],
        exception_handlers=dict.fromkeys(
            (HTTPException, BadInput, OSError, ClientDisconnect), _refused
        ),
    )


async def _index(request: Request) -> Response:
    return FileResponse(STATIC / "index.html")


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    why = one_line(error)
    return refusal(500 if isinstance(error, OSError) else 400, why[:1].upper() + why[1:])
