"""What an idle station costs, how soon its lamps answer, and how it stands a school day."""

import argparse
import heapq
import math
import resource
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import count, cycle, takewhile
from multiprocessing import get_context
from pathlib import Path
from random import Random

import cv2
import numpy as np

from device.camera import Jpegs
from device.captures import BLOCKS_A_SECOND, Frame, Samples
from lab import vosk_model
from lab.chase.game import classic, from_evidence
from lab.sound import conditions, corpus, voices
from lab.sound.room import ONE_MICROPHONE
from lab.sound.soundtrack import soundtrack
from lab.table.actions import Speak
from lab.table.disturbances import Grain
from lab.table.film import FPS, HEIGHT, WIDTH
from speech.audio import RATE
from speech.engines import Vosk
from speech.hearings import Hearing
from tableref.referee.messages import Signal
from tableref.station import demo
from tableref.station.announcer import Announcer
from tableref.station.classroom import Classroom
from tableref.station.live import TICK_S
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.station.recording import Recording, taken
from tableref.station.stages import Report, Sight, Sound

HOUR = 3600
PARTS = ("idle", "latency", "evidence", "pixels")


def film_demo(folder: Path, seconds: float) -> None:
    """As a webcam would send it: with sensor noise, in JPEG. Idle frames show the empty tray."""
    grain, camera = Grain(np.random.default_rng(0), WIDTH, HEIGHT), demo.load("chase")[0].camera
    assert camera

    def save(name: str, frame: Frame) -> None:
        grain.apply(image := frame.image_bgr.copy())
        cv2.imwrite(str(folder / f"{name}.jpg"), image)

    for number, frame in enumerate(takewhile(lambda frame: frame.at < seconds, camera.frames())):
        save(f"play-{number:04}", frame)
        for take in range(FPS if number == 0 else 0):
            save(f"idle-{take:04}", frame)


def cost(folder: Path, idle: bool, seconds: float) -> str:
    """The demo, round and round, with its array."""
    recording, plan = demo.load("chase")
    sight, sound = Sight(), Sound(Vosk(vosk_model.folder()), recording.positions)
    spent = dict.fromkeys(("camera and eyes", "ears", "referee"), 0.0)
    memory: list[float] = []

    def charge(part: str, since: float) -> float:
        spent[part] += (now := time.process_time()) - since
        return now

    with Announcer() as announcer:
        loop = Loop(announcer, sight, sound)
        for origin in takewhile(lambda at: at < seconds, count(0, recording.duration)):
            loop.start(plan)
            for capture in _captures(folder, recording, idle, origin):
                if capture.at >= seconds:
                    break
                clock = time.process_time()
                if isinstance(capture, Frame):
                    loop.report(sight.feed(capture, loop.focus))
                    clock = charge("camera and eyes", clock)
                else:
                    loop.report(sound.feed(capture, loop.focus))
                    clock = charge("ears", clock)
                loop.step(taken(capture))
                charge("referee", clock)
            memory.append(_megabytes())
    shares = {part: used / seconds for part, used in spent.items()}
    parts = ", ".join(f"{part} {share:.3f}" for part, share in shares.items())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    grown = (
        f"; {memory[1]:.0f} MB after two games, {memory[-1]:.0f} at the end" if memory[2:] else ""
    )
    return f"{sum(shares.values()):.2f} of a core ({parts}); {peak:.0f} MB at most{grown}"


def _captures(
    folder: Path, recording: Recording, idle: bool, origin: float
) -> Iterator[Frame | Samples]:
    """One game. When idle, there is only the empty tray and the microphones' hiss."""
    assert recording.microphone
    rng, jpegs = np.random.default_rng(0), Jpegs()
    files = cycle(sorted(folder.glob("idle-*" if idle else "play-*")))
    times = origin + np.arange(int(recording.duration * FPS)) / FPS
    frames = (frame for at in times for frame in jpegs.frames(float(at), next(files).read_bytes()))

    def heard(block: Samples) -> Samples:
        hiss = rng.standard_normal(block.channels.shape, np.float32) * voices.LEVEL / 100
        return Samples(origin + block.at, block.rate, hiss if idle else block.channels)

    return heapq.merge(frames, map(heard, recording.microphone.blocks()), key=taken)


