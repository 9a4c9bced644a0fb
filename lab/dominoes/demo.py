"""Makes the bundled demo, one short round: python -m lab.dominoes.demo"""

from lab.chase.staging import shoot
from lab.dominoes.adults import Habits
from lab.dominoes.script import script
from lab.sound.room import Room
from lab.sound.soundtrack import soundtrack
from lab.table.actions import Throw
from lab.table.film import Setup, film
from tableref.station.demo import FOLDER

VOICES = ("kokoro/af_heart", "kokoro/am_liam", "kokoro/bf_emma")
SEED = 108  # Its round has a bluff, an honest play and a tile that flashes, and needs no question.
LOOK = 5  # Ivory tiles.
LOUDER = 3


def main() -> None:
    acted = script(SEED, len(VOICES), VOICES, Habits())
    seconds = round(acted.seconds + 2)
    (FOLDER / "dominoes.txt").write_text("\n".join(acted.typed) + "\n", encoding="utf-8")
    throws = [gesture for gesture in acted.gestures if isinstance(gesture, Throw)]
    room = Room(reverberation_s=0.4)
    sound = soundtrack(acted.speaks, seconds, SEED, room=room, throws=throws) * LOUDER
    frames = film(acted.gestures, seconds, LOOK, Setup(sides=6))
    shoot(FOLDER / "dominoes.mp4", frames, sound.clip(-1, 1))


if __name__ == "__main__":
    main()
