"""Our ears beside stock Vosk and the spotter alone: python -m lab.bench.hearing [--full]."""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise
from statistics import median
from typing import Any

import numpy as np
import soundfile

from lab import vosk_model
from lab.kept import EARS, kept
from lab.real import labels
from lab.sound import marking
from lab.sound.conditions import ARRAY, CONDITIONS, Condition, Recording, Utterance, record
from lab.sound.corpus import NAMES, SHOUT, answer, calls, real_babble
from lab.sound.room import ONE_MICROPHONE
from lab.sound.soundtrack import soundtrack
from lab.sound.voices import SCORING, say
from lab.table.actions import Speak
from speech.audio import RATE
from speech.engines import SpotterAlone, Vosk
from speech.hearings import Challenge, Equation, Hearing, Listening, Number, Remark
from speech.parser import parse

Row = dict[str, Any]
Result = dict[str, dict[str, Any]]  # By who heard: counts, and lists to be joined.
HEARERS: dict[str, Callable[[Vosk, Recording], list[Hearing]]] = {
    "ours": marking.ours,
    "stock": marking.stock,
    "alone": lambda _, recording: marking.ours(SpotterAlone(), recording),
}
IN_PLAY = Listening(frozenset({Equation, Number, Remark}), NAMES)
FULL = 1008
SAMPLE_VOICES = tuple(SCORING[n] for n in (2, 13, 20, 7))
SAMPLE_CLIPS = 10
CHANCES = (0, 0.5, 0.9, 0.99, 1.01)
_HEAR = "from tableref.cli.main import main; main(); print(open('/proc/self/status').read())"
REAL: dict[str, Callable[[Row], bool]] = {
    "real adults' numbers": lambda row: row["kind"] == "numbers" and not row["child"],
    "real children's digit runs": lambda row: (
        row["kind"] == "numbers" and row["child"] and len(row["numbers"]) > 1
    ),
    "real children's single numbers": lambda row: (
        row["kind"] == "numbers" and row["child"] and len(row["numbers"]) == 1
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", dest="calls", action="store_const", const=FULL)
    parser.add_argument("--calls", type=int, help="in each simulated row, with all the real clips")
    parser.add_argument("--only", choices=PARTS)
    args = parser.parse_args()
    print(
        f"{'':34}{'right':>15}{'of them sure':>15}{'sure, misheard':>15}   stock: right, misheard"
    )
    for name in [args.only] if args.only else PARTS:
        PARTS[name](args.calls)


def _print_simulated(count: int | None) -> None:
    rounds = range(max(1, count // len(SCORING))) if count else [None]
    results = {}
    for condition in CONDITIONS:
        parts = [_kept(partial(_simulated, condition, n), count, condition.name, n) for n in rounds]
        results[condition.name] = _joined(parts)
        _print_row(condition.name, results[condition.name])
    _print_times(results)
    _print_calibration([pair for one in results.values() for pair in one["ours"]["chances"]])
    _print_idle_cost()
    if count:
        _print_memory()


def _print_real(count: int | None) -> None:
    if not labels("voice"):
        print("No real recordings: the babble was simulated, and the real rows are skipped.")
        return
    for name, belongs in REAL.items():
        rows = [row for row in labels("voice") if belongs(row)]
        rows = rows if count else rows[:: len(rows) // SAMPLE_CLIPS]
        results = [(row, _kept(partial(_numbers, row), count, row["file"])) for row in rows]
        _print_row(name, _joined([result for _, result in results]))
        sources = sorted({row["source"] for row in rows})
        for source in sources if sources[1:] else ():
            _print_row(
                f"  {source}", _joined([one for row, one in results if row["source"] == source])
            )
    rows = [row for row in labels("voice") if row["kind"] in ("talk", "noise")]
    rows = rows if count else [row for row in rows if len(row["text"] or "") in range(1, 40)][::3]
    talk = _joined([_kept(partial(_talk, row), count, row["file"]) for row in rows])
    for who, found in talk.items():
        print(
            f"{who}, in {found['seconds']:.0f} s of real talk and noise: {found['challenges']} "
            f"challenges ({found['sure challenges']} sure), {found['equations']} sure equations, "
            f"{found['numbers']} sure numbers, {found['others']} other sure phrases, "
            f"{found['remarks']} remarks ({found['sure remarks']} sure)"
        )


PARTS = {"simulated": _print_simulated, "real": _print_real}


def _simulated(condition: Condition, turn: int | None) -> Result:
    """One call by each voice, in one room. Without a `turn`, by a few voices."""
    voices, seed = (SAMPLE_VOICES, 0) if turn is None else (SCORING, turn)
    if condition.answers:
        texts = [answer(voice, seed) for voice in voices]
        lines = [
            (voice, text, parse(text, NAMES)) for voice, text in zip(voices, texts, strict=True)
        ]
    else:
        dealt = calls(voices, len(voices) * (seed + 1))[-len(voices) :]
        lines = [(call.voice, call.words, call.equation) for call in dealt]
    said = [Utterance(text, say(voice, text), (meant,)) for voice, text, meant in lines if meant]
    shouts = [Utterance(SHOUT, say(voice, SHOUT), (Challenge(),)) for voice in voices]
    recording, result = record(condition, said, shouts, NAMES, real_babble(seed), seed), {}
    everything = [one for turn in recording.turns for one in turn]
    for who, hear in HEARERS.items():
        began = time.process_time()
        heard = hear(_engine(), recording)
        result[who] = {
            **marking.mark(recording, heard),
            "cpu": time.process_time() - began,
            "seconds": len(recording.samples) / RATE,
            "waits": marking.waits(recording, heard, growing=False),
            "growing waits": marking.waits(recording, heard, growing=True),
            "chances": [
                (one.probability, any(marking.is_of(one, call) for call in everything))
                for one in heard
            ],
        }
    return result


def _numbers(row: Row) -> Result:
    said, recording = [Number(value) for value in row["numbers"]], _recording(row)
    return {
        who: dict(marking.mark_run(said, hear(_engine(), recording)))
        for who, hear in HEARERS.items()
    }


def _talk(row: Row) -> Result:
    recording, result = _recording(row), {}
    names: dict[type, str] = {
        Challenge: "sure challenges",
        Equation: "equations",
        Number: "numbers",
        Remark: "sure remarks",
    }
    for who, hear in HEARERS.items():
        heard = hear(_engine(), recording)
        result[who] = {
            **Counter(names.get(type(one.phrase), "others") for one in heard if one.sure),
            "remarks": sum(isinstance(one.phrase, Remark) for one in heard),
            "challenges": sum(isinstance(one.phrase, Challenge) for one in heard),
            "seconds": len(recording.samples) / RATE,
        }
    return result


def _recording(row: Row) -> Recording:
    samples = soundfile.read(row["path"], dtype="float32", always_2d=True)[0]
    return Recording(np.asarray(samples, np.float32), None, IN_PLAY, [])


@cache
def _engine() -> Vosk:
    """Used once already, so that loading is not timed."""
    engine = Vosk(vosk_model.folder())
    noise = np.random.default_rng(0).standard_normal((RATE, 1), np.float32) / 100
    marking.ours(engine, Recording(noise.astype(np.float32), None, Listening(), []))
    return engine


def _kept(work: Callable[[], Result], keep: object, *name: object) -> Result:
    """A long run keeps each part, and so resumes."""
    label = re.sub(r"\W+", "-", " ".join(map(str, ("hearing", *name))))
    return kept(label, EARS, work) if keep else work()


def _joined(parts: Sequence[Result]) -> Result:
    whole: Result = {who: Counter() for who in HEARERS}
    for part in parts:
        for who, found in part.items():
            for name, value in found.items():
                whole[who][name] = whole[who][name] + value if name in whole[who] else value
    return whole


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} {part / max(whole, 1):4.0%}".rjust(15)


def _print_row(name: str, result: Result) -> None:
    ours, stock, alone = result["ours"], result["stock"], result["alone"]
    seat = f"   right seat {ours['seat']}/{ours['right']}" if "seat" in ours else ""
    if ours["numbers"] > ours["said"]:
        seat = f"   right numbers that are sure {ours['sure_numbers']}/{ours['numbers']}"
    print(
        f"{name:34}{_share(ours['right'], ours['said'])}{_share(ours['sure'], ours['right'])}"
        f"{ours['misheard']:15}{_share(stock['right'], stock['said'])}{stock['misheard']:6}{seat}"
        f"\n{'  the spotter alone':34}{_share(alone['right'], alone['said'])}"
        f"{_share(alone['sure'], alone['right'])}{alone['misheard']:15}",
        flush=True,
    )


def _print_times(results: dict[str, Result]) -> None:
    for condition in (one for one in CONDITIONS if one.manner == "plain" and not one.shout):
        told = []
        for who, found in results[condition.name].items():
            waits = (found["waits"], found["growing waits"])
            fixed, growing = (f"{median(w) * 1000:.0f} ms ({len(w)})" if w else "-" for w in waits)
            cost = found["cpu"] / found["seconds"]
            told.append(f"{who} {fixed}, can grow {growing}, {cost:.3f} core")
        print(f"median wait, {condition.name}: {'; '.join(told)}")


def _print_idle_cost() -> None:
    for name, mics in (("one microphone", None), ("array", ARRAY)):
        quiet = soundtrack([], 60, 0, mics or ONE_MICROPHONE)
        began = time.process_time()
        marking.ours(_engine(), Recording(quiet, mics, Listening(callers=(0, 180)), []))
        print(f"a quiet room, {name}: {(time.process_time() - began) / 60:.4f} core")


def _print_memory() -> None:
    peaks = (_kept(partial(_peak_memory, n), True, "memory", n)["ours"]["MB"] for n in (1, 60))
    print("peak memory of hear: {:.0f} MB for a minute, {:.0f} MB for an hour".format(*peaks))


def _peak_memory(minutes: int) -> Result:
    """Six calls a minute."""
    dealt = enumerate(calls(SCORING, 6))
    minute = soundtrack([Speak(1 + 10 * n, 0, one.voice, one.words) for n, one in dealt], 60, 0)
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        soundfile.write(file.name, np.tile(minute, (minutes, 1)), RATE)
        command = [sys.executable, "-c", _HEAR, "hear", file.name, f"--model={vosk_model.folder()}"]
        status = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return {"ours": {"MB": int(status.partition("VmHWM:")[2].split()[0]) / 1024}}


def _print_calibration(chances: list[tuple[float, bool]]) -> None:
    for low, high in pairwise(CHANCES):
        rights = [right for chance, right in chances if low <= chance < high]
        print(f"probability {low} to {min(high, 1)}: right {_share(sum(rights), len(rights))}")


if __name__ == "__main__":
    main()
