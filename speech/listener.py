"""Follows one talker: joins the stretches of a call, and amends it by what they say next."""

import math
from dataclasses import replace

from speech.audio import Audio
from speech.choice import AS_CLEAR_DB, Choice, Heard, choose
from speech.engines import Recognisers
from speech.gate import Gate
from speech.grammar import can_grow
from speech.hearings import Challenge, Equation, Hearing, Listening, Number, Unclear, YesNo
from speech.stretches import Stretches
from speech.sums import corrects, has_second_thoughts
from speech.sureness import DOUBTED, SURE, chances
from speech.words import FILLERS, UNITS, UNKNOWN, VALUES, Words

THINKING_S = 3.3  # "Thirty" may yet become "thirty-two", whichever of them is right.
LATEST_S = 8.0  # A "two" that comes later still leaves the call in doubt.
JUST_AFTER_S = 0.6  # Any words this soon after a call, in the same voice, are part of it.
LONGEST_CALL_S = 15.0
CUT_SHORT_S = 1.0  # Sound lost sooner than this after "thirty" may well have held the "two".
FORCED = 4.0  # Joining may cost this much log score, or it is bending the words to fit.
FAINT_SHOUT = 0.2  # Babble is often this much like a challenge, and each would cost a question.
SAME_VOICE_OCTAVES = 0.25  # "No, it's forty-two" any further from the call is a challenger's.
WORD_S = 0.5
SHORTEST_S = 0.2  # Less than this with no word in it is a die or a chair.


class Listener:
    def __init__(self, recognisers: Recognisers, gate: Gate, one_talker: bool = False) -> None:
        self._one_talker = one_talker  # An array's stream. One microphone's holds everybody.
        self._stretches = Stretches(recognisers, gate)
        self._held: Heard | None = None
        self._held_until = 0.0
        self._last: tuple[Heard, Hearing] | None = None  # The last call that was reported.
        self._amending: tuple[Hearing, float] | None = None  # What is held amends it, from then.
        self._broken_until = -math.inf  # A number before this may be the rest of a broken call.

    @property
    def start(self) -> float | None:
        """Of the oldest speech that has not been reported."""
        if self._held:
            return self._amending[1] if self._amending else self._held.start
        return self._stretches.start

    def may_amend(self, now: float) -> bool:
        return self._last is not None and now < self._last[0].end + LATEST_S

    def step(
        self, now: float, samples: Audio, listening: Listening, present: bool = True
    ) -> list[Hearing]:
        heard = self._stretches.step(now, samples, present, listening)
        hearings = self._take(heard, now, listening) if heard else []
        if self._held and self._stretches.start is None and now > self._held_until:
            hearings += self._release(now, listening)
        return hearings

    def close(self, now: float, listening: Listening, whole: bool) -> list[Hearing]:
        """Reports what there is. Unless it is `whole`, the sound was cut off at `now`."""
        heard = self._stretches.close(now)
        hearings = self._take(heard, now, listening) if heard else []
        cut_after = now - (CUT_SHORT_S if self._held else 0.1)
        hearings = [one for one in hearings if not one.early] + self._release(now, listening)
        return [one if whole or one.end < cut_after else doubted(one) for one in hearings]

    def _take(self, heard: Heard, now: float, listening: Listening) -> list[Hearing]:
        words, hearings = choose(heard, listening).words, []
        if self._held and (joined := _joined(self._held, heard, listening)):
            heard = joined
        elif self._held and _is_noise(words):
            return self._pass_over(heard, words, now, listening)
        else:
            if self._held and _broke_off(choose(self._held, listening), words):
                self._broken_until = heard.end + THINKING_S
            if self._held and heard.end - heard.start < 2 * WORD_S:
                self._held = self._held.despite(heard, listening)
            hearings = self._release(now, listening)
            if self._last and (amended := self._amended(self._last[0], heard, listening)):
                self._amending, heard = (self._last[1], heard.start), amended
            elif _is_noise(words):
                return self._pass_over(heard, words, now, listening)
        self._held, self._held_until = heard, heard.end + THINKING_S
        too_long = now - heard.start > LONGEST_CALL_S
        if too_long or not choose(heard, listening).may_go_on:
            return hearings + self._release(now, listening)
        told = self._hearings(heard, now, listening)
        urgent = [one for one in told[:-1] if isinstance(one.phrase, Challenge)] + told[-1:]
        return hearings + [replace(one, early=True, amends=None) for one in urgent if one.sure]

    def _pass_over(
        self, noise: Heard, words: Words, now: float, listening: Listening
    ) -> list[Hearing]:
        """An "um" or a cough does not end a call. If it is brief, the talker is still thinking."""
        hum = bool(words) and UNKNOWN not in words
        if self._held:
            self._held = self._held.despite(noise, listening)
            if hum or (noise.end - noise.start < WORD_S and now < self._held.end + THINKING_S):
                self._held_until = min(noise.end + THINKING_S, self._held.start + LONGEST_CALL_S)
        spoken = words or noise.voiced > SHORTEST_S
        unclear = spoken and not (hum and self._held)
        return [Hearing(Unclear(), False, noise.start, noise.end, now)] if unclear else []

    def _amended(self, last: Heard, heard: Heard, listening: Listening) -> Heard | None:
        """A call that was reported, together with words of its speaker's that bear on it."""
        gap, first, second = heard.start - last.end, *(choose(h, listening) for h in (last, heard))
        grows = first.may_go_on and all(word in VALUES for word in second.words)
        if gap > (LATEST_S if grows else THINKING_S):
            return None
        if second.phrases[:1] in ((YesNo(True),), (YesNo(False),)) or not second.words:
            return None
        joined = _joined(last, heard, listening)
        return joined and replace(joined, late=gap > THINKING_S)

    def _release(self, now: float, listening: Listening) -> list[Hearing]:
        if (heard := self._held) is None:
            return []
        choice, hearings = choose(heard, listening), self._hearings(heard, now, listening)
        call = any(isinstance(phrase, Equation) for phrase in choice.phrases)
        if not hearings[-1].sure if call else not choice.phrases and choice.may_go_on:
            self._broken_until = self._held_until + 1
        old, self._held, self._amending = self._amending and self._amending[0], None, None
        if old and (old.phrase, old.sure) == (hearings[0].phrase, hearings[0].sure):
            self._last = heard, old
            return []  # Nothing has changed: "…is forty-two. Easy!"
        if _is_call(choice):
            self._last = heard, hearings[0]
        elif old or choice.phrases:
            self._last = None
        return hearings

    def _hearings(self, heard: Heard, now: float, listening: Listening) -> list[Hearing]:
        choice, stray = choose(heard, listening), heard.start < self._broken_until
        likely = list(chances(replace(heard, stray=stray), choice, listening))
        old, start = self._amending or (None, heard.start)
        amends = old.phrase if old else None
        if not choice.phrases or (choice.phrases == (Challenge(),) and likely[0] < FAINT_SHOUT):
            return [Hearing(Unclear(), False, start, heard.end, now, amends=amends)]
        each, hearings = (heard.end - start) / len(choice.phrases), []
        for n, (phrase, chance) in enumerate(zip(choice.phrases, likely, strict=True)):
            rivals = choice.rivals(phrase, chance)
            if isinstance(phrase, Equation) and heard.disputes and not self._one_talker:
                chance /= 2  # A challenger's voice may be just like the caller's.
                rivals |= {Number(phrase.answer): chance}
            times = start + n * each, start + (n + 1) * each, now
            hearing = Hearing(phrase, chance >= SURE, *times, None, tuple(rivals), chance)
            hearings.append(replace(hearing, rival_chances=tuple(rivals.values()), amends=amends))
        return hearings


