"""How soon a ruling is on the page, and whether stalled browsers slow the game."""

import argparse
import os
import socket
import threading
import time
from contextlib import ExitStack
from functools import partial

import numpy as np
from playwright.sync_api import Page as Tab

from lab import browser
from tableref.games.chase.events import Caught
from tableref.games.settings import Setup
from tableref.referee.messages import Signal
from tableref.station.announcer import SILENT, Announcer
from tableref.station.live import Live
from tableref.station.loop import Loop
from tableref.web.server import Page

PLAYERS = ("Ana", "Ben", "Cy", "Di", "Ed", "Flo")
STALLED = 20
TARGET_MS = 100
GAP_S = 0.1
# Resolves with the wall-clock time at which the page's banner holds these words.
WATCH = """words => { window.shown = new Promise((resolve) => {
  const watcher = new MutationObserver(() => {
    if (!document.querySelector(".speech").textContent.includes(words)) return;
    document.body.getBoundingClientRect();  // Lays the page out.
    watcher.disconnect();
    resolve(Date.now());
  });
  watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
}) }"""


def rulings(loop: Loop, tab: Tab, count: int) -> dict[str, list[float]]:
    """Milliseconds from handing the loop a catch. CPU time is little changed by other work."""
    stepped: list[float] = []
    in_loop, on_page, work = [], [], []
    session = tab.context.new_cdp_session(tab)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_s() -> float:
        """Of this whole process, and of the tab's main thread."""
        metrics = session.send("Performance.getMetrics")["metrics"]
        tasks = next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")
        return time.process_time() + float(tasks)

    def note(signals: list[Signal]) -> None:
        if any(signal.cue == "caught" for signal in signals):
            stepped.append(time.time())

    loop.do(lambda: loop.watchers.append(note)).result()
    for _ in range(count):
        loop.do(lambda: loop.referee.start(Setup("chase", PLAYERS))).result()
        tab.locator(".speech", has_text="have the dice").wait_for()
        tab.evaluate(WATCH, "Ana is caught")
        time.sleep(GAP_S)
        spent, given = cpu_s(), time.time()
        loop.do(lambda: loop.move(Caught(0, 0)))
        on_page.append(tab.evaluate("shown") - 1000 * given)
        work.append(1000 * (cpu_s() - spent))
        loop.do(lambda: None).result()
        in_loop.append(1000 * (stepped[-1] - given))
    loop.do(lambda: loop.watchers.remove(note)).result()
    return {"the loop's step": in_loop, "on the page": on_page, "CPU time": work}


def stall(loop: Loop, page: Page, stack: ExitStack) -> None:
    """Browsers that never read, with their sockets filled until nothing more fits."""
    for _ in range(STALLED):
        stalled = stack.enter_context(socket.socket())
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect((page.host, page.port))
        stalled.sendall(b"GET /events HTTP/1.1\r\nHost: localhost\r\n\r\n")
    for text in ["." * 20_000] * 40 + ["."] * 40:  # The short lines push the long ones out again.
        loop.do(partial(loop.referee.say, None, text)).result()
        time.sleep(0.05)


def report(title: str, figures: dict[str, list[float]]) -> None:
    print(title)
    for name, times in figures.items():
        median, high, most = np.percentile(times, (50, 95, 100))
        within = sum(time <= TARGET_MS for time in times)
        print(
            f"  {name:16} median {median:5.1f} ms, 95% {high:5.1f}, most {most:5.1f};"
            f" {within} of {len(times)} within {TARGET_MS} ms"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    count = 300 if parser.parse_args().full else 50
    print(f"On {os.cpu_count()} cores with a load of {os.getloadavg()[0]:.1f}.")
    with ExitStack() as stack:
        loop = Loop(stack.enter_context(Announcer()), None, None, time.monotonic())
        page, live = stack.enter_context(Page(loop, port=0)), Live(loop, SILENT)
        threading.Thread(target=live.run, daemon=True).start()
        stack.callback(live.stop.set)
        chromium = stack.enter_context(browser.chromium())
        tab = chromium.new_page(viewport={"width": 1920, "height": 1080})
        tab.goto(page.url)
        report("One browser", rulings(loop, tab, count))
        tab.goto("about:blank")
        stall(loop, page, stack)
        tab.goto(page.url)
        report(f"And {STALLED} stalled ones", rulings(loop, tab, count))


if __name__ == "__main__":
    main()
