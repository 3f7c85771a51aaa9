"""Telling early that some work cannot be done in time."""

import time

_SECONDS_TO_TELL = 0.05


class Pace:
    """It goes by this thread's processor time, so waiting for a turn does not count as work."""

    def __init__(self, size: int) -> None:
        self._size, self._done, self._started = size, 0, time.thread_time()

    def seconds_left_after(self, part: int) -> float:
        """What the rest will take, now that this much more is done. 0 while it is early to say."""
        self._done += part
        spent = time.thread_time() - self._started
        if spent < _SECONDS_TO_TELL:
            return 0
        return spent * (self._size - self._done) / max(1, self._done)
