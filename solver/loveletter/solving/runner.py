"""Running jobs: in this process, in local worker processes, or on a Dask cluster.

A job is a module-level function. Its arguments and result are all that it shares with the caller,
so a cluster needs no common file system.
"""

import concurrent.futures
import contextlib
import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from loveletter.errors import LoveLetterError

Result = TypeVar("Result")


class Runner:
    """Runs each job at once, in this process."""

    @property
    def slots(self) -> int:
        """How many jobs can run at the same time."""
        return 1

    def submit(self, job: Callable[..., Result], *arguments: Any) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(job(*arguments))
        return future

    def finished(self, running: Collection[Future[Result]]) -> set[Future[Result]]:
        """Those that are done, after a wait of a second at most."""
        return concurrent.futures.wait(running, 1, concurrent.futures.FIRST_COMPLETED).done


@contextlib.contextmanager
def open_runner(workers: int = 1, scheduler: str | None = None) -> Iterator[Runner]:
    """Leaving the block abandons the jobs that are still running."""
    if scheduler is not None:
        with _cluster(scheduler) as runner:
            yield runner
    elif workers > 1:
        with _processes(workers) as runner:
            yield runner
    else:
        yield Runner()


def run_all(
    runner: Runner, job: Callable[..., Result], arguments: Collection[tuple[Any, ...]]
) -> Iterator[tuple[int, Result]]:
    """Yields the index and result of each job as it finishes."""
    waiting = list(enumerate(arguments))[::-1]
    running: dict[Future[Result], int] = {}
    while waiting or running:
        while waiting and len(running) < runner.slots:
            index, each = waiting.pop()
            running[runner.submit(job, *each)] = index
        for future in runner.finished(running):
            yield running.pop(future), future.result()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Pool(Runner):
    def __init__(self, executor: concurrent.futures.Executor, slots: Callable[[], int]) -> None:
        self._executor, self._slots = executor, slots

    @property
    def slots(self) -> int:
        return self._slots()

    def submit(self, job: Callable[..., Result], *arguments: Any) -> Future[Result]:
        return self._executor.submit(job, *arguments)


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
def _cluster(address: str) -> Iterator[Runner]:
    try:
        import distributed
    except ImportError:
        raise LoveLetterError(
            "--scheduler needs Dask: install this package's `dask` extra"
        ) from None
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LoveLetterError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            yield _Pool(
                client.get_executor(pure=False), lambda: max(1, sum(client.nthreads().values()))
            )
        except distributed.KilledWorker:
            raise LoveLetterError(
                "one job killed several workers, perhaps for lack of memory; "
                "finished work has been kept"
            ) from None
        except (concurrent.futures.CancelledError, distributed.comm.CommClosedError):
            raise LoveLetterError(
                f"lost the Dask scheduler at {address}; finished work has been kept"
            ) from None
