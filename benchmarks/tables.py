"""The sampled tables: how they are trained, how strong they are, and how far from an equilibrium.

Every figure is sampled, and ± is one standard error.
"""

import argparse
import itertools
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from benchmarks.manual import label, report
from loveletter.bots import built_in
from loveletter.bots.protocols import Policy
from loveletter.engines.sampled import files
from loveletter.engines.sampled.core.deviations import Rollouts, Search
from loveletter.engines.sampled.core.layout import PLAIN, READ_LAST, READER, READS_PLAY
from loveletter.engines.sampled.core.learning import Learner, practise
from loveletter.engines.sampled.core.lineup import Bot
from loveletter.engines.sampled.core.network import sharpened
from loveletter.engines.sampled.families import head_of, syllabus
from loveletter.engines.sampled.files import SampledTable
from loveletter.engines.sampled.solution import CompiledPolicy, SampledSolution
from loveletter.engines.store import BUNDLED, Store
from loveletter.evaluation import arena
from loveletter.evaluation.exploitability import exploitability
from loveletter.evaluation.rounds import self_play
from loveletter.evaluation.searcher import (
    LowerBound,
    Subject,
    regret,
    searchers_gain,
    subject_of,
)
from loveletter.kernels.rows import Floats
from loveletter.rules import Game, Round


class Course(NamedTuple):
    """One network, and the table sizes that take turns in training it."""

    edition: str
    sizes: tuple[int, ...]
    steps: int
    warmth: float
    """More lowers regret, and costs strength. Each is about the most that keeps a table's edge."""
    follows: str | None = None
    """The course from whose network it starts, as if that had taken `_FOLLOWERS_START` steps."""
    boldness: float = 1
    """Its table mixes less, and reads less into a move, by this factor. That pays against bots."""

    @property
    def games(self) -> list[Game]:
        return [head_of(Game(self.edition, players)) for players in self.sizes]

    def table_of(self, learner: Learner) -> Floats:
        weights = sharpened(learner.table, self.boldness)
        for readings in (weights[READ_LAST:READER], weights[READS_PLAY:PLAIN]):
            readings /= self.boldness
        return np.round(weights / _GRAIN) * _GRAIN + 0  # with no negative zeros


COURSES = {
    "classic": Course("classic", (3, 4), 60_000, 1.1),
    "classic for two": Course("classic", (2,), 50_000, 0.8, "classic"),
    "batman": Course("batman", (3, 4), 60_000, 1.9, "classic"),
    "batman for two": Course("batman", (2,), 80_000, 1.0, "batman", 1.3),
    "kanai": Course("kanai", (3, 4), 50_000, 0.7, "classic"),
    "kanai for two": Course("kanai", (2,), 50_000, 0.5, "kanai", 1.3),
    "premium": Course("premium", (5, 6, 7, 8, 3, 4), 70_000, 1.9),
    "premium for two": Course("premium", (2,), 40_000, 0.8, "premium"),
    "2019": Course("2019", (3, 4), 80_000, 1.6),
    "2019 for two": Course("2019", (2,), 400_000, 1.2, "2019"),
    "2019 for five or six": Course("2019", (5, 6), 40_000, 1.5, "2019"),
    "hobbit": Course("hobbit", (3, 4), 60_000, 0.8),
    "hobbit for two": Course("hobbit", (2,), 80_000, 0.45, "hobbit"),
}
_FOLLOWERS_START = 1000
_STAGE = 2000  # steps between checkpoints
_GRAIN = 1 / 128  # Weights rounded to this play as well, and pack into half the room.


def train(folder: Path, effort: float, only: str) -> None:
    """It goes on from the checkpoints in the folder."""
    for name, course in COURSES.items():
        if only in name:
            learner = learnt(folder, name, effort)
            weights = course.table_of(learner)
            for game in course.games:
                path = folder / files.network_file(game)
                files.write(path, game, weights, learner.rounds, learner.steps)
            print(f"{name}: {learner.rounds:,} rounds", flush=True)


def learnt(folder: Path, name: str, effort: float) -> Learner:
    course, path = COURSES[name], folder / "courses" / f"{name}.checkpoint"
    games, learner = [each for game in course.games for each in syllabus(game)], Learner.new()
    if path.exists():
        learner = files.read_checkpoint(path, course.games[0])
    elif course.follows:
        learner, start = learnt(folder, course.follows, effort), _FOLLOWERS_START
        learner = replace(learner, steps=start, critics_steps=start)
    while (left := math.ceil(effort * course.steps) - learner.steps) > 0:
        learner = practise(learner, games, min(left, _STAGE), [0], warmth=course.warmth)
        files.write_checkpoint(path, course.games[0], learner)
    return learner


def tables_in(folder: Path, only: str) -> Iterator[SampledTable]:
    store = Store((folder,))
    if not (names := [name for name in store.names("sampled") if only in name]):
        raise SystemExit(f"{folder / 'sampled'} has no such table")
    yield from (files.read(folder / name) for name in names)


def share(
    game: Game, one: Policy, rest: Policy, rounds: float, **options: Any
) -> tuple[float, float]:
    """Of the rounds, with its standard error."""
    seats = [one, *[rest] * (game.players - 1)]
    score = arena.play(game, seats, math.ceil(rounds), seed=0, **options).scores[0]
    return score.win, score.standard_error


