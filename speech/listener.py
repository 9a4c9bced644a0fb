"""Follows one talker, and joins the stretches of a call that is thought aloud."""

import math
from dataclasses import replace

from speech.audio import Audio
from speech.choice import Choice, Heard, choose
from speech.engines import Recognisers
from speech.gate import Gate
from speech.grammar import can_grow
from speech.hearings import Challenge, Equation, Hearing, Listening, Number, Unclear, YesNo
from speech.stretches import Stretches
from speech.sureness import DOUBTED, SURE, chances
from speech.words import CORRECTIONS, FILLERS, UNITS, UNKNOWN, Words

THINKING_S = 3.3  # "Thirty" may yet become "thirty-two", whichever of them is right.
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
        self._last_call: Heard | None = None
        self._broken_until = -math.inf  # A number before this may be the rest of a broken call.

    @property
    def start(self) -> float | None:
        """Of the oldest speech that has not been reported."""
        return self._held.start if self._held else self._stretches.start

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
        hearings += self._release(now, listening)
        return [one if whole or one.end < cut_after else doubted(one) for one in hearings]

    def _take(self, heard: Heard, now: float, listening: Listening) -> list[Hearing]:
        words, hearings = choose(heard, listening).words, []
        if set(words) <= {UNKNOWN, *FILLERS}:
            return self._pass_over(heard, words, now, listening)
        if self._held and (joined := _joined(self._held, heard, listening)):
            heard = joined
        else:
            if self._held and _broke_off(choose(self._held, listening), words):
                self._broken_until = heard.end + THINKING_S
            hearings = self._release(now, listening)
            heard = self._corrected(heard, words, listening) or heard
        self._held, self._held_until = heard, heard.end + THINKING_S
        too_long = now - heard.start > LONGEST_CALL_S
        if too_long or not choose(heard, listening).may_go_on:
            hearings += self._release(now, listening)
        return hearings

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

    def _corrected(self, heard: Heard, words: Words, listening: Listening) -> Heard | None:
        """ "No, thirty-two" after a call already reported is that call again, mended."""
        last = self._last_call
        if not last or heard.start > last.end + THINKING_S:
            return None
        # "No, thirty-two" makes no phrase by itself, so another reading may have been favoured.
        plainest = max(heard.readings, key=lambda reading: reading.score).words
        if {*words[:1], *plainest[:1]}.isdisjoint(one.split()[0] for one in CORRECTIONS):
            return None
        alone = choose(heard, listening)
        mends = not alone.phrases or "it's" in alone.words  # A plain "no" may answer a question.
        joined = _joined(last, heard, listening) if mends else None
        return joined and replace(joined, start=heard.start)

    def _release(self, now: float, listening: Listening) -> list[Hearing]:
        heard, self._held = self._held, None
        if heard is None:
            return []
        choice = choose(heard, listening)
        stray = heard.start < self._broken_until
        likely = list(chances(replace(heard, stray=stray), choice, listening))
        call = any(isinstance(phrase, Equation) for phrase in choice.phrases)
        if min(likely) < SURE if call else not choice.phrases and choice.may_go_on:
            self._broken_until = self._held_until + 1
        if not choice.phrases or (choice.phrases == (Challenge(),) and likely[0] < FAINT_SHOUT):
            return [Hearing(Unclear(), False, heard.start, heard.end, now)]
        self._last_call = heard if isinstance(choice.phrases[-1], Equation) else None
        each = (heard.end - heard.start) / len(choice.phrases)
        starts = (heard.start + n * each for n in range(len(choice.phrases)))
        hearings = []
        for phrase, start, chance in zip(choice.phrases, starts, likely, strict=True):
            rivals = choice.rivals(phrase, chance)
            if isinstance(phrase, Equation) and "it's" in choice.words and not self._one_talker:
                chance /= 2  # A challenger's voice may be just like the caller's.
                rivals |= {Number(phrase.answer): chance}
            hearing = Hearing(phrase, chance >= SURE, start, start + each, now, probability=chance)
            hearings.append(
                replace(hearing, rivals=tuple(rivals), rival_chances=tuple(rivals.values()))
            )
        return hearings


def doubted(hearing: Hearing) -> Hearing:
    return replace(hearing, sure=False, probability=min(hearing.probability, DOUBTED))


def _broke_off(held: Choice, following: Words) -> bool:
    """ "Four five… twenty" was likely "four fives are twenty". Digits may just go on."""
    numbers = len(held.phrases) > 1 and isinstance(held.phrases[0], Number)
    return numbers and held.may_go_on and not set(following) <= set(UNITS[:10])


def _joined(earlier: Heard, later: Heard, listening: Listening) -> Heard | None:
    """The two as one, if the later goes on where the earlier stopped."""
    both = earlier.then(later, listening)
    first, second, whole = (choose(heard, listening) for heard in (earlier, later, both))
    if "it's" in second.words and abs(math.log2(earlier.pitch / later.pitch)) > SAME_VOICE_OCTAVES:
        return None
    begun = not whole.phrases or (len(first.words) > 1 and first.words == second.words)
    fits = len(whole.phrases) == 1 or (begun and can_grow(whole.words, listening))
    adds = whole.words != first.words and whole.words[-1:] != (UNKNOWN,)
    forced = whole.score < first.score + second.score - FORCED
    alone = _stands_alone(first, second, whole, listening)
    return both if fits and adds and not forced and not alone else None


def _stands_alone(first: Choice, second: Choice, whole: Choice, listening: Listening) -> bool:
    """Whether joining would swallow something that was said in full."""
    calls = all(one.phrases and isinstance(one.phrases[-1], Equation) for one in (first, second))
    # A whole call is said again to finish its answer. Otherwise it is another call.
    finishes = first.words[-1] in second.words[3:] and first.phrases != second.phrases
    if calls and (listening.twice or not finishes):
        return True
    lost = (one for one in second.phrases if one not in whole.phrases or one == Challenge())
    return any(not isinstance(one, Number | YesNo) for one in lost)
