"""For the installer: stores a picture size and rate that keep up, unless the owner chose some."""

from tableref.station import settings
from tableref.station.doctor import speed

if __name__ == "__main__":
    stored, usual = settings.current(), settings.Settings()
    found = speed.fitting(stored)
    if found and (stored.size, stored.rate) == (usual.size, usual.rate) != found[:2]:
        stored = settings.update(size=found[0], rate=found[1])
    check = speed.judged(stored, found)
    print(f"Seeing {check.found}. {check.mend or ''}")
