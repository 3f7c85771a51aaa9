"""Plots exploitability against time and size, as one solve is given ever tighter targets."""

import argparse
import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, NullFormatter

from benchmarks.manual import report
from loveletter.engines.exact.solving import solve_to_target
from loveletter.rules import Card, Game

TARGETS = {
    "Priest,Baron,Princess": (6, 3, 1.5, 0.8),
    "Guard,Priest,Handmaid": (1.5, 0.8, 0.4, 0.2, 0.1),
}


class Point(NamedTuple):
    pp: float
    seconds: float
    """On one core, from the start, with each certificate on the way."""
    megabytes: float


def descend(face_up: str, targets: tuple[float, ...]) -> list[Point]:
    cards, points, started = list(map(Card, face_up.split(","))), [], time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        for target in targets:
            (table,) = solve_to_target(Game(), Path(folder), target, face_up=cards).set_ups
            seconds = time.process_time() - started
            points.append(Point(table.certificate.exploitability_pp, seconds, table.size / 1e6))
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e6)
            print(f"{face_up}: {points[-1]}, {table.nodes:,} nodes, peak so far {gigabytes:.1f} GB")
    errors, *costs = np.log(points).T
    time_power, size_power = (-np.polyfit(errors[-3:], cost[-3:], 1)[0] for cost in costs)
    cells = {
        "Reached": f"{points[-1].pp:.3f} pp",
        "Time on one core": f"{points[-1].seconds:.0f} s",
        "Table": f"{points[-1].megabytes:.2f} MB",
        "Half the error takes": f"{2**time_power:.1f} × the time, {2**size_power:.1f} × the size",
    }
    report("solution", "convergence", face_up.replace(",", ", "), cells)
    return points


def plot(curves: dict[str, list[Point]], path: Path) -> None:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    by_time, by_size = figure.subplots(1, 2, sharey=True)
    for (face_up, points), marker in zip(curves.items(), "so", strict=True):
        errors, seconds, megabytes = zip(*points, strict=True)
        by_time.loglog(seconds, errors, marker=marker, label=face_up.replace(",", ", "))
        by_size.loglog(megabytes, errors, marker=marker)
    by_time.set(xlabel="Seconds on one core", ylabel="Exact exploitability, pp")
    by_size.set(xlabel="Size of the table, MB")
    for axis in (by_time.xaxis, by_time.yaxis, by_size.xaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter(FormatStrFormatter("%g"))
        axis.set_minor_formatter(NullFormatter())
    for panel in (by_time, by_size):
        panel.grid(alpha=0.3)
    figure.legend(title="Face up", loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("docs/images/convergence.png"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:  # compiles, or loads the compiled code
        for target in (1, 0.01):
            solve_to_target(Game(deck=(2, 0, 0, 1, 2, 0, 1, 1), face_up=0), Path(folder), target)
    plot({face_up: descend(face_up, targets) for face_up, targets in TARGETS.items()}, options.out)


if __name__ == "__main__":
    main()
