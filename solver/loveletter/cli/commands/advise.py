"""`loveletter advise`."""

import functools
from typing import Annotated

import typer

from loveletter.cli import options
from loveletter.cli.output import console, print_json, progress_bar, say_compiling
from loveletter.cli.records import load_record
from loveletter.cli.sessions.dialogue import is_interactive, say


def command(
    record: Annotated[
        str | None,
        typer.Argument(
            metavar="[RECORD]",
            help="A record's path, or - for standard input. Without, type a game as it goes.",
        ),
    ] = None,
    player: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Whom to advise.")
    ] = None,
    whole: Annotated[bool, typer.Option("--all", help="List every legal move.")] = False,
    rivals: options.Rivals = None,
    search: options.Search = True,
    effort: options.Effort = 1.0,
    seed: options.Seed = None,
    profile: options.Profile = None,
    tables: options.Tables = None,
    as_json: options.Json = False,
) -> None:
    """Give the best move at a record's last decision, or follow a game at the table."""
    checked = None if record is None else load_record(record)

    from loveletter.cli.sessions.following import Adviser, Follower
    from loveletter.cli.show.advice import advice_json, advice_text
    from loveletter.coach.advice.advising import advise
    from loveletter.coach.profiles.folders import find_profile
    from loveletter.engines.solutions import Solutions
    from loveletter.kernels.cache import announcing_compilation

    solutions = Solutions(tables)
    ask = functools.partial(
        advise, solutions=solutions, rivals=rivals, search=search, effort=effort
    )
    if checked is None:
        adviser = Adviser(ask, seed, find_profile(profile), solutions)
        is_clean = Follower(player, adviser, whole, as_json).run()
        raise typer.Exit(0 if is_clean or is_interactive() else 2)
    view = checked.view(player)
    if effort > 1:
        with progress_bar("Thinking") as update:
            advice = ask(view, seed=seed, progress=lambda done, total: update(done, total, ""))
    else:
        with announcing_compilation(say_compiling):
            advice = ask(view, seed=seed)
    for note in checked.notes:
        console(stderr=True).print(f"note: {note}", soft_wrap=True)
    if as_json:
        print_json(advice_json(view, advice))
    else:
        say(*advice_text(view, advice, whole=whole))
