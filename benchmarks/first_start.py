"""The first start to serving, with nothing compiled, against that of the last release.

Run it in a git checkout. Both versions use this environment's libraries.
"""

import argparse
import os
import resource
import subprocess
import tempfile
from pathlib import Path

from benchmarks.manual import against_target
from benchmarks.servers import running

ROOT = Path(__file__).parents[1]
RELEASE = "00ffae5"
SOURCES = "solver", "server"


def processor_seconds() -> float:
    """Of the child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def first_start(name: str, checkout: Path) -> tuple[float, float]:
    """In seconds: on the clock, and of the processor."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(str(checkout / source) for source in SOURCES),
            "LOVELETTER_CACHE": f"{empty}/cache",
            "LOVELETTER_HOME": f"{empty}/home",
        }
        before = processor_seconds()
        with running(environment=environment) as server:
            pass
    clock, processor = server.seconds_to_serve, processor_seconds() - before
    print(f"{name:16}{clock:6.1f} s, and {processor:.1f} s of the processor", flush=True)
    return clock, processor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default=RELEASE, metavar="COMMIT")
    commit = parser.parse_args().against
    with tempfile.TemporaryDirectory() as release:
        archive = subprocess.check_output(["git", "archive", commit, *SOURCES], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
        theirs = first_start(commit, Path(release))
    clock, processor = (a / b for a, b in zip(first_start("This code", ROOT), theirs, strict=True))
    found = f"{clock:.2f} × on the clock, {processor:.2f} × the processor's time"
    against_target("service", "The first start, against the release", found, "1 ×")


if __name__ == "__main__":
    main()
