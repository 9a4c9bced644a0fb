"""Makes every form safe to send twice: the second copy gets the first one's answer."""

import hashlib
import secrets
import threading
from collections import defaultdict
from collections.abc import Callable

from starlette.datastructures import FormData
from starlette.responses import Response

FIELD = "once"
KEPT = 200


class Repeats:
    """Each form is drawn with the current `token`, which changes whenever a form has been done.

    So two equal forms with one token were sent from one page, and the second is a repeat.
    """

    def __init__(self) -> None:
        self.token = secrets.token_hex(8)
        self._answers: dict[bytes, Response] = {}
        self._turns: dict[bytes, threading.Lock] = defaultdict(threading.Lock)

    def once(self, sender: str, form: FormData, act: Callable[[], Response]) -> Response:
        """What is refused may be tried again."""
        if not form.get(FIELD):
            return act()
        sent = [
            (n, v if isinstance(v, str) else (v.filename, v.size)) for n, v in form.multi_items()
        ]
        key = hashlib.sha256(ascii((sender, sent)).encode()).digest()
        try:
            with self._turns[key]:
                if key not in self._answers:
                    self._answers[key], self.token = act(), secrets.token_hex(8)
                answer = self._answers[key]
        finally:
            self._turns.pop(key, None)
        for old in list(self._answers)[:-KEPT]:
            self._answers.pop(old, None)
        return answer
