"""`loveletter review`."""

from pathlib import Path
from typing import Annotated

import typer

from loveletter._files import write_atomically
from loveletter.cli import options
from loveletter.cli.output import print_json, tell
from loveletter.cli.records import review_of, saved_records
from loveletter.cli.sessions.dialogue import say
from loveletter.cli.show.review import review_json, review_text
from loveletter.errors import LoveLetterError


def command(
    records: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[RECORD]...",
            help="Records, folders of .txt records, or - for standard input.",
            show_default="your saved games",
        ),
    ] = None,
    player: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Judge only this player.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a report with charts.")
    ] = None,
    whole: Annotated[
        bool, typer.Option("--all", help="Explain every error, and list every decision.")
    ] = False,
    step: Annotated[
        bool, typer.Option("--step", help="Go through the decisions, and play on from any.")
    ] = False,
    profile: options.Profile = None,
    rivals: options.Rivals = None,
    search: options.Search = True,
    effort: options.Effort = 1.0,
    tables: options.Tables = None,
    as_json: options.Json = False,
) -> None:
    """Grade every decision of some records, and sum up each player."""
    if html and html.suffix.lower() not in (".html", ".htm"):
        # Or else `review --html *.txt` would write over the first record.
        raise LoveLetterError(f"--html needs a file name that ends in .html, not {html}")
    if step and (as_json or "-" in (records or ())):
        raise LoveLetterError("--step asks what to do next, so it takes neither - nor --json")

    from loveletter.cli.sessions.stepping import Stepper
    from loveletter.coach.profiles.folders import find_profile
    from loveletter.coach.review.report import html_report
    from loveletter.engines.solutions import Solutions

    owner, solutions = find_profile(profile), Solutions(tables)
    found = review_of(records or [saved_records(owner)], player, solutions, rivals, search, effort)
    if html:
        write_atomically(html, html_report(found).encode())
    for note in found.notes:
        tell(f"note: {note}")
    if as_json:
        print_json(review_json(found))
    elif step:
        Stepper(found, solutions, search, owner).run()
    else:
        say(*review_text(found, whole=whole))
