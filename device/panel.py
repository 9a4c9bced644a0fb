"""The buzzer, the lamps and the button: real on a Raspberry Pi, and mock pins elsewhere."""

import threading
import time
from collections import deque
from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from gpiozero import LED, Button, Buzzer, Factory, TonalBuzzer
from gpiozero.pins.mock import MockFactory, MockPWMPin
from gpiozero.tones import Tone

from device.cues import PATTERNS, Beat, Cue

BOARD_MODEL = Path("/proc/device-tree/model")
CHIPS = Path("/dev")
HEADER_CHIPS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
HOLD_S = 1.5
LONG_HOLD = 4  # Times that.
BOUNCE_S = 0.03


@dataclass(frozen=True, slots=True)
class Pins:
    """The pin plan, by BCM number; `None` leaves a part out.

    It avoids I2C, the UART, I2S and the first SPI bus, and the outputs are low at power-on.
    """

    buzzer: int | None = 12
    green: int | None = 23
    yellow: int | None = 24
    red: int | None = 25
    button: int | None = 6
    seats: tuple[int | None, ...] = (13, 16, 17, 22, 26, 27)
    passive_buzzer: bool = False

    def __post_init__(self) -> None:
        plan = (self.buzzer, self.green, self.yellow, self.red, self.button, *self.seats)
        for pin in plan:
            if pin is not None and pin not in range(28):
                raise ValueError(f"pin {pin!r} does not exist; use a BCM number from 0 to 27")
            if pin is not None and plan.count(pin) > 1:
                raise ValueError(f"pin {pin} is given to two parts")


PIN_PLAN = Pins()


class Panel:
    """Use in `with`; closing leaves nothing on.

    `fault` says why a Pi is on mock pins. The button's callbacks run on a thread of gpiozero's.
    """

    def __init__(
        self,
        pins: Pins = PIN_PLAN,
        on_press: Callable[[], None] | None = None,
        on_hold: Callable[[], None] | None = None,
        mock: bool = False,
    ) -> None:
        self.on_long_hold: Callable[[], object] = lambda: None
        self.fault: str | None = None
        self.muted = False  # The buzzer stays off.
        self._pins, self._on_press, self._on_hold = pins, on_press, on_hold
        self._held, self._closed = 0, False
        self._beats: deque[Beat] = deque()
        self._staying: list[Cue] = []
        self._showing: Cue | None = None
        self._due: float | None = None
        self._changed = threading.Condition()
        self._parts = ExitStack()
        if mock or not self._wire_a_pi():
            self._wire(MockFactory(pin_class=MockPWMPin))
        self.real = not isinstance(self.factory, MockFactory)
        self.has_buzzer = self.real and pins.buzzer is not None
        self._player = threading.Thread(target=self._play, name="panel", daemon=True)
        self._player.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._set(Beat(0))
            self.seats(())
            self._closed = True
            self._changed.notify()
        self._player.join()
        self._parts.close()

    def show(self, cue: Cue) -> None:
        """Start a cue in place of the one in progress, and return at once."""
        with self._changed:
            if PATTERNS[cue].stays:
                self._staying = [*(other for other in self._staying if other != cue), cue]
            self._showing, self._beats = cue, deque(PATTERNS[cue].beats())
            self._next_beat()

    def clear(self, cue: Cue) -> None:
        """End a cue that stays."""
        with self._changed:
            self._staying = [other for other in self._staying if other != cue]
            if self._showing == cue:
                self._beats.clear()
                self._next_beat()

    def seats(self, lit: Collection[int]) -> None:
        """Light the lamps of these seats, counted from 1, and no others."""
        with self._changed:
            if self._closed:
                return
            for seat, lamp in self._seat_lamps.items():
                lamp.value = seat in lit

    def _wire_a_pi(self) -> bool:
        if not (BOARD_MODEL.exists() and b"Raspberry Pi" in BOARD_MODEL.read_bytes()):
            return False
        try:
            from gpiozero.pins.lgpio import LGPIOFactory  # the only one that works on a Pi 5

            self._wire(self._parts.enter_context(LGPIOFactory(_header_chip())))
        except LookupError:
            self.fault = f"no GPIO chip is labelled {' or '.join(HEADER_CHIPS)}; see gpiodetect"
        except Exception as error:  # lgpio's errors share no other base
            self._parts.close()
            self.fault = (
                f"the pins cannot be used ({error}); "
                "install python3-lgpio, join the gpio group and stop any other referee"
            )
        return self.fault is None

    def _wire(self, factory: Factory) -> None:
        def part(kind: Any, pin: int | None, **options: object) -> Any:
            if pin is None:
                return None
            return self._parts.enter_context(kind(pin, pin_factory=factory, **options))

        self.factory, pins = factory, self._pins
        colours = {"green": pins.green, "yellow": pins.yellow, "red": pins.red}
        self._lamps = {name: lamp for name, pin in colours.items() if (lamp := part(LED, pin))}
        self._seat_lamps = {
            seat: lamp for seat, pin in enumerate(pins.seats, 1) if (lamp := part(LED, pin))
        }
        if pins.passive_buzzer:
            self._buzzer = part(TonalBuzzer, pins.buzzer, mid_tone="A6", octaves=2)
        else:
            self._buzzer = part(Buzzer, pins.buzzer)
        if button := part(
            Button, pins.button, hold_time=HOLD_S, hold_repeat=True, bounce_time=BOUNCE_S
        ):
            button.when_held, button.when_released = self._hold, self._release

    def _hold(self) -> None:
        self._held += 1
        if self._on_hold and self._held == 1:
            self._on_hold()
        if self._held == LONG_HOLD:
            self.on_long_hold()

    def _release(self) -> None:
        # A press counts on release, so that a hold is not a press as well.
        held, self._held = self._held, 0
        if self._on_press and not held:
            self._on_press()

    def _play(self) -> None:
        with self._changed:
            while not self._closed:
                left = None if self._due is None else self._due - time.monotonic()
                if left is not None and left <= 0:
                    self._next_beat()
                else:
                    self._changed.wait(left)

    def _next_beat(self) -> None:
        if not self._beats and self._staying:
            self._showing = self._staying[-1]
            self._beats.extend(replace(beat, hertz=0) for beat in PATTERNS[self._showing].beats())
        beat = self._beats.popleft() if self._beats else Beat(0)
        self._set(beat)
        self._due = time.monotonic() + beat.seconds if beat.seconds else None
        self._changed.notify()

    def _set(self, beat: Beat) -> None:
        if self._closed:
            return
        if self.muted:
            beat = replace(beat, hertz=0)
        for colour, lamp in self._lamps.items():
            lamp.value = colour in beat.lamps
        if self._buzzer and self._pins.passive_buzzer:
            self._buzzer.play(Tone(frequency=beat.hertz) if beat.hertz else None)
            if not beat.hertz:  # lgpio stops a tone wherever it is, which may be high.
                self._buzzer.pwm_device.pin.state = 0
        elif self._buzzer:
            self._buzzer.value = bool(beat.hertz)


def _header_chip() -> int:
    """By its label, since its number depends on the model and the kernel."""
    import lgpio

    for node in sorted(CHIPS.glob("gpiochip*")):
        handle = lgpio.gpiochip_open(number := int(node.name.removeprefix("gpiochip")))
        label = lgpio.gpio_get_chip_info(handle)[3]
        lgpio.gpiochip_close(handle)
        if label in HEADER_CHIPS:
            return number
    raise LookupError
