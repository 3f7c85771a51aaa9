"""Are the beliefs in an export right as often as they say? python examples/calibration.py FILE"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean


def calibration(path: Path) -> list[tuple[float, float, int]]:
    """For each fifth of the scale: the mean belief, how often the card was held, and the cases."""
    bins = defaultdict(list)
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            for each in json.loads(line)["beliefs"]:
                bins[min(4, int(5 * each["belief"]))].append((each["belief"], each["held"]))
    return [
        (fmean(belief for belief, _ in cases), fmean(held for _, held in cases), len(cases))
        for _, cases in sorted(bins.items())
    ]


if __name__ == "__main__":
    for believed, held, cases in calibration(Path(sys.argv[1])):
        print(f"believed {believed:4.0%}, held {held:4.0%} of {cases:,} times")
