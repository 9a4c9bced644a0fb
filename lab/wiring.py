"""Draws docs/wiring.svg from the pin plan: `python -m lab.wiring`."""

from pathlib import Path

from device.panel import PIN_PLAN, Pins

DIAGRAM = Path(__file__).resolve().parents[1] / "docs" / "wiring.svg"
# The 40-pin header in order: a BCM number, a supply, or G for ground.
HEADER = (
    "3.3V 5V 2 5V 3 G 4 14 G 15 17 18 27 G 22 23 3.3V 24 10 G "
    "9 25 11 8 G 7 0 1 5 G 6 12 13 G 19 16 26 20 G 21"
)
INKS = {"green": "#1a7f37", "yellow": "#e3b100", "red": "#cf222e"}
WIDTH, TOP, PITCH = 900, 90, 30


def diagram(pins: Pins = PIN_PLAN) -> str:
    lamps = {"green": pins.green, "yellow": pins.yellow, "red": pins.red}
    lamps |= {f"seat {seat}": pin for seat, pin in enumerate(pins.seats, 1)}
    parts = {str(pin): name for name, pin in lamps.items()}
    parts |= {str(pins.buzzer): "buzzer", str(pins.button): "button"}
    shapes = [
        '<rect width="100%" height="100%" fill="white"/>',
        _text(WIDTH // 2, 30, "The Pi's header from above, with the USB sockets at the bottom"),
        _text(WIDTH // 2, 52, "Join every ⏚ to any black pin. An LED's long leg faces the Pi."),
        f'<rect x="420" y="{TOP - 18}" width="60" height="{20 * PITCH + 6}" rx="6" fill="#ddd"/>',
    ]
    for number, use in enumerate(HEADER.split(), 1):
        side = -1 if number % 2 else 1
        x, y = WIDTH // 2 + 15 * side, TOP + (number - 1) // 2 * PITCH
        if use in parts:
            shapes += _branch(parts[use], use, x, y, side)
        elif use in ("G", "3.3V", "5V"):
            shapes.append(_text(x + 55 * side, y, "ground" if use == "G" else use))
        fill, ink = ("black", "white") if use == "G" else ("white", "black")
        shapes.append(f'<circle cx="{x}" cy="{y}" r="12" fill="{fill}" stroke="black"/>')
        shapes.append(_text(x, y, str(number), ink))
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {TOP + 20 * PITCH}" '
        'font-family="sans-serif" font-size="14" text-anchor="middle">'
    )
    return "\n".join([head, *shapes, "</svg>\n"])


def _branch(name: str, bcm: str, x: int, y: int, side: int) -> list[str]:
    """The wire from a pin through its part to ground."""
    ink = INKS.get(name, "#0969da")
    boxes = {"button": ["push button"], "buzzer": ["1 kΩ", "buzzer's transistor"]}
    shapes = [f'<path d="M{x} {y}h{390 * side}" stroke="{ink}" stroke-width="3"/>']
    labels = [f"BCM {bcm}", *boxes.get(name, ["330 Ω", f"{name} LED"])]
    for place, label in enumerate(labels):
        last = place == len(labels) - 1
        middle, half = (x + 290 * side, 75) if last else (x + (65 + 90 * place) * side, 34)
        box = f'x="{middle - half}" y="{y - 11}" width="{2 * half}" height="22" rx="4"'
        shapes += [f'<rect {box} fill="white" stroke="{ink}"/>', _text(middle, y, label)]
    return [*shapes, _text(x + 402 * side, y, "⏚")]


def _text(x: int, y: int, words: str, ink: str = "black") -> str:
    return f'<text x="{x}" y="{y + 5}" fill="{ink}">{words}</text>'


if __name__ == "__main__":
    DIAGRAM.write_text(diagram(), encoding="utf-8")