def in_pp(found: LowerBound) -> str:
    return f"{found.gain_pp:.1f} ± {found.standard_error_pp:.1f}"


def among(*bots: Bot) -> Callable[[SampledTable, float], str]:
    def measure(table: SampledTable, effort: float) -> str:
        one, rounds = SampledSolution(table), 100_000 * effort
        shares = (share(table.game, one, CompiledPolicy(bot), rounds) for bot in bots)
        return "{:.3f} ± {:.3f}".format(*(each * table.game.players for each in min(shares)))

    return measure


def gain_of(rival: Callable[..., LowerBound]) -> Callable[[SampledTable, float], str]:
    return lambda table, effort: in_pp(
        rival(subject_of(table.game, SampledSolution(table)), effort=effort, seed=0)
    )


MEASURES: dict[str, Callable[[SampledTable, float], str]] = {
    "strength": among(Bot.COUNTING),
    "held-out": among(Bot.NOVICE, Bot.ATTACKER),
    "searcher": gain_of(searchers_gain),
    "regret": gain_of(regret),
}
"""Each is a column of the manual's table."""


_CALIBRATED = Game(), Game(ties="all"), Game("batman"), Game("kanai")


def calibrate(effort: float) -> None:
    """The searcher against policies whose exploitability is known exactly."""
    for game, name in itertools.product(_CALIBRATED, ("uniform", "counting")):
        face_up = game.cards[0], game.cards[1], game.cards[3]
        exact = exploitability(name, game, face_up=face_up, leaks=0).exploitability_pp
        subject = subject_of(game, built_in.BY_NAME[name], face_up=face_up)
        found = searchers_gain(subject, effort=effort, seed=0)
        share = f"{found.gain_pp / exact:.0%} ± {100 * found.standard_error_pp / exact:.0f}"
        cells = {"Exact, pp": f"{exact:.2f}", "Found, pp": in_pp(found), "Share": share}
        report("sampled-tables", "calibration", f"`{name}` in {label(game)}", cells)


def imitation(effort: float, only: str) -> None:
    """Our own bots as a user's, of which the searcher knows only their answers."""
    for game, name in itertools.product(
        (Game("2019", 2), Game("classic", 4)), ("counting", "table")
    ):
        if only in (title := f"`{name}` in {label(game)}"):
            bot = built_in.BY_NAME.get(name) or SampledSolution.load(game)
            own = subject_of(game, bot)
            wrapped = subject_of(game, SimpleNamespace(choose=bot.choose), seed=0)
            found = [searchers_gain(each, effort=effort, seed=0) for each in (own, wrapped)]
            cells = {
                "Built in, pp": in_pp(found[0]),
                "Wrapped, pp": in_pp(found[1]),
                "Likeness": f"{found[1].likeness:.0%}",
                "Move by move": move_by_move(own, wrapped, effort),
            }
            report("bots", "imitation", title, cells)


def move_by_move(own: Subject, wrapped: Subject, effort: float) -> str:
    """The ratio of the two searchers' gains, in the same positions and deals of self-play."""
    game, rng, gains = own.game, random.Random(0), []
    real, imitated = (Rollouts(game, each.player, 0) for each in (own, wrapped))
    while len(gains) < 2000 * effort:
        for round in self_play(own.policy, Round.shuffled(game, rng), rng):
            if len(round.legal_moves) > 1:
                view = round.view(round.to_move)
                search, mix = Search(view, real), own.policy.choose(view)
                moves, deals = (
                    (search.best(mix), Search(view, imitated, True).best(mix)),
                    search.deal(),
                )
                gain = {
                    move: sum(real.gains(deals, view.seat, search.code_of, {move: 1}, mix).values())
                    for move in dict.fromkeys(filter(None, moves))
                }
                gains.append([gain.get(move, 0) for move in moves])
    ours, theirs = np.transpose(gains)
    ratio = theirs.sum() / ours.sum()
    return f"{ratio:.2f} ± {(theirs - ratio * ours).std() / ours.mean() / len(ours) ** 0.5:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=[*MEASURES, "calibrate", "imitation", "train"])
    parser.add_argument("--effort", type=float, default=1, help="scales the work")
    parser.add_argument("--tables", type=Path, metavar="DIR", help="to measure, or to train into")
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="in the name of a table or a course"
    )
    arguments = parser.parse_args()
    if not 0 < arguments.effort < math.inf:
        parser.error("--effort must be a positive number")
    if "train" in arguments.parts and not arguments.tables:
        parser.error("train needs --tables")
    for part in arguments.parts:
        if part == "train":
            train(arguments.tables, arguments.effort, arguments.only)
        elif part == "calibrate":
            calibrate(arguments.effort)
        elif part == "imitation":
            imitation(arguments.effort, arguments.only)
        else:
            for table in tables_in(arguments.tables or BUNDLED, arguments.only):
                found = {part.capitalize(): MEASURES[part](table, arguments.effort)}
                report("sampled-tables", "tables", label(table.game), found)


if __name__ == "__main__":
    main()
