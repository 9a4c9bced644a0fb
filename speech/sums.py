"""Finds the call in a run of words, and whether it accounts for them all. No answer is judged."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from speech.hearings import Equation, Number, Op, Phrase
from speech.language import ASIDE, DENIAL, FORMS, UNPLACED, Item, Lexicon, under
from speech.words import FILLERS, Words, spell

NUMBER, NEGATIVE = ("number", "+"), ("number", "-")
EQUALS, CORRECTION = ("call", "equals"), ("call", "correction")
AFTERTHOUGHT = ("call", "second thought, before or after")
SECOND_THOUGHTS = (("call", "second thought"), AFTERTHOUGHT)
CORRECTIONS = (CORRECTION, *SECOND_THOUGHTS)
NOT_THE_ANSWER, BESIDE_A_SUM = ("call", "not the answer"), ("call", "beside a sum")
LARGEST_FACE = 12

# "One forty-four" and "one oh eight" are answers only: "ten times one ten" is 10 × 1 = 10.
_CLIPPED = [
    *(f"1 {n}" for n in range(10, 100)),
    *(f"1 {o} {n}" for o in ("oh", 0) for n in range(1, 10)),
]
_LEXICON = Lexicon.of(
    under("anywhere", "call")
    | {role: [*forms, f"{{a}} {role[1]} {{b}}"] for role, forms in under("sum").items()}
    | {EQUALS: [*FORMS[EQUALS], "="], NUMBER: ["{n}", *_CLIPPED]}
    | {NEGATIVE: ["minus {n}", "negative {n}", "- {n}"]}
)
# A word of a sum that is left over may have changed it: "six times seven times two".
_OPERATORS = {"times", "multiplied", "plus", "add", "minus", "take", "divided", "by", *"*+-/"}


class Parsed(NamedTuple):
    phrase: Phrase
    whole: bool  # No word was skipped, and none is left unexplained.


def call(words: Words) -> Parsed | None:
    words = tuple(word for word in words if word not in FILLERS)
    tries = [_call(words)]
    if not (tries[0] and tries[0].whole) and any(word in _OPERATORS for word in words):
        tries += _unstammered(words)
    return max(filter(None, tries), key=lambda parsed: parsed.whole, default=None)


def is_counting(words: Words) -> bool:
    """True of "six times seven, seven, fourteen": it sounds like a call, but is on its way."""
    items = _LEXICON.scan(words, {})
    last = max((at for at, item in enumerate(items) if item.role[0] == "sum"), default=None)
    if last is None:
        return False
    numbers = [_value(item) for item in items[last:] if item.role == NUMBER]
    if len(numbers) == 1:
        return items[last + 1].role == NUMBER and numbers[0] in items[last].slots.values()
    return len(numbers) > 1 and items[-2].role == NUMBER and _counted(numbers, items[last])


def has_second_thoughts(words: Words) -> bool:
    """Only the caller says "oops", whereas anyone may say "no"."""
    return any(item.role in SECOND_THOUGHTS for item in _LEXICON.scan(words, {}))


def corrects(words: Words) -> bool:
    return any(item.role in CORRECTIONS for item in _LEXICON.scan(words, {}))


def _unstammered(words: Words) -> Iterator[Parsed | None]:
    """ "Six times, six times seven". With three sixes, it may have been meant."""
    for size in (3, 2, 1):
        for at in range(len(words) - 2 * size + 1):
            again = words[at : at + size]
            if again == words[at + size : at + 2 * size] and not all(map(str.isdecimal, again)):
                parsed = call(words[:at] + words[at + size :])
                cubed = size == 2 and words[at + 4 : at + 5] == again[:1]
                yield parsed and Parsed(parsed.phrase, parsed.whole and not cubed)
                return


def _call(words: Words) -> Parsed | None:
    items = [item for item in _LEXICON.scan(words, {}) if item.role != ASIDE]
    if items[-1:] and items[-1].words == ("times",) and "into" in words:
        items.pop()  # "Three goes into nine three times".
    sums = [at for at, item in enumerate(items) if item.role[0] == "sum"]
    unplaced = [at for at, item in enumerate(items) if item.role in (UNPLACED, DENIAL)]
    if not sums:
        return _bare(items)
    if any(_undoes(items[at]) for at in unplaced if at >= sums[-1] - 1):
        return None
    items = [item for at, item in enumerate(items) if at not in unplaced]
    sums = [at for at, item in enumerate(items) if item.role[0] == "sum"]
    before, (asked, *after) = items[: sums[-1]], items[sums[-1] :]
    asked, after = _with_operand_mended(asked, after)
    if any(map(_is_number, after)):
        if before and before[-1].words == ("is",) and not any(one.slots for one in before):
            return None  # "Is six times seven forty-two?"
        answer, whole = _answer(after, asked)
        if other := _other_sum(before, asked):
            asked, whole = other, False  # What followed it may have been the working out.
        whole &= _leads_up_to(before, asked, answer)
    elif len(sums) == 1 and any(map(_is_number, before)) and not _is_stammer(before, asked):
        answer, whole = _answer(before, asked)
        whole &= not any(item.role in (EQUALS, *CORRECTIONS) for item in after)
    else:
        return None
    equation = Equation(asked.slots.get("a", 2), cast(Op, asked.role[1]), asked.slots["b"], answer)
    return Parsed(equation, whole and not unplaced)


def _undoes(item: Item) -> bool:
    return item.role == DENIAL or item.words[0] in _OPERATORS


def _bare(items: Sequence[Item]) -> Parsed | None:
    """Talk is full of numbers, so one counts amid other words only as "…it's forty-two"."""
    roles = [item.role for item in items]
    if not any(map(_is_number, items)) or {DENIAL, BESIDE_A_SUM} & {*roles} or roles[-1] == EQUALS:
        return None
    answer, whole = _answer(items, None)
    if UNPLACED in roles:
        offered = roles[-2:] == [EQUALS, NUMBER] and sum(map(_is_number, items)) == 1
        return Parsed(Number(answer), False) if offered else None
    return Parsed(Number(answer), True) if whole else None


def _answer(items: Sequence[Item], asked: Item | None) -> tuple[int, bool]:
    """The last number, and whether each before it was corrected, stammered or counted."""
    runs: list[list[int]] = [[]]
    for item in items:
        if item.role in (*CORRECTIONS, NOT_THE_ANSWER):
            runs.append([])
        elif _is_number(item):
            runs[-1].append(_value(item))
    *earlier, answer = numbers = next(run for run in reversed(runs) if run)
    if asked:
        linked = [_value(a) for a, b in pairwise(items) if _is_number(a) and b.role == EQUALS]
        begun = {one for one in earlier if _begins(one, answer) and one not in linked}
        stammered = {*earlier} <= {*begun, answer, asked.slots["b"]}
    else:  # "Four, four" may be two digits.
        stammered = all(one >= 20 and _begins(one, answer) for one in earlier)
    denied = any(item.role == NOT_THE_ANSWER and item.slots["n"] == answer for item in items)
    if items[-1].role in CORRECTIONS:  # "Eight, seven, sorry" is over, but "eight, wait" is not.
        return answer, items[-1].role == AFTERTHOUGHT and bool(earlier) and not denied
    return answer, (stammered or _counted(numbers, asked)) and not denied


def _begins(part: int, number: int) -> bool:
    """ "Four" and "forty" are how "forty-two" begins."""
    short = 0 < part < number and (part < 10 or part % 10 == 0)
    return part == number or (short and spell(part)[:2] == spell(number)[:2])


def _counted(numbers: Sequence[int], asked: Item | None) -> bool:
    steps = {later - earlier for earlier, later in pairwise(dict.fromkeys(numbers))}
    if len(steps) != 1 or not asked:
        return len(steps) == 1 and len(numbers) > 2 and numbers[-1] > LARGEST_FACE
    operands = asked.slots.values()
    return steps <= {*operands, 1, -1} and (len(numbers) > 2 or numbers[0] in operands)


def _with_operand_mended(asked: Item, after: list[Item]) -> tuple[Item, list[Item]]:
    """ "Six times eight, no, seven, is forty-two"."""
    rest = next((after[at:] for at, one in enumerate(after) if one.role not in CORRECTIONS), [])
    mended = len(after) > len(rest) > 2 and (rest[0].role, rest[1].role) == (NUMBER, EQUALS)
    if mended and (b := _value(rest[0])) <= LARGEST_FACE:
        return asked._replace(slots={**asked.slots, "b": b}), rest[1:]
    return asked, after


def _other_sum(before: Sequence[Item], asked: Item) -> Item | None:
    """An earlier sum about other numbers, unless it was taken back."""
    operands = sorted(asked.slots.values())
    kept = _since_correction(before)
    sums = (item for item in kept if item.role[0] == "sum")
    return next((item for item in sums if sorted(item.slots.values()) != operands), None)


def _leads_up_to(before: Sequence[Item], asked: Item, answer: int) -> bool:
    numbers = [_value(item) for item in _since_correction(before) if _is_number(item)]
    stammered = {*numbers} <= {*asked.slots.values(), answer, answer // 10 * 10}
    return stammered or _counted(numbers, asked)


def _is_stammer(before: Sequence[Item], asked: Item) -> bool:
    """ "Six, six times seven" has no answer yet, and nor has "five, no, six times seven"."""
    kept = [item for item in _since_correction(before) if item.role != BESIDE_A_SUM]
    return all(item.role == NUMBER and _value(item) in asked.slots.values() for item in kept)


def _since_correction(items: Sequence[Item]) -> Sequence[Item]:
    return items[
        max((at + 1 for at, one in enumerate(items) if one.role in CORRECTIONS), default=0) :
    ]


def _is_number(item: Item) -> bool:
    return item.role[0] == "number"


def _value(item: Item) -> int:
    size = item.slots["n"] if item.slots else int("".join(item.words).replace("oh", "0"))
    return -size if item.role == NEGATIVE else size
