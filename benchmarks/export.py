"""An export's size and memory, and whether the beliefs in it are right as often as they say."""

import math
import resource
import sys
import tempfile
from pathlib import Path

from benchmarks.bots import loveletter
from benchmarks.manual import report
from examples.calibration import calibration

ROUNDS = 5000


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "rounds.jsonl"
        rows = loveletter("export", str(file), f"--rounds={ROUNDS}", "--seed=1")["rows"]
        size, bins = file.stat().st_size, calibration(file)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = unit * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    cells = {
        "Rows": f"{rows:,}",
        "File, MB": f"{size / 1e6:.0f}",
        "Memory, MB": f"{peak / 1e6:.0f}",
    }
    report("data", "size", f"{ROUNDS:,}", cells)
    for believed, held, cases in bins:
        start, error = 20 * min(4, int(5 * believed)), math.sqrt(held * (1 - held) / cases)
        cells = {
            "Believed, %": f"{100 * believed:.1f}",
            "Held, %": f"{100 * held:.1f} ± {100 * error:.1f}",
            "Cases": f"{cases:,}",
        }
        report("data", "calibration", f"{start} to {start + 20}%", cells)


if __name__ == "__main__":
    main()
