import numpy as np

from speech.audio import RATE, STEP
from speech.doze import Doze


def heard(sound):
    doze = Doze()
    return [len(doze.step(step, busy=False)) for step in sound.reshape(-1, STEP, 1)]


def test_a_quiet_room_is_not_listened_to_but_a_whisper_under_a_hum_is():
    hiss = np.random.default_rng(0).standard_normal(100 * STEP).astype(np.float32) / 1000
    hiss[80 * STEP :] *= 3
    steps = heard(hiss + np.sin(2 * np.pi * 50 * np.arange(len(hiss)) / RATE) / 30)
    assert not any(steps[30:80])
    assert steps[80] > 3 and all(steps[80:])


def test_a_fan_switched_on_after_a_dropout_is_heard_and_then_is_the_quiet():
    hiss = np.random.default_rng(0).standard_normal(1200 * STEP).astype(np.float32) / 1000
    hiss[10 * STEP : 100 * STEP] = 0
    hiss[100 * STEP :] *= 4
    steps = heard(hiss)
    assert steps[100] and not any(steps[-100:])
