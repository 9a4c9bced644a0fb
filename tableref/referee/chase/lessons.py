"""How the game is played, who plays at what level, and a way to work each fact out."""

from collections import defaultdict

from tableref.games.chase.state import Chase
from tableref.games.chase.sums import Level, Sum, made_of
from tableref.games.match import Seat
from tableref.referee.chase.lines import asked, spoken
from tableref.sayings import joined, line, listed


def lesson(game: Chase, seat: Seat | None, asked: bool) -> str:
    """At the level of whoever asks, or else of whoever has the dice."""
    level = game.levels[(game.holders or game.playing)[0] if seat is None else seat]
    if game.options.check:
        key = "check"
    elif game.competing:
        key = f"asked_{game.options.mode}" if asked else game.options.mode
    else:
        key = "asked" if asked else "together" if game.players[1:] else "alone"
    return line(f"lesson.{key}", example=_example(level))


def levels(game: Chase) -> str:
    """Nothing where everyone plays the game as it is printed."""
    players = defaultdict(list)
    for name, level in zip(game.players, game.levels, strict=True):
        players[_described(level)].append(name)
    if len(players) == 1:
        (shared,) = players
        return "" if shared == _described(Level()) else line("level.everyone", level=shared)
    return joined(*(line("level.own", names=listed(who), level=at) for at, who in players.items()))


def hint(right: Sum, was_asked: bool, said: Sum | None = None) -> str:
    """A way to the answer, in steps that a child who is learning this fact can take."""
    a, b = right.a or 0, right.b or 0
    if right.op == "/" and not was_asked:
        return line("hint.multiply", b=b, answer=right.answer)
    if said and not said.bare and ({said.a, said.b}, said.op) != ({a, b}, right.op):
        return line("hint.look_again", sum=asked(right))
    small, large = sorted((a, b))
    match right.op:
        case "/":
            return line("hint.by_one") if b == 1 else line("hint.missing", a=a, b=b)
        case "+" if small == large:
            return line("hint.double", n=small)
        case "+" if small > 3 and large < 10 < a + b:
            return line("hint.make_ten", large=large, fill=10 - large, rest=a + b - 10)
        case "+":
            return line("hint.count_on", start=large, steps=small)
        case "-" if a < b:
            return line("hint.larger_first", sum=asked(made_of(b, "-", a)))
        case "-" if a == b:
            return line("hint.none_left")
        case "-" if b <= a - b:
            return line("hint.count_back", start=a, steps=b)
        case "-":
            return line("hint.count_up", start=b, end=a)
    for easy, key in ((1, "one"), (10, "ten"), (2, "two"), (5, "five"), (9, "nine")):
        if easy in (a, b):
            other = a + b - easy
            return line(f"hint.times_{key}", n=other, known=10 * other)
    return line("hint.one_more", fewer=small - 1, n=large, known=(small - 1) * large)


def _example(level: Level) -> str:
    numbers = (level.table[0] if level.table else 3, 2)
    right = Level(level.operation).right_sums(numbers)[0]
    if level.short_answers:
        return line("lesson.answer_alone", answer=right.answer, question=asked(right))
    return spoken(right)


def _described(level: Level) -> str:
    what = line(f"level.{level.operation}")
    if level.table:
        what = line(f"level.{level.operation} table", tables=listed(level.table))
    return line("level.short_answers", level=what) if level.short_answers else what
