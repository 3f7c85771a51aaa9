"""Works out the books of the bundled games, and removes those of games that are gone.

    python -m benchmarks.books [--all]

Only a book that is missing or from other tables is worked out, so a stopped run resumes. After a
change to the advice itself, use `--all`.
"""

import argparse
import time

from loveletter.coach.book import shelf
from loveletter.coach.book.openings import opening_book
from loveletter.engines.solutions import Solutions
from loveletter.engines.store import BUNDLED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--all", action="store_true", help="also those that are up to date")
    is_all, solutions = parser.parse_args().all, Solutions(BUNDLED)
    wanted = [*shelf.wanted(solutions)]
    for path in {*shelf.SHELF.glob("*.json")} - {
        shelf.path_of(*each, solutions) for each in wanted
    }:
        path.unlink()
    for game, face_up in wanted:
        if is_all or not shelf.stored_book(game, face_up, solutions):
            started = time.process_time()
            path = shelf.store(opening_book(game, face_up, solutions=solutions), solutions)
            print(f"Wrote {path.name} in {time.process_time() - started:.0f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
