"""The games that the referee knows."""

from typing import Any

from tableref.games.errors import quoted
from tableref.games.settings import BadSetting, Setup
from tableref.hosting.dealing import Dealing
from tableref.referee.chase.umpire import ChaseUmpire
from tableref.referee.dominoes.umpire import DominoesUmpire
from tableref.referee.messages import Senses
from tableref.referee.umpire import Umpire

GAMES: dict[str, type[Umpire[Any]]] = {"chase": ChaseUmpire, "dominoes": DominoesUmpire}


def umpire_for(setup: Setup, senses: Senses, dealing: Dealing | None = None) -> Umpire[Any]:
    """Raises BadSetting if the game cannot be played as it is set up."""
    if setup.game not in GAMES:
        why = f"there is no game {quoted(setup.game)}; use {' or '.join(GAMES)}"
        raise BadSetting(why, ("game", setup.game))
    return GAMES[setup.game](setup, senses, dealing)
