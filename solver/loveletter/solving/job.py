"""One job of the exact engine: a set-up and an effort go in, and a certified table comes out."""

import time
from typing import NamedTuple

from loveletter.exact import (
    Played,
    Positions,
    TooManyNodesError,
    Trainer,
    bracket_of,
    decode,
    encode,
    outlook_of,
    policy_of,
    rounded,
    untrained,
)
from loveletter.solving.efforts import Stage, schedule
from loveletter.tables import exact
from loveletter.tables.exact import ExactTable
from loveletter.tables.set_ups import SetUp


class Job(NamedTuple):
    set_up: SetUp
    effort: int
    start: ExactTable | None
    max_nodes: int
    seconds: float
    threads: int = 1


class Outcome(NamedTuple):
    table: bytes | None
    """`None` if time ran out, or if not even the coarsest graph fitted."""
    short_of_memory: bool


class _OutOfTimeError(Exception):
    pass


def run(job: Job) -> Outcome:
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
        return Outcome(None, short_of_memory=False)
    except TooManyNodesError:
        return Outcome(None, short_of_memory=True)

    # What is certified is what a reader of the file will get.
    encoded = encode(rounded(played, plan.grain))
    stored = decode(positions, 0, encoded)
    certificate = bracket_of(stored.graph, policy_of(stored), is_table=True, threads=job.threads)
    outlook = outlook_of(stored, exact.measures_of(job.set_up.game))
    return Outcome(exact.to_bytes(job.set_up, encoded, certificate, outlook, job.effort), cramped)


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
            if stage.warmth:
                played = trainer.hardened(played, threshold, stage.iterations, stage.warmth)
            else:
                played = trainer.refined(played, threshold, stage.iterations)
            return played, threshold > stage.threshold
        except TooManyNodesError:
            if threshold > 1:
                raise
            threshold *= 2
