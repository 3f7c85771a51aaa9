"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from loveletter.cli.output import tell
from loveletter.engines import analysis
from loveletter.errors import LoveLetterError
from loveletter.records import RecordError, parse_cards
from loveletter.records.settings import deck_in
from loveletter.rules import EDITIONS, Card, Edition, Game, Ties
from loveletter.rules.wording import listed

Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Tables = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        envvar="LOVELETTER_TABLES",
        help="Use only the tables in this folder, not your own and the bundled ones.",
    ),
]
Profile = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        envvar="LOVELETTER_PROFILE",
        help="Whose saved games and drills to use.",
        show_default="the first profile",
    ),
]
Seed = Annotated[
    int | None, typer.Option(min=0, max=2**63 - 1, metavar="N", help="Make the run repeatable.")
]
Workers = Annotated[
    int | None,
    typer.Option(min=1, max=1024, metavar="N", help="Local processes.", show_default="all cores"),
]
Timeout = Annotated[
    float,
    typer.Option(max=86_400, metavar="SECONDS", help="How long a program may take over an answer."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster at this address.")
]

Rivals = Annotated[
    analysis.Rivals | None,
    typer.Option(
        "--rivals",
        help="Whom beliefs and values assume.",
        show_default="solver in a certified game, or else people",
    ),
]
Search = Annotated[
    bool, typer.Option("--search/--no-search", help="Let the advice depart from the stored table.")
]
Effort = Annotated[
    float,
    typer.Option(
        metavar="X",
        callback=analysis.checked_effort,
        help=f"Scales the work of sampling, up to {analysis.MAX_EFFORT}. More settles close calls.",
    ),
]

_GAME = "Game"
EditionName = Annotated[
    str,
    typer.Option(
        "--edition", metavar="NAME", help=f"{listed(EDITIONS, 'or')}.", rich_help_panel=_GAME
    ),
]
Players = Annotated[
    int | None, typer.Option(metavar="N", show_default="2, or 5 in premium", rich_help_panel=_GAME)
]
DeckCounts = Annotated[
    str | None,
    typer.Option(
        "--deck",
        metavar="COUNTS",
        help="Copies of each card, lowest first, such as 2,1,1,0,1,0,0,1; "
        "or by name, such as Guard=3,Baron=2,King=1.",
        rich_help_panel=_GAME,
    ),
]
FaceUp = Annotated[
    str | None,
    typer.Option(
        metavar="CARDS",
        help="One set-up, such as Guard,Priest,Handmaid; `none`; or how many cards lie face up.",
        show_default="every set-up",
        rich_help_panel=_GAME,
    ),
]
TieRule = Annotated[
    Ties | None,
    typer.Option(
        "--ties",
        metavar="RULE",
        help="Who wins a tied showdown: `discards` (the higher sum, then all), `all`, "
        "or `nobody` (the higher sum, then nobody).",
        show_default="the edition's",
        rich_help_panel=_GAME,
    ),
]
Goal = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="The tokens that win a match.",
        show_default="the edition's",
        rich_help_panel=_GAME,
    ),
]


def note_house_rules(game: Game, tables: Path | None) -> None:
    """For a command that is about to use the game's tables."""
    from loveletter.engines.solutions import coverage
    from loveletter.engines.store import Store

    for note in coverage(game, Store.at(tables)).notes:
        tell(f"note: {note}")


def read_game(
    edition: str,
    players: int | None,
    deck: str | None,
    face_up: str | None,
    ties: Ties | None = None,
    goal: int | None = None,
) -> tuple[Game, tuple[Card, ...] | None]:
    """The game that the options describe, and its face-up cards if they name one set-up."""
    printing = Edition.named(edition)
    try:
        counts = None if deck is None else deck_in(deck.replace("=", " "), printing)
    except RecordError as error:
        raise LoveLetterError(f"--deck needs numbers between commas, or names: {error}") from None
    players = printing.usual_players if players is None else players
    if face_up is None:
        return Game(edition, players, counts, None, ties, goal), None
    if face_up.strip() in list("0123456789"):
        return Game(edition, players, counts, int(face_up), ties, goal), None
    whole = Game(edition, players, counts, 0)
    cards = whole.sorted(parse_cards(face_up, whole.edition))
    for card in cards:
        if cards.count(card) > (copies := whole.deck[whole.index[card]]):
            raise LoveLetterError(
                f"--face-up has {cards.count(card)} × {card}, and the deck {copies}"
            )
    return Game(edition, players, counts, len(cards), ties, goal), cards
