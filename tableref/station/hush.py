"""Switches the buzzer and lamps off. systemd runs this after the referee, however it ended."""

from device.panel import Panel
from tableref.station import settings
from tableref.station.log import warn

if __name__ == "__main__":
    with Panel(settings.current().pins) as panel:
        if panel.fault:
            warn(panel.fault)
