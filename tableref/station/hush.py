"""Switches the buzzer and lamps off. systemd runs this after the referee, however it ended."""

import sys

from device.panel import Panel
from tableref.station import settings

if __name__ == "__main__":
    stored, fault = settings.load()
    with Panel(stored.pins) as panel:
        for line in filter(None, (fault, panel.fault)):
            print(line, file=sys.stderr)
