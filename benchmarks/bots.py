"""What a bot in another language costs, and what the arena gains from more cores.

Run from the repository's root, with Node.js: python -m benchmarks.bots
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from loveletter.engines.runner import usable_cores

PYTHON_BOT = "examples.my_bot:bot"
PROGRAM = "position:node examples/my_bot.js"


def timed(*arguments: str) -> tuple[float, Any]:
    command = [Path(sys.executable).with_name("loveletter"), *arguments, "--json"]
    start = time.perf_counter()
    output = subprocess.check_output(command, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start, json.loads(output)


def compare(title: str, shared: str, first: list[str], second: list[str]) -> None:
    """Each is run twice in turn, and the quicker run counts. Their results must be the same."""
    runs = [timed(*shared.split(), *each) for each in (first, second) * 2]
    if any(result != runs[0][1] for _, result in runs):
        sys.exit(f"{title}: the results differ")
    one, other = (min(seconds for seconds, _ in runs[place::2]) for place in (0, 1))
    print(f"{title}: {other:.1f} s over {one:.1f} s, a ratio of {other / one:.2f}")


def main() -> None:
    compare(
        "One full set-up, JavaScript over Python",
        "exploitability --face-up Guard,Priest,Handmaid",
        ["--policy", PYTHON_BOT],
        ["--policy", PROGRAM],
    )
    compare(
        f"The arena, {usable_cores()} workers over one",
        f"arena {PYTHON_BOT} uniform --rounds 10000 --seed 1",
        ["--workers", "1"],
        [],
    )


if __name__ == "__main__":
    main()
