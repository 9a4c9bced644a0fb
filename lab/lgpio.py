"""Stands in for lgpio under gpiozero's real driver, going by its source."""

from types import SimpleNamespace


class Lgpio:
    """Put it in `sys.modules`. `labels` has each chip's by its number."""

    SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
    error = OSError

    def __init__(self, labels: dict[int, str]) -> None:
        self._labels = labels
        self._modes: dict[tuple[int, int], int] = {}
        self.high: set[tuple[int, int]] = set()  # By chip and pin.

    def gpiochip_open(self, chip: int) -> int:
        if chip not in self._labels:
            raise OSError("can not open gpiochip")
        return chip

    def gpio_get_chip_info(self, chip: int) -> list[object]:
        return [0, 54, f"gpiochip{chip}", self._labels[chip]]

    def gpio_get_mode(self, chip: int, pin: int) -> int:
        return self._modes.get((chip, pin), 0)

    def gpio_claim_input(self, chip: int, pin: int, flags: int = 0) -> None:
        self._modes[chip, pin] = flags

    def gpio_claim_output(self, chip: int, pin: int) -> None:
        self._modes[chip, pin] = 2

    def gpio_read(self, chip: int, pin: int) -> bool:
        return (chip, pin) in self.high or bool(self.gpio_get_mode(chip, pin) & self.SET_PULL_UP)

    def gpio_write(self, chip: int, pin: int, level: bool) -> None:
        (self.high.add if level else self.high.discard)((chip, pin))

    def tx_pwm(self, chip: int, pin: int, hertz: float, duty: float) -> None:
        """Stopping writes nothing, and here the wave is always caught high."""
        if hertz and duty:
            self.high.add((chip, pin))

    def callback(self, *_: object) -> SimpleNamespace:
        return SimpleNamespace(cancel=lambda: None)

    def gpiochip_close(self, *_: object) -> None: ...
    def gpio_free(self, *_: object) -> None: ...
    def gpio_claim_alert(self, *_: object) -> None: ...
    def gpio_set_debounce_micros(self, *_: object) -> None: ...