def latency(array: bool, each: int) -> str:
    """By the wall clock, with sound that comes in at its own pace on a thread, as it does live."""
    fixed = (call for call in corpus.calls(voices.SCORING, 4 * each) if call.equation.answer % 10)
    calls = [call for call in fixed if call.equation.answer > 12][:each]
    random, speaks = Random(0), []
    ends: list[tuple[float, str]] = []
    cues: list[tuple[float, str | None]] = []
    for call in calls:
        for words, cue in ((call.words, "heard"), (corpus.SHOUT, "challenge")):
            at = ends[-1][0] + random.uniform(1.2, 1.5) if ends else 1
            speaks.append(Speak(at, random.randrange(0, 360, 90), call.voice, words))
            ends.append((at + voices.duration(call.voice, words), cue))
    mics = conditions.ARRAY if array else ONE_MICROPHONE
    track = soundtrack(speaks, ends[-1][0] + 2, 0, mics, conditions.ROOMS[0])
    sound = Sound(Vosk(vosk_model.folder()), mics if array else None)

    def listen() -> None:
        size = RATE // BLOCKS_A_SECOND
        for first in range(0, len(track), size):
            block = Samples(began + first / RATE, RATE, track[first : first + size])
            time.sleep(max(0, block.end - time.monotonic()))
            loop.report(sound.feed(block, loop.focus))

    def note(signals: list[Signal]) -> None:
        cues.extend((time.monotonic() - began, signal.cue) for signal in signals)
        if loop.referee.umpire and loop.referee.umpire.game.challenge:
            loop.referee.start(classic(1))

    with Announcer() as announcer:
        loop = Loop(announcer, None, sound, began := time.monotonic())
        loop.referee.start(classic(1))
        loop.watchers.append(note)
        (listener := threading.Thread(target=listen)).start()
        while listener.is_alive():
            loop.wait(TICK_S)
            loop.step(time.monotonic())
    lines = []
    for wanted in ("heard", "challenge"):
        lates = [
            min(
                (at - end for at, cue in cues if cue == wanted and -0.6 < at - end < 2),
                default=None,
            )
            for end, kind in ends
            if kind == wanted
        ]
        ms = [1000 * late for late in lates if late is not None]
        spread = f"median {np.median(ms):.0f} ms, 95% {np.percentile(ms, 95):.0f} ms" if ms else ""
        lines.append(f"{wanted}: {len(ms)} of {len(lates)}, {spread}")
    return "; ".join(lines)


def school_day(hours: int) -> str:
    """Games from evidence, one after another, through the loop and into the journal."""
    # Not at the top: what that benchmark imports would count in the station's memory.
    from lab.bench.games import SHOWN

    games = [from_evidence(seed, True, SHOWN[True]) for seed in range(1, 6)]
    sound, steps = Sound(Vosk(vosk_model.folder()), None), []
    marks: list[str] = []
    with tempfile.TemporaryDirectory() as folder, Announcer() as announcer:
        loop, origin = Loop(announcer, Sight(), sound), 0.0
        with Classroom(loop, Path(folder)):
            for played in cycle(games):
                if len(marks) == hours:
                    break
                loop.start(Plan(played.umpire.setup))
                for arrived, item in played.evidence:
                    now, clock = origin + arrived, time.process_time()
                    times = ("start", "end", "decided") if isinstance(item, Hearing) else ("at",)
                    moved = replace(item, **{name: getattr(item, name) + origin for name in times})
                    loop.report(Report("camera", [moved], now - 2))
                    loop.report(Report("microphone", [], now - 2))
                    loop.step(now)
                    steps.append(time.process_time() - clock)
                origin += played.seconds + 10
                for sense in ("camera", "microphone"):
                    loop.report(Report(sense, [], origin))
                loop.step(origin)
                if origin > (len(marks) + 1) * HOUR:
                    marks.append(f"{_megabytes():.1f} MB, {1000 * statistics.mean(steps):.2f} ms")
                    steps.clear()
    return f"memory and the mean step, by the hour: {'; '.join(marks)}"


def _megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="every part, and the whole demo")
    parser.add_argument("--only", choices=PARTS, help="one part of --full")
    parser.add_argument("--hours", type=float, default=6, help="the length of the school day")
    args = parser.parse_args()
    parts = [args.only] if args.only else PARTS if args.full else ["idle"]
    seconds = demo.load("chase")[0].duration if args.full or args.only else 15
    # Each in a new process, so that its memory is its own.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with pool, tempfile.TemporaryDirectory() as name:

        def show(title: str, measure: Callable[..., str], *settings: object) -> None:
            print(f"{title}:", pool.submit(measure, *settings).result(), flush=True)

        if {"idle", "pixels"} & {*parts}:
            pool.submit(film_demo, folder := Path(name), seconds).result()
        if "idle" in parts:
            show("idle", cost, folder, True, seconds)
        if "latency" in parts:
            for title, array in ("array", True), ("one microphone", False):
                show(f"latency, {title}", latency, array, 28)
        if "evidence" in parts:
            show(f"{args.hours:g} hours of evidence", school_day, math.ceil(args.hours))
        if "pixels" in parts:
            show(f"{args.hours:g} hours of pixels", cost, folder, False, args.hours * HOUR)


if __name__ == "__main__":
    main()
