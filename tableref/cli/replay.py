"""tableref replay: referee a recording."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tableref.cli import options, playback, results, terminal
from tableref.games.errors import BadInput
from tableref.station import saving
from tableref.station.announcer import Announcer
from tableref.station.home import home
from tableref.station.loop import Loop
from tableref.station.plan import Plan
from tableref.station.recording import Recording
from tableref.station.rerun import Rerun


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, help="one that run --record has made")
    parser.add_argument("--video", type=Path, metavar="F", help="the table, seen from above")
    parser.add_argument("--audio", type=Path, metavar="F", help="its sound, if not the video's")
    parser.add_argument("--mics", metavar="M", help="an array's name, or a file of positions")
    parser.add_argument("--save", action="store_true", help="keep the game in the journal")
    playback.add_draw(parser)
    options.add_model(parser)
    options.add_game(parser)


def main(args: Namespace) -> None:
    for source in (args.file, args.video, args.audio):
        if args.draw and source and args.draw.resolve() == source.resolve():
            raise BadInput(f"{args.draw}: is the recording itself; give --draw another name")
    with Announcer() as announcer:
        loop = (_from_tape if args.file else _from_film)(args, announcer)
    if args.save and loop.referee.umpire:
        saving.save(loop.referee.umpire, home())
    results.show_sensed(loop, args.json)


def _from_tape(args: Namespace, announcer: Announcer) -> Loop:
    rerun = Rerun(args.file, announcer, args.model)
    if args.players or args.settings or args.game or args.video or args.audio or args.mics:
        raise BadInput(f"{args.file}: holds its own set-up, pictures and sound; give it alone")
    terminal.watch(rerun.loop, args.json)
    playback.run(rerun.loop, rerun.captures(), None, args.draw, progress=args.json)
    return rerun.loop


def _from_film(args: Namespace, announcer: Announcer) -> Loop:
    if not args.players or not (args.video or args.audio):
        raise BadInput("replay needs --players A,B,C and --video F, or a file from run --record")
    plan = Plan(options.setup(args), own_dice=True)
    if args.draw and not args.video:
        raise BadInput("--draw needs --video")
    recording = Recording.open(args.video, args.audio, args.mics)
    loop = recording.loop(announcer, args.model)
    terminal.watch(loop, args.json)
    loop.start(plan)
    playback.run(loop, recording.played(loop), recording.duration, args.draw, progress=args.json)
    return loop
