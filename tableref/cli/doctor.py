"""`tableref doctor`: check each part and say how to mend it. The exit status is 1 on a fault."""

import argparse
import json
from dataclasses import asdict
from itertools import chain

from tableref.station import settings
from tableref.station.announcer import Announcer
from tableref.station.doctor import parts
from tableref.station.doctor.check import Check


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="do not time this machine")


def main(args: argparse.Namespace) -> int:
    def tell(line: str) -> None:
        if not args.json:
            print(line, flush=True)

    devices, checks = parts.devices(), []
    for kind, names in devices.items():
        tell(f"{kind.capitalize()}: {'; '.join(names) or 'none'}")
    tell("")
    stored, damage = settings.load()
    mend = "Look them over with: tableref settings"
    damaged = [Check("settings", "warning", damage, mend)] if damage else []
    with Announcer(stored) as announcer:
        tried = parts.checks(announcer, None, lambda line: tell(f"{'':8} {line}"), not args.quick)
        for check in chain(damaged, tried):
            checks.append(check)
            tell(f"{check.state:8} {check.part}: {check.found}")
            if check.mend:
                tell(f"{'':8} {check.mend}")
    if args.json:
        print(json.dumps({**devices, "checks": [asdict(check) for check in checks]}))
    return int(any(check.state == "fault" for check in checks))
