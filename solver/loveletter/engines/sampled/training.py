"""Training a table of the sampled engine, in stages that workers can share."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from loveletter.engines.container import TableError
from loveletter.engines.runner import Runner, run_all
from loveletter.engines.sampled import files
from loveletter.engines.sampled.core.learning import Learner, practise, rounds_per_step
from loveletter.engines.sampled.families import syllabus
from loveletter.engines.sampled.files import SampledTable
from loveletter.engines.store import NoTableError, Store, locked_for_solving
from loveletter.errors import LoveLetterError
from loveletter.rules import Game

DEFAULT_STEPS = 5000
_STAGE_STEPS = 200  # between one averaging of the workers' networks and the next
_SECONDS_BETWEEN_SAVES = 15


class TrainingProgress(NamedTuple):
    rounds: int
    """Played so far, in this run and those before it."""
    target: int | None
    seconds: float


def default_rounds(game: Game) -> int:
    """A few minutes on one core."""
    return DEFAULT_STEPS * rounds_per_step(game)


def train(
    game: Game,
    folder: Path,
    *,
    rounds: int | None = None,
    seconds: float | None = None,
    start_from: Store | None = None,
    runner: Runner | None = None,
    seed: int = 0,
    progress: Callable[[TrainingProgress], None] | None = None,
) -> SampledTable:
    """Trains the folder's table until it has played `rounds` in all, or `seconds` have passed.

    With neither, it plays `default_rounds`. It goes on from the folder's checkpoint, or from a
    better trained table there or in `start_from`. `progress` may raise to stop it: finished stages
    are kept.
    """
    if (rounds is not None and rounds < 1) or (seconds is not None and not seconds > 0):
        raise LoveLetterError("training needs a positive number of rounds and of seconds")
    game = game.without_house_rules
    if rounds is None and seconds is None:
        rounds = default_rounds(game)
    runner, started = runner or Runner(), time.monotonic()
    deadline = started + (seconds or math.inf)
    with locked_for_solving(folder):
        learner = _resume(game, folder, start_from)
        elapsed = saved = 0.0
        try:
            while learner.rounds < (rounds or math.inf) and elapsed < (seconds or math.inf):
                learner = _run_stage(game, learner, rounds, runner, seed, deadline)
                elapsed = time.monotonic() - started
                if elapsed - saved > _SECONDS_BETWEEN_SAVES:
                    _save(game, folder, learner)
                    saved = elapsed
                if progress:
                    progress(TrainingProgress(learner.rounds, rounds, elapsed))
        finally:
            if learner.rounds:
                _save(game, folder, learner)
        return files.read(folder / files.network_file(game), game)


def _resume(game: Game, folder: Path, start_from: Store | None) -> Learner:
    checkpoint = folder / files.checkpoint_name(game)
    try:
        learner = files.read_checkpoint(checkpoint, game) if checkpoint.exists() else Learner.new()
    except TableError as error:
        raise TableError(f"{error}; remove it to go on from the table") from None
    try:
        table = files.find_sampled_table(
            Store((folder, *(start_from.folders if start_from else ()))), game
        )
    except NoTableError:
        return learner
    return table.learner() if files.training_of(table) > files.training_of(learner) else learner


def _save(game: Game, folder: Path, learner: Learner) -> None:
    files.write_checkpoint(folder / files.checkpoint_name(game), game, learner)
    files.write(
        folder / files.network_file(game), game, learner.table, learner.rounds, learner.steps
    )


def _run_stage(
    game: Game, learner: Learner, rounds: int | None, runner: Runner, seed: int, deadline: float
) -> Learner:
    """Every worker goes on from the same learner, with rounds of its own."""
    workers, steps = runner.slots, _STAGE_STEPS
    if rounds is not None:
        left = math.ceil((rounds - learner.rounds) / rounds_per_step(game))
        workers = min(workers, left)
        steps = min(steps, math.ceil(left / workers))
    jobs = [(learner, syllabus(game), steps, (abs(seed), job)) for job in range(workers)]
    branches = dict(run_all(runner, practise, jobs, deadline))
    return learner.joined([branches[job] for job in range(workers)])
