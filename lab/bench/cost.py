"""What `tableref run` costs on a table that never rests, with everything on. It needs Linux."""

import argparse
import os
import re
import signal
import tempfile
import threading
import time
import urllib.request
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from random import Random

import cv2
import numpy as np

from device.planes import Planes
from lab import rpicam, vosk_model
from lab.real import CACHE
from lab.running import Running
from lab.sound import phrasing, voices
from lab.sound.room import Room
from lab.sound.soundtrack import soundtrack
from lab.standins import VirtualMicrophone
from lab.table.actions import Speak, Throw
from lab.table.film import FPS, Setup, film
from lab.table.rounds import busy_table
from speech import arrays, natural
from speech.audio import RATE
from speech.engines import Vosk
from speech.hearings import Equation, Listening
from speech.phrases import phrase_list

SEED, SEATS, PAIRS = 4000, 6, 2
WARM_UP_S = 22  # In which it starts, and makes its rulings ahead.
QUALITY = 85
ARRAY = arrays.KNOWN["respeaker-usb"]
ROWS = {
    "Pi camera, one microphone": (False, False),
    "Pi camera, array": (False, True),
    "JPEG, one microphone": (True, False),
}


def stage(folder: Path, seconds: int) -> None:
    """Every roll is called. One call in eight is wrong, which the coach answers aloud."""
    gestures, random, speaks = busy_table(SEED, seconds + 5, SEATS, PAIRS), Random(SEED), []
    for throw in (one for one in gestures if isinstance(one, Throw)):
        a, b = throw.faces
        words = phrasing.words(Equation(a, "*", b, a * b + (random.random() < 1 / 8)), random)
        voice = voices.SCORING[round(throw.bearing * SEATS / 360)]
        speaks.append(Speak(throw.at + 0.3, throw.bearing, voice, words))
    track = soundtrack(speaks, seconds + 5, SEED, ARRAY.positions, Room())
    np.save(folder / "array.npy", track)
    np.save(folder / "one.npy", track[:, 1:2])
    with (folder / "film.yuv").open("wb") as raw:
        for n, image in enumerate(
            film(gestures, seconds, SEED, Setup(look="held out", noise=True))
        ):
            planes = Planes.from_bgr(image)
            raw.write(planes.y.tobytes() + planes.u.tobytes() + planes.v.tobytes())
            cv2.imwrite(str(folder / f"{n:05}.jpg"), image, (cv2.IMWRITE_JPEG_QUALITY, QUALITY))


def bare(folder: Path, seconds: int) -> str:
    jpegs = [path.read_bytes() for path in folder.glob("*.jpg")]
    began = time.process_time()
    for jpeg in jpegs:
        cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    decoding = (time.process_time() - began) / seconds
    recogniser = Vosk(vosk_model.folder()).recogniser(phrase_list(Listening()))
    sound, began = np.load(folder / "one.npy")[: seconds * RATE, 0], time.process_time()
    for piece in np.array_split(sound, seconds // 3):
        recogniser.feed(piece)
        recogniser.readings()
    hearing, size = (time.process_time() - began) / seconds, sum(map(len, jpegs)) / len(jpegs)
    return f"Bare: decoding JPEGs of {size / 1000:.0f} kB {decoding:.3f}, Vosk {hearing:.3f}"


def spent(pid: int) -> dict[str, float]:
    """Seconds by thread, and under "" those of the programs that it has run."""
    ended = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
    tasks = Path(f"/proc/{pid}/task").iterdir()
    found = {task.name: int((task / "schedstat").read_text().split()[0]) / 1e9 for task in tasks}
    return found | {"": sum(map(int, ended)) / os.sysconf("SC_CLK_TCK")}


def watch(url: str) -> None:
    with suppress(OSError, HTTPException), urllib.request.urlopen(f"{url}events") as events:
        while events.read1():
            pass


def run(folder: Path, seconds: int, jpeg: bool, array: bool) -> str:
    start, home = time.monotonic() + WARM_UP_S, Path(tempfile.mkdtemp(dir=folder))
    track = str(folder / ("array.npy" if array else "one.npy")), ARRAY.card * array, start
    prelude = f"from lab import paced; paced.microphone(*{track!r})"
    prelude += f"; paced.webcam({str(folder)!r}, {FPS}, {start})" * jpeg
    # Only Python knows its threads' names.
    prelude += "\nimport signal, threading; signal.signal(signal.SIGUSR1, lambda *_: print("
    prelude += "'threads', {t.native_id: t.name for t in threading.enumerate()}, flush=True))"
    env = rpicam.install(home, film=str(folder / "film.yuv"), start=start)
    env |= {"TABLEREF_HOME": str(home), natural.VARIABLE: str(natural.folder(CACHE))}
    words = "run --camera pi --mic paced --speaker nowhere --port 0 --mode coach --goal 1000"
    players = ",".join(("Anna", "Ben", "Chloe", "David", "Emma", "Frank")[:SEATS])
    with (
        VirtualMicrophone() as card,
        Running(*words.split(), "--players", players, env=env | card.env, prelude=prelude) as it,
    ):
        url = re.findall(r"http\S+", it.until("http"))[0]
        threading.Thread(target=watch, args=(url,), daemon=True).start()
        time.sleep(start - time.monotonic())
        before = spent(it.process.pid)
        time.sleep(seconds)
        shares = {t: (s - before.get(t, 0)) / seconds for t, s in spent(it.process.pid).items()}
        peak = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{it.process.pid}/status").read_text())[0]
        it.process.send_signal(signal.SIGUSR1)
        names = dict(re.findall(r"(\d+): '(.*?)'", it.until("^threads")))
    busiest = sorted(shares, key=shares.__getitem__, reverse=True)[:5]
    threads = ", ".join(f"{names.get(one, 'other')} {shares[one]:.3f}" for one in busiest)
    return f"{sum(shares.values()):.3f} | {threads} | {int(peak) // 1024} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--full", action="store_true", help="three rows of a minute, not one of 15 s"
    )
    full = parser.parse_args().full
    seconds = 60 if full else 15
    if not natural.is_in(natural.folder(CACHE)):
        natural.download(natural.folder(CACHE))
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        stage(folder := Path(name), seconds)
        print("| parts | share of a core | the busiest threads | memory |")
        print("|---|---|---|---|")
        for title, parts in list(ROWS.items())[: None if full else 1]:
            print(f"| {title} | {run(folder, seconds, *parts)} |", flush=True)
        print(bare(folder, seconds))


if __name__ == "__main__":
    main()
