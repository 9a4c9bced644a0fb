"""Kills a station at random moments, and checks that it comes back with every announced ruling.

Computer players play both games through the real loop and journal, on a clock that runs as fast
as it can, so most kills land in or near a commit. A kill is not a power cut: what the system has
cached still reaches the disk.
"""

import argparse
import json
import multiprocessing
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random

from tableref.classroom import games
from tableref.classroom.journal import FILE, opened
from tableref.games.settings import Setup
from tableref.hosting.dealing import Dealing
from tableref.referee.games import umpire_for
from tableref.referee.messages import Senses, Signal
from tableref.station.announcer import Announcer
from tableref.station.classroom import Classroom
from tableref.station.loop import Loop
from tableref.station.plan import Plan

SETUPS = (
    Setup("chase", ("Ana", "Ben", "Cy", "Di", "Eve"), (("lives", "2"),)),
    Setup("dominoes", ("Ana", "Ben", "Cy")),
)
RULINGS = ("Lost", "Fouled", "Tied", "Won", "Judged", "Scored")
STALL_S = 120
LAST_MOMENTS_S = 0.02  # The kill comes up to this long after a random announcement.


def station(folder: Path, room: Connection, seed: int, announce_first: bool) -> None:
    """Tells `room` what it knew at each announcement. A game is known by its first player."""
    told: Counter[str] = Counter()

    def tell(what: str) -> None:
        umpire = loop.referee.umpire
        if umpire and umpire.dealing:
            game, events = umpire.game.players[0], umpire.match.events
            new = {place: repr(events[place]) for place in range(told[game], len(events))}
            room.send((what, game, new, umpire.game.over))
            told[game] = len(events)
        else:
            room.send((what, None, {}, True))

    class Overheard(Announcer):
        def give(self, signals: Sequence[Signal]) -> None:
            tell("announced")

    with Overheard() as announcer:
        loop = Loop(announcer, None, None)
        room.send(("started", None, {}, False))
        with Classroom(loop, folder) as classroom:
            if announce_first:
                loop.keepers.clear()
                loop.watchers.append(lambda _: classroom.keeper.keep())
            classroom.resume()
            umpire = loop.referee.umpire
            room.send(("resumed", umpire and umpire.game.players[0], {}, False))
            for tick in count():
                if not loop.referee.umpire or loop.referee.umpire.game.over:
                    setup = Random(seed + tick).choice(SETUPS)
                    setup = replace(setup, players=(f"Ana {seed + tick}", *setup.players[1:]))
                    plan = Plan(setup, dict.fromkeys(setup.players, "steady"))
                    loop.start(plan, seed=seed + tick)
                loop.step(tick)
                umpire = loop.referee.umpire
                last = umpire.match.events[-3:] if umpire else []
                if umpire and umpire.now - (last[-1].at if last else 0) > STALL_S:
                    raise SystemExit(f"the game has stalled after {last}")


def run(kills: int, announce_first: bool = False) -> Counter[str]:
    random, forking, found = Random(0), multiprocessing.get_context("fork"), Counter[str]()
    announced: dict[str, dict[int, str]] = {}
    under_way = None
    with tempfile.TemporaryDirectory() as scratch:
        for life in range(kills):
            ears, room = forking.Pipe(duplex=False)
            child = forking.Process(
                target=station, args=(Path(scratch), room, life * 10**6, announce_first)
            )
            child.start()
            room.close()
            # Most lives reach play; the others may end while the journal is opened or backed up.
            heard = [ears.recv() for _ in range(random.randint(3, 50) if life % 5 else 1)]
            time.sleep(random.uniform(0, LAST_MOMENTS_S))
            child.kill()
            with suppress(EOFError, OSError):
                while True:
                    heard.append(ears.recv())
            child.join()
            for what, game, events, over in heard:
                if what == "resumed" and under_way is not None:
                    found["restarts in a game"] += 1
                    found["came back to another game"] += game != under_way
                elif what == "announced":
                    announced.setdefault(game, {}).update(events)
                    under_way = None if over else game
            for game in {game for what, game, _, _ in heard if what == "announced"}:
                kept, _ = _stored(Path(scratch), game)
                lost = [p for p, event in announced[game].items() if kept[p : p + 1] != [event]]
                found["events lost"] += len(lost)
                found["rulings lost"] += sum(announced[game][p].startswith(RULINGS) for p in lost)
                for place in lost:
                    del announced[game][place]
            if under_way is not None and _stored(Path(scratch), under_way)[1]:
                under_way = None  # Its end was committed and not yet announced.
        with opened(Path(scratch)) as journal:
            found["damaged"] = journal.execute("PRAGMA integrity_check").fetchone() != ("ok",)
        found["damaged"] += len(list(Path(scratch).glob("backups/damaged*")))
    said = [event for events in announced.values() for event in events.values()]
    found.update(games=len(announced), events=len(said))
    found["rulings"] = sum(event.startswith(RULINGS) for event in said)
    return found


def _stored(folder: Path, first: str) -> tuple[list[str], bool]:
    """A game's events, and whether it is over. From a copy: recovery is left to the station."""
    with tempfile.TemporaryDirectory() as copy:
        for path in folder.glob(f"{FILE}*"):
            shutil.copy(path, copy)
        with opened(Path(copy)) as journal:
            ids = [id for (id,) in journal.execute("SELECT id FROM games ORDER BY id DESC")]
            kept = (games.read(journal, id) for id in ids)
            stored = next((game for game in kept if game and game.setup.players[0] == first), None)
    if not stored:
        return [], False
    match = umpire_for(stored.setup, Senses(), Dealing(0)).match
    match.record(stored.events)
    return list(map(repr, stored.events)), match.state.over


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="1,000 kills")
    parser.add_argument("--kills", type=int, default=200)
    args = parser.parse_args()
    kills = 1000 if args.full else args.kills
    found = run(kills)
    print(f"{kills} kills: {json.dumps(found)}")
    control = run(kills // 5, announce_first=True)
    print(f"{kills // 5} kills of a station that announces first: {json.dumps(control)}")
    if found["events lost"] or found["came back to another game"] or found["damaged"]:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
