"""Moves that the referee or a computer player means to make after a while."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from tableref.games.match import Event
from tableref.hosting.dealing import Wish


class Agenda:
    def __init__(self) -> None:
        self._plans: dict[Hashable, Event | None] = {}

    def update(self, wishes: Iterable[Wish], now: float) -> None:
        """A wish keeps its time while its cause holds, and is forgotten with it."""
        self._plans = {
            wish.cause: self._plans.get(wish.cause, replace(wish.move, at=now + wish.after))
            for wish in wishes
        }

    def next(self) -> Event | None:
        return min(filter(None, self._plans.values()), key=lambda move: move.at, default=None)

    def tick_off(self, move: Event) -> None:
        """Even a refused move is tried only once."""
        self._plans = {cause: None if plan is move else plan for cause, plan in self._plans.items()}
