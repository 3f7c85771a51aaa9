"""What every call passes through, on any transport: the token, the limits, metrics and the log."""

import contextlib
import logging
import math
import secrets
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from grpc import StatusCode

from loveletter._cancelling import cancelled_by
from loveletter.engines.container import TableError
from loveletter.engines.runner import usable_cores
from loveletter.engines.store import NoTableError
from loveletter.errors import LoveLetterError
from loveletter_server.errors import ServiceError
from loveletter_server.runtime.logs import log
from loveletter_server.runtime.metrics import Metrics
from loveletter_server.runtime.settings import Limits, Security


@dataclass(frozen=True, slots=True)
class Caller:
    """What a transport knows of the other end of a call."""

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


class Gate:
    """It refuses every call until `is_open` is set."""

    def __init__(self, security: Security, limits: Limits, metrics: Metrics) -> None:
        self._security = security
        self._metrics = metrics
        self.is_open = False
        self._calls = _Quota("calls", limits.calls)
        self._jobs = _Quota("jobs", limits.jobs + limits.queued_jobs)
        self._slow_calls = _Quota("slow calls", limits.slow_calls or max(1, limits.calls // 4))
        self._slices = TimeSlices(limits.slow_threads or max(1, usable_cores() - 1))
        self._closing_time = math.inf
        metrics.slow_calls_in_flight.set_function(lambda: self._slow_calls.taken)
        metrics.calls_in_flight.set_function(lambda: self._calls.taken)
        metrics.jobs_in_flight.set_function(lambda: self._jobs.taken)

    @property
    def capacity(self) -> int:
        return self._calls.size + self._jobs.size

    @property
    def is_idle(self) -> bool:
        return not (self._calls.taken or self._jobs.taken)

    def close_in(self, seconds: float) -> None:
        self._closing_time = time.monotonic() + seconds

    def is_serving(self) -> bool:
        return time.monotonic() < self._closing_time

    @contextlib.contextmanager
    def admit(self, method: str, caller: Caller, *, is_job: bool = False) -> Iterator[None]:
        """Wraps one call. Whatever goes wrong inside comes out as a `ServiceError`.

        `method` labels metrics, so it must not come from the caller. Jobs are counted apart from
        other calls, whose places they can never take.
        """
        if not self._security.accepts(caller.authorization):
            raise self.turn_away(method)
        started = time.perf_counter()
        try:
            if not self.is_open:
                raise ServiceError(StatusCode.UNAVAILABLE, "the server is still starting")
            with self._jobs if is_job else self._paced(caller):
                yield
        except GeneratorExit:
            self._record(method, started, ServiceError(StatusCode.CANCELLED, "the stream was left"))
            raise
        except Exception as error:
            refused = refusal(error)
            self._record(method, started, refused)
            raise refused from None
        self._record(method, started, None)

    def turn_away(self, method: str) -> ServiceError:
        """Counts a call that lacks the token, and gives its refusal."""
        error = ServiceError(StatusCode.UNAUTHENTICATED, "a valid bearer token is needed")
        self._record(method, time.perf_counter(), error)
        return error

    @contextlib.contextmanager
    def _paced(self, caller: Caller) -> Iterator[None]:
        """A call is slow from its first check for cancellation, which only long work makes."""
        is_slow = False

        def check() -> None:
            nonlocal is_slow
            try:
                caller.require_waiting()
                if not is_slow:
                    self._slow_calls.take()
                    is_slow = True
                self._slices.take(caller.require_waiting)
            except ServiceError as error:
                raise _Interrupt(error) from None

        with self._calls, cancelled_by(check):
            try:
                yield
            except _Interrupt as interrupt:
                raise interrupt.error from None
            finally:
                if is_slow:
                    self._slices.leave()
                    self._slow_calls.give_back()

    def _record(self, method: str, started: float, error: ServiceError | None) -> None:
        seconds = time.perf_counter() - started
        code = error.code.name if error else "OK"
        self._metrics.observe(method, code, seconds)
        level = logging.INFO if error else logging.DEBUG
        if log.isEnabledFor(level):
            # An error's message stays out of the log: it can quote a player's name or cards.
            blamed = {"field": error.field, "line": error.line} if error else {}
            fields = {"method": method, "code": code, "ms": round(1000 * seconds, 2), **blamed}
            log.log(level, "call", extra=fields)


def refusal(error: Exception) -> ServiceError:
    """`error` as a caller may see it. What it says of the server's insides goes to the log."""
    if isinstance(error, ServiceError):
        return error
    if isinstance(error, NoTableError):
        return ServiceError(StatusCode.FAILED_PRECONDITION, str(error))
    if isinstance(error, TableError):
        log.error("a table cannot be used", extra={"cause": str(error)})
        return ServiceError(
            StatusCode.FAILED_PRECONDITION,
            "the server's table for this game cannot be used: its log names the file",
        )
    if isinstance(error, LoveLetterError):
        return ServiceError(StatusCode.INVALID_ARGUMENT, str(error))
    incident = secrets.token_hex(4)
    log.error("a call failed unexpectedly", exc_info=error, extra={"incident": incident})
    return ServiceError(
        StatusCode.INTERNAL, f"the server failed: its log has the details, as incident {incident}"
    )


class _Interrupt(BaseException):
    """Carries a refusal past the handlers that would take it for a fault of one step."""

    def __init__(self, error: ServiceError) -> None:
        self.error = error


class _Quota:
    """A number of places. Nobody waits for one."""

    def __init__(self, kind: str, size: int) -> None:
        self._kind = kind
        self._lock = threading.Lock()
        self.size = size
        self.taken = 0

    def take(self) -> None:
        with self._lock:
            if self.taken >= self.size:
                raise ServiceError(
                    StatusCode.RESOURCE_EXHAUSTED,
                    f"the server is at its limit of {self.size} {self._kind}: try again later",
                )
            self.taken += 1

    def give_back(self, *_: object) -> None:
        with self._lock:
            self.taken -= 1

    __enter__, __exit__ = take, give_back


# --- Slow calls take turns at a few processors, so that quick ones always find one free.

_TURN_SECONDS = 0.2  # enough for most advice, which then never gives way
_LAPSE_SECONDS = 1.0
_POLL_SECONDS = 0.05
# A quick call needs the interpreter's lock often, so a slow one may keep it only briefly each time.
# Among quick calls alone, switching so often would halve their throughput.
_BRIEF_SWITCH_SECONDS, _USUAL_SWITCH_SECONDS = 0.0002, sys.getswitchinterval()


class TimeSlices:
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
