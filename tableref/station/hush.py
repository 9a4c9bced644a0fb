"""Switches the buzzer and lamps off. systemd runs this after the referee, however it ended."""

import logging

from device.panel import Panel
from tableref.station import settings

if __name__ == "__main__":
    with Panel(settings.current().pins) as panel:
        if panel.fault:
            logging.warning(panel.fault)
