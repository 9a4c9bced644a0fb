"""tableref demo: referee a bundled recording of a simulated game."""

import sys
from argparse import ArgumentParser, Namespace

from tableref.cli import options, playback, results, terminal
from tableref.referee.games import GAMES
from tableref.station import demo, settings
from tableref.station.announcer import SILENT, Announcer


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--game", choices=GAMES, default="chase", help="which game (chase)")
    parser.add_argument("--fast", action="store_true", help="no pacing, no page, exit at the end")
    playback.add_draw(parser)
    options.add_model(parser)


def main(args: Namespace) -> None:
    recording, plan = demo.load(args.game)
    print(demo.NOTICE, file=sys.stderr if args.json else sys.stdout)
    with Announcer(SILENT if args.fast else settings.load()[0]) as announcer:
        loop = recording.loop(announcer, args.model)
        terminal.watch(loop, args.json)
        loop.start(plan)
        playback.run(loop, recording, args.draw, progress=args.json, paced=not args.fast)
    results.show_sensed(loop, args.json, simulated=True)
