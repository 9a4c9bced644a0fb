"""The camera's view, the microphone's level, and the buzzer and voice for a page to play."""

import io
import threading
import time
from typing import cast

import cv2
import soundfile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from device.cues import PATTERNS, TONE_RATE, Cue, tone
from speech.audio import Audio
from tableref.referee.games import GAMES
from tableref.station import demo, overlay
from tableref.station.loop import Loop

WIDTH = 960
FRESH_S = 0.12
ON_ITS_WAY_S = 0.5  # From here to a tablet's loudspeaker, over a school's Wi-Fi.
UNKEPT = {"Cache-Control": "no-store"}


class Media:
    """Makes each picture once, however many browsers want it."""

    def __init__(self) -> None:
        self._drawing = threading.Lock()
        self._picture: tuple[float, bytes] | None = None

    def picture(self, loop: Loop) -> bytes | None:
        with self._drawing:
            if not self._picture or time.monotonic() - self._picture[0] > FRESH_S:
                if (image := overlay.seen(loop, WIDTH)) is None:
                    return None
                jpeg = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, 75))[1]
                self._picture = time.monotonic(), jpeg.tobytes()
            return self._picture[1]


def camera(request: Request) -> Response:
    state = request.app.state
    # The demo's last frame may stand. A camera's would pass for a table at which nothing moves.
    alive = state.choose or (state.loop.sight and state.loop.sight.alive)
    jpeg = state.media.picture(state.loop) if alive else None
    return Response(jpeg, 200 if jpeg else 204, UNKEPT, "image/jpeg")


async def level(request: Request) -> Response:
    return JSONResponse({"level": request.app.state.feed.level})


def buzzer(request: Request) -> Response:
    if (cue := request.path_params["cue"]) not in PATTERNS:
        raise HTTPException(404, "There is no such signal.")
    return wav(tone(cast(Cue, cue), request.app.state.loop.announcer.soft), TONE_RATE)


def voice(request: Request) -> Response:
    """Only the referee's own lines can be asked for. A page plays one as soon as it has it."""
    state = request.app.state
    texts = {line["id"]: line["text"] for line in state.feed.lines.copy()}
    announcer, text = state.loop.announcer, texts.get(request.path_params["line"], "")
    announcer.voice.wake()
    if not (spoken := announcer.voice.speak(text)):
        return Response(status_code=204)
    samples, rate = spoken
    now = time.monotonic()  # The referee must not take its own words for a call.
    announcer.on_speech(now, now + len(samples) / rate + ON_ITS_WAY_S)
    announcer.on_spoken(text, now + len(samples) / rate)
    return wav(samples, rate)


async def soundtrack(request: Request) -> Response:
    """The demo's video, of which the page plays the sound."""
    if (game := request.path_params["game"]) not in GAMES:
        raise HTTPException(404, "There is no such game.")
    return FileResponse(demo.FOLDER / f"{game}.mp4")


def wav(samples: Audio, rate: int) -> Response:
    if not len(samples):
        return Response(status_code=204)
    file = io.BytesIO()
    soundfile.write(file, samples, rate, "PCM_16", format="WAV")
    return Response(file.getvalue(), headers=UNKEPT, media_type="audio/wav")


ROUTES = [
    Route("/camera.jpg", camera),
    Route("/level", level),
    Route("/buzzer/{cue}", buzzer),
    Route("/voice/{line:int}", voice),
    Route("/soundtrack/{game}", soundtrack),
]
