"""Equations and answers, in the many ways that people say them."""

from collections.abc import Sequence
from random import Random

from speech.hearings import Equation, Op
from speech.words import PLURALS, UNITS, spell

_VERBS: dict[Op, tuple[str, ...]] = {
    "*": (*["times"] * 6, "multiplied by", "by"),
    "+": ("plus", "plus", "plus", "and", "add"),
    "-": ("minus", "minus", "take away"),
}


def words(equation: Equation, rng: Random) -> str:
    a, b, answer = spell(equation.a), spell(equation.b), spell(equation.answer)
    if equation.answer < 0:
        answer = answer.replace("minus", rng.choice(("minus", "negative")))
    elif equation.answer >= 100:
        forms = [answer, answer.replace("one", "a", 1)]
        answer = rng.choice(forms + [answer.replace(" hundred and", "")] * (equation.answer > 109))
    if equation.op == "*" and equation.a > 1 and rng.random() < 0.12:
        return f"{a} {list(PLURALS)[equation.b - 1]} are {answer}"
    equals = rng.choice((" equals", " equals", " is", " is", " is", " makes", ","))
    return f"{a} {rng.choice(_VERBS[equation.op])} {b}{equals} {answer}"


def any_call(rng: Random) -> Equation:
    """A call on two twelve-sided dice. One in four is a near miss."""
    a, b = rng.randint(1, 12), rng.randint(1, 12)
    ops: tuple[Op, ...] = ("*", "*", "*", "*", "+", "-")
    return call_on(a, rng.choice(ops), b, rng.random() >= 0.25, rng)


def any_answer(names: Sequence[str], rng: Random) -> str:
    """Something said at dominoes, or in answer to a question."""
    a, b, c, d = rng.choices(("blank", *UNITS[1:7]), k=4)
    name, seat = rng.choice(names), f"seat {spell(rng.randint(1, len(names)))}"
    tiles = (f"{a} {b} and {c} {d}", f"double {a} and {c} {d}", f"{a} {b}", f"{a} and {b}")
    players = (name, seat, f"challenge {name}", f"challenge {rng.choice((name, seat))}")
    others = ("pass", rng.choice(("one tile", "two tiles")), rng.choice(("yes", "no")))
    return rng.choice((*tiles, *players, *others))


def call_on(a: int, op: Op, b: int, true: bool, rng: Random) -> Equation:
    right = {"*": a * b, "+": a + b, "-": a - b}[op]
    if true:
        return Equation(a, op, b, right)
    misses = [right + step for step in (-2, -1, 1, 2, 10, a, -a)]
    if 13 <= right <= 19:
        misses += [right % 10 * 10] * 3  # Fifty for fifteen.
    if right > 20:
        misses += [right // 10 * 10] * 2  # Forty for forty-two.
    possible = [miss for miss in misses if miss != right and (op == "-" or miss > 0)]
    return Equation(a, op, b, rng.choice([miss for miss in possible if -12 <= miss < 150]))
