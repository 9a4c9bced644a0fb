"""Keeps the newest state for browsers. A slow one skips ahead, and holds nobody up."""

import asyncio
import json
import secrets
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import count
from typing import Any

from device.cues import PATTERNS
from tableref.referee.messages import Signal
from tableref.referee.takebacks import offers
from tableref.station.loop import Loop
from tableref.web.moments import moments

KEPT_LINES = 30
KEPT_CUES = 6
PULSE_S = 10  # A browser that hears nothing for longer knows that the station has gone.
LEVEL_FALLS = 0.93


class Feed:
    def __init__(self) -> None:
        self.lines: deque[dict[str, Any]] = deque(maxlen=KEPT_LINES)
        self.level = 0.0  # The microphone's, held for long enough to be seen.
        self._cues: deque[dict[str, Any]] = deque(maxlen=KEPT_CUES)
        self._ids = count(1)
        self._run = secrets.token_hex(4)  # After a restart the ids begin again.
        self._game: tuple[object, int] = None, 0
        # What everyone sees, and the secrets of each player's screen and (None) the table's.
        self._shown: tuple[dict[str, Any], dict[str | None, Any]] | None = None
        self._screens: Counter[str | None] = Counter()  # The open ones, by whose they are.
        self._waiting: set[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = set()
        self._closed = False

    def game_id(self, loop: Loop) -> str:
        """On the loop's thread. No two games have the same, even across a restart."""
        if (game := loop.referee.umpire or loop.referee.roll_call) is not self._game[0]:
            self._game = game, self._game[1] + 1
        return f"{self._run} {self._game[1]}"

    def note(self, loop: Loop, signals: list[Signal], demo: bool) -> None:
        """On the loop's thread, at every step."""
        first = None  # Lines that arise together are one announcement.
        for signal in signals:
            number = next(self._ids)
            first = first or number
            if signal.text or signal.caption:
                line = {"id": number, "step": first, "text": signal.text, "caption": signal.caption}
                self.lines.append(line | {"cue": signal.cue, "to": signal.to})
            if signal.cue:
                self._cues.append(
                    {"id": number, "cue": signal.cue, "lamps": PATTERNS[signal.cue].lamps}
                )
        if loop.sound:
            self.level = max(loop.sound.level, self.level * LEVEL_FALLS)
        hidden: dict[str | None, Any] = {}
        if umpire := loop.referee.umpire:
            seats = {name: seat for seat, name in enumerate(umpire.game.players)}
            umpire.own_screens = frozenset(seats[name] for name in seats if self._screens[name])
            hidden = {name: umpire.secrets(seat) for name, seat in [*seats.items(), (None, None)]}
        told = {"run": self._run, "lines": [*self.lines], "cues": [*self._cues]}
        state = snapshot(loop) | told | {"game_id": self.game_id(loop)}
        if (shown := (state | (_demo(loop) if demo else {}), hidden)) != self._shown:
            self._shown = shown
            self._wake()

    def close(self) -> None:
        self._closed = True
        self._wake()

    async def events(self, player: str | None) -> AsyncIterator[str]:
        """Server-sent events, each the whole state. A screen that is no player's is the table's."""
        changed, sent = asyncio.Event(), None
        waiter = asyncio.get_running_loop(), changed
        self._waiting.add(waiter)
        self._screens[player] += 1
        try:
            yield "retry: 1000\n\n"
            while not self._closed:
                changed.clear()
                if (shown := self._shown) and shown is not sent:
                    state, hidden = sent = shown
                    own = {"secrets": hidden.get(player, hidden.get(None))}
                    yield f"data: {json.dumps(state | own)}\n\n"
                try:
                    await asyncio.wait_for(changed.wait(), PULSE_S)
                except TimeoutError:
                    yield "event: pulse\ndata:\n\n"
        finally:
            self._waiting.discard(waiter)
            self._screens -= Counter([player])

    def _wake(self) -> None:
        for server, changed in self._waiting.copy():
            with suppress(RuntimeError):  # The server has just stopped.
                server.call_soon_threadsafe(changed.set)


def _demo(loop: Loop) -> dict[str, Any]:
    if not loop.sight:
        return {"demo": "offered"}
    return {"demo": "showing", "recorded": int(loop.sight.latest[0].at) if loop.sight.latest else 0}


def snapshot(loop: Loop) -> dict[str, Any]:
    """All that onlookers may know. Of the game itself, that is only what its view gives."""
    referee = loop.referee
    umpire, called = referee.umpire, referee.roll_call
    state: dict[str, Any] = {
        "camera": referee.senses.camera,
        "microphone": referee.senses.microphone,
        "phone": loop.phone
        and {
            "camera": bool(loop.sight and loop.sight.phone),
            "microphone": bool(loop.sound and loop.sound.phone),
            "here": loop.phone.here,
        },
        "recording": loop.tape is not None,
        "locked": referee.locked,
        "undos": referee.undos_left if referee.locked else None,
        "moments": moments(referee),
        "help": referee.help_wanted,
        "gentle": loop.announcer.soft,
        "plan": loop.plan.stored() if loop.plan else None,
        "roll_call": called
        and {"players": called.players, "seat": called.seat, "present": [*called.present]},
        "game": None,
    }
    if not umpire:
        return state
    question = umpire.question
    return state | {
        "game": umpire.setup.game,
        "view": umpire.view(),
        "players": umpire.game.players,
        "computers": sorted(umpire.dealing.computers) if umpire.dealing else [],
        "own_screens": sorted(umpire.own_screens),
        "offers": {
            name: offer and {"what": offer.what, "discards": offer.discards}
            for name, offer in offers(umpire).items()
        },
        "why": umpire.why(),
        "dealt": umpire.dealing is not None,
        "paused": umpire.game.paused is not None,
        "over": umpire.game.over,
        "seconds": int(umpire.now if umpire.game.paused is None else umpire.game.paused),
        "question": question
        and {"text": question.text, "kinds": sorted(kind.__name__ for kind in question.kinds)},
    }
