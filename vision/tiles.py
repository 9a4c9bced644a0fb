"""Keeps the list of the dominoes that lie flat on the table."""

from dataclasses import dataclass
from itertools import count

from vision.changes import Changes
from vision.hands import Hands
from vision.lying import Lying
from vision.sightings import Domino, Laid, Sighting, Tile

NEAR_SIZES = 2  # Tiles further apart than this are not part of one move.
PUSHED_SIZES = 1.2  # A tile that is turned over or straightened stays as near as this.


@dataclass(slots=True)
class _Kept:
    number: int
    lying: Lying
    side: float | None


class Tiles:
    def __init__(self, changes: Changes, hands: Hands) -> None:
        self._changes, self._hands = changes, hands
        self._numbers = count(1)
        self._kept: list[_Kept] = []
        self._new: list[_Kept] = []
        self._told: list[object] = []
        self._calm_at = changes.at

    @property
    def tiles(self) -> list[Lying]:
        return [kept.lying for kept in self._kept + self._new if not kept.lying.gone]

    def arrive(self, lying: Lying) -> None:
        side = self._hands.side_over([lying.place], lying.since - 1)
        self._new.append(_Kept(0, lying, side))

    def tell(self, last: bool) -> list[Sighting]:
        now = self._changes.at
        # A list made in the middle of a move would show one tile of two, or one tile twice.
        every = [kept.lying for kept in self._kept + self._new]
        news = [lying for lying in every if self._is_news(lying)]
        unsettled = [
            lying
            for lying in every
            if any(abs(lying.place - one.place) < NEAR_SIZES * one.size for one in news)
            if (lying.doubtful and not lying.gone)
            or (not lying.in_sight and not lying.gone)
            or (self._is_news(lying) and self._stirs_near(lying))
        ]
        if not news:
            self._calm_at = now
        elif unsettled and not last and now - self._calm_at < 1.5:
            return []
        self._calm_at = now
        self._renumber()
        tiles = tuple(self._tile(kept) for kept in self._kept)
        reading: list[object] = [(t.number, t.domino.halves, t.domino.sure) for t in tiles]
        if reading == self._told:
            return []
        self._told = reading
        return [Laid(now, tiles)]

    def _is_news(self, lying: Lying) -> bool:
        return lying.gone or any(lying is new.lying for new in self._new)

    def _stirs_near(self, lying: Lying) -> bool:
        box = lying.box(1.5)
        blobs = [blob for blob in self._changes.blobs if blob.box.meets(box)]
        return self._changes.area(box) > 0 and any(self._changes.unread(blob) for blob in blobs)

    def _renumber(self) -> None:
        """New tiles take the numbers of the nearest that have gone."""
        new = [kept for kept in self._new if not kept.lying.gone]
        gone = [kept for kept in self._kept if kept.lying.gone]
        moves = [(abs(a.lying.place - b.lying.place), a, b) for a in gone for b in new]
        for distance, old, fresh in sorted(moves, key=lambda move: move[0]):
            if old.lying.gone and not fresh.number and distance < PUSHED_SIZES * old.lying.size:
                old.lying, old.side, fresh.number = fresh.lying, fresh.side, old.number
        self._kept = [kept for kept in self._kept if not kept.lying.gone]
        self._kept += [_Kept(next(self._numbers), k.lying, k.side) for k in new if not k.number]
        self._new = []

    def _tile(self, kept: _Kept) -> Tile:
        domino, place = kept.lying.piece, kept.lying.place
        assert isinstance(domino, Domino)
        bearing, reach = self._hands.bearing(place), self._hands.reach(place)
        return Tile(kept.number, domino, bearing, reach, kept.side)
