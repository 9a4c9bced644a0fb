"""Find, open and close sound devices through PortAudio."""

import os
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from device.captures import BLOCKS_A_SECOND
from device.cards import Kind, ranked

# ALSA's software devices offer 32 or more channels, all copies of one or two.
MOST_REAL_CHANNELS = 16
LATENCY_S = 0.1  # long enough for the callback to wait its turn behind other threads
CLOSE_S = 2.0
WAYS = {"microphone": "c", "loudspeaker": "p"}
LIST_AGAIN_S = 30.0  # when the cards are the same, but a sound server may have come
ALSA = Path("/proc/asound")

_lock = threading.RLock()  # PortAudio is not safe across threads.
_open: list[Any] = []
_closers: list[threading.Thread] = []
_listed_cards, _listed_at = b"", 0.0
_free_when_listed: set[Path] = set()  # PortAudio leaves out a device that is busy.


def list_microphones() -> list[str]:
    return [device["name"] for device in _devices("microphone")]


def list_loudspeakers() -> list[str]:
    return [device["name"] for device in _devices("loudspeaker")]


def has_news(kind: Kind, arrays: Collection[str]) -> bool:
    """Whether a better device than the listed ones may have been plugged in, or let go."""
    fresh = {
        pcm.parents[2]
        for pcm in _free() - _free_when_listed
        if pcm.parents[1].name[-1] == WAYS[kind]
    }
    with suppress(OSError):
        about = [(card / "stream0").read_text(errors="replace").casefold() for card in fresh]
        is_array = [any(array.casefold() in usb for array in arrays) for usb in about]
        return (kind == "microphone") in is_array
    return False


def open_stream(
    kind: Kind, name: str | None, callback: Callable[..., None], arrays: Collection[str] = ()
) -> tuple[str, Any]:
    """Open, at its own rate, the best device that works and whose name holds `name`.

    `arrays` are parts of the names of microphone arrays. Returns its full name and a stream that
    has not been started.
    """
    with _lock:
        _portaudio()
        if _is_stale():
            _list_again()
        try:
            found, stream = _open_listed(kind, name, callback, arrays)
        except OSError:
            if _open or time.monotonic() < _listed_at + LIST_AGAIN_S or not _list_again():
                raise
            found, stream = _open_listed(kind, name, callback, arrays)
        _open.append(stream)
        return found, stream


def _open_listed(
    kind: Kind, name: str | None, callback: Callable[..., None], arrays: Collection[str]
) -> tuple[str, Any]:
    devices = _devices(kind)
    if not devices:
        raise OSError(f"no {kind} was found; is one plugged in?")
    by_name = {device["name"]: device for device in devices}
    named = [by_name[one] for one in ranked(kind, list(by_name), name, arrays)]
    if not named:
        names = ", ".join(repr(device["name"]) for device in devices)
        raise OSError(f"{kind} {name!r}: not found; use one of {names}")
    portaudio = _portaudio()
    stream = portaudio.InputStream if kind == "microphone" else portaudio.OutputStream
    causes = []
    for device in named:
        rate, offered = round(device["default_samplerate"]), device["max_input_channels"]
        channels = offered if kind == "microphone" and offered <= MOST_REAL_CHANNELS else 1
        try:
            with _hushed():
                return device["name"], stream(
                    samplerate=rate,
                    blocksize=rate // BLOCKS_A_SECOND,
                    device=device["index"],
                    channels=channels,
                    dtype="float32",
                    latency=LATENCY_S,
                    callback=callback,
                )
        except portaudio.PortAudioError as error:
            causes.append(error.args[0])
    raise OSError(f"{kind} {named[0]['name']!r}: is busy or unplugged ({causes[0]})")


def start_stream(kind: Kind, name: str, stream: Any) -> None:
    try:
        with _hushed():
            stream.start()
    except _portaudio().PortAudioError as error:
        close_stream(stream)
        raise OSError(f"{kind} {name!r}: is busy or unplugged ({error.args[0]})") from None


def is_running(stream: Any) -> bool:
    with _lock:
        return stream in _open and bool(stream.active)


def close_stream(stream: Any) -> None:
    # Closing a device that was unplugged can hang for good.
    closer = threading.Thread(target=stream.close, name="close sound", daemon=True)
    with _hushed():
        if stream in _open:
            _open.remove(stream)
            closer.start()
            closer.join(CLOSE_S)
            _closers[:] = [other for other in (*_closers, closer) if other.is_alive()]


def _list_again() -> bool:
    """PortAudio lists its devices only as it starts, and starting it again ends every stream."""
    global _listed_at
    if any(closer.is_alive() for closer in _closers):
        return False
    for stream in list(_open):
        close_stream(stream)
    _listed_at = 0.0
    portaudio = _portaudio()
    try:
        with _hushed():
            if portaudio._initialized:
                portaudio._terminate()
            portaudio._initialize()
    except portaudio.PortAudioError as error:
        raise OSError(f"the sound system did not start: {error}") from None
    return True


def _is_stale() -> bool:
    return _cards() != _listed_cards or not _free() <= _free_when_listed


def _cards() -> bytes:
    return (ALSA / "cards").read_bytes() if (ALSA / "cards").exists() else b""


def _free() -> set[Path]:
    found = set()
    for status in ALSA.glob("card[0-9]*/pcm*/sub0/status"):
        with suppress(OSError):  # It has just been unplugged.
            found |= {status} if status.read_text().startswith("closed") else set()
    return found


def _portaudio() -> Any:
    global _listed_cards, _listed_at, _free_when_listed
    if not _listed_at:
        _listed_cards, _listed_at, _free_when_listed = _cards(), time.monotonic(), _free()
    if "XDG_RUNTIME_DIR" not in os.environ:
        # With no login, PulseAudio's client would make folders for a server that is not there.
        os.environ.setdefault("PULSE_SERVER", "unix:/run/pulse/native")
    try:
        import sounddevice
    except OSError:
        raise OSError("PortAudio is missing, so there is no sound; install libportaudio2") from None
    except Exception as error:  # its own error's class is lost with the failed import
        raise OSError(f"the sound system did not start: {error}") from None
    return sounddevice


def _devices(kind: Kind) -> list[dict[str, Any]]:
    """The default first."""
    portaudio = _portaudio()
    way = "input" if kind == "microphone" else "output"
    with _lock:
        listed = portaudio.query_devices() if portaudio._initialized else ()
        devices = [device for device in listed if device[f"max_{way}_channels"]]
        return sorted(devices, key=lambda device: device["index"] != portaudio.default.device[way])


@contextmanager
def _hushed() -> Iterator[None]:
    """PortAudio and ALSA print their failures themselves, in terms that help nobody."""
    with _lock:
        kept = os.dup(2)
        try:
            with open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), 2)
            yield
        finally:
            os.dup2(kept, 2)
            os.close(kept)
