"""Solving a two-player game to a target, keeping each table as it is finished."""

import math
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from loveletter._files import write_atomically
from loveletter.engines.exact import files
from loveletter.engines.exact.core.codec import MAX_NODES, decode, encode
from loveletter.engines.exact.core.positions import Positions
from loveletter.engines.exact.core.refine import TooManyNodesError
from loveletter.engines.exact.core.response import Bracket, bracket_of
from loveletter.engines.exact.core.rules import obstacle
from loveletter.engines.exact.core.served import outlook_of
from loveletter.engines.exact.core.strategy import policy_of
from loveletter.engines.exact.core.training import (
    BYTES_PER_NODE,
    Played,
    Trainer,
    rounded,
    untrained,
)
from loveletter.engines.exact.files import ExactTable, SetUpEntry, mean_bracket, set_up_entry
from loveletter.engines.exact.planning import Attained, Stage, is_met, plan, schedule
from loveletter.engines.exact.set_ups import SetUp, is_certified_exactly, select, solved_game
from loveletter.engines.runner import Runner
from loveletter.engines.store import Store, locked_for_solving
from loveletter.errors import LoveLetterError
from loveletter.rules import Card, Game

# --- One job of the exact engine: a set-up and an effort go in, and a certified table comes out.


class Job(NamedTuple):
    set_up: SetUp
    effort: int
    start: ExactTable | None
    max_nodes: int
    seconds: float
    threads: int = 1


class JobResult(NamedTuple):
    table: bytes | None
    """`None` if time ran out, or if not even the coarsest graph fitted."""
    short_of_memory: bool


class _OutOfTimeError(Exception):
    pass


def run_job(job: Job) -> JobResult:
    deadline = time.monotonic() + job.seconds

    def check_time() -> None:
        if time.monotonic() > deadline:
            raise _OutOfTimeError

    positions = job.set_up.positions()
    plan = schedule(job.effort, job.start.effort if job.start else None)
    trainer = Trainer(job.max_nodes, plan.tremble, check_time, job.threads)
    played, cramped = _first_policy(positions, job.start), False
    try:
        for stage in plan.stages:
            played, coarsened = _run_stage(trainer, played, stage)
            cramped |= coarsened
    except _OutOfTimeError:
        return JobResult(None, short_of_memory=False)
    except TooManyNodesError:
        return JobResult(None, short_of_memory=True)

    # What is certified is what a reader of the file will get.
    encoded = encode(rounded(played, plan.grain))
    stored = decode(positions, 0, encoded)
    certificate = bracket_of(stored.graph, policy_of(stored), is_table=True, threads=job.threads)
    outlook = outlook_of(stored, files.measures_of(job.set_up.game))
    return JobResult(files.to_bytes(job.set_up, encoded, certificate, outlook, job.effort), cramped)


def _first_policy(positions: Positions, table: ExactTable | None) -> Played:
    if table is None:
        return untrained(positions)
    strategy = table.strategy(positions)
    return Played(strategy.graph, policy_of(strategy))


def _run_stage(trainer: Trainer, played: Played, stage: Stage) -> tuple[Played, bool]:
    """Coarsens the stage's graph until it fits, and says whether it had to."""
    threshold = stage.threshold
    while True:
        try:
            if stage.inertia:
                played = trainer.hardened(played, threshold, stage.iterations, stage.inertia)
            else:
                played = trainer.refined(played, threshold, stage.iterations)
            return played, threshold > stage.threshold
        except TooManyNodesError:
            if threshold > 1:
                raise
            threshold *= 2


# --- Solving a two-player game to a target, keeping each table as it is finished.

DEFAULT_MEMORY = 8_000_000_000
MIN_MEMORY_PER_JOB, MIN_MEMORY_PER_LARGE_JOB = 1_000_000_000, 4_000_000_000

_PROCESS_BYTES = 800_000_000  # Python, the compiled code, the positions and the certificate's memo


class SolveProgress(NamedTuple):
    jobs_done: int
    jobs_left: int
    """As now planned."""
    certificate: Bracket | None
    """Of the set-ups together, once each has a table."""
    finished: SetUpEntry | None
    """The table that has just been kept."""


@dataclass(frozen=True)
class Solved:
    set_ups: tuple[SetUpEntry, ...]
    """Those that have a table."""
    certificate: Bracket | None
    """Of the set-ups together, if each has a table."""
    stopped_by: Literal["target", "time", "memory", "precision"]

    @property
    def exact(self) -> bool:
        """If not, the exploitability is at most what the certificate says."""
        return all(entry.exact for entry in self.set_ups)


