"""The time reported for a pupil who starts to answer after two seconds, and the voice's delay."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random

from lab import browser, vosk_model
from lab.bench.rolls import follow
from lab.dominoes.senses import RecordedHearer
from lab.real import CACHE
from lab.running import Running
from lab.sound import phrasing, voices
from lab.sound.room import ONE_MICROPHONE, Room
from lab.table.actions import Gesture, Lift, Speak, Throw
from lab.table.film import FPS, Setup
from speech import natural
from speech.ears import open_engine
from speech.hearings import Equation
from speech.voice import Voice, sentences
from tableref import sayings
from tableref.games import settings
from tableref.games.chase.state import Chase
from tableref.hosting.dealing import Dealing
from tableref.referee.messages import Senses
from tableref.referee.referee import Referee
from tableref.station.home import home

THINK_S, TURN_S = 2.0, 9
SEED = 5000
PRACTICE = settings.Setup("chase", ("Ana",), (("goal", "1000"),))


class Pupil:
    """Speaks into the real ears, each call in another voice."""

    def __init__(self, referee: Referee) -> None:
        engine = open_engine(vosk_model.folder(), home())
        self._hearer = RecordedHearer(engine, ONE_MICROPHONE, Room(), SEED)
        self._referee, self._random = referee, Random(SEED)

    def call(self, a: int, b: int, at: float) -> None:
        words = phrasing.words(Equation(a, "*", b, a * b), self._random)
        self._hearer.add(Speak(at, 0, self._random.choice(voices.SCORING), words))

    def step(self, now: float) -> None:
        hearings, reached = self._hearer.until(now, self._referee.focus().listening)
        for hearing in hearings:
            self._referee.take(hearing)
        self._referee.advance(reached)


def by_voice(calls: int, voice: Voice) -> Chase:
    """The loudspeaker is left out: the referee is told when its question would have ended."""
    referee = Referee(Senses(microphone=True))
    referee.start(PRACTICE, Dealing(SEED))
    pupil, now = Pupil(referee), 0.0
    assert referee.umpire
    while referee.umpire.game.score < calls and now < 30 * calls:
        pupil.step(now := now + 1 / FPS)
        for signal in referee.collect():
            roll = referee.umpire.game.pairs[0].standing
            if roll and signal.text.endswith("?") and (sound := voice.speak(signal.text)):
                referee.spoke(signal.text, end := now + len(sound[0]) / sound[1])
                pupil.call(roll.faces[0], roll.faces[1], end + THINK_S)
    return referee.umpire.game  # type: ignore[no-any-return]


def with_real_dice(calls: int) -> Chase:
    referee, random = Referee(Senses(camera=True, microphone=True)), Random(SEED)
    referee.start(PRACTICE)
    throws = [
        Throw(2 + n * TURN_S, 0, (0, 1), (random.randint(1, 12), random.randint(1, 12)))
        for n in range(calls)
    ]
    gestures: list[Gesture] = [one for t in throws for one in (t, Lift(t.at + 6.5, 0, t.dice))]
    seconds, pupil = 2 + calls * TURN_S, Pupil(referee)
    for _, sighting in follow(gestures, SEED, Setup(look="held out", noise=True), seconds)[0]:
        referee.take(sighting)
    for frame in range(1, seconds * FPS):
        if throws and throws[0].at < frame / FPS:
            throw = throws.pop(0)
            pupil.call(throw.faces[0], throw.faces[1], throw.at + THINK_S)
        pupil.step(frame / FPS)
    assert referee.umpire
    return referee.umpire.game  # type: ignore[no-any-return]


def by_keypad(calls: int) -> list[float]:
    """In real time, through `run`, Chromium and `report`. Each fact has the mean of its calls."""
    parts = ("--camera", "none", "--mic", "none", "--speaker", "none", "--port", 0)
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium:
        env = {"TABLEREF_HOME": folder}
        with Running("run", *parts, "--players", "Ana", "--goal", calls, env=env) as station:
            tab = chromium.new_page(bypass_csp=True)
            tab.goto(re.findall(r"http\S+", station.until("http"))[0])
            for _ in range(calls):
                asked = "document.querySelector('[data-asking] .sum')?.textContent"
                a, b = re.findall(r"\d+", tab.wait_for_function(asked).json_value())
                time.sleep(THINK_S)
                tab.keyboard.type(f"{int(a) * int(b)}\n", delay=400)
                tab.wait_for_function(f"!{asked}?.includes('{a} × {b} ')")
            station.stop()
        report = [str(Path(sys.executable).with_name("tableref")), "report", "--json"]
        facts = json.loads(subprocess.check_output(report, env=os.environ | env))["class"]["facts"]
    return [fact["thinking_seconds"] for fact in facts for _ in range(fact["thinking_timed"])]


def show(how: str, calls: int, times: list[float]) -> None:
    near = sum(abs(one - THINK_S) <= 0.3 for one in times)
    spread = f"{min(times):.2f} / {statistics.median(times):.2f} / {max(times):.2f}"
    print(f"| {how} | {calls} | {len(times)} | {near} | {spread} |", flush=True)


def delays(voice: Voice) -> None:
    names = ("Ana", "Ben", "Chloe", "David")
    ahead = {part for one in sayings.urgent(names) for part in sentences(one) if "…" not in part}
    began = time.monotonic()
    voice.prepare(sorted(ahead))
    voice.wake()
    while not voice.is_ready:
        time.sleep(0.05)
    print(f"{len(ahead)} sentences for four players are made in {time.monotonic() - began:.0f} s.")
    fresh = [f"Ana, {n} times 12?" for n in range(13, 23)]
    for kind, lines in (("made ahead", ahead), ("new", fresh)):
        taken = []
        for line in lines:
            began = time.monotonic()
            voice.speak(line)
            taken.append(1000 * (time.monotonic() - began))
        print(
            f"{len(lines)} {kind}: median {statistics.median(taken):.1f} ms, most {max(taken):.1f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="20 calls each way, not 3")
    calls = 20 if parser.parse_args().full else 3
    if not natural.is_in(natural.folder(CACHE)):
        natural.download(natural.folder(CACHE))
    print("| answered | calls | timed | within 0.3 s | seconds: least / median / most |")
    print("|---|---|---|---|---|")
    with closing(Voice(CACHE)) as voice:
        for how, game in (
            ("by voice", by_voice(calls, voice)),
            ("real dice", with_real_dice(calls)),
        ):
            show(how, calls, [c.thought for c in game.calls if isinstance(c.thought, float)])
        show("by keypad", calls, by_keypad(calls))
        delays(voice)


if __name__ == "__main__":
    main()
