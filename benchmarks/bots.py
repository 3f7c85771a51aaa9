"""What a bot in another language costs, and what the arena gains from more cores.

It needs Node.js. The arena's figure goes by the clock, so it needs an idle machine too.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.manual import report
from loveletter.engines.runner import usable_cores

PYTHON_BOT = "examples.my_bot:bot"
PROGRAM = "position:node examples/my_bot.js"


def loveletter(*arguments: str) -> Any:
    command = [Path(sys.executable).with_name("loveletter"), *arguments, "--json"]
    return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))


def processor_time() -> float:
    """Of the processes that this one has started, and theirs."""
    return os.times().children_user + os.times().children_system


def compare(
    title: str, clock: Callable[[], float], shared: str, first: list[str], second: list[str]
) -> None:
    """Each is run twice in turn, and the quicker run counts. Their results must be the same."""
    seconds, results = [], []
    for each in (first, second) * 2:
        started = clock()
        results.append(loveletter(*shared.split(), *each))
        seconds.append(clock() - started)
    if any(result != results[0] for result in results):
        sys.exit(f"{title}: the results differ")
    one, other = min(seconds[::2]), min(seconds[1::2])
    cells = {"Seconds": f"{other:.1f} against {one:.1f}", "Ratio": f"{other / one:.2f}"}
    report("bots", "speed", title, cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["program", "arena"])
    only = parser.parse_args().only
    if only != "arena":
        compare(
            "Processor time for one set-up's exact figure: JavaScript against Python",
            processor_time,
            "exploitability --face-up Guard,Priest,Handmaid",
            ["--policy", PYTHON_BOT],
            ["--policy", PROGRAM],
        )
    if only != "program":
        compare(
            f"10,000 rounds in the arena: {usable_cores()} workers against one",
            time.perf_counter,
            f"arena {PYTHON_BOT} uniform --rounds 10000 --seed 1",
            ["--workers", "1"],
            [],
        )


if __name__ == "__main__":
    main()
