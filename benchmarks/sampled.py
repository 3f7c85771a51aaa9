"""The sampled engine against its targets. Every figure of strength is sampled.

With no argument it measures speed. The other parts take minutes each.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from unittest import mock

import pyspiel

from loveletter.bots.built_in import counting, uniform
from loveletter.bots.protocols import Policy, ask
from loveletter.engines.sampled.core.learning import practise, rounds_per_step
from loveletter.engines.sampled.solution import SampledSolution
from loveletter.engines.sampled.training import train
from loveletter.engines.solutions import Solutions
from loveletter.evaluation import arena
from loveletter.evaluation.exploitability import exploitability as measured
from loveletter.evaluation.searcher import LowerBound, responders_gain, subject_of
from loveletter.openspiel import load
from loveletter.openspiel.bots import ismcts
from loveletter.rules import Game, Move, Round, View

RELEASE = "6632465"
ROOT = Path(__file__).parent.parent
GAMES = [
    Game("classic", 2, face_up=0),
    *(Game("classic", players) for players in (3, 4)),
    *(Game("2019", players) for players in range(2, 7)),
]
_STEPS_FOR_TWO = 20_000


def row(game: Game, found: str) -> None:
    face_up = ", none face up" if game.players == 2 and not game.face_up else ""
    print(f"  {f'{game.edition.name}, {game.players} players{face_up}':34}{found}", flush=True)


def one_among(game: Game, one: Policy, rest: Policy, count: int, **options: Any) -> str:
    seats = [one, *[rest] * (game.players - 1)]
    score = arena.play(game, seats, count, seed=0, **options).scores[0]
    return (
        f"{100 * score.win:.2f}% ± {100 * score.standard_error:.2f} "
        f"({score.win * game.players:.3f} × even), "
        f"return {score.return_pp:+.2f} ± {score.return_error_pp:.2f} pp"
    )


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
    print("Training, in states a CPU second; neither side counts chance (target: 100 ×)")
    for game in (GAMES[0], Game("classic", 4), Game("2019", 6)):
        learner = practise(SampledSolution.load(game).table.learner(), game, 1, [0])
        started = time.process_time()
        moves = practise(learner, game, int(200 * effort) + 1, [0]).moves - learner.moves
        ours = moves / (time.process_time() - started)
        theirs = openspiel_moves_per_second(game, 2 * effort)
        row(game, f"{ours:,.0f} against OpenSpiel's MCCFR {theirs:,.0f}: {ours / theirs:.0f} ×")


_TIMER = """
import sys, time, numpy, loveletter
from loveletter.evaluation.rounds import play_rounds
from loveletter.policies import bots
from loveletter.rules import Game, Round

for line in sys.stdin:
    edition, players, name, count = line.split()
    game, seeds = Game(edition, int(players)), numpy.arange(int(count))
    started = time.process_time()
    if name == "advice":
        loveletter.advise(Round.shuffled(game, 0).view(0))
    else:
        play_rounds(game, [getattr(bots, name)] * game.players, seeds, 0 * seeds, ())
    print(time.process_time() - started, flush=True)
"""


def release(effort: float) -> None:
    print(f"Against commit {RELEASE}, in CPU time (targets: compiles in 1 ×, runs at 0.8 ×)")
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "solver"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        with timer(ROOT, folder) as ours, timer(Path(folder), folder) as theirs:

            def seconds(game: Game, name: str, count: int) -> list[float]:
                for each in (ours, theirs):
                    print(game.edition.name, game.players, name, count, file=each.stdin, flush=True)
                return [float(each.stdout.readline()) for each in (ours, theirs)]

            for name, what in (
                ("uniform", "simulator and players"),
                ("advice", "the rest of advice"),
            ):
                new, old = seconds(GAMES[2], name, 1)
                print(f"  compiling {what}: {new:.1f} s against {old:.1f} s, {new / old:.2f} ×")
            for game in (Game(), GAMES[2], GAMES[-1]):
                speeds = []
                for name, count in ("uniform", 4000), ("counting", 400):
                    runs = [seconds(game, name, math.ceil(count * effort)) for _ in range(61)]
                    speeds.append(f"{name} {statistics.median(o / n for n, o in runs):.2f} ×")
                row(game, f"rounds a second: {', '.join(speeds)}")


def timer(checkout: Path, cache: str) -> "subprocess.Popen[str]":
    settings = {"PYTHONPATH": str(checkout / "solver"), "LOVELETTER_CACHE": cache}
    command, pipe = [sys.executable, "-c", _TIMER], subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | settings)


def strength(effort: float) -> None:
    count = int(200_000 * effort)
    print("One table among counting bots (target: 1.06 × an even share)")
    for game in GAMES:
        row(game, one_among(game, SampledSolution.load(game), counting, count))
    print("One counting bot among tables (target: below an even share)")
    for game in GAMES:
        row(game, one_among(game, counting, SampledSolution.load(game), count // 2))
    print("Matches against three uniform bots (target: above 62.6%)")
    game = Game("classic", 4)
    row(game, one_among(game, SampledSolution.load(game), uniform, count // 10, matches=True))


def exploitability(effort: float) -> None:
    print("Lower bounds on the tables' exploitability")
    for game in GAMES:
        bound = responders_gain(subject_of(game, SampledSolution.load(game)), effort=effort, seed=0)
        row(game, bound_text(bound))


def calibration(effort: float, folder: Path | None) -> None:
    game = Game()
    print("This engine, trained as long as the bundled tables for two, against the exact solution")
    print("(target: loses 0.6 pp at most)")
    with tempfile.TemporaryDirectory() as scratch:
        rounds = _STEPS_FOR_TWO * rounds_per_step(game)
        ours = SampledSolution(train(game, folder or Path(scratch), rounds=rounds))
    row(game, one_among(game, ours, Solutions().for_game(game), int(40_000 * effort)))


def responder(effort: float) -> None:
    game = Game()
    print("The responder against counting (target: 70% of its exact exploitability)")
    bound = responders_gain(subject_of(game, counting), effort=effort, seed=0)
    row(game, bound_text(bound))
    exact = measured("counting", game, leaks=0).exploitability_pp
    share, error = bound.gain_pp / exact, bound.standard_error_pp / exact
    row(game, f"{share:.1%} ± {100 * error:.1f} of the exact {exact:.2f} pp")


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
    print("One ismcts with 1,000 simulations among tables (target: below an even share)")
    for game in (GAMES[0], Game("classic", 3)):
        solution, rounds = SampledSolution.load(game), math.ceil(120 * effort)
        bot = Reviewed(ismcts(1000, seed=0), solution)
        row(game, one_among(game, bot, solution, rounds, progress=bot.end_deal))
        gain, error = bot.mean_and_error()
        share = 1 / game.players + gain
        row(game, f"{100 * share:.2f}% ± {100 * error:.2f} by the worth of its moves")


def main() -> None:
    measures: list[Callable[[float], None]]
    measures = [training, release, strength, exploitability, responder, search]
    parts = {measure.__name__: measure for measure in measures}
    parts["calibration"] = lambda effort: calibration(effort, arguments.keep)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--effort", type=float, default=1, help="scales the work")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keeps the calibration's table")
    arguments = parser.parse_args()
    if not 0 < arguments.effort < math.inf:
        parser.error("--effort must be a positive number")
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    for name in arguments.parts or ["training"]:
        parts[name](arguments.effort)


if __name__ == "__main__":
    main()
