"""Running jobs: in this process, in local worker processes, or on a Dask cluster.

A job is a module-level function. Its arguments and result are all that it shares with the caller,
so a cluster needs no common file system.
"""

import concurrent.futures
import contextlib
import math
import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from loveletter.errors import LoveLetterError

Result = TypeVar("Result")

_SECONDS_TO_CONNECT = 10


class Runner:
    """Runs each job at once, in this process."""

    @property
    def slots(self) -> int:
        """How many jobs can run at the same time."""
        return 1

    @property
    def has_workers(self) -> bool:
        """A cluster may have none for now, and its jobs then wait."""
        return True

    def submit(self, job: Callable[..., Result], *arguments: Any) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(job(*arguments))
        return future

    def finished(self, running: Collection[Future[Result]]) -> set[Future[Result]]:
        """Those that are done, after a wait of a second at most."""
        return concurrent.futures.wait(running, 1, concurrent.futures.FIRST_COMPLETED).done


@contextlib.contextmanager
def open_runner(
    workers: int = 1, scheduler: str | None = None, on_deserted: Callable[[], None] = lambda: None
) -> Iterator[Runner]:
    """Leaving the block abandons the jobs that are still running.

    `on_deserted` is called each time that a cluster is found to have lost, or lack, all workers.
    """
    if scheduler is not None:
        with _cluster(scheduler, on_deserted) as runner:
            yield runner
    elif workers > 1:
        with _processes(workers) as runner:
            yield runner
    else:
        yield Runner()


def run_all(
    runner: Runner,
    job: Callable[..., Result],
    arguments: Collection[tuple[Any, ...]],
    deadline: float = math.inf,
) -> Iterator[tuple[int, Result]]:
    """Yields the index and result of each job as it finishes.

    Jobs may run past `deadline`, on the clock of `time.monotonic`, but not wait for a worker.
    """
    waiting = list(enumerate(arguments))[::-1]
    running: dict[Future[Result], int] = {}
    while waiting or running:
        while waiting and len(running) < runner.slots:
            index, each = waiting.pop()
            running[runner.submit(job, *each)] = index
        for future in runner.finished(running):
            yield running.pop(future), future.result()
        if running and time.monotonic() > deadline and not runner.has_workers:
            raise LoveLetterError(
                "the time ran out while the cluster had no workers; finished work has been kept"
            )


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Pool(Runner):
    def __init__(self, executor: concurrent.futures.Executor, workers: Callable[[], int]) -> None:
        self._executor, self._workers = executor, workers

    @property
    def slots(self) -> int:
        return max(1, self._workers())

    @property
    def has_workers(self) -> bool:
        return self._workers() > 0

    def submit(self, job: Callable[..., Result], *arguments: Any) -> Future[Result]:
        return self._executor.submit(job, *arguments)


class _Cluster(_Pool):
    def __init__(self, client: Any, on_deserted: Callable[[], None]) -> None:
        super().__init__(client.get_executor(pure=False), lambda: sum(client.nthreads().values()))
        self._on_deserted, self._had_workers = on_deserted, True
        self._notice_desertion()

    def finished(self, running: Collection[Future[Result]]) -> set[Future[Result]]:
        self._notice_desertion()
        return super().finished(running)

    def _notice_desertion(self) -> None:
        had_workers, self._had_workers = self._had_workers, self.has_workers
        if had_workers and not self._had_workers:
            self._on_deserted()


@contextlib.contextmanager
def _processes(workers: int) -> Iterator[Runner]:
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    executor = ProcessPoolExecutor(workers, context, _start_worker, (lifeline,))
    try:
        yield _Pool(executor, lambda: workers)
    except BrokenProcessPool:
        raise LoveLetterError(
            "a worker process died, perhaps for lack of memory; finished work has been kept"
        ) from None
    finally:
        held.close()
        executor.shutdown(cancel_futures=True)


def _start_worker(lifeline: multiprocessing.connection.Connection) -> None:
    """A worker leaves Ctrl-C to its parent, and ends when the parent lets go or is killed."""

    def watch() -> None:
        multiprocessing.connection.wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def _cluster(address: str, on_deserted: Callable[[], None]) -> Iterator[Runner]:
    try:
        import distributed
    except ImportError:
        raise LoveLetterError(
            "--scheduler needs Dask: install this package's `dask` extra"
        ) from None
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LoveLetterError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            yield _Cluster(client, on_deserted)
        except distributed.KilledWorker:
            raise LoveLetterError(
                "one job killed several workers, perhaps for lack of memory; "
                "finished work has been kept"
            ) from None
        except Exception as error:
            # A client that has lost its scheduler fails in a different way at each of its methods.
            losses = concurrent.futures.CancelledError, distributed.comm.CommClosedError
            is_lost = client.status != "running" and not isinstance(error, LoveLetterError)
            if not (is_lost or isinstance(error, losses)):
                raise
            raise LoveLetterError(
                f"lost the Dask scheduler at {address}; finished work has been kept"
            ) from None
