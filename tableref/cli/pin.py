"""tableref pin: the way back in, for a teacher who has neither her PIN nor her recovery code."""

import json
from argparse import ArgumentParser, Namespace

from tableref.classroom.pin import Pin
from tableref.games.errors import BadInput
from tableref.station.home import home


def add_arguments(parser: ArgumentParser) -> None:
    pass


def main(args: Namespace) -> None:
    pin = Pin(home())
    if not pin.is_set:
        raise BadInput("no PIN is set yet; choose Teacher on the page to set one")
    code = pin.new_recovery_code()
    pin.written_down()
    told = f"The recovery code is now {code}. On the page, choose Teacher, then I forgot my PIN."
    print(json.dumps({"recovery_code": code}) if args.json else told)
