"""What the page's tests do on a screen."""

SMALL = ("tiny", "small", "sideways")
# The controls of a turn that are not wholly on the screen, or that something covers.
OUT_OF_VIEW = """() => [...document.querySelectorAll(
  ".turn :is(button:not(.rack *), input, .ask, .task, .rack), .tools button, .speech, .seat .plate"
)].filter((node) => {
  const box = node.getBoundingClientRect(), frame = node.closest(".hand, .answers, .felt, html");
  const { top, bottom } = frame.getBoundingClientRect();
  return box.top < Math.max(0, top) - 1 || box.bottom > Math.min(innerHeight, bottom) + 1
    || box.left < -1 || box.right > innerWidth + 1;
}).map((node) => node.textContent)"""


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def tap(tab, name):
    button(tab, name).click()


def double_tap(tab, control, gap_ms=150):
    """Twice on one spot of the glass, whatever has come to lie there."""
    control.hover()  # It waits until the control takes taps.
    box = control.bounding_box()
    for _ in range(2):
        tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        tab.wait_for_timeout(gap_ms)


def seat(tab, name):
    return tab.locator(".seat").filter(has=tab.get_by_text(name, exact=True))


def hand_to(tab, name):
    with tab.expect_response("**/events*"):
        tab.get_by_label("This screen is").select_option(name)
