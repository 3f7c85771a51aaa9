"""Making or improving the tables of any game, with the engine that serves it."""

import math
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from loveletter.errors import LoveLetterError
from loveletter.policies.coverage import coverage
from loveletter.rules import Card, Game
from loveletter.solving import exact, sampled
from loveletter.solving.runner import open_runner, usable_cores
from loveletter.tables.set_ups import select
from loveletter.tables.store import Store, user_folder

_DEFAULT_TARGET = 0.4


class Trained(NamedTuple):
    rounds: int
    """That the table has trained for, in this run and those before it."""
    certificate: None = None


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
) -> exact.Solved | Trained:
    """`loveletter solve`, with the options of the same names. `workers=None` is every core.

    `progress` may raise to stop it, and finished work is kept. `on_deserted` is called when the
    cluster is found to have no workers.
    """
    game = coverage(game or Game()).solved
    folder, cards = Path(out or user_folder()), None if face_up is None else tuple(face_up)
    start_from = Store.at(tables) if tables or not out else None
    if not (minutes > 0 and memory > 0):
        raise LoveLetterError("--minutes and --memory must be above zero")
    cores = workers or usable_cores()
    if coverage(game).engine == "sampled":
        if target is not None or cards:
            raise LoveLetterError(
                "this game is trained by sampling, as a whole and with no certificate: "
                "give --rounds or --minutes, not --target or face-up cards"
            )
        with open_runner(cores, scheduler, on_deserted) as runner:
            table = sampled.train(
                game,
                folder,
                rounds=rounds,
                seconds=60 * minutes if math.isfinite(minutes) else None,
                start_from=start_from,
                runner=runner,
                progress=progress,
            )
        return Trained(table.rounds)
    if rounds is not None:
        raise LoveLetterError("this game is solved exactly: give --target, not --rounds")

    workers = workers or max(1, min(cores, int(memory // 3)))
    workers = 1 if scheduler else min(workers, len(select(game, cards)))
    with open_runner(workers, scheduler, on_deserted) as runner:
        return exact.solve(
            game,
            folder,
            _DEFAULT_TARGET if target is None else target,
            face_up=cards,
            start_from=start_from,
            seconds=60 * minutes,
            memory=int(memory * 1e9 / workers),
            runner=runner,
            threads=threads or (1 if scheduler else cores // workers),
            progress=progress,
        )
