"""What a transport knows of the other end of a call."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from grpc import StatusCode

from loveletter_server.errors import ServiceError


@dataclass(frozen=True, slots=True)
class Caller:
    authorization: str | None = None
    """The header of that name."""
    deadline: float = math.inf
    """On the clock of `time.monotonic`."""
    is_connected: Callable[[], bool] = lambda: True
    is_served: Callable[[], bool] = lambda: True
    """False once a stopping server's period of grace is over."""

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def require_waiting(self) -> None:
        """Ends work whose answer nobody would get."""
        if self.seconds_left <= 0:
            raise ServiceError(StatusCode.DEADLINE_EXCEEDED, "the call's deadline has passed")
        if not self.is_served():
            raise ServiceError(StatusCode.UNAVAILABLE, "the server has stopped")
        if not self.is_connected():
            raise ServiceError(StatusCode.CANCELLED, "the call was cancelled")


# --- Telling early that some work cannot be done in time.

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
