"""The policies that a command line can name."""

import contextlib
import importlib
import math
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from loveletter.cli.output import printable
from loveletter.errors import LoveLetterError
from loveletter.rules import Game

if TYPE_CHECKING:
    from loveletter.policies.protocols import Policy

POLICY_NAMES = (
    "advisor, table, counting, casual, uniform, ismcts, "
    "MODULE:NAME, cmd:COMMAND or position:COMMAND"
)
DEFAULT_TIMEOUT = 10.0

Timeout = Annotated[
    float,
    typer.Option(max=86_400, metavar="SECONDS", help="How long a program may take over an answer."),
]


@contextlib.contextmanager
def open_policies(
    names: Sequence[str],
    game: Game,
    tables: Path | None,
    seed: int | None,
    timeout: float,
    worker: int = 0,
    *,
    rivals: str | None = None,
) -> Iterator[list["Policy"]]:
    """One policy for each name, with like names sharing one. Programs end with the block."""
    from loveletter.evaluation.workers import leaving_in_order
    from loveletter.policies.process import Process
    from loveletter.policies.programs import PositionProgram, ViewProgram

    if not 0 < timeout < math.inf:
        raise LoveLetterError("--timeout must be above zero")
    seed = None if seed is None else seed + (worker << 64)
    named: dict[str, Policy] = {}
    with leaving_in_order(), contextlib.ExitStack() as programs:
        for name in dict.fromkeys(names):
            kind, colon, command = name.partition(":")
            if colon and kind in ("cmd", "position") and not _is_in_a_module(kind, command):
                process = Process(command, timeout, _log)
                programs.callback(process.close)
                named[name] = ViewProgram(process) if kind == "cmd" else PositionProgram(process)
            else:
                named[name] = read_policy(name, game, tables, seed, rivals)
        yield [named[name] for name in names]


def read_policy(
    name: str,
    game: Game,
    tables: Path | None = None,
    seed: int | None = None,
    rivals: str | None = None,
) -> "Policy":
    """Any but a program. `seed` steers OpenSpiel's bots, and `rivals` is whom `advisor` assumes."""
    if name in ("advisor", "table"):
        from loveletter.policies.advisor import Advisor
        from loveletter.policies.solutions import Solutions

        table = Solutions(tables).for_game(game)
        return table if name == "table" else Advisor(table, rivals)
    if name in ("counting", "casual", "uniform"):
        from loveletter.policies import bots

        return bots.BY_NAME[name]
    if name == "ismcts":
        from loveletter.openspiel.bots import ismcts

        return ismcts(seed=seed)
    from loveletter.evaluation.adapting import as_policy

    return as_policy(_imported(name), name, seed)


def _is_in_a_module(kind: str, rest: str) -> bool:
    """`position:bot` is still `MODULE:NAME` for someone who has a position.py."""
    return kind == "position" and rest.isidentifier() and Path("position.py").is_file()


def _log(text: str) -> None:
    sys.stderr.write(printable(text.replace("\r\n", "\n").expandtabs()))
    sys.stderr.flush()


def _imported(name: str) -> Any:
    module, _, attribute = name.partition(":")
    if not (attribute.isidentifier() and all(map(str.isidentifier, module.split(".")))):
        raise LoveLetterError(f"there is no policy {name!r:.60}: give {POLICY_NAMES}")
    # As `python -m` would, so that a bot in the current folder is found.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found = getattr(importlib.import_module(module), attribute)
        return found() if isinstance(found, type) else found
    except Exception as error:
        raise LoveLetterError(f"cannot load {name}: {type(error).__name__}: {error}") from error
