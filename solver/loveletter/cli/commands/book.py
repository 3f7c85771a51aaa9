"""`loveletter book`."""

from typing import TYPE_CHECKING, Annotated

import typer

from loveletter.cli import options
from loveletter.cli.output import print_json, progress_bar
from loveletter.cli.sessions.dialogue import say
from loveletter.cli.show.layout import grid
from loveletter.coach.wording import assuming
from loveletter.errors import LoveLetterError
from loveletter.rules import Game
from loveletter.rules.game import checked_tokens

if TYPE_CHECKING:
    from loveletter.cli.show.book import Chapter


def command(
    score: Annotated[
        str | None,
        typer.Option(
            metavar="TOKENS", help="Only the match odds at this score, like 3,2: the starter first."
        ),
    ] = None,
    tells: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**6,
            metavar="ROUNDS",
            help="Instead, test what a Countess or King gives away, in this many rounds.",
        ),
    ] = None,
    rivals: options.Rivals = None,
    search: options.Search = True,
    effort: options.Effort = 1.0,
    edition: options.EditionName = "classic",
    players: options.Players = None,
    deck: options.DeckCounts = None,
    face_up: options.FaceUp = None,
    ties: options.TieRule = None,
    goal: options.Goal = None,
    tables: options.Tables = None,
    as_json: options.Json = False,
) -> None:
    """Show the opening moves, what cards and seats are worth, and the odds of a match."""
    game, set_up = options.read_game(edition, players, deck, face_up, ties, goal)
    options.note_house_rules(game, tables)
    tokens = None if score is None else _read_score(score, game)
    if tokens and (set_up or tells):
        raise LoveLetterError("--score is about a whole match: leave out --face-up and --tells")

    from loveletter.cli.show import book as pages
    from loveletter.coach.book.openings import measure_tells
    from loveletter.coach.book.shelf import book_for
    from loveletter.engines.solutions import Solutions

    with progress_bar("Working") as update:

        def progress(done: int, total: int) -> None:
            update(done, total, "")

        solutions = Solutions(tables)
        if tells:
            found = measure_tells(
                game, tells, face_up=set_up or (), solutions=solutions, progress=progress
            )
        else:
            book = book_for(
                game,
                set_up,
                solutions=solutions,
                progress=progress,
                rivals=rivals,
                search=search,
                effort=effort,
            )
    if tells:
        if as_json:
            return print_json({"tells": {words: tell._asdict() for words, tell in found.items()}})
        return _show([pages.tells_chapter(found)], is_sampled=True)
    odds, is_sampled = book.match_odds, book.engine == "sampled"
    if odds and tokens:
        if as_json:
            shares, error = odds.shares[tokens], odds.standard_error
            return print_json({"tokens": tokens, "win": shares, "standard_error": error})
        return _show([pages.score_chapter(odds, tokens)], odds.standard_error is not None)
    if as_json:
        return print_json(pages.book_json(book))
    chapters = [pages.openings_chapter(book), pages.cards_chapter(book), pages.seats_chapter(book)]
    chapters += [pages.odds_chapter(book, odds)] if odds else []
    if book.rivals == "solver" and not book.searched:
        return _show(chapters, is_sampled)
    whom = f"{assuming(book.rivals)} For the seats and the match, everyone follows the table."
    return _show(chapters, is_sampled, whom)


def _read_score(text: str, game: Game) -> tuple[int, ...]:
    try:
        return checked_tokens(game, [int(count) for count in text.replace("-", ",").split(",")])
    except ValueError:
        raise LoveLetterError(f"--score needs numbers between commas, not {text!r:.60}") from None


def _show(
    chapters: "list[Chapter]", is_sampled: bool, whom: str = "Everyone follows the table."
) -> None:
    for title, headings, rows in chapters:
        say(title, style="bold")
        say(grid(headings, rows, words="Play"), "")
    sampled = " Figures are sampled; ± is one standard error." if is_sampled else ""
    say(whom + sampled)
