"""A game as people set it up, in the form that the station remembers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

from tableref.games.errors import BadInput, quoted
from tableref.games.settings import Setup, find_seat, not_playing
from tableref.hosting.dealing import Dealing, Pace
from tableref.referee.games import GAMES, umpire_for
from tableref.referee.messages import Senses


@dataclass(frozen=True, slots=True)
class Plan:
    setup: Setup
    computers: Mapping[str, Pace] = field(default_factory=dict)  # By name.
    own_dice: bool = False  # With no camera, players roll real dice and only sums are judged.
    gentle: bool = False  # Soft chimes and a low volume.

    def __post_init__(self) -> None:
        """Raises BadInput for a game that cannot be played."""
        umpire_for(self.setup, Senses(), Dealing(0, self.own_dice))
        for name, pace in self.computers.items():
            if name not in self.setup.players:
                raise BadInput(not_playing(self.setup.players, name))
            if pace not in get_args(Pace):
                raise BadInput(f"a pace is one of {', '.join(get_args(Pace))}, not {quoted(pace)}")

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> "Plan":
        """From JSON values."""
        try:
            players = tuple(str(name).strip() for name in stored["players"])
            settings = tuple(
                tuple(map(str, words)) for words in stored.get("settings", ()) if words
            )
            computers = dict(stored.get("computers", {}))
        except (KeyError, TypeError, ValueError):
            raise BadInput("a set-up has a game, players and settings") from None
        setup = Setup(str(stored.get("game", "chase")), players, settings)
        return cls(setup, computers, bool(stored.get("own_dice")), bool(stored.get("gentle")))

    def stored(self) -> dict[str, Any]:
        return {
            "game": self.setup.game,
            "players": list(self.setup.players),
            "settings": [list(setting) for setting in self.setup.settings],
            "computers": dict(self.computers),
            "own_dice": self.own_dice,
            "gentle": self.gentle,
        }

    def played_with(self, senses: Senses, seed: int) -> tuple[Setup, Dealing | None]:
        """With no camera, against computer players or in a check, the referee deals."""
        check = ("check",) in self.setup.settings
        if senses.camera and not (self.computers or check):
            umpire_for(self.setup, senses)  # Not every level can be played with real dice.
            return self.setup, None
        setup = self.setup
        if senses.microphone and not self.computers:
            setup = GAMES[setup.game].by_voice(setup)
        seats = {find_seat(setup.players, name) or 0: pace for name, pace in self.computers.items()}
        return setup, Dealing(seed, self.own_dice and not (self.computers or check), seats)

    def is_changed_in(self, played: Setup) -> bool:
        """Whether it is played in another mode than was asked for."""
        asked, given = (
            {words[-1].lower() for words in setup.settings if words[0] == "mode"}
            for setup in (self.setup, played)
        )
        return bool(given - asked)
