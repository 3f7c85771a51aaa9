"""The sampled engine against its targets. Every figure of strength is sampled.

With no argument it measures speed. The other parts take minutes each.
"""

import argparse
import math
import statistics
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from unittest import mock

import pyspiel

from benchmarks.manual import against_target, label, report
from benchmarks.tables import COURSES, share
from loveletter.bots.built_in import counting
from loveletter.bots.protocols import Policy, ask
from loveletter.engines.sampled.core.learning import practise, rounds_per_step
from loveletter.engines.sampled.solution import SampledSolution
from loveletter.engines.sampled.training import DEFAULT_STEPS, train
from loveletter.engines.solutions import Solutions
from loveletter.evaluation.exploitability import exploitability as measured
from loveletter.evaluation.searcher import LowerBound, responders_gain, subject_of
from loveletter.openspiel import load
from loveletter.openspiel.bots import ismcts
from loveletter.rules import Game, Move, Round, View

NONE_FACE_UP = Game("classic", 2, face_up=0)


def row(game: Game, found: str) -> None:
    print(f"  {label(game):34}{found}", flush=True)


def bound_text(bound: LowerBound) -> str:
    return f"a responder gains {bound.gain_pp:.2f} ± {bound.standard_error_pp:.2f} pp"


def openspiel_moves_per_second(game: Game, seconds: float) -> float:
    registered = load(game)
    solver, moves, apply = pyspiel.OutcomeSamplingMCCFRSolver(registered), 0, Round.apply

    def counted(round: Round, move: Move) -> Round:
        nonlocal moves
        moves += 1
        return apply(round, move)

    with mock.patch.object(Round, "apply", counted):
        started = time.process_time()
        while (spent := time.process_time() - started) < seconds:
            solver.run_iteration()
    return moves / spent


def training(effort: float) -> None:
    """In states a CPU second. Neither side counts chance."""
    for game in (NONE_FACE_UP, Game("classic", 4), Game("2019", 6)):
        learner = practise(SampledSolution.load(game).table.learner(), game, 1, [0])
        started = time.process_time()
        moves = practise(learner, game, int(200 * effort) + 1, [0]).moves - learner.moves
        ours = moves / (time.process_time() - started)
        theirs = openspiel_moves_per_second(game, 2 * effort)
        found = f"{ours / theirs:.0f} ×: {ours:,.0f} against {theirs:,.0f}"
        against_target("sampled", label(game), found, "100 ×")


def calibration(effort: float, folder: Path | None) -> None:
    """A network trained from nothing, against the exact solution."""
    game = Game()
    for steps in (DEFAULT_STEPS, COURSES["classic for two"].steps):
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(folder or scratch, str(steps))
            ours = SampledSolution(train(game, out, rounds=steps * rounds_per_step(game)))
        win, error = share(game, ours, Solutions().for_game(game), int(40_000 * effort))
        lost = f"{50 - 100 * win:.2f} ± {100 * error:.2f}"
        report("sampled-tables", "against_exact", f"{steps:,}", {"Loses, pp a round": lost})


def responder(effort: float) -> None:
    game = Game()
    print("The responder against counting (target: 70% of its exact exploitability)")
    bound = responders_gain(subject_of(game, counting), effort=effort, seed=0)
    row(game, bound_text(bound))
    exact = measured("counting", game, leaks=0).exploitability_pp
    found, error = bound.gain_pp / exact, bound.standard_error_pp / exact
    row(game, f"{found:.1%} ± {100 * error:.1f} of the exact {exact:.2f} pp")


class Reviewed:
    """Adds up what a bot's moves cost against the table's, which is far less noisy than wins."""

    def __init__(self, policy: Policy, solution: SampledSolution) -> None:
        self.policy, self.solution = policy, solution
        self.gain = 0.0
        self._by_deal: list[float] = []

    def choose(self, view: View) -> Mapping[Move, float]:
        mix = ask(self.policy, view)
        moves = self.solution.analyse(view, rivals="solver", search=False, also=mix).moves
        self.gain += sum((mix.get(m.move, 0) - m.probability) * m.win for m in moves)
        return mix

    def end_deal(self, _: float) -> None:
        self._by_deal.append(self.gain / self.solution.game.players)
        self.gain = 0.0

    def mean_and_error(self) -> tuple[float, float]:
        gains = self._by_deal
        return statistics.mean(gains), statistics.stdev(gains) / len(gains) ** 0.5


def search(effort: float) -> None:
    """One `ismcts` with 1,000 simulations among tables."""
    for game in (NONE_FACE_UP, Game("classic", 3)):
        solution, rounds = SampledSolution.load(game), math.ceil(120 * effort)
        bot = Reviewed(ismcts(1000, seed=0), solution)
        win, win_error = share(game, bot, solution, rounds, progress=bot.end_deal)
        won = f"{win:.1%} ± {100 * win_error:.1f}"
        gain, error = bot.mean_and_error()
        valued = f"{1 / game.players + gain:.1%} ± {100 * error:.1f}"
        cells = {"Won": won, "By the value of its moves": valued}
        report("sampled-engine", "ismcts", label(game), cells)


def main() -> None:
    measures: list[Callable[[float], None]]
    measures = [training, responder, search]
    parts = {measure.__name__: measure for measure in measures}
    parts["calibration"] = lambda effort: calibration(effort, arguments.keep)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--effort", type=float, default=1, help="scales the work")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keeps the calibration's tables")
    arguments = parser.parse_args()
    if not 0 < arguments.effort < math.inf:
        parser.error("--effort must be a positive number")
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    for name in arguments.parts or ["training"]:
        parts[name](arguments.effort)


if __name__ == "__main__":
    main()
