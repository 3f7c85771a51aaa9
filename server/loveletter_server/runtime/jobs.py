"""Long work, run in turn and in processes of its own.

A process shares no interpreter lock with advice, yields the processor to it, can be stopped at any
instant, and takes its memory with it.
"""

import contextlib
import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from typing import TypeAlias

from grpc import StatusCode

from loveletter.errors import LoveLetterError
from loveletter_server.errors import ServiceError
from loveletter_server.runtime.caller import Caller

Work: TypeAlias = Callable[[Callable[[bytes], None]], None]
"""It is pickled, and then called with a function that sends a message back."""

_POLL_SECONDS = 0.05


class Line:
    """First come, first served. The gate bounds its length."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._tickets: list[object] = []

    @contextlib.contextmanager
    def joined(self) -> Iterator[Callable[[], bool]]:
        """Holds a place, and gives a function that tells whether its turn has come."""
        ticket = object()
        self._tickets.append(ticket)
        try:
            yield lambda: ticket in self._tickets[: self._at_once]
        finally:
            self._tickets.remove(ticket)


def wait_until(is_ready: Callable[[], bool], caller: Caller) -> None:
    while not is_ready():
        time.sleep(_POLL_SECONDS)
        caller.require_waiting()


def run_job(work: Work, caller: Caller, seconds: int) -> Iterator[bytes]:
    """Yields each message that the job sends, and raises what it raises."""
    limit = time.monotonic() + seconds
    with _process(work) as pipe:
        while time.monotonic() < limit:
            caller.require_waiting()
            if not pipe.poll(_POLL_SECONDS):
                continue
            try:
                message = pipe.recv()
            except EOFError:
                raise RuntimeError("a job's process died, perhaps for lack of memory") from None
            if message is None:
                return
            if isinstance(message, Exception):
                raise message
            yield message
    raise ServiceError(StatusCode.DEADLINE_EXCEEDED, f"this server gives a job {seconds} seconds")


@contextlib.contextmanager
def _process(work: Work) -> Iterator[Connection]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    with ours:
        with theirs:
            process = context.Process(target=_do, args=(work, theirs), daemon=True)
            process.start()
        try:
            yield ours
        finally:
            process.kill()
            process.join()


def _do(work: Work, pipe: Connection) -> None:
    # A signal to the whole group is for the server, which lets its jobs finish.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        work(pipe.send)
    except LoveLetterError as error:
        pipe.send(error)
    except Exception:
        pipe.send(RuntimeError(f"a job failed\n{traceback.format_exc()}"))
    else:
        pipe.send(None)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        multiprocessing.connection.wait([parent.sentinel])
        os._exit(1)
