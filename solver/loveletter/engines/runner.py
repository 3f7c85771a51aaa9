"""Running jobs: in threads, in local processes, or on a Dask cluster.

Every process that is started here leaves Ctrl-C to its parent, and ends even if that is killed.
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
import traceback
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection
from typing import Any, TypeAlias, TypeVar

from loveletter.errors import LoveLetterError

Task = TypeVar("Task")
Result = TypeVar("Result")
Work: TypeAlias = Callable[[Callable[[Any], None]], None]
"""It is pickled, and then called with a function that sends a result back."""

_SPAWN = multiprocessing.get_context("spawn")
_POLL_SECONDS = 0.05
_SECONDS_TO_LEAVE = 5
_SECONDS_TO_CONNECT = 10


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(
    job: Callable[[Task], Result], tasks: Iterable[Task], workers: int
) -> Generator[Result, None, None]:
    """The results in order, with few held at once. `tasks` is read in the caller's thread."""
    running: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        for task in tasks:
            running.append(pool.submit(job, task))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


# --- Work that sends its results as it goes: the arena's workers, and the server's jobs.


@contextlib.contextmanager
def in_processes(
    works: Sequence[Work], *, in_background: bool = False, check: Callable[[], None] = lambda: None
) -> Iterator[list[Iterator[Any]]]:
    """For each work, what it sends and then what it raises, or `ChildProcessError` if it dies.

    `check` is called often while a result is awaited. Leaving the block sends SIGTERM to what still
    runs, and soon kills it. Work `in_background` yields the processor to others, and is killed at
    once. It ignores SIGTERM, since one that is sent to the whole group is for its parent.
    """
    patience, processes, pipes = 0 if in_background else _SECONDS_TO_LEAVE, [], []
    try:
        for work in works:
            ours, theirs = _SPAWN.Pipe(duplex=False)
            pipes.append(ours)
            with theirs:
                process = _SPAWN.Process(target=_do, args=(work, theirs, in_background, patience))
                process.start()
            processes.append(process)
        yield [_received(pipe, check) for pipe in pipes]
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join(patience)
            process.kill()
            process.join()
        for pipe in pipes:
            pipe.close()


def _received(pipe: Connection, check: Callable[[], None]) -> Iterator[Any]:
    while True:
        check()
        if not pipe.poll(_POLL_SECONDS):
            continue
        try:
            result = pipe.recv()
        except EOFError:
            raise ChildProcessError("a process died, perhaps for lack of memory") from None
        if result is None:
            return
        if isinstance(result, Exception):
            raise result
        yield result


def _do(work: Work, pipe: Connection, in_background: bool, patience: float) -> None:
    if in_background:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if hasattr(os, "nice"):
            os.nice(10)
    if parent := multiprocessing.parent_process():
        _end_with(parent.sentinel, patience)
    with contextlib.suppress(BrokenPipeError):
        try:
            work(pipe.send)
        except LoveLetterError as error:
            pipe.send(error)
        except Exception:
            pipe.send(RuntimeError(f"a process failed\n{traceback.format_exc()}"))
        else:
            pipe.send(None)


def _end_with(lifeline: Connection | int, patience: float = 0) -> None:
    """Has this process end when the parent lets go of the lifeline's other end, or is killed."""

    def watch() -> None:
        multiprocessing.connection.wait([lifeline])
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(patience)
        os._exit(1)

    signal.signal(signal.SIGINT, lambda *_: None)  # Its children would inherit SIG_IGN.
    threading.Thread(target=watch, daemon=True).start()


# --- A solve's jobs. Each is a module-level function, whose arguments and result are all that it
# shares with the caller, so a cluster needs no common file system.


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
        with _local_pool(workers) as runner:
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
def _local_pool(workers: int) -> Iterator[Runner]:
    lifeline, held = _SPAWN.Pipe(duplex=False)
    executor = ProcessPoolExecutor(workers, _SPAWN, _end_with, (lifeline,))
    try:
        yield _Pool(executor, lambda: workers)
    except BrokenProcessPool:
        raise LoveLetterError(
            "a worker process died, perhaps for lack of memory; finished work has been kept"
        ) from None
    finally:
        held.close()
        executor.shutdown(cancel_futures=True)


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
