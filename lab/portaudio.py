"""Stands in for sounddevice and /proc/asound on a Pi with no sound server."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

RATE = 16000


@dataclass
class Card:
    name: str
    inputs: int = 0
    outputs: int = 0
    muted: tuple[int, ...] = ()  # Channels that give zeros.
    busy: bool = False  # Another program has it.
    gone: bool = False  # Its streams stay active, and are never served.


class PortAudio:
    """Put it in `sys.modules`. Card 0 is `default` too, and a busy card is not listed."""

    PortAudioError = RuntimeError
    default = SimpleNamespace(device={"input": 99, "output": 99})

    def __init__(self, cards: list[Card], alsa: Path) -> None:
        self.cards, self._alsa = cards, alsa
        self.InputStream = self.OutputStream = self._open
        self._initialize()

    def tell_the_kernel(self) -> None:
        """After a change to the cards."""
        (self._alsa / "cards").write_text(str([card.name for card in self.cards]))
        for n, card in enumerate(self.cards):
            for way in "c" * bool(card.inputs) + "p" * bool(card.outputs):
                (folder := self._alsa / f"card{n}/pcm0{way}/sub0").mkdir(
                    parents=True, exist_ok=True
                )
                (folder / "status").write_text("state: RUNNING" if card.busy else "closed")
                (self._alsa / f"card{n}/stream0").write_text(card.name)

    def query_devices(self) -> list[dict[str, Any]]:
        return self._listed

    def _initialize(self) -> None:
        self.tell_the_kernel()
        free = [(n, card) for n, card in enumerate(self.cards) if not card.busy]
        rows = [(n, f"{card.name} (hw:{n},0)", card.inputs, card.outputs) for n, card in free]
        rows += [
            (99, "default", 128 * bool(c.inputs), 128 * bool(c.outputs)) for n, c in free if not n
        ]
        keys = ("index", "name", "max_input_channels", "max_output_channels", "default_samplerate")
        self._listed = [dict(zip(keys, (*row, RATE), strict=True)) for row in rows]
        self._initialized = 1

    def _terminate(self) -> None:
        self._initialized = 0

    def _open(
        self, device: int, channels: int, blocksize: int, callback: Callable[..., None], **_: object
    ) -> SimpleNamespace:
        card, closed, random = self.cards[device % 99], threading.Event(), np.random.default_rng(0)

        def serve() -> None:
            due = time.monotonic()
            while not closed.wait((due := due + blocksize / RATE) - time.monotonic()):
                block = random.normal(0, 0.001, (blocksize, channels)).astype(np.float32)
                block[:, [n for n in card.muted if n < channels]] = 0
                if not card.gone:
                    callback(block, blocksize, None, SimpleNamespace(input_overflow=False))

        start = threading.Thread(target=serve, daemon=True).start
        return SimpleNamespace(
            samplerate=RATE,
            channels=channels,
            latency=0.1,
            active=True,
            start=start,
            close=closed.set,
        )
