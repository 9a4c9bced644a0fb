"""What lies in view each time the table comes to rest, as the tracker follows a film."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from vision.lying import shown
from vision.sightings import Die, Domino
from vision.tracker import Picture, Tracker

LEAST_S = 0.1
CALM_S = 0.4


@dataclass(slots=True)
class Rest:
    at: float
    pieces: list[Die | Domino]
    until: float
    calm: bool = False  # Nothing at all moved, for a while.

    def within(self, other: "Rest") -> bool:
        return all(any(_same(piece, one) for one in other.pieces) for piece in self.pieces)


def rests(tracker: Tracker, frames: Iterable[tuple[float, Picture]]) -> list[Rest]:
    """Dice stop, and are swept up, one by one. Some of them make a rest only on a calm table."""
    spells = [one for one in _spells(tracker, frames) if one.until - one.at >= LEAST_S]
    found = [Rest(0, [], 0)]
    for place, spell in enumerate(spells):
        beside = spells[max(0, place - 1) : place + 2]
        partial = any(spell.within(other) and not other.within(spell) for other in beside)
        if (spell.calm or not partial) and not (
            spell.within(found[-1]) and found[-1].within(spell)
        ):
            found.append(spell)
    return found[1:]


def _spells(tracker: Tracker, frames: Iterable[tuple[float, Picture]]) -> Iterator[Rest]:
    """The times for which the same pieces stay in view."""
    spell = Rest(0, [], 0)
    for at, picture in frames:
        tracker.feed(at, picture)
        now = Rest(at, tracker.pieces, at)
        spell.until = at
        if not (now.within(spell) and spell.within(now)):
            yield spell
            spell = now
        spell.pieces = now.pieces
        spell.calm |= min(tracker.still_s, at - spell.at) >= CALM_S
    yield spell


def _same(one: Die | Domino, other: Die | Domino) -> bool:
    near = abs(complex(*one.xy) - complex(*other.xy)) < 0.5 * one.size
    return near and shown(one) == shown(other)
