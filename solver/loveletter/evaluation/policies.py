"""Whatever a user gives as a bot, by name or as an object, as a policy."""

import contextlib
import importlib
import inspect
import math
import os
import signal
import sys
import threading
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from loveletter._text import printable
from loveletter.bots import built_in
from loveletter.bots.built_in import Advisor
from loveletter.bots.programs import PositionProgram, Process, ViewProgram
from loveletter.bots.protocols import (
    DEFAULT_TIMEOUT,
    POLICY_NAMES,
    Policy,
    PositionPolicy,
    Reply,
    ViewPolicy,
    ask,
)
from loveletter.engines.solutions import Solutions
from loveletter.errors import LoveLetterError
from loveletter.rules import Game, View


def policy(
    name: str,
    *,
    tables: str | os.PathLike[str] | None = None,
    rivals: str | None = None,
    seed: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> ViewPolicy:
    """Any bot that commands take by name. `table` and `advisor` play each game that has tables.

    `rivals` is whom `advisor` assumes, and `seed` steers OpenSpiel's bots. A program has `timeout`
    seconds for each answer, and runs for as long as its policy is in use.
    """
    found = _named(name, Solutions(tables), rivals, seed, timeout)
    return found if isinstance(found, ViewPolicy) else _AtPositions(found)


@contextlib.contextmanager
def open_policies(
    given: Sequence[Any],
    game: Game,
    tables: str | os.PathLike[str] | None,
    seed: int | None,
    timeout: float,
    worker: int = 0,
    *,
    rivals: str | None = None,
) -> Iterator[list[Policy]]:
    """One for each name or bot, with like names sharing one. Named programs end with the block."""
    seed = None if seed is None else seed + (worker << 64)
    solutions, named = Solutions(tables), dict[str, Policy]()
    with _leaving_in_order(), contextlib.ExitStack() as programs:
        for name in dict.fromkeys(each for each in given if isinstance(each, str)):
            found = named[name] = _named(name, solutions, rivals, seed, timeout)
            if isinstance(found, ViewProgram | PositionProgram):
                programs.callback(found.process.close)
        seats = [
            named[each]
            if isinstance(each, str)
            else as_policy(each, f"a {type(each).__name__}", seed)
            for each in given
        ]
        yield [each.in_game(game) if isinstance(each, FromTables) else each for each in seats]


def as_policy(found: Any, name: str, seed: int | None) -> Policy:
    """`seed` steers OpenSpiel's players, for which alone OpenSpiel is imported."""
    if isinstance(found, _AtPositions):
        return found.bot
    if isinstance(found, ViewPolicy | PositionPolicy):
        return found
    if hasattr(found, "action_probabilities") or hasattr(found, "step") or _is_factory(found):
        from loveletter.openspiel.bots import from_openspiel

        return from_openspiel(found, seed)
    raise LoveLetterError(
        f"{name} is not a bot: it needs a method `choose(view)` or `choose_at(position, hand)`, "
        "or to be an OpenSpiel policy or bot, or a function of (game, seat) that makes one"
    )


@dataclass(frozen=True)
class FromTables:
    """`table` or `advisor`, in whichever game it is asked about."""

    name: str
    solutions: Solutions
    rivals: str | None = None

    def in_game(self, game: Game) -> ViewPolicy:
        table = self.solutions.for_game(game)
        return table if self.name == "table" else Advisor(table, self.rivals)

    def choose(self, view: View) -> Reply:
        return self.in_game(view.game).choose(view)


@dataclass(frozen=True)
class _AtPositions:
    bot: PositionPolicy

    def choose(self, view: View) -> Reply:
        return ask(self.bot, view)


def _named(
    name: str, solutions: Solutions, rivals: str | None, seed: int | None, timeout: float
) -> Policy:
    if not 0 < timeout < math.inf:
        raise LoveLetterError("--timeout must be above zero")
    if name in ("advisor", "table"):
        return FromTables(name, solutions, rivals)
    if name in built_in.BY_NAME:
        return built_in.BY_NAME[name]
    if name == "ismcts":
        from loveletter.openspiel.bots import ismcts

        return ismcts(seed=seed)
    kind, colon, command = name.partition(":")
    if colon and kind in ("cmd", "position"):
        process = Process(command, timeout, _log)
        program: Policy = ViewProgram(process) if kind == "cmd" else PositionProgram(process)
        weakref.finalize(program, process.close)
        return program
    return as_policy(_imported(name), name, seed)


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


def _is_factory(found: Any) -> bool:
    try:
        inspect.signature(found).bind("game", "seat")
    except (TypeError, ValueError):
        return False
    return True


@contextlib.contextmanager
def _leaving_in_order() -> Iterator[None]:
    """Makes a polite kill or a closed terminal unwind the stack, so that programs are ended."""

    def leave(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_IGN)
        raise _Killed(number)

    numbers = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    is_main = threading.current_thread() is threading.main_thread()
    caught = [each for each in numbers if is_main and signal.getsignal(each) is signal.SIG_DFL]
    for number in caught:
        signal.signal(number, leave)
    try:
        yield
    except _Killed as killed:
        sys.exit(128 + killed.args[0])
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


class _Killed(BaseException):
    """Not a `SystemExit`, which would be blamed on the bot that it interrupts."""
