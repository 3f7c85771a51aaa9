"""The bots that a person can play, from the weakest up, with how often each wins."""

import functools
import json
import math
from pathlib import Path
from typing import Any, NamedTuple

from loveletter.engines.sampled import SampledSolution
from loveletter.engines.solutions import Solutions
from loveletter.engines.store import NoTableError
from loveletter.rules import Game

MEASURED = Path(__file__).with_name("ladder.json")
"""Written by `python -m benchmarks.ladder`: by game and bot, the win, its error and the table."""

_LEAST_STEP = 0.01  # of the rounds: over two standard errors, between compiled bots
_WORDS = {
    "uniform": ("Random play", "Makes any legal move, even a fatal one"),
    "casual": ("A casual player", "Mostly plays the lower card, with an eye on the discards"),
    "counting": (
        "A card counter",
        "Counts cards, remembers what it sees, and looks a move ahead",
    ),
    "table": ("The solver", "Beats the counter and is hard to outwit, but does not prey on errors"),
    "advisor": ("The advisor", "Plays the advice: reads your moves, and tries out each of its own"),
}


class Rung(NamedTuple):
    bot: str
    label: str
    description: str
    win: float | None = None
    """Its share of rounds when every other seat has the beginner `novice`, if that was measured."""
    standard_error: float | None = None


def ladder(game: Game, solutions: Solutions) -> list[Rung]:
    """A bot is left out if it is known to win hardly fewer rounds than the one above it.

    House rules have their edition's steps, without the figures.
    """
    rungs, above = list[Rung](), math.inf
    measured = _measured().get(key_of(game.without_house_rules), {})
    for bot in reversed(bots_of(game, solutions)):
        found, rung = measured.get(bot), Rung(bot, *_WORDS[bot])
        if not found or found[-1] != table_behind(bot, game, solutions):
            rungs.append(rung)
        elif found[0] <= above - _LEAST_STEP:
            above, error, _ = found
            rungs.append(rung._replace(win=above, standard_error=error) if key_of(game) else rung)
    return rungs[::-1]


def bots_of(game: Game, solutions: Solutions) -> list[str]:
    """Where the table has a certificate the advice is the table, so there is no advisor."""
    is_certified = solutions.coverage(game).has_certificate
    return [bot for bot in _WORDS if bot != "advisor" or not is_certified]


def key_of(game: Game) -> str:
    """Only an edition's usual games have been measured."""
    is_usual = game == Game(game.edition.name, game.players)
    return f"{game.edition.name} {game.players}" if is_usual else ""


def table_behind(bot: str, game: Game, solutions: Solutions) -> str | None:
    """The digest of the sampled table that a bot plays by. A win rate holds for that one alone."""
    if bot not in ("table", "advisor") or solutions.coverage(game).has_certificate:
        return ""
    try:
        solution = solutions.for_game(game)
    except NoTableError:
        return None
    return solution.table.digest[:12] if isinstance(solution, SampledSolution) else ""


@functools.cache
def _measured() -> dict[str, dict[str, list[Any]]]:
    return dict(json.loads(MEASURED.read_text()))
