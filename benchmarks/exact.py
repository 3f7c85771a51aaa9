"""The exact engine against the C++ baseline, OpenSpiel and LiteEFG, as ratios from one run.

Times on one core are CPU seconds, with compiled code cached.
"""

import argparse
import contextlib
import importlib.util
import io
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest import mock

import pyspiel

from loveletter.exact.certify.response import bracket_of
from loveletter.exact.game.positions import list_positions
from loveletter.exact.train.stages import Trainer, untrained
from loveletter.openspiel import load
from loveletter.rules import Card, Game
from loveletter.solving.exact import solve
from loveletter.solving.runner import Runner, open_runner
from loveletter.tables.exact import SetUp

SET_UP = SetUp(Game(), (Card.GUARD, Card.PRIEST, Card.HANDMAID))
BASELINE_SCHEDULE = ["base:15", "1e-5:20", "4e-6:25!", "+1e-7:40!"]
SEVEN_CARDS = Game(deck=(2, 0, 0, 1, 2, 0, 1, 1), face_up=0)
MANY_SET_UPS = Game(deck=(4, 2, 1, 2, 1, 1, 1, 1), face_up=3)


def row(work: str, found: str, target: str) -> None:
    print(f"{work:40}{found}  (target: {target})", flush=True)


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def solved(game: Game, target_pp: float, face_up=None, runner: Runner | None = None) -> float:
    with tempfile.TemporaryDirectory() as folder:
        result = solve(game, Path(folder), target_pp, face_up=face_up, runner=runner)
    assert result.stopped_by == "target"
    return result.certificate.exploitability_pp


def run_baseline(path: Path) -> list[dict[str, float]]:
    """The figures of each stage. A source file is compiled first."""
    with tempfile.TemporaryDirectory() as folder:
        program = path.resolve()
        if path.suffix == ".cpp":
            program = Path(folder) / "baseline"
            flags = ["-O3", "-march=native", "-ffp-contract=fast", "-std=c++17"]
            subprocess.run(["g++", *flags, path, "-o", program], check=True)
        command = [program, ",".join(map(str, SET_UP.deck)), *BASELINE_SCHEDULE]
        lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    figure = re.compile(r"([a-z_]+) ([\d.]+)(?= |$)")
    return [{name: float(n) for name, n in figure.findall(line)} for line in lines.splitlines()]


def against_baseline(path: Path) -> None:
    """The baseline times itself by the clock, so this needs an idle machine."""
    _, _, third, last = run_baseline(path)
    ticks: list[float] = []
    trainer = Trainer(10**7, on_iteration=lambda: ticks.append(time.process_time()))
    played = untrained(list_positions([SET_UP.deck]))
    for threshold, iterations in ((2.0, 15), (1e-5, 20), (4e-6, 25)):
        ticks.clear()
        played = trainer.refined(played, threshold, iterations)
    ours, nodes = (ticks[-1] - ticks[0]) / (len(ticks) - 1), len(played.graph.nodes)
    theirs = third["ns_per_node_iteration"] * third["nodes"] / 1e9
    sizes = (
        f"{1e3 * ours:.0f} ms on {nodes:,} nodes, {1e3 * theirs:.0f} ms on {third['nodes']:,.0f}"
    )
    row("One CFR iteration", f"{ours / theirs:.2f} × the baseline's time: {sizes}", "1.15")

    ours, theirs = cpu_seconds(lambda: bracket_of(*played, is_table=True)), third["certify_s"]
    row("Both best responses", f"{ours / theirs:.2f} ×: {ours:.1f} s, {theirs:.1f} s", "1.15")

    reached: list[float] = []
    ours = cpu_seconds(lambda: reached.append(solved(Game(), 0.3, SET_UP.face_up)))
    theirs = last["total_s"] - third["certify_s"]
    times = (
        f"{reached[0]:.3f} pp in {ours:.0f} s, {last['exploitability_pp']:.3f} in {theirs:.0f} s"
    )
    row("Reaching 0.3 pp, certified", f"{ours / theirs:.2f} ×: {times}", "0.8")


def race(name: str, ours: float, step, error_pp, limit: float, target: str) -> None:
    """Only the other solver's iterations are timed: not its set-up, nor measuring its error."""
    spent, iterations, next_check = 0.0, 0, 0.0
    while True:
        spent, iterations = spent + cpu_seconds(step), iterations + 1
        if spent < next_check:
            continue
        started = time.process_time()
        error = error_pp()
        if error <= 0.1 or spent >= limit:
            break
        # Where measuring is slow, wait for the limit: the ratio is then only a lower bound.
        next_check = limit if time.process_time() - started > 1 else spent
    bound = "" if error <= 0.1 else "over "
    state = f"{error:.2f} pp after {iterations} iterations in {spent:.2f} s"
    row(
        f"0.1 pp on 7 cards, against {name}",
        f"{bound}{spent / ours:,.0f} × faster: {state}",
        target,
    )


def against_other_solvers(limit: float) -> None:
    ours = min(cpu_seconds(lambda: solved(SEVEN_CARDS, 0.1)) for _ in range(5))
    print(f"Ours reaches 0.1 pp on 7 cards, certified and stored, in {1e3 * ours:.0f} ms")
    game = load(SEVEN_CARDS)
    solver = pyspiel.CFRPlusSolver(game)

    def error_pp() -> float:
        return 50 * pyspiel.exploitability(game, solver.tabular_average_policy())

    race("OpenSpiel", ours, solver.evaluate_and_update_policy, error_pp, limit, "1,000 ×")
    if importlib.util.find_spec("LiteEFG") is None:
        print("LiteEFG is not installed, so its row is left out")
    else:
        against_liteefg(game, ours, limit)


def against_liteefg(game, ours: float, limit: float) -> None:
    import LiteEFG
    from LiteEFG.baselines import CFRplus

    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        with mock.patch.dict(os.environ, HOME=folder):  # where it writes out the game's tree
            started = time.process_time()
            environment = LiteEFG.OpenSpielEnv(game)
        graph = CFRplus.graph()
        environment.set_graph(graph)
    print(f"LiteEFG reads the game in {time.process_time() - started:.0f} s, which is not counted")

    def step() -> None:
        graph.update_graph(environment)
        environment.update_strategy(graph.current_strategy())

    def error_pp() -> float:
        return 25 * sum(environment.exploitability(graph.current_strategy(), "linear-avg-iterate"))

    race("LiteEFG", ours, step, error_pp, limit, "20 ×")


def two_workers(target_pp: float) -> None:
    """By the clock, from the start of the workers."""
    seconds = []
    for workers in (1, 2):
        started = time.monotonic()
        with open_runner(workers) as runner:
            solved(MANY_SET_UPS, target_pp, runner=runner)
        seconds.append(time.monotonic() - started)
    one, two = seconds
    row("Many set-ups, two workers", f"{one / two:.2f} × faster: {one:.0f} s, {two:.0f} s", "1.7")


def main() -> None:
    parts = ["baseline", "solvers", "workers"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, help="baseline.cpp, or the program built from it")
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    parser.add_argument("--limit", type=float, default=90, help="seconds for each other solver")
    options = parser.parse_args()
    solved(SEVEN_CARDS, 0.01)  # compiles, or loads the compiled code
    if "baseline" in options.only and options.baseline:
        against_baseline(options.baseline)
    if "solvers" in options.only:
        against_other_solvers(options.limit)
    if "workers" in options.only:
        two_workers(0.5)


if __name__ == "__main__":
    main()
