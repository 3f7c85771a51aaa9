"""Slow calls take turns at a few processors, so that quick ones always find one free."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable

_TURN_SECONDS = 0.2  # enough for most advice, which then never gives way
_LAPSE_SECONDS = 1.0
_POLL_SECONDS = 0.05
# A quick call needs the interpreter's lock often, so a slow one may keep it only briefly each time.
# Among quick calls alone, switching so often would halve their throughput.
_BRIEF_SWITCH_SECONDS, _USUAL_SWITCH_SECONDS = 0.0002, sys.getswitchinterval()


class Turns:
    """A turn that is not given back in time lapses, since its thread may be waiting for a lock
    that one in the line holds."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._changed = threading.Condition()
        self._line: deque[int] = deque()
        self._started: dict[int, float] = {}

    def take(self, require_waiting: Callable[[], None]) -> None:
        """Returns once it is this thread's turn. One whose turn is over goes to the back."""
        thread = threading.get_ident()
        if thread in self._started and time.monotonic() < self._started[thread] + _TURN_SECONDS:
            return
        with self._changed:
            self.leave()
            self._line.append(thread)
            try:
                while self._line[0] != thread or self._running() >= self._at_once:
                    self._changed.wait(_POLL_SECONDS)
                    require_waiting()
                self._started[thread] = time.monotonic()
                sys.setswitchinterval(_BRIEF_SWITCH_SECONDS)
            finally:
                self._line.remove(thread)
                self._changed.notify_all()

    def leave(self) -> None:
        with self._changed:
            self._started.pop(threading.get_ident(), None)
            if not self._started:
                sys.setswitchinterval(_USUAL_SWITCH_SECONDS)
            self._changed.notify_all()

    def _running(self) -> int:
        lapsed = time.monotonic() - _LAPSE_SECONDS
        return sum(started > lapsed for started in self._started.values())