def doubted(hearing: Hearing) -> Hearing:
    return replace(hearing, sure=False, probability=min(hearing.probability, DOUBTED))


def _is_noise(words: Words) -> bool:
    return set(words) <= {UNKNOWN, *FILLERS}


def _is_call(choice: Choice) -> bool:
    return len(choice.phrases) == 1 and isinstance(choice.phrases[0], Equation | Number)


def _broke_off(held: Choice, following: Words) -> bool:
    """ "Four five… twenty" was likely "four fives are twenty". Digits may just go on."""
    numbers = len(held.phrases) > 1 and isinstance(held.phrases[0], Number)
    return numbers and held.may_go_on and not set(following) <= set(UNITS[:10])


def _joined(earlier: Heard, later: Heard, listening: Listening) -> Heard | None:
    """The two as one, if the later goes on where the earlier stopped."""
    both = earlier.then(later, listening)
    first, second, whole = (choose(heard, listening) for heard in (earlier, later, both))
    alike = abs(math.log2(earlier.pitch / later.pitch)) < SAME_VOICE_OCTAVES
    alike &= later.clarity > earlier.clarity - AS_CLEAR_DB
    if _stands_alone(first, second, whole, listening):
        return None
    disputes = _is_call(first) and "it's" in second.words and not has_second_thoughts(second.words)
    if alike and _is_call(first) and _bears_on(later.start - earlier.end, second, whole):
        return replace(both, disputes=disputes)
    own = alike or (corrects(second.words) and not disputes)
    if _is_noise(second.words) or not (own or (first.may_go_on and not disputes)):
        return None
    again = len(first.words) > 1 and first.words == second.words
    begun = again or not (whole.phrases or (_is_call(first) and second.words[0] in VALUES))
    explained = whole.accounted > 0.5 or corrects(second.words) or (alike and not first.phrases)
    fits = (len(whole.phrases) == 1 and explained) or (begun and can_grow(whole.words, listening))
    # Two phrases are each favoured for making one, and their join only once.
    forced = whole.score < first.score + second.score - FORCED - min(first.favour, second.favour)
    return both if fits and whole.words != first.words and not forced else None


def _bears_on(gap: float, second: Choice, whole: Choice) -> bool:
    """Whether a caller's next words belong with the call, whatever they then make of it."""
    if len(whole.phrases) > 1 or {*second.words} <= {*FILLERS}:
        return False
    if VALUES.keys().isdisjoint(second.words):
        return gap < JUST_AFTER_S
    return second.words[0] not in VALUES  # "Oh, it's times. Nine."


def _stands_alone(first: Choice, second: Choice, whole: Choice, listening: Listening) -> bool:
    """Whether joining would swallow something that was said in full."""
    calls = all(one.phrases and isinstance(one.phrases[-1], Equation) for one in (first, second))
    # A whole call is said again to finish its answer, or after "no". Otherwise it is another call.
    finishes = first.words[-1:] == second.words[-2:-1] and first.phrases != second.phrases
    if calls and (listening.twice or not (finishes or second.words[0] not in VALUES)):
        return True
    match first.phrases, second.phrases:
        case (Number(value),), (Equation(a, _, b),) if value not in (a, b):
            return True
    lost = (one for one in second.phrases if one not in whole.phrases or one == Challenge())
    return any(not isinstance(one, Number | YesNo) for one in lost) and second.accounted > 0.1
