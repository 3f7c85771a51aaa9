"""Books worked out ahead for the bundled games, so that each opens at once.

A stored book is the one that the default options give. It names the tables that it came from, and
is passed over when others are in use.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from loveletter._files import FileError
from loveletter.coach.book.openings import (
    Book,
    Opening,
    Results,
    Share,
    book_move,
    book_of,
    opening_book,
    tallies_from,
)
from loveletter.coach.storage import reading_document, write_document
from loveletter.engines.analysis import checked_effort
from loveletter.engines.exact import find_exact_table, set_ups_of
from loveletter.engines.match_odds import Ending
from loveletter.engines.sampled import find_sampled_table, network_file
from loveletter.engines.solutions import Coverage, Solutions, default_solutions
from loveletter.engines.store import BUNDLED, NoTableError
from loveletter.rules import Card, Game, Play, Ties

SHELF = BUNDLED / "books"

_KIND = "book"
_DIGITS = 5


def book_for(
    game: Game,
    face_up: Sequence[Card] | None = None,
    *,
    solutions: Solutions | None = None,
    progress: Callable[[int, int], None] | None = None,
    rivals: str | None = None,
    search: bool | None = None,
    effort: float = 1.0,
) -> Book:
    """As `opening_book`, but from the shelf if it is there, at that effort or more."""
    solutions = solutions or default_solutions()
    return stored_book(game, face_up or (), solutions, rivals, search, effort) or opening_book(
        game,
        face_up,
        solutions=solutions,
        progress=progress,
        rivals=rivals,
        search=search,
        effort=effort,
    )


def stored_book(
    game: Game,
    face_up: Sequence[Card],
    solutions: Solutions,
    rivals: str | None = None,
    search: bool | None = None,
    effort: float = 1.0,
) -> Book | None:
    """`None` unless the shelf has this book, whole, from the very tables that are in use."""
    checked_effort(effort)
    covered = solutions.coverage(game)
    path = path_of(game, face_up, solutions)
    is_searched = search is not False or covered.has_certificate  # There it changes nothing.
    is_usual = rivals in (None, covered.default_rivals) and is_searched and not covered.notes
    if not (is_usual and game.edition.is_published and path.is_file()):
        return None
    try:
        digest = _digest(game, solutions)
        with reading_document(path, _KIND) as fields:
            is_enough = covered.has_certificate or fields.get("effort", 1) >= effort
            is_wanted = is_enough and fields["tables"] == digest
            return _book(game, face_up, fields, covered) if is_wanted else None
    except (FileError, NoTableError):
        return None


def store(book: Book, solutions: Solutions) -> Path:
    path = path_of(book.game, book.face_up or (), solutions)
    write_document(path, _KIND, {"tables": _digest(book.game, solutions), **_fields(book)})
    return path


def wanted(solutions: Solutions) -> Iterator[tuple[Game, tuple[Card, ...]]]:
    """Each game's book, and if that is sampled, the set-up at which the web page opens.

    The tables that only a play-off needs have none.
    """
    catalogue = solutions.catalogue()
    yield from ((entry.game, ()) for entry in catalogue.exact if entry.certificate)
    yield Game(ties=Ties.NOBODY), ()
    for game in (entry.game for entry in catalogue.sampled):
        if game.players < game.edition.usual_players or solutions.coverage(game).has_certificate:
            continue
        yield game, ()
        if game.face_up:
            yield game, tuple(dict.fromkeys(game.all_cards))[: game.face_up]


def path_of(game: Game, face_up: Sequence[Card], solutions: Solutions) -> Path:
    """Named as a sampled table is, by any rule for ties, and by the place of each face-up card."""
    solved = solutions.coverage(game).solved
    ties = "" if game.ties is solved.edition.ties else f"-ties-{game.ties}"
    set_up = "".join(f"-{game.index.get(card)}" for card in sorted(face_up))
    return SHELF / f"{Path(network_file(solved)).stem}{ties}{set_up}.json"


def _digest(game: Game, solutions: Solutions) -> str:
    if solutions.coverage(game).engine == "sampled":
        return find_sampled_table(solutions.store, game).digest
    tables = (find_exact_table(solutions.store, set_up) for set_up in set_ups_of(game))
    return hashlib.sha256("".join(table.contents.digest for table in tables).encode()).hexdigest()


def _fields(book: Book) -> dict[str, Any]:
    openings = [
        {
            "hand": hand,
            "chance": chance,
            "share": _rounded(share),
            "moves": [
                [p.card, p.target, p.guess, p.number, p.second, p.look, round(often, _DIGITS)]
                for p, _, often in moves
                if isinstance(p, Play) and round(often, _DIGITS)
            ],
        }
        for hand, chance, moves, share in book.openings
    ]
    endings = [[*ending, counts.tolist()] for ending, counts in book._endings.items()]
    seats = [*map(_rounded, book.seats)]
    return {"effort": book.effort, "openings": openings, "seats": seats, "endings": endings}


def _rounded(share: Share) -> list[float | None]:
    return [None if figure is None else round(figure, _DIGITS + 2) for figure in share]


def _book(game: Game, face_up: Sequence[Card], fields: dict[str, Any], covered: Coverage) -> Book:
    openings = []
    for each in fields["openings"]:
        low, high = map(Card, each["hand"])
        moves = (
            book_move(game, Play(Card(card), target, guess and Card(guess), *rest), often)
            for card, target, guess, *rest, often in each["moves"]
        )
        openings.append(Opening((low, high), each["chance"], tuple(moves), Share(*each["share"])))
    endings = {Ending(tuple(won), tuple(paid)): np.array(n) for won, paid, n in fields["endings"]}
    seats = tuple(Share(*share) for share in fields["seats"])
    results = Results(seats, endings or ({} if face_up else tallies_from(seats)))
    basis = covered.default_rivals, not covered.has_certificate, fields.get("effort", 1.0)
    return book_of(game, face_up, tuple(openings), results, *basis)
