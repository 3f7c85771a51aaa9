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
