"""Hearing under the referee's own voice: python -m lab.bench.echo [--full]."""

import argparse
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from lab import vosk_model
from lab.chase.bodies import Bodies
from lab.sound import marking
from lab.sound.conditions import ARRAY, ROOMS, Utterance, from_all_sides
from lab.sound.corpus import NAMES, SHOUT, babble
from lab.sound.interrupting import GREETING, Playback, When, scene
from lab.sound.room import ONE_MICROPHONE
from lab.sound.voices import LEVEL, SCORING, say
from lab.table.actions import Speak
from speech.audio import RATE
from speech.ears import Ears
from speech.engines import Engine, Vosk
from speech.hearings import Equation, Listening, Number, Player, Remark, Unclear, YesNo
from speech.parser import parse
from tableref.games.chase.sums import Sum

VOICES = (*SCORING[::4], *SCORING[1::4])
LISTENING = Listening(frozenset({Equation, Number, Player, Remark, YesNo}), NAMES)
ANSWERS = ("yes", "no", "Ben", "it was Mary", SHOUT, "referee, pause")
LINES = (
    "Ben, was your last call eight times four is thirty-two?",
    "Seven times six is forty-two. Mary is out.",
    "Toby challenges! Challenger, what is the wrong call?",
    "Freya, nine times three is twenty-seven. Say yes or no.",
    "If you hear a wrong call, shout challenge. Was it Jen?",
    "Isabel, twelve times eleven is 132. Roll again.",
)
TURNS = 6  # In a scene, after the greeting. Each scene starts with ears that know nothing.


@dataclass(frozen=True)
class Row:
    name: str
    playback: Playback = field(default_factory=Playback)
    array: bool = False
    players: bool = True
    referee: bool = True
    when: When = "under"
    babble_db: float | None = None  # Below the players.


MAIN = (Row("one microphone"), Row("array", array=True))
OTHERS = (
    *(replace(row, name=f"{row.name}, referee silent", referee=False) for row in MAIN),
    *(replace(row, name=f"{row.name}, nobody answers", players=False) for row in MAIN),
    *(replace(row, name=f"{row.name}, babble at 15 dB", babble_db=15) for row in MAIN),
    Row("referee 20 dB louder", Playback(louder_db=20)),
    Row("referee 5 dB softer", Playback(louder_db=-5)),
    Row("a 10 ms slip in every line", Playback(slip_s=0.01)),
    Row("loudspeaker moved in every other line", Playback(moved=True)),
    Row("loudspeaker overdriven", Playback(overdrive=2)),
    Row("a new reflection in every line", Playback(reflection_db=14)),
    Row("player already speaking", when="beginning"),
    Row("player begins as the line ends", when="end"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    full, engine = parser.parse_args().full, Vosk(vosk_model.folder())
    print(f"{'':38}{'as meant':>14}{'sure':>6}{'sure, misheard':>16}{'own words':>11}{'core':>7}")
    for row in (*MAIN, *OTHERS) if full else MAIN:
        seeds = range((21 if row in MAIN else 4) if full else 2)
        found = sum((marks(engine, row, seed, said(seed)) for seed in seeds), Counter[str]())
        print(told(row, found), flush=True)


def said(seed: int) -> list[Utterance]:
    """Calls and answers by turns."""
    rng, made = Random(seed), []
    for n in range(seed * TURNS // 2, (seed + 1) * TURNS // 2):
        voice = VOICES[n % len(VOICES)]
        a, b = rng.randint(1, 12), rng.randint(1, 12)
        player = Bodies([voice], lambda voice, words: 0, rng)
        player.call(0, 0, Sum(a, "*", b, a * b))
        (call,) = (one.words for one in player.actions if isinstance(one, Speak))
        for words in (call, ANSWERS[(n + n // len(VOICES)) % len(ANSWERS)]):
            meant = parse(words, NAMES)
            assert meant
            made.append(Utterance(words, say(voice, words), (meant,)))
    return made


def marks(engine: Engine, row: Row, seed: int, players: Sequence[Utterance]) -> Counter[str]:
    """Any phrase, sure or not, while the referee alone spoke is counted as its own words."""
    lines = Random(seed).sample(LINES, len(players))
    turns = [(line, one if row.players else None) for line, one in zip(lines, players, strict=True)]
    playback = row.playback if row.referee else Playback(louder_db=-100)
    mics, room = ARRAY if row.array else ONE_MICROPHONE, ROOMS[seed % len(ROOMS)]
    made = scene([(GREETING, None), *turns], playback, seed, mics, room, row.when)
    if row.babble_db is not None:
        din = from_all_sides(babble(), len(made.samples), mics, room, Random(seed))
        made.samples[:] += din * LEVEL * 10 ** (-row.babble_db / 20)
    ears = Ears(engine, ARRAY if row.array else None)
    ears.listen(LISTENING)
    began = time.process_time()
    everything = (made if row.referee else replace(made, played=[])).heard(ears)
    found = Counter(ms=round(1000 * (time.process_time() - began)))
    found.update(seconds=len(made.samples) // RATE, lines=len(made.played), said=len(made.said))
    heard = [one for one in everything if not isinstance(one.phrase, Unclear)]
    for hearing in filter(None, (marking.match(one, heard) for one in made.said)):
        found.update(right=1, sure=int(hearing.sure))
    for stray in (one for one in heard if not any(marking.is_of(one, s) for s in made.said)):
        theirs = any(one.start < stray.end and stray.start < one.end for one in made.said)
        own = not theirs and any(
            first < stray.end and stray.start < last for first, last in made.lines
        )
        found.update(own=int(own), misheard=int(stray.sure and not own))
    return found


def told(row: Row, found: Counter[str]) -> str:
    right = f"{found['right']}/{found['said']} {found['right'] / max(found['said'], 1):4.0%}"
    own = f"{found['own']}/{found['lines']}"
    cost = found["ms"] / found["seconds"] / 1000
    return f"{row.name:38}{right:>14}{found['sure']:6}{found['misheard']:16}{own:>11}{cost:7.3f}"


if __name__ == "__main__":
    main()
