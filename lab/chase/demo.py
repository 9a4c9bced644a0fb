"""Makes the bundled demo from its typed game: python -m lab.chase.demo"""

import soundfile

from lab.chase.staging import shoot, staged
from lab.sound.room import Room
from lab.sound.soundtrack import soundtrack
from lab.sound.voices import duration
from lab.table.actions import Speak, Throw
from lab.table.film import film
from speech import arrays
from speech.audio import RATE
from tableref.station.demo import FOLDER, MICS

VOICES = ("kokoro/af_heart", "kokoro/am_liam", "kokoro/bf_emma", "kokoro/am_eric")
SECONDS, SEED = 54, 1
LOUDER = 3


def main() -> None:
    actions = staged((FOLDER / "chase.txt").read_text(encoding="utf-8"), VOICES, duration)
    speaks = [action for action in actions if isinstance(action, Speak)]
    throws = [action for action in actions if isinstance(action, Throw)]
    mics = arrays.positions(MICS)
    sound = soundtrack(speaks, SECONDS, SEED, mics, Room(reverberation_s=0.4), throws) * LOUDER
    # Vorbis keeps the phases between channels, which the bearings come from, if it has the bits.
    with soundfile.SoundFile(
        FOLDER / "chase.ogg", "w", RATE, len(mics), compression_level=0.2
    ) as ogg:
        for first in range(0, len(sound), RATE):
            ogg.write(sound[first : first + RATE].clip(-1, 1))
    gestures = [action for action in actions if not isinstance(action, Speak)]
    # The video's own sound, from one of the microphones, is for onlookers.
    shoot(FOLDER / "chase.mp4", film(gestures, SECONDS, SEED), sound[:, :1])


if __name__ == "__main__":
    main()
