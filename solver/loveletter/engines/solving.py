"""Making or improving the tables of any game, with the engine that serves it."""

import math
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from loveletter.engines.exact import Solved, is_certified_exactly, obstacle, select, solve_to_target
from loveletter.engines.runner import open_runner, usable_cores
from loveletter.engines.sampled import train
from loveletter.engines.store import Store, user_folder
from loveletter.errors import LoveLetterError
from loveletter.rules import Card, Game

_DEFAULT_TARGET, _WITH_MANY_CARDS = 0.4, 2.0


class Trained(NamedTuple):
    rounds: int
    """That the table has trained for, in this run and those before it."""
    certificate: None = None


def is_trained(game: Game, rounds: int | None) -> bool:
    """Whether `solve` trains a network for it. If not, it makes exact tables."""
    return rounds is not None or obstacle(game) is not None


def solve(
    game: Game | None = None,
    *,
    target: float | None = None,
    rounds: int | None = None,
    face_up: Iterable[Card] | None = None,
    out: str | os.PathLike[str] | None = None,
    tables: str | os.PathLike[str] | None = None,
    minutes: float = math.inf,
    memory: float = 12,
    workers: int | None = 1,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Any], None] = lambda _: None,
    on_deserted: Callable[[], None] = lambda: None,
) -> Solved | Trained:
    """`loveletter solve`, with the options of the same names. `workers=None` is every core.

    `progress` may raise to stop it, and finished work is kept. `on_deserted` is called when the
    cluster is found to have no workers.
    """
    game = game or Game()
    folder, cards = Path(out or user_folder()), None if face_up is None else tuple(face_up)
    start_from = Store.at(tables) if tables or not out else None
    if not (minutes > 0 and memory > 0):
        raise LoveLetterError("--minutes and --memory must be above zero")
    cores = workers or usable_cores()
    if is_trained(game, rounds):
        if target is not None or cards:
            raise LoveLetterError(
                f"{obstacle(game) or '--rounds is given'}, so this game is trained by sampling, "
                "as a whole and with no certificate: leave out --target and any face-up cards"
            )
        with open_runner(cores, scheduler, on_deserted) as runner:
            table = train(
                game.without_house_rules,
                folder,
                rounds=rounds,
                seconds=60 * minutes if math.isfinite(minutes) else None,
                start_from=start_from,
                runner=runner,
                progress=progress,
            )
        return Trained(table.rounds)

    usual_target = _DEFAULT_TARGET if is_certified_exactly(game) else _WITH_MANY_CARDS
    workers = workers or max(1, min(cores, int(memory // 3)))
    workers = 1 if scheduler else min(workers, len(select(game, cards)))
    with open_runner(workers, scheduler, on_deserted) as runner:
        return solve_to_target(
            game,
            folder,
            usual_target if target is None else target,
            face_up=cards,
            start_from=start_from,
            seconds=60 * minutes,
            memory=int(memory * 1e9 / workers),
            runner=runner,
            threads=threads or (1 if scheduler else cores // workers),
            progress=progress,
        )
