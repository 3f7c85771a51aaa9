"""`loveletter ranges`."""

from typing import Annotated

import typer

from loveletter.cli import options
from loveletter.cli.output import print_json, say_compiling, tell
from loveletter.cli.records import RecordArgument, load_record
from loveletter.cli.sessions.dialogue import say


def command(
    record: RecordArgument,
    player: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Whose decision it is.")
    ] = None,
    whole: Annotated[
        bool, typer.Option("--all", help="List every move, with rare ones and other hands'.")
    ] = False,
    tables: options.Tables = None,
    as_json: options.Json = False,
) -> None:
    """Show how each hand that you might hold is played here, and what each move gives away."""
    checked = load_record(record)
    view = checked.view(player)

    from loveletter.cli.show.ranges import ranges_json, ranges_text
    from loveletter.coach.ranges import ranges
    from loveletter.engines.solutions import Solutions
    from loveletter.kernels.cache import announcing_compilation

    with announcing_compilation(say_compiling):
        found = ranges(view, solutions=Solutions(tables))
    for note in checked.notes:
        tell(f"note: {note}")
    if as_json:
        print_json(ranges_json(found))
    else:
        say(*ranges_text(found, whole=whole))
