"""Works out the books of the bundled games, and removes those of games that are gone.

    python -m benchmarks.books [GAME ...] [--again]

A game is named like `batman-2`, and without any, all are meant. Only what is missing or from other
tables is worked out, so a stopped run resumes. After a change to the advice itself, use `--again`.
"""

import argparse
import time
from collections.abc import Sequence

from loveletter.coach.book import shelf
from loveletter.coach.book.openings import opening_book, opening_views
from loveletter.engines.sampled import SampledSolution, first_moves
from loveletter.engines.solutions import Solutions
from loveletter.engines.store import BUNDLED
from loveletter.rules import Card, Game


def effort_for(game: Game) -> float:
    """Premium has three times the hands of any other game, and twice the work in each."""
    return 2 if game.edition.name == "premium" else 4


def has_first_moves(game: Game, face_up: Sequence[Card], solutions: Solutions) -> bool:
    """A sampled book of one set-up is made from them."""
    return len(face_up) == game.face_up and not solutions.coverage(game).has_certificate


def work_out(game: Game, face_up: Sequence[Card], solutions: Solutions, again: bool) -> None:
    solution, started, is_stale = solutions.for_game(game), time.process_time(), again
    effort = effort_for(game)
    if isinstance(solution, SampledSolution) and has_first_moves(game, face_up, solutions):
        views = opening_views(game, face_up)
        stored = first_moves.stored_valuation(views[0], solution.table.digest)
        if is_stale := again or not stored or stored.effort < effort:
            solution.store_first_moves(views, effort)
    if is_stale or not shelf.stored_book(game, face_up, solutions, effort=effort):
        book = opening_book(game, face_up, solutions=solutions, effort=effort)
        path = shelf.store(book, solutions)
        print(f"Wrote {path.name} in {time.process_time() - started:.0f} s of CPU", flush=True)


def main() -> None:
    solutions = Solutions(BUNDLED)
    wanted = {each: f"{each[0].edition.name}-{each[0].players}" for each in shelf.wanted(solutions)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", metavar="GAME")
    parser.add_argument("--again", action="store_true", help="also what is up to date")
    arguments = parser.parse_args()
    if unknown := {*arguments.games} - {*wanted.values()}:
        parser.error(f"{min(unknown)} is none of {', '.join(sorted({*wanted.values()}))}")
    kept = {shelf.path_of(*each, solutions) for each in wanted}
    kept |= {first_moves.path_of(*each) for each in wanted if has_first_moves(*each, solutions)}
    for path in {*shelf.SHELF.iterdir()} - kept:
        path.unlink()
    for (game, face_up), name in wanted.items():
        if name in arguments.games or not arguments.games:
            work_out(game, face_up, solutions, arguments.again)


if __name__ == "__main__":
    main()
