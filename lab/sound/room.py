"""A table in a simulated classroom, with one microphone or an array in the middle."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from speech.arrays import Positions
from speech.audio import RATE, Audio

ONE_MICROPHONE: Positions = ((0.0, 0.0),)
SOUND_M_PER_S = 343
TALKER_M = 0.6
MOUTH_ABOVE_TABLE_M = 0.3


@dataclass(frozen=True)
class Room:
    size: tuple[float, float, float] = (8.0, 7.0, 3.0)
    reverberation_s: float = 0.5
    table: tuple[float, float, float] = (3.4, 3.1, 0.7)


def arriving(
    samples: Audio, bearing: float, mics: Positions, room: Room | None, distance: float = TALKER_M
) -> Audio:
    """What each channel takes in, [frames, channels]. No room means no echo."""
    response = _response(bearing, mics, room, distance)
    length = len(samples) + len(response) - 1
    size = 1 << length.bit_length()
    spectrum = np.fft.rfft(samples, size) * np.fft.rfft(response.T, size)
    return np.fft.irfft(spectrum, size)[:, :length].T.astype(np.float32)


@lru_cache(maxsize=256)
def _response(bearing: float, mics: Positions, room: Room | None, distance: float) -> Audio:
    turn = np.radians(bearing)
    mouth = np.array([-distance * np.sin(turn), -distance * np.cos(turn), MOUTH_ABOVE_TABLE_M])
    places = np.array([(*(mic or (0.0, 0.0)), 0.0) for mic in mics])
    if room is None:
        delays = np.linalg.norm(places - mouth, axis=1) / SOUND_M_PER_S * RATE
        lags = np.arange(int(delays.max()) + 24)[:, None] - delays
        response = np.sinc(lags) * np.exp(-((lags / 10) ** 2))
    else:
        response = _echoes(mouth, places, room)
    response /= np.linalg.norm(response) / len(mics) ** 0.5
    return np.asarray(response * [mic is not None for mic in mics], np.float32)


def _echoes(mouth: Audio, places: Audio, room: Room) -> Audio:
    import pyroomacoustics  # Tests do without rooms, and so without the lab extra.

    pyroomacoustics.constants.set("num_threads", 1)
    absorption, order = pyroomacoustics.inverse_sabine(room.reverberation_s, room.size)
    walls = pyroomacoustics.Material(absorption)
    box = pyroomacoustics.ShoeBox(room.size, RATE, materials=walls, max_order=min(order, 36))
    box.add_source(mouth + room.table)
    box.add_microphone_array((places + room.table).T)
    box.compute_rir()
    length = int(room.reverberation_s * RATE)
    return np.stack([np.pad(mic[0], (0, length))[:length] for mic in box.rir], axis=1)
