"""A station with its page on loopback, and real Chromium to look at it."""

import http.client
import json
import threading
from contextlib import ExitStack, closing
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from lab import browser
from tableref.station.announcer import Announcer
from tableref.station.classroom import Classroom
from tableref.station.loop import Loop
from tableref.web import teacher
from tableref.web.server import Page

SCREENS = {"phone": (390, 780), "tablet": (820, 1180), "laptop": (1366, 768)}
SCREENS |= {
    "projector": (1920, 1080),
    "tiny": (320, 568),
    "small": (360, 640),
    "sideways": (844, 340),
}


class Station:
    """No sensors. The game's clock stands still but for `skip`, so no test depends on timing."""

    def __init__(self, stack, prepare, code):
        self.loop = Loop(stack.enter_context(Announcer()), None, None)
        self.now = 0.0
        self.page = Page(self.loop, port=0, code=code)
        prepare(self)
        self.url = f"http://127.0.0.1:{self.page.port}"
        self._stop = threading.Event()
        thread = threading.Thread(target=self._run)
        thread.start()
        stack.callback(thread.join)
        stack.callback(self._stop.set)
        stack.enter_context(self.page)

    def _run(self):
        while not self._stop.is_set():
            self.loop.wait(0.05)
            self.loop.step(self.now)

    def do(self, job):
        """Runs job(loop) on the loop's thread, and waits until the referee has acted on it."""
        result = self.loop.do(lambda: job(self.loop)).result(10)
        self.loop.do(lambda: None).result(10)
        return result

    def skip(self, seconds):
        self.now += seconds
        self.do(lambda loop: None)
        self.do(lambda loop: None)

    def _connection(self):
        return http.client.HTTPConnection("127.0.0.1", self.page.port, timeout=60)

    def state(self):
        """What a browser that came now would be sent."""
        self.skip(0)
        with closing(self._connection()) as connection:
            connection.request("GET", "/events")
            events = connection.getresponse()
            return next(json.loads(line[5:]) for line in events if line.startswith(b"data: {"))

    def ask(self, path, body=None, **headers):
        """As the page would; a header of None is left out. Gives .status, .headers and .body."""
        sent = json.dumps(body) if isinstance(body, dict | list) else body
        named = {name.replace("_", "-"): v for name, v in ({"origin": self.url} | headers).items()}
        with closing(self._connection()) as connection:
            method = "GET" if body is None else "POST"
            connection.request(method, path, sent, {k: v for k, v in named.items() if v})
            response = connection.getresponse()
            response.body = response.read()
        if response.headers.get_content_type() == "application/json":
            response.body = json.loads(response.body)
        return response


@pytest.fixture
def make_station(own_home):
    """`prepare(station)` runs before the loop and the server start."""
    with ExitStack() as stack:
        yield lambda prepare=lambda station: None, code=None: Station(stack, prepare, code)


@pytest.fixture
def station(make_station):
    return make_station()


@pytest.fixture
def school(own_home, request):
    with ExitStack() as stack:

        def prepare(station):
            station.classroom = stack.enter_context(Classroom(station.loop))
            teacher.attach(station.page.app, station.classroom)

        station = request.getfixturevalue("make_station")(prepare)
        yield station
        station.do(lambda loop: loop.keepers.clear())


@pytest.fixture(scope="session")
def chromium():
    if not browser.find():
        pytest.skip(browser.MISSING)
    expect.set_options(timeout=30_000)
    with browser.chromium() as launched:
        yield launched


@pytest.fixture
def browse(chromium):
    """Opens an address on a screen. A script's error or a fetch from elsewhere fails the test."""
    contexts, faults = [], []

    def open_tab(url, screen="laptop"):
        size = dict(zip(("width", "height"), SCREENS[screen], strict=True))
        contexts.append(chromium.new_context(viewport=size, reduced_motion="reduce"))
        tab = contexts[-1].new_page()
        tab.set_default_timeout(30_000)
        tab.on("pageerror", lambda error: faults.append(error.stack))
        tab.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        tab.goto(url)
        return tab

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="session")
def accessible():
    """Fails on a serious or critical axe-core finding, or if the page scrolls sideways."""
    source = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")

    def check(tab):
        if not tab.evaluate("'axe' in window"):
            tab.evaluate(source)
        found = tab.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
        assert not [
            (violation["id"], node["html"], node["failureSummary"])
            for violation in found["violations"]
            for node in violation["nodes"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check
