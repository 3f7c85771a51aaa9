"""Training a table of the sampled engine, in stages that are each kept as they finish."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from loveletter.errors import LoveLetterError
from loveletter.rules import Game
from loveletter.sampled.learning import Learner, practise, rounds_per_step
from loveletter.solving.runner import Runner, run_all
from loveletter.tables import sampled
from loveletter.tables.sampled import SampledTable
from loveletter.tables.store import locked_for_solving

_DEFAULT_STEPS = 20_000
_STAGE_STEPS = 200  # between one averaging of the workers' networks and the next


class Progress(NamedTuple):
    rounds: int
    """Played so far, in this run and those before it."""
    target: int | None
    seconds: float
    moves_per_second: float


def default_rounds(game: Game) -> int:
    """A few minutes on one core."""
    return _DEFAULT_STEPS * rounds_per_step(game)


def train(
    game: Game,
    folder: Path,
    *,
    rounds: int | None = None,
    seconds: float | None = None,
    runner: Runner | None = None,
    seed: int = 0,
    progress: Callable[[Progress], None] | None = None,
) -> SampledTable:
    """Trains the folder's table until it has played `rounds` in all, or `seconds` have passed.

    With neither, it plays `default_rounds`. It goes on from the folder's checkpoint or table, and
    holds the folder's lock. `progress` may raise to stop it: finished stages are kept.
    """
    if (rounds is not None and rounds < 1) or (seconds is not None and not seconds > 0):
        raise LoveLetterError("training needs a positive number of rounds and of seconds")
    if rounds is None and seconds is None:
        rounds = default_rounds(game)
    runner, path, started = runner or Runner(), folder / sampled.file_name(game), time.monotonic()
    with locked_for_solving(folder):
        learner = _resume(game, folder)
        first_moves, elapsed = learner.moves, 0.0
        while (rounds is None or learner.rounds < rounds) and (not seconds or elapsed < seconds):
            jobs = [
                (learner, game, steps, (seed, job))
                for job, steps in enumerate(_stage(game, learner, rounds, runner.slots))
            ]
            branches = dict(run_all(runner, practise, jobs))
            learner = learner.joined([branches[job] for job in sorted(branches)])
            sampled.write(path, game, learner.average, learner.rounds)
            sampled.write_checkpoint(folder / sampled.checkpoint_name(game), game, learner)
            elapsed = time.monotonic() - started
            if progress:
                speed = (learner.moves - first_moves) / elapsed
                progress(Progress(learner.rounds, rounds, elapsed, speed))
        if not path.exists():
            sampled.write(path, game, learner.average, learner.rounds)
        return sampled.read(path, game)


def _resume(game: Game, folder: Path) -> Learner:
    """From the checkpoint, unless the table has been trained further."""
    checkpoint, path = folder / sampled.checkpoint_name(game), folder / sampled.file_name(game)
    learner = sampled.read_checkpoint(checkpoint, game) if checkpoint.exists() else Learner.fresh()
    if path.exists() and (table := sampled.read(path, game)).rounds > learner.rounds:
        return Learner.fresh(table.weights, table.rounds)
    return learner


def _stage(game: Game, learner: Learner, rounds: int | None, workers: int) -> list[int]:
    """The steps of each job."""
    if rounds is None:
        return [_STAGE_STEPS] * workers
    steps = -((learner.rounds - rounds) // rounds_per_step(game))
    workers = min(workers, steps)
    return [min(_STAGE_STEPS, -(-steps // workers))] * workers
