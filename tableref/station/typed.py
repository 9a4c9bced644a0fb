"""Typed games: the rules with perfect senses, for tests and bug reports."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from typing import Any

from speech.parser import parse
from tableref.games.chase.setup import DEALT
from tableref.games.errors import BadInput, quoted
from tableref.games.match import Back, Event, Overruled, Paused, Redo, Resumed, Undone
from tableref.games.settings import BadSetting, Setting, Setup, find_seat
from tableref.referee.games import GAMES
from tableref.referee.messages import Senses, Told
from tableref.referee.referee import Referee
from tableref.referee.umpire import Umpire
from tableref.sayings import line

MOST_SECONDS = 10_000_000
TABLE_MOVES: dict[str, Event] = {
    "undo": Undone(0),
    "overrule": Overruled(0),
    "back": Back(0),
    "redo": Redo(0),
    "redo anyhow": Redo(0, anyhow=True),
    "pause": Paused(0),
    "go on": Resumed(0),
}
_WORD = re.compile(r'\s*(?:"((?:[^"]|"")*)"|“([^”]*)”|(#.*)|([^\s"“#]+)|(\S))')
_TIME = re.compile(r"-?(\d+\.?\d*|\.\d+)")
Line = tuple[int, list[str]]


def play(text: str) -> Umpire[Any]:
    """Referees a typed game to its end. BadInput names the line at fault."""
    lines = list(_lines(text))
    referee, events = _set_up(lines)
    umpire, at = referee.umpire, Decimal(-1)
    assert umpire
    for number, words in events:
        with _on_line(number):
            at, words = _timed(words, at, umpire.game.players)
            referee.advance(float(at))
            _make(referee, float(at), words)
            referee.advance(float(at))
    referee.finish()
    assert referee.umpire
    return referee.umpire


def transcript(umpire: Umpire[Any]) -> str:
    """The typed game that replays to where this one stands."""
    setup, names = umpire.setup, umpire.game.players
    lines = [["game", setup.game], ["players", *setup.players], *map(list, umpire.saved_settings())]
    for move in umpire.match.moves:
        table = [words for words, one in TABLE_MOVES.items() if one == replace(move, at=0)]
        table += [f"back {move.moves}"] if isinstance(move, Back) else []
        seat, words = (None, table[0].split()) if table else umpire.write_line(move)
        at = f"{Decimal(repr(move.at)):f}"
        lines.append([at, *([] if seat is None else [names[seat]]), *words])
    return "".join(" ".join(map(_quoted, line)) + "\n" for line in lines)


def table_move(text: str) -> Event | None:
    """A move that is the whole table's, and the same in every game."""
    if several := re.fullmatch("back ([1-9][0-9]{0,3})", text.lower()):
        return Back(0, int(several[1]))
    return TABLE_MOVES.get(text.lower())


def words_of(line: str) -> list[str]:
    words = []
    for found in _WORD.finditer(line):
        straight, curly, comment, bare, stray = found.groups()
        if stray:
            raise BadInput("a quotation mark is not closed")
        if comment is None:
            words.append(bare or curly or (straight or "").replace('""', '"'))
    return words


def _quoted(word: str) -> str:
    return word if re.fullmatch(r'[^\s"“#]+', word) else '"' + word.replace('"', '""') + '"'


@contextmanager
def _on_line(number: int) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(f"line {number}: {error}") from None


def _lines(text: str) -> Iterator[Line]:
    for number, typed in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        with _on_line(number):
            words = words_of(typed)
        if words:
            yield number, words


def _set_up(lines: list[Line]) -> tuple[Referee, list[Line]]:
    if not lines:
        raise BadInput("there is no game in it; start with 'game chase' and 'players Ana Ben'")
    found: dict[Setting, int] = {}
    for number, (name, *words) in lines:
        players = next((setting[1:] for setting in found if setting[0] == "players"), ())
        is_setting = name.lower() in ("game", "players") or _is_setting(name)
        if not is_setting or (words[:1] in (["rolls"], ["says"]) and name in players):
            break
        found[name.lower(), *words] = number
    last = max(found.values(), default=0)
    events = [line for line in lines if line[0] > last]
    named = {setting[0]: setting[1:] for setting in found}
    if "players" not in named:
        where = (
            f"line {events[0][0]}: {quoted(events[0][1][0])} is no setting, and " if events else ""
        )
        raise BadInput(f"{where}a 'players' line must come before the game starts")
    settings = tuple(setting for setting in found if setting[0] not in ("game", "players"))
    referee = Referee(Senses())
    try:
        game = " ".join(named.get("game", ["chase"])).lower()
        referee.start(Setup(game, named["players"], settings))
    except BadSetting as error:
        at_fault = [number for setting, number in found.items() if setting[0] == error.setting[0]]
        raise BadInput(f"line {found.get(error.setting, at_fault[-1])}: {error}") from None
    return referee, events


def _is_setting(word: str) -> bool:
    return (word,) == DEALT or any(word.lower() in game.SETTINGS for game in GAMES.values())


def _timed(words: list[str], last: Decimal, names: Sequence[str]) -> tuple[Decimal, list[str]]:
    named = words[0] in names and not (words[1:] and words[1] in names)
    if named or not _TIME.fullmatch(words[0]):
        return last + 1, words
    at = Decimal(words[0])
    if at < (earliest := max(last, Decimal(0))):
        raise BadInput(f"time goes back from {earliest} to {at}")
    if at > MOST_SECONDS:
        raise BadInput(f"a time is at most {MOST_SECONDS} seconds")
    if len(words) == 1:
        raise BadInput("there is a time but no event")
    return at, words[1:]


def _make(referee: Referee, at: float, words: list[str]) -> None:
    umpire = referee.umpire
    assert umpire
    names = umpire.game.players
    seat = find_seat(names, words[0]) if words[1:] else None
    rest = words if seat is None else words[1:]
    move: Event | Told
    if tables := table_move(" ".join(words)):
        move = replace(tables, at=at)
    elif seat is not None and rest[0].lower() == "says":
        if not rest[1:]:
            raise BadInput(f"{names[seat]} says nothing")
        if not (phrase := parse(" ".join(rest[1:]), names)):
            umpire.say(None, umpire.addressed(seat, line("table.not_understood")))
            return
        move = Told(at, seat, phrase)
    elif seat is None and (_is_setting(words[0]) or words[0] in ("game", "players")):
        raise BadInput(f"the setting {quoted(words[0])} must come before the first event")
    elif seat is None and not words[1:] and find_seat(names, words[0]) is not None:
        raise BadInput(f"{words[0]} does nothing")
    else:
        move = umpire.read_line(at, seat, rest, lambda text: parse(text, names))
    referee.take(move)
