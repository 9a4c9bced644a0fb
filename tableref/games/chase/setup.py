"""Reads the settings of a game into the state at its start."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tableref.games.chase.state import Chase, Mode, Options, spread
from tableref.games.chase.sums import Level, Op
from tableref.games.errors import quoted
from tableref.games.settings import (
    BadSetting,
    Setting,
    check_players,
    find_seat,
    not_playing,
    one_of,
    whole,
)

MOST_PLAYERS = 12
USUAL_GOAL = 20
MODES: dict[str, Mode] = {
    "classic": "classic",
    "strict": "strict",
    "coach": "coach",
    "practice": "practice",
}
OPERATIONS: dict[str, Op] = {
    **dict.fromkeys(("*", "x", "×", "times"), "*"),
    **dict.fromkeys(("+", "plus"), "+"),
    **dict.fromkeys(("-", "−", "minus"), "-"),
    **dict.fromkeys(("/", "÷", "divide"), "/"),
}
LEVELS = ("operation", "table", "short_answers", "up_to")
SETTINGS = ("mode", "lives", "dice", "goal", "minutes", "pairs", "check", *LEVELS)
DEALT = ("dealt",)  # In a saved game: the referee rolled, so answers alone were fair in division.
CHECK_S = 63  # A minute from the first question.


def start(players: Sequence[str], settings: Sequence[Setting]) -> Chase:
    check_players(players, 1, MOST_PLAYERS)
    options = Options()
    for setting in settings:
        if setting[0] not in LEVELS and setting != DEALT:
            options = _with_option(options, setting, len(players))
    if len(players) == 1:
        options = replace(options, mode="practice")
    if options.check:
        options = replace(options, goal=None, minutes=CHECK_S / 60)
    elif options.mode not in ("coach", "practice"):
        options = replace(options, goal=None, minutes=None, pairs=None)
    elif options.goal is None and options.minutes is None:
        options = replace(options, goal=USUAL_GOAL)

    aimed = [(s, *_whose(s, players)) for s in settings if s[0] in LEVELS]
    usual = Level()
    for setting, seat, words in aimed:
        if seat is None:
            usual = _with_level(usual, setting, words)
    levels = [usual] * len(players)
    for setting, seat, words in aimed:  # A player's own level wins, wherever its line stands.
        if seat is not None:
            levels[seat] = _with_level(levels[seat], setting, words)

    game = Chase(
        players=tuple(players),
        options=replace(options, level=usual),
        levels=tuple(levels),
        lives=(options.lives,) * len(players),
        ends=None if options.minutes is None else round(options.minutes * 60, 9),
    )
    return game.spread_to(spread(game, first=0))


def _with_option(options: Options, setting: Setting, players: int) -> Options:
    name, *words = setting
    match name:
        case "mode":
            mode = MODES[one_of(setting, words, list(MODES))]
            if mode == "practice" and players > 1:
                raise BadSetting(
                    "practice mode is for one player; choose coach mode for more", setting
                )
            return replace(options, mode=mode)
        case "check":
            if words or players > 1:
                raise BadSetting("a check is for one player, and takes no value", setting)
            return replace(options, check=True)
        case "lives":
            return replace(options, lives=whole(setting, words, 1, 99))
        case "dice":
            return replace(options, sides=int(one_of(setting, words, ["d12", "d6"])[1:]))
        case "goal":
            return replace(options, goal=whole(setting, words, 1, 100_000))
        case "pairs":
            pairs = whole(setting, words, 1, MOST_PLAYERS)
            if pairs > max(1, players - 1):
                why = f"there must be more players than pairs of dice, and {pairs} is too many"
                raise BadSetting(why, setting)
            return replace(options, pairs=pairs)
        case "minutes":
            text = " ".join(words)
            if not (re.fullmatch(r"\d*\.?\d+", text) and 0 < float(text) <= 1440):
                raise BadSetting(
                    f"minutes is above 0 and at most 1440, not {quoted(text)}", setting
                )
            return replace(options, minutes=float(text))
    raise BadSetting(f"{quoted(name)} is no setting of chase; use {', '.join(SETTINGS)}", setting)


def _whose(setting: Setting, players: Sequence[str]) -> tuple[int | None, list[str]]:
    name, *words = setting
    if len(words) < (1 if name == "short_answers" else 2):
        return None, words
    seat = find_seat(players, words[0])
    if seat is not None:
        return seat, words[1:]
    if name == "table" and words[0].isdecimal():
        return None, words
    raise BadSetting(not_playing(players, words[0]), setting)


def _with_level(level: Level, setting: Setting, words: list[str]) -> Level:
    match setting[0]:
        case "operation":
            return replace(level, operation=OPERATIONS[one_of(setting, words, list(OPERATIONS))])
        case "table":
            return replace(level, table=tuple(whole(setting, [w], 1, 12) for w in words or [""]))
        case "up_to":
            return replace(level, up_to=whole(setting, words, 1, 12))
    if words:
        raise BadSetting("short_answers takes one player's name, or none for all", setting)
    return replace(level, short_answers=True)
