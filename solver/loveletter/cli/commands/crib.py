"""`loveletter crib`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from loveletter._files import write_atomically
from loveletter.cli import options
from loveletter.cli.output import print_json, progress_bar
from loveletter.cli.sessions.dialogue import say
from loveletter.errors import LoveLetterError


def command(
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write it as a page to print.")
    ] = None,
    rounds: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=100_000,
            metavar="N",
            help="Work it out afresh from this many rounds, such as 2000.",
            show_default="the bundled sheet",
        ),
    ] = None,
    seed: options.Seed = None,
    edition: options.EditionName = "classic",
    players: options.Players = None,
    deck: options.DeckCounts = None,
    face_up: options.FaceUp = None,
    ties: options.TieRule = None,
    tables: options.Tables = None,
    as_json: options.Json = False,
) -> None:
    """Show the few rules of thumb that matter most in a game, and what breaking each costs."""
    game, set_up = options.read_game(edition, players, deck, face_up, ties)
    if set_up:
        raise LoveLetterError(
            "a crib sheet is for every set-up: give --face-up a number, or `none`"
        )
    if html and html.exists() and html.suffix.lower() not in (".html", ".htm"):
        raise LoveLetterError(f"{html} is there, and is not a page: choose a name like crib.html")

    from loveletter.coach.crib.sheets import crib_sheet, work_out_sheet
    from loveletter.engines.solutions import Solutions

    if rounds:
        with progress_bar("Playing") as update:
            sheet = work_out_sheet(
                game,
                rounds,
                solutions=Solutions(tables),
                seed=seed or 0,
                progress=lambda done, total: update(done, total, ""),
            )
    else:
        sheet = crib_sheet(game)
    if html:
        write_atomically(html, sheet.html().encode())
    if as_json:
        rules = [rule._asdict() for rule in sheet.rules]
        print_json({"title": sheet.title, "rules": rules, "notes": sheet.notes})
    elif html:
        say(f"Wrote {html}.")
    else:
        say(f"Crib sheet: {sheet.title}", "", style="bold")
        for number, rule in enumerate(sheet.rules, 1):
            say(Text(f"{number:>2}. {rule.text}", "bold"), f"    {rule.cost}")
        say("", *sheet.notes)
