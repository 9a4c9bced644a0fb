"""How much later a lamp answers through a phone than through the machine's own microphone."""

import argparse
import re
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import soundfile

from lab import browser
from lab.running import Running
from lab.sound import corpus, voices
from lab.sound.soundtrack import soundtrack
from lab.standins import VirtualMicrophone
from lab.table.actions import Speak
from speech.audio import RATE

EVERY_S = 4.5
RUN = ("run", "--camera", "none", "--speaker", "none", "--port", 0, "--players", "Ana")
# Two stations hear the same sound card, one of them through Chromium and HTTPS.
LAMPS = """
import time
from device.panel import Panel
Panel.show = lambda panel, cue: print("lamp", cue, time.monotonic(), flush=True)
"""


def lamps(run: Running) -> np.ndarray:
    return np.array([float(line.split()[2]) for line in run.lines if re.match("lamp right", line)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="60 calls, not 6")
    count = 60 if parser.parse_args().full else 6
    calls = [c for c in corpus.calls(voices.SCORING, 9 * count) if _is_true(c)][:count]
    speaks = [Speak(1 + EVERY_S * n, 0, call.voice, call.words) for n, call in enumerate(calls)]
    seconds = EVERY_S * len(speaks) + 2
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        soundfile.write(track := folder / "calls.wav", soundtrack(speaks, seconds, 0), RATE)
        card = stack.enter_context(VirtualMicrophone())
        # Chromium takes no monitor of a loudspeaker for a microphone.
        remap = ["pactl", "load-module", "module-remap-source", "master=table.monitor"]
        subprocess.run(remap, env=card.env, check=True, capture_output=True)
        local, remote = (
            stack.enter_context(
                Running(
                    *(*RUN, "--own-dice", "--goal", 99, "--mic", mic),
                    env=card.env | {"TABLEREF_HOME": str(folder / mic)},
                    prelude=LAMPS,
                )
            )
            for mic in (card.name, "phone")
        )
        url = re.sub(r".*https://[^:]*", "https://127.0.0.2", remote.until("The page is at"))
        chromium = browser.chromium("--use-fake-ui-for-media-stream", env=card.env)
        tab = stack.enter_context(chromium).new_page(ignore_https_errors=True)
        tab.goto(url)
        tab.get_by_role("button", name="Make this phone").click()
        time.sleep(6)
        card.play(track)
        time.sleep(seconds)
    later = [1000 * min(lamps(remote) - at, key=abs) for at in lamps(local)]
    later = [ms for ms in later if abs(ms) < 1000 * EVERY_S / 2]
    print(
        f"Of {len(calls)} calls, {len(lamps(local))} lit a lamp locally and {len(lamps(remote))} "
        f"through the phone. For the {len(later)} that lit both, the phone's was later by a median "
        f"of {np.median(later):.0f} ms, and by {np.percentile(later, 95):.0f} ms at the 95th."
    )


def _is_true(call: corpus.Call) -> bool:
    said = call.equation
    return said.op == "*" and said.a * said.b == said.answer


if __name__ == "__main__":
    main()
