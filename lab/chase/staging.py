"""Acts out a typed game, in which every line has a time, for the camera and the microphone."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from device.captures import Frame, Samples
from device.recorder import Recorder
from lab.chase.bodies import HAND_OVER_S, Action, Length
from lab.table.actions import Lift, Speak, Throw
from lab.table.film import FPS
from speech.audio import RATE, Audio
from tableref.games.chase import events as e
from tableref.games.chase.fold import apply
from tableref.station import typed

CLEAR_S = 3.5  # After a ruling, until the dice are gathered up.


def staged(text: str, voices: Sequence[str], length: Length) -> list[Action]:
    umpire = typed.play(text)
    game, players = umpire.new_match().state, umpire.setup.players
    actions: list[Action] = []
    lying: dict[tuple[int, ...], float] = {}  # With the bearing of whoever threw them.
    for event in umpire.match.events:
        match event:
            case e.Rolled(at=at, seat=seat, faces=faces):
                first = 2 * (game.playing if game.in_final else game.holders).index(seat)
                dice = tuple(range(first, first + len(faces)))
                lying[dice] = 360 * seat / len(players)
                actions.append(Throw(at, lying[dice], dice, faces))
            case e.Passed() | e.Caught():
                pair = game.holders.index(event.seat) if isinstance(event, e.Passed) else event.pair
                assert pair is not None
                dice = 2 * pair, 2 * pair + 1
                actions.append(Lift(event.at - HAND_OVER_S, lying.pop(dice), dice))
            case e.Spread(at=at) | e.Tied(at=at):
                actions += [Lift(at + CLEAR_S, bearing, dice) for dice, bearing in lying.items()]
                lying.clear()
        game = apply(game, event)
    for line in map(typed.words_of, text.splitlines()):
        if line[2:3] == ["says"]:
            seat, words = players.index(line[1]), " ".join(line[3:])
            start = float(line[0]) - length(voices[seat], words)
            actions.append(Speak(start, 360 * seat / len(players), voices[seat], words))
    return sorted(actions, key=lambda action: action.at)


def shoot(path: Path, frames: Iterable[np.ndarray], sound: Audio) -> None:
    with Recorder(path, quality=24) as video:
        for number, image in enumerate(frames):
            first, last = (round(frame * RATE / FPS) for frame in (number, number + 1))
            video.write(Frame(number / FPS, image))
            video.write(Samples(first / RATE, RATE, sound[first:last]))
