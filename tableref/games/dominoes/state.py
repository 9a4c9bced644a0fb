"""Where a game stands. It knows how many tiles each player has, never which."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tableref.games.dominoes.events import Judged, Scored
from tableref.games.dominoes.tiles import ALL_TILES, Dice
from tableref.games.errors import quoted
from tableref.games.match import Seat
from tableref.games.settings import BadSetting, Setting, check_players, one_of, whole

SETTINGS = ("scoring", "rounds")
HAND = 8
MOST_PLAYERS = len(ALL_TILES) // HAND
STALL = 12  # Throws in a row that everyone passes, before the round may be given up.


@dataclass(frozen=True, slots=True)
class Throw:
    dice: Dice
    plays: tuple[int, ...]  # By seat, the tiles that lie face down.
    turn: int = 0  # Once round the table to lay, and once more to challenge.
    verdicts: tuple[Judged, ...] = ()

    @property
    def bare(self) -> bool:
        return not any(self.plays) and not self.verdicts


@dataclass(frozen=True, slots=True)
class Challenge:
    seat: Seat
    target: Seat | None
    sure: bool
    anyhow: bool
    before: "Dominoes" = field(repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Ruling:
    event: Judged | Scored
    before: "Dominoes" = field(repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Dominoes:
    players: tuple[str, ...]
    scoring: str
    hands: tuple[int, ...]
    boneyard: int
    points: tuple[int, ...]
    rounds: int
    round: int = 1
    roller: Seat = 0
    throws: int = 0  # Rolled so far, in the whole game.
    throw: Throw | None = None
    challenge: Challenge | None = None
    stalls: int = 0
    scored: tuple[Scored, ...] = ()  # The hands of this round.
    sheet: tuple[tuple[int | None, ...], ...] = ()  # By finished round, then by seat.
    hands_left: tuple[tuple[int, ...], ...] = ()  # As the sheet, but how many tiles.
    verdicts: tuple[Judged, ...] = ()  # Of the whole game.
    ruling: Ruling | None = None
    paused: float | None = None
    over: bool = False

    @property
    def order(self) -> list[Seat]:
        seats = len(self.players)
        return [(self.roller + step) % seats for step in range(seats)]

    @property
    def turn(self) -> Seat:
        """Who may lay or challenge next, or else who rolls."""
        return self.order[self.throw.turn % len(self.players) if self.throw else 0]

    @property
    def laying(self) -> bool:
        return self.throw is not None and self.throw.turn < len(self.players)

    @property
    def open_plays(self) -> list[Seat]:
        return [seat for seat in self.order if self.throw and self.throw.plays[seat]]

    @property
    def counting(self) -> bool:
        """Play has stopped for the hands to be shown."""
        return not self.over and not self.throw and (0 in self.hands or bool(self.scored))

    @property
    def may_count(self) -> bool:
        """A hand that is shown now would be scored."""
        ending = 0 in self.hands or bool(self.scored) or self.stalls >= STALL
        return ending and not self.challenge and not self.over

    @property
    def unscored(self) -> list[Seat]:
        done = [scored.seat for scored in self.scored]
        return [seat for seat in self.order if self.hands[seat] and seat not in done]

    def cells(self, seat: Seat) -> list[int | None]:
        """A player's points by round, with this round's once their hand is scored."""
        now = [hand.points for hand in self.scored if hand.seat == seat]
        return [*(row[seat] for row in self.sheet), *now]

    @property
    def winners(self) -> list[Seat]:
        least = min(self.points)
        return [seat for seat, points in enumerate(self.points) if self.over and points == least]


def start(players: Sequence[str], settings: Sequence[Setting]) -> Dominoes:
    check_players(players, 3, MOST_PLAYERS)
    scoring, seats = "pips", len(players)
    rounds = seats
    for setting in settings:
        if setting[0] == "scoring":
            scoring = one_of(setting, setting[1:], ("pips", "tiles"))
        elif setting[0] == "rounds":
            rounds = whole(setting, setting[1:], 1, MOST_PLAYERS)
        else:
            why = f"dominoes has no setting {quoted(setting[0])}, only scoring and rounds"
            raise BadSetting(why, setting)
    boneyard = len(ALL_TILES) - HAND * seats
    return Dominoes(tuple(players), scoring, (HAND,) * seats, boneyard, (0,) * seats, rounds)
