"""Settings in the one form that typed games, flags, the page and the journal share."""

from collections.abc import Sequence
from dataclasses import dataclass

from tableref.games.errors import BadInput, quoted

Setting = tuple[str, ...]  # Its name, then its words: ("table", "Ben", "7").
LONGEST_NAME = 40


@dataclass(frozen=True, slots=True)
class Setup:
    game: str
    players: tuple[str, ...]
    settings: tuple[Setting, ...] = ()

    def for_players(self, players: tuple[str, ...]) -> "Setup":
        """The same game for other people, without the settings that then make no sense."""
        absent = {name.casefold() for name in self.players if name not in players}
        settings = tuple(
            setting
            for setting in self.settings
            if not (setting[1:] and setting[1].casefold() in absent)
            and not (setting[0] == "pairs" and int(setting[1]) >= len(players))
        )
        return Setup(self.game, players, settings)


class BadSetting(BadInput):
    def __init__(self, why: str, setting: Setting) -> None:
        super().__init__(why)
        self.setting = setting


def check_players(players: Sequence[str], fewest: int, most: int) -> None:
    setting = ("players", *players)
    if not fewest <= len(players) <= most:
        raise BadSetting(
            f"this game is for {fewest} to {most} players, not {len(players)}", setting
        )
    for seat, name in enumerate(players):
        if not name.strip() or len(name) > LONGEST_NAME or not name.isprintable():
            raise BadSetting(
                f"a name has 1 to {LONGEST_NAME} letters, unlike {quoted(name)}", setting
            )
        if name.casefold() in (other.casefold() for other in players[:seat]):
            raise BadSetting(f"two players are called {quoted(name)}; add an initial", setting)


def find_seat(players: Sequence[str], name: str) -> int | None:
    folded = [player.casefold() for player in players]
    return folded.index(name.casefold()) if name.casefold() in folded else None


def not_playing(players: Sequence[str], name: str) -> str:
    return f"{quoted(name)} is not playing; use one of {', '.join(players)}"


def one_of(setting: Setting, words: Sequence[str], choices: Sequence[str]) -> str:
    if len(words) != 1 or words[0].lower() not in choices:
        raise BadSetting(
            f"{setting[0]} is one of {', '.join(choices)}, not {quoted(' '.join(words))}", setting
        )
    return words[0].lower()


def whole(setting: Setting, words: Sequence[str], least: int, most: int) -> int:
    text = " ".join(words)
    if not (text.isdecimal() and len(text) < 9 and least <= int(text) <= most):
        raise BadSetting(
            f"{setting[0]} takes a whole number from {least} to {most}, not {quoted(text)}", setting
        )
    return int(text)


def seat_named(players: tuple[str, ...], name: str) -> int:
    seat = find_seat(players, name)
    if seat is None:
        raise BadInput(not_playing(players, name))
    return seat
