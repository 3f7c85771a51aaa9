"""The exact engine against the last release, a C++ baseline, OpenSpiel and LiteEFG.

Each figure is a ratio from one run. Times on one core are CPU seconds, with compiled code cached.
`--avx2` compiles every program for a processor that has no AVX-512.
"""

import argparse
import contextlib
import importlib.util
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import pyspiel

from benchmarks.manual import against_target
from loveletter.engines.exact.core.cfr import Sweeper
from loveletter.engines.exact.core.response import bracket_of
from loveletter.engines.exact.core.training import Played, Trainer, alternating, at_rest, untrained
from loveletter.engines.exact.set_ups import SetUp
from loveletter.engines.exact.solving import solve_to_target
from loveletter.engines.runner import Runner, open_runner
from loveletter.openspiel import load
from loveletter.rules import Card, Game

RELEASE = "00ffae5"
ROOT = Path(__file__).parent.parent
AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx,+avx2,+fma,+bmi,+bmi2,+lzcnt,+popcnt,+movbe,+f16c,+sse4.2",
}
HARD, HARD_TARGET_PP = "Priest,Baron,Princess", 1.0
SET_UP = SetUp(Game(), (Card.GUARD, Card.PRIEST, Card.HANDMAID))
BASELINE_SCHEDULE = ["base:15", "1e-5:20", "4e-6:25!", "+1e-7:40!"]
SEVEN_CARDS = Game(deck=(2, 0, 0, 1, 2, 0, 1, 1), face_up=0)
MANY_SET_UPS = Game(deck=(4, 2, 1, 2, 1, 1, 1, 1), face_up=3)


def row(work: str, found: str, target: str) -> None:
    against_target("exact", work, found, target)


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def solved(game: Game, target_pp: float, face_up=None, runner: Runner | None = None) -> float:
    with tempfile.TemporaryDirectory() as folder:
        result = solve_to_target(game, Path(folder), target_pp, face_up=face_up, runner=runner)
    assert result.stopped_by == "target"
    return result.certificate.exploitability_pp


def run_baseline(path: Path, stages: int) -> list[dict[str, float]]:
    """The figures of each stage. A source file is compiled first."""
    with tempfile.TemporaryDirectory() as folder:
        program = path.resolve()
        if path.suffix == ".cpp":
            program = Path(folder) / "baseline"
            processor = os.environ.get("NUMBA_CPU_NAME", "native")
            flags = ["-O3", f"-march={processor}", "-ffp-contract=fast", "-std=c++17"]
            subprocess.run(["g++", *flags, path, "-o", program], check=True)
        command = [program, ",".join(map(str, SET_UP.deck)), *BASELINE_SCHEDULE[:stages]]
        lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    figure = re.compile(r"([a-z_]+) ([\d.]+)(?= |$)")
    return [{name: float(n) for name, n in figure.findall(line)} for line in lines.splitlines()]


def trained() -> Played:
    """As the baseline's first three stages leave it."""
    played = untrained(SET_UP.positions())
    for threshold, iterations in ((2.0, 15), (1e-5, 20), (4e-6, 25)):
        played = Trainer(10**7).refined(played, threshold, iterations)
    return played


def iteration_seconds(played: Played) -> float:
    sweeper, parts = Sweeper(played.graph, at_rest(played)), alternating(np.arange(1, 21), 0.001)
    return cpu_seconds(lambda: sweeper.run(parts)) / 20


def against_baseline(path: Path) -> None:
    """The baseline times itself by the clock, so this needs an idle machine."""
    *_, third = run_baseline(path, 3)
    played = trained()
    ours, nodes = iteration_seconds(played), len(played.graph.nodes)
    theirs = third["ns_per_node_iteration"] * third["nodes"] / 1e9
    sizes = (
        f"{1e3 * ours:.0f} ms on {nodes:,} nodes, {1e3 * theirs:.0f} ms on {third['nodes']:,.0f}"
    )
    row("One CFR iteration, against C++", f"{ours / theirs:.2f} ×: {sizes}", "0.8")

    ours, theirs = cpu_seconds(lambda: bracket_of(*played, is_table=True)), third["certify_s"]
    times = f"{ours:.1f} s, {theirs:.1f} s"
    row("Both best responses, against C++", f"{ours / theirs:.2f} ×: {times}", "0.9")


def whole_solve_against_baseline(path: Path) -> None:
    *_, third, last = run_baseline(path, 4)
    reached: list[float] = []
    ours = cpu_seconds(lambda: reached.append(solved(Game(), 0.3, SET_UP.face_up)))
    theirs = last["total_s"] - third["certify_s"]
    times = (
        f"{reached[0]:.3f} pp in {ours:.0f} s, {last['exploitability_pp']:.3f} in {theirs:.0f} s"
    )
    row("Reaching 0.3 pp, against C++", f"{ours / theirs:.2f} ×: {times}", "0.8")


class Run(NamedTuple):
    cpu_seconds: float
    reached_pp: float
    peak_memory: float


def solve_with(checkout: Path, *options: str) -> Run:
    """A whole `loveletter solve`, from nothing and on one core."""
    environment = os.environ | {"PYTHONPATH": str(checkout / "solver")}
    with tempfile.TemporaryDirectory() as folder:
        command = [Path(sys.executable).with_name("loveletter"), "solve", *options, "--out", folder]
        command += ["--workers", "1", "--threads", "1", "--json"]
        solve = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
        reached = json.load(solve.stdout)["exploitability_pp"]
        *_, usage = os.wait4(solve.pid, 0)
    return Run(usage.ru_utime + usage.ru_stime, reached, usage.ru_maxrss)


def hard_solve_with(checkout: Path) -> Run:
    """After a tiny solve, which compiles the code."""
    solve_with(checkout, "--deck", "2,0,0,1,2,0,1,1", "--face-up", "none", "--target", "0.01")
    return solve_with(checkout, "--face-up", HARD, "--target", str(HARD_TARGET_PP))


def against_release() -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "solver"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        old, new = hard_solve_with(Path(folder)), hard_solve_with(ROOT)
    times = ", ".join(f"{run.reached_pp:.3f} pp in {run.cpu_seconds:.0f} s" for run in (new, old))
    ratio = new.cpu_seconds / old.cpu_seconds
    row("The hard set-up, against the release", f"{ratio:.2f} ×: {times}", "0.7")
    row("Its peak memory", f"{new.peak_memory / old.peak_memory:.2f} ×", "1")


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
    parts = ["release", "baseline", "baseline-solve", "solvers", "workers"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, help="baseline.cpp, or the program built from it")
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    parser.add_argument("--limit", type=float, default=90, help="seconds for each other solver")
    parser.add_argument("--avx2", action="store_true")
    options = parser.parse_args()
    if options.avx2 and not AVX2.items() <= os.environ.items():
        os.execve(sys.executable, sys.orig_argv, os.environ | AVX2)  # Numba reads these on import
    solved(SEVEN_CARDS, 0.01)  # compiles, or loads the compiled code
    if "release" in options.only:
        against_release()
    if "baseline" in options.only and options.baseline:
        against_baseline(options.baseline)
    if "baseline-solve" in options.only and options.baseline:
        whole_solve_against_baseline(options.baseline)
    if "solvers" in options.only:
        against_other_solvers(options.limit)
    if "workers" in options.only:
        two_workers(0.5)


if __name__ == "__main__":
    main()