def solve_to_target(
    game: Game,
    folder: Path,
    target_pp: float,
    *,
    face_up: Iterable[Card] | None = None,
    start_from: Store | None = None,
    seconds: float = math.inf,
    memory: int = DEFAULT_MEMORY,
    runner: Runner | None = None,
    threads: int = 1,
    progress: Callable[[SolveProgress], None] = lambda _: None,
) -> Solved:
    """Improves the tables in `folder`, or better ones in `start_from`, until they meet the target.

    That is, until their mean exploitability is at most `target_pp`, and none's is above three times
    as much. `memory`, in bytes, and `threads` are for each job. The tables do not depend on the
    threads. `progress` may raise to stop the solve.
    """
    if reason := obstacle(game):
        raise LoveLetterError(f"this game cannot be solved to a target: {reason}")
    if not (0 < target_pp < math.inf and seconds > 0):
        raise LoveLetterError("the target and the time allowed must be above zero")
    if memory < MIN_MEMORY_PER_JOB:
        raise LoveLetterError("each job needs at least 1 GB: allow more memory, or fewer workers")
    if memory < MIN_MEMORY_PER_LARGE_JOB and not is_certified_exactly(game):
        raise LoveLetterError("with so many cards in play, each job needs at least 4 GB")
    set_ups = select(solved_game(game), face_up)
    store = Store(tuple(dict.fromkeys((folder, *(start_from.folders if start_from else ())))))
    with locked_for_solving(folder):
        run = _Run(set_ups, store, target_pp, seconds, memory, runner or Runner(), threads)
        return run.finish(progress)


class _Run:
    def __init__(
        self,
        set_ups: Iterable[SetUp],
        store: Store,
        target_pp: float,
        seconds: float,
        memory: int,
        runner: Runner,
        threads: int,
    ) -> None:
        self._folder, self._target_pp, self._runner = store.folders[0], target_pp, runner
        self._deadline, self._threads = time.monotonic() + seconds, threads
        self._max_nodes = min(MAX_NODES, (memory - _PROCESS_BYTES) // BYTES_PER_NODE)
        self._tables: dict[SetUp, ExactTable] = {}
        self._standings: dict[SetUp, Attained | None] = dict.fromkeys(set_ups)
        self._running: dict[Future[JobResult], Job] = {}
        self._unfit: set[SetUp] = set()
        for set_up in self._standings:
            if store.find(set_up.file_name):
                table = self._tables[set_up] = files.find_exact_table(store, set_up)
                self._standings[set_up] = Attained(table.effort, _error(table))

    def finish(self, progress: Callable[[SolveProgress], None]) -> Solved:
        done, planned, kept = 0, self._plan(), None
        while True:
            progress(SolveProgress(done, len(planned), self._certificate(), kept))
            if not planned or time.monotonic() >= self._deadline:
                return Solved(self._entries(), self._certificate(), self._reason(bool(planned)))
            self._submit(planned)
            kept = None
            for future in list(self._runner.finished(self._running))[:1]:
                kept = self._keep(self._running.pop(future), future.result())
                done, planned = done + 1, self._plan()

    def _plan(self) -> dict[SetUp, int]:
        planned = plan(self._standings, self._target_pp, hurried=math.isfinite(self._deadline))
        return {set_up: effort for set_up, effort in planned.items() if set_up not in self._unfit}

    def _submit(self, planned: dict[SetUp, int]) -> None:
        busy = {each.set_up for each in self._running.values()}
        waiting = [set_up for set_up in planned if set_up not in busy]
        for set_up in waiting[: max(0, self._runner.slots - len(busy))]:
            left = self._deadline - time.monotonic()
            start = self._tables.get(set_up)
            order = Job(set_up, planned[set_up], start, self._max_nodes, left, self._threads)
            self._running[self._runner.submit(run_job, order)] = order

    def _keep(self, order: Job, outcome: JobResult) -> SetUpEntry | None:
        """Writes the job's table, unless the set-up has a better one."""
        set_up, old = order.set_up, self._tables.get(order.set_up)
        if outcome.table is None:
            if outcome.short_of_memory:
                self._unfit.add(set_up)
            return None
        path = self._folder / set_up.file_name
        new = files.from_bytes(outcome.table, str(path))
        better = old is None or _error(new) < _error(old)
        if better:
            write_atomically(path, outcome.table)
            self._tables[set_up] = new
        error = _error(self._tables[set_up])
        self._standings[set_up] = Attained(order.effort, error, not outcome.short_of_memory)
        return set_up_entry(set_up, new) if better else None

    def _entries(self) -> tuple[SetUpEntry, ...]:
        return tuple(set_up_entry(s, self._tables[s]) for s in self._standings if s in self._tables)

    def _certificate(self) -> Bracket | None:
        if len(self._tables) < len(self._standings):
            return None
        return mean_bracket((s.probability, t.certificate) for s, t in self._tables.items())

    def _reason(self, work_left: bool) -> Literal["target", "time", "memory", "precision"]:
        if is_met(self._standings, self._target_pp):
            return "target"
        if work_left:
            return "time"
        cramped = any(now and not now.can_climb for now in self._standings.values())
        return "memory" if cramped or self._unfit else "precision"


def _error(table: ExactTable) -> float:
    return table.certificate.exploitability_pp
