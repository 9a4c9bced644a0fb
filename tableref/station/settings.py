"""The station's settings, kept in `settings.json` with a spare copy of the last ones saved."""

import json
import logging
import threading
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from device.panel import PIN_PLAN, Pins
from tableref.classroom.files import write_whole
from tableref.games.errors import BadInput
from tableref.station.home import home

log = logging.getLogger(__name__)

VERSION = 1
FILE, SPARE = "settings.json", "settings.spare.json"


@dataclass(frozen=True, slots=True)
class Settings:
    """A device that is None is the first one found, and "none" does without it."""

    camera: str | None = None
    microphone: str | None = None
    loudspeaker: str | None = None
    mics: str | None = None  # As in --mics: an array's name, or a file of positions.
    size: tuple[int, int] = (1920, 1080)
    rate: int = 15
    volume: float = 0.8
    pins: Pins = PIN_PLAN
    game: dict[str, Any] = field(default_factory=dict)  # The last set-up; not looked into here.


def _whole(value: object, least: int, most: int) -> bool:
    return type(value) is int and least <= value <= most


def _is_size(value: object) -> bool:
    return isinstance(value, list) and len(value) == 2 and all(_whole(n, 16, 8192) for n in value)


Rule = tuple[Callable[[Any], bool], str]
NAME: Rule = (lambda value: value is None or isinstance(value, str), "a name, or null")
PIN: Rule = (lambda value: value is None or _whole(value, 0, 27), "a BCM pin from 0 to 27, or null")
RULES: dict[str, Rule] = {
    **dict.fromkeys(("camera", "microphone", "loudspeaker", "mics"), NAME),
    "size": (_is_size, "a width and a height, such as [1920, 1080]"),
    "rate": (lambda value: _whole(value, 1, 60), "from 1 to 60 frames a second"),
    "volume": (lambda value: type(value) in (int, float) and 0 <= value <= 1, "from 0 to 1"),
    "pins": (lambda value: isinstance(value, dict), 'pins by part, such as {"red": 25}'),
    "game": (lambda value: isinstance(value, dict), "a game's set-up"),
}
PIN_RULES: dict[str, Rule] = {
    **dict.fromkeys(("buzzer", "green", "yellow", "red", "button"), PIN),
    "seats": (
        lambda value: isinstance(value, list) and all(map(PIN[0], value)),
        "a list of BCM pins from 0 to 27",
    ),
    "passive_buzzer": (lambda value: isinstance(value, bool), "true or false"),
}

_changing = threading.Lock()


def current() -> Settings:
    settings, fault = load()
    if fault:
        log.warning(fault)
    return settings


def load() -> tuple[Settings, str | None]:
    """The settings, and what to tell the user if their file was damaged."""
    path = home() / FILE
    try:
        return _read(path), None
    except FileNotFoundError:
        return _spare() or Settings(), None
    except (BadInput, RecursionError) as error:
        cause = str(error)
    names = (path.with_name(f"settings.damaged-{n}.json") for n in count(1))
    aside = path.rename(next(name for name in names if not name.exists()))
    spare = _spare()
    using = "the last good settings" if spare else "the default settings"
    return spare or Settings(), f"{path}: {cause}; kept as {aside.name}, and going on with {using}"


def update(**changes: Any) -> Settings:
    """Check and store some settings, given as they are or as JSON values; `pins` may be partial."""
    with _changing:
        stored, changes = plain(current()), plain(changes)
        _check_camera(changes.get("camera"))
        if isinstance(changes.get("pins"), dict):
            changes["pins"] = stored["pins"] | changes["pins"]
        settings = _parse(stored | changes)
        text = json.dumps({"version": VERSION, **plain(settings)}, indent=2, ensure_ascii=False)
        for name in (FILE, SPARE):
            write_whole(home() / name, text + "\n")
        return settings


def plain(settings: object) -> dict[str, Any]:
    """As JSON values."""
    return dict(json.loads(json.dumps(settings, default=asdict)))


def _check_camera(spec: object) -> None:
    """Only as it is saved: a file that has a bad one already must still open."""
    if isinstance(spec, str) and spec != "none":
        from device import camera  # OpenCV takes seconds to load on a Pi.

        if not camera.names_a_camera(spec):
            found = ", ".join(camera.list_cameras()) or "none"
            raise BadInput(f"camera cannot be {spec!r}; {camera.HOW_TO_NAME}. Found here: {found}")


def _spare() -> Settings | None:
    try:
        return _read(home() / SPARE)
    except (OSError, BadInput, RecursionError):
        return None


def _read(path: Path) -> Settings:
    try:
        stored = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise BadInput(f"is damaged at line {error.lineno}") from None
    except ValueError:
        raise BadInput("is damaged, or not saved as UTF-8") from None
    if not isinstance(stored, dict):
        raise BadInput("does not hold settings")
    if (version := stored.pop("version", VERSION)) != VERSION:
        raise BadInput(f"is of version {version}, and this tableref reads version {VERSION}")
    return _parse(stored)


def _parse(values: dict[str, Any]) -> Settings:
    _check(values, RULES)
    _check(values.get("pins", {}), PIN_RULES)
    try:
        pins = Pins(**_frozen(values.get("pins", {})))
    except ValueError as error:
        raise BadInput(str(error)) from None
    return Settings(**_frozen({**values, "pins": pins}))


def _frozen(values: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in values.items()}


def _check(values: Mapping[str, Any], rules: Mapping[str, Rule]) -> None:
    for name, value in values.items():
        if name not in rules:
            raise BadInput(f"{name!r} is not a setting; use one of {', '.join(rules)}")
        fits, wanted = rules[name]
        if not fits(value):
            raise BadInput(f"{name} cannot be {json.dumps(value)[:40]}; give {wanted}")
