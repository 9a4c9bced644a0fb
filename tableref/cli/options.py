"""The flags that set up a game, shared by the commands that play one."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tableref.games.settings import Setting, Setup
from tableref.referee.games import GAMES
from tableref.station.typed import words_of


class AddSetting(Action):
    def __call__(
        self, parser: ArgumentParser, args: Namespace, values: Any, flag: str | None = None
    ) -> None:
        args.settings = [*args.settings, (self.const, *values)]


def add_game(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "the game", "Settings are those of docs/rules.md, as in --lives 3 or --table Ben 2 5 10."
    )
    group.add_argument("--game", choices=GAMES, help="which game (chase)")
    group.add_argument("--players", metavar="A,B,C", help="their names, clockwise from seat 1")
    parser.set_defaults(settings=[])
    for name in dict.fromkeys(name for game in GAMES.values() for name in game.SETTINGS):
        flags = dict.fromkeys((f"--{name.replace('_', '-')}", f"--{name}"))
        group.add_argument(*flags, action=AddSetting, const=name, nargs="*", metavar="WORD")


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, metavar="DIR", help="the folder of a Vosk model")


def setup(args: Namespace, usual_players: Sequence[str] = ()) -> Setup:
    given = args.players is not None
    players = tuple(map(str.strip, args.players.split(","))) if given else tuple(usual_players)
    settings = tuple(_split(setting, players) for setting in args.settings)
    return Setup(args.game or "chase", players, settings)


def _split(setting: Setting, players: Sequence[str]) -> Setting:
    """--table "Ben 2 5" and --table 2,5 mean what separate words do."""
    parts = ([word] if word in players else words_of(word.replace(",", " ")) for word in setting)
    return tuple(word for part in parts for word in part)
