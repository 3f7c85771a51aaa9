"""Sharing tasks among threads or processes, with the results in order and few held at once."""

import contextlib
import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from loveletter.errors import LoveLetterError

Task = TypeVar("Task")
Result = TypeVar("Result")
Tools = TypeVar("Tools")

_SECONDS_TO_LEAVE = 5


def in_threads(
    job: Callable[[Task], Result], tasks: Iterable[Task], workers: int
) -> Generator[Result, None, None]:
    """For jobs that release the GIL. `tasks` is read in the caller's thread."""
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


def in_processes(
    job: Callable[[Tools, Task], Result],
    tasks: Sequence[Task],
    workers: int,
    tools: Tools,
    open_tools: Callable[[int], AbstractContextManager[Tools]] | None,
) -> Generator[Result, None, None]:
    """This process is worker 0, with `tools`. Each other one opens its own, given its number.

    Workers take the tasks in turn, not as they come free, so that a seeded run repeats even with
    tools that have a state. A worker that is stopped still closes its tools.
    """
    context, processes, pipes = multiprocessing.get_context("spawn"), [], []
    workers = workers if open_tools else 1
    try:
        for number in range(1, workers):
            mine, theirs = context.Pipe(duplex=False)
            arguments = job, tasks[number::workers], open_tools, number, theirs
            process = context.Process(target=_work, args=arguments)
            process.start()
            processes.append(process)
            pipes.append(mine)
            theirs.close()
        for task, pipe in zip(tasks, itertools.cycle([None, *pipes])):
            yield job(tools, task) if pipe is None else _received(pipe)
        for process in processes:
            process.join(_SECONDS_TO_LEAVE)
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join(_SECONDS_TO_LEAVE)
            process.kill()


@contextlib.contextmanager
def leaving_in_order() -> Iterator[None]:
    """Makes a polite kill or a closed terminal unwind the stack, so that programs are ended."""

    def leave(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_IGN)
        raise _Killed(number)

    numbers = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    is_main = threading.current_thread() is threading.main_thread()
    caught = [each for each in numbers if is_main and signal.getsignal(each) is signal.SIG_DFL]
    for number in caught:
        signal.signal(number, leave)
    try:
        yield
    except _Killed as killed:
        sys.exit(128 + killed.args[0])
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


class _Killed(BaseException):
    """Not a `SystemExit`, which would be blamed on the bot that it interrupts."""


def _received(pipe: Connection) -> Any:
    try:
        result = pipe.recv()
    except EOFError:
        raise LoveLetterError(
            "a worker process died: a bot crashed it, or memory ran out. Try --workers 1"
        ) from None
    if isinstance(result, LoveLetterError):
        raise result
    return result


def _work(
    job: Callable[[Tools, Task], object],
    tasks: Sequence[Task],
    open_tools: Callable[[int], AbstractContextManager[Tools]],
    number: int,
    pipe: Connection,
) -> None:
    """It leaves Ctrl-C to its parent, and ends if the parent does."""

    def watch_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    signal.signal(signal.SIGINT, lambda *_: None)
    threading.Thread(target=watch_parent, daemon=True).start()
    with leaving_in_order(), contextlib.suppress(BrokenPipeError):
        try:
            with open_tools(number) as tools:
                for task in tasks:
                    pipe.send(job(tools, task))
        except LoveLetterError as error:
            pipe.send(LoveLetterError(str(error)))
