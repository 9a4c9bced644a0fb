"""Takes in what a phone's camera and microphone send."""

import math

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from device.phone import Phone
from tableref.games.errors import BadInput
from tableref.web.asking import upload

MOST_BYTES = 4_000_000


async def take(request: Request) -> Response:
    phone: Phone | None = request.app.state.loop.phone
    if not phone:
        raise HTTPException(404, "This station uses no phone. Start it with --camera phone.")
    if not phone.admits(request.query_params.get("name", ""), _number(request, "sent")):
        raise HTTPException(409, "Another phone is doing this already.")
    data, at = await upload(request, MOST_BYTES), _number(request, "at")
    try:
        if "rate" in request.query_params:
            phone.hear(at, int(_number(request, "first")), int(_number(request, "rate")), data)
        else:
            phone.see(at, data)
    except ValueError as error:
        raise BadInput(str(error)) from None
    return Response(status_code=204)


def _number(request: Request, name: str) -> float:
    try:
        if math.isfinite(number := float(request.query_params.get(name, ""))):
            return number
    except ValueError:
        pass
    raise BadInput(f"{name} must be a number")


ROUTES = [Route("/phone", take, methods=["POST"])]
