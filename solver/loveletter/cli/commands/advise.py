"""`loveletter advise`."""

from typing import Annotated

import typer

from loveletter.cli import options
from loveletter.cli.advice import advice_json, advice_text
from loveletter.cli.output import console, print_json
from loveletter.cli.reading import RecordArgument, load_record


def command(
    record: RecordArgument,
    player: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Whom to advise.")
    ] = None,
    seed: options.Seed = None,
    tables: options.Tables = None,
    as_json: options.Json = False,
) -> None:
    """Give the best move at a record's last decision."""
    checked = load_record(record)
    view = checked.view(player)

    from loveletter.coach.advice import advise
    from loveletter.policies.solutions import Solutions

    advice = advise(view, solutions=Solutions(tables), seed=seed)
    for note in checked.notes:
        console(stderr=True).print(f"note: {note}", soft_wrap=True)
    if as_json:
        print_json(advice_json(advice))
    else:
        console().print(advice_text(advice))
