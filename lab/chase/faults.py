"""Measures how the real sensors spoil the evidence of a game, by what the players really did."""

from collections import Counter
from collections.abc import Iterator

from lab.chase.evidence import HELD_S, OVERLAP_S, Spoiling
from lab.chase.game import Played
from lab.sound.voices import duration
from lab.table.actions import Lift, Speak, Throw
from speech.hearings import Challenge, Equation, Hearing, Phrase, Unclear, apart
from speech.parser import parse
from vision.sightings import Lifted, Settled

NEAR_S = 0.7
FAR_OFF = 30
Trial = tuple[str, float]  # A field of Spoiling, and one observation of it.


def faults(played: Played) -> dict[str, float]:
    """Each field's sum, and its number of trials. These add up over games."""
    sums: Counter[str] = Counter()
    for name, value in (*_seeing(played), *_hearing(played)):
        sums.update({name: value, f"{name} trials": 1})
    return dict(sums)


def rates(sums: dict[str, float]) -> Spoiling:
    names = [name for name in sums if f"{name} trials" in sums]
    means = {name: sums[name] / sums[f"{name} trials"] for name in names}
    roots = {name: mean**0.5 for name, mean in means.items() if "spread" in name}
    return Spoiling(**{name: round(mean, 3) for name, mean in (means | roots).items()})


def _seeing(played: Played) -> Iterator[Trial]:
    landings = {s.throw: (at, s) for at, s in played.evidence[::-1] if isinstance(s, Settled)}
    lifts = {s.throw for _, s in played.evidence if isinstance(s, Lifted)}
    numbers: dict[tuple[int, ...], int] = {}
    for action in played.actions:
        if action.at > played.seconds - 2:
            continue
        if isinstance(action, Lift) and action.dice in numbers:
            yield "lift_lost", numbers.pop(action.dice) not in lifts
        if not isinstance(action, Throw):
            continue
        near = [(at, s) for at, s in landings.values() if -NEAR_S < s.at - action.at < 2 * NEAR_S]
        yield "throw_lost", not near
        if not near:
            continue
        arrived, settled = max(near, key=lambda landing: _likeness(landing[1], action))
        numbers[action.dice] = landings.pop(settled.throw)[1].throw
        yield "sight_delay", arrived - action.at
        yield "side_lost", settled.side is None
        if settled.side is not None:
            yield "side_wrong", (off := apart(settled.side, action.bearing)) > FAR_OFF
            yield from [("side_spread", off**2)] * (off <= FAR_OFF)
        sure = Counter(die.value for die in settled.dice if die.sure)
        misread = (sure - Counter(action.faces)).total()
        for die in range(len(action.faces)):
            yield "die_misread", die < misread
            yield "die_unsure", die >= sure.total()


def _likeness(settled: Settled, throw: Throw) -> tuple[int, float]:
    shared = Counter(die.value for die in settled.dice) & Counter(throw.faces)
    return shared.total(), -abs(settled.at - throw.at)


def _hearing(played: Played) -> Iterator[Trial]:
    speaks = [action for action in played.actions if isinstance(action, Speak)]
    spans = {speak: (speak.at, speak.at + duration(speak.voice, speak.words)) for speak in speaks}
    phrases = {speak: parse(speak.words, played.umpire.game.players) for speak in speaks}
    heard = [(at, h) for at, h in played.evidence if isinstance(h, Hearing) and not h.early]
    for speak, span in spans.items():
        phrase = phrases[speak]
        unheard = span[1] > played.seconds - 1 or any(_cross(span, a) for a in played.announcements)
        if not phrase or unheard:
            continue
        others = [other for other in speaks if other != speak and _cross(span, spans[other])]
        near = [
            (at, hearing)
            for at, hearing in heard
            if abs(hearing.end - span[1]) < NEAR_S and not isinstance(hearing.phrase, Unclear)
            if hearing.phrase == phrase or all(hearing.phrase != phrases[o] for o in others)
            if type(hearing.phrase) is type(phrase)
        ]
        crowded = "shout_lost" if phrase == Challenge() else "overlap_lost"
        yield crowded if others else "words_lost", not near
        if not near:
            continue
        arrived, hearing = max(near, key=lambda found: _fit(found[1], phrase, speak))
        held = arrived - span[1] > HELD_S / 2
        yield from [("words_held", held)] * isinstance(phrase, Equation)
        yield "sound_delay", max(0, arrived - span[1] - HELD_S * held)
        yield "words_unsure", not hearing.sure
        yield "words_misheard", hearing.sure and hearing.phrase != phrase
        if hearing.bearing is not None:
            yield "bearing_spread", apart(hearing.bearing, speak.bearing) ** 2


def _fit(hearing: Hearing, phrase: Phrase, speak: Speak) -> tuple[bool, float]:
    """Finalists say the same words, so only the bearing tells whose they are."""
    off = 0 if hearing.bearing is None else apart(hearing.bearing, speak.bearing)
    return hearing.phrase == phrase, -off


def _cross(one: tuple[float, float], other: tuple[float, float]) -> bool:
    return min(one[1], other[1]) - max(one[0], other[0]) > OVERLAP_S
