"""The system's Chromium, for the page's tests and its benchmark."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
MISSING = "Chromium is not on the PATH, and CHROMIUM does not name it"


def find() -> str | None:
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def chromium(*flags: str, env: Mapping[str, str] = {}) -> Iterator[Browser]:
    if not (path := find()):
        raise OSError(MISSING)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", *flags], env={**os.environ, **env}
        )
