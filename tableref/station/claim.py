"""One referee to a folder: two would each take up the same game, and write over each other."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def claimed(folder: Path) -> Iterator[Callable[[str], None]]:
    """Gives a way to say where this one's page is. The system ends the claim with the process."""
    lock, whereabouts = FileLock(folder / "run.lock", blocking=False), folder / "run.txt"

    def tell(where: str) -> None:
        with suppress(OSError):
            whereabouts.write_text(f", as process {os.getpid()}, {where}", "utf-8")

    try:
        lock.acquire()
    except Timeout:
        where = whereabouts.read_text("utf-8", "replace") if whereabouts.exists() else ""
        raise OSError(
            f"{folder}: a referee is running here already{where}; "
            "use that one, stop it, or set TABLEREF_HOME to another folder"
        ) from None
    except OSError:  # Nothing can be stored here, so nothing can be spoilt. The keeper says so.
        pass
    try:
        tell("and is still starting")
        yield lambda url: tell(f"with its page at {url}")
    finally:
        lock.release()
