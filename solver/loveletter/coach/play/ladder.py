"""The bots that a person can play, from the weakest up, with how often each wins."""

import functools
import json
from pathlib import Path
from typing import NamedTuple

from loveletter.policies.coverage import coverage
from loveletter.rules import Game

MEASURED = Path(__file__).with_name("ladder.json")
"""Written by `python -m benchmarks.ladder`."""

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


def ladder(game: Game) -> list[Rung]:
    """Where the table has a certificate the advice is the table, so the advisor is left out."""
    wins = _measured().get(key_of(game), {})
    bots = [bot for bot in _WORDS if bot != "advisor" or not coverage(game).has_certificate]
    return [Rung(bot, *_WORDS[bot], *wins.get(bot, ())) for bot in bots]


def key_of(game: Game) -> str:
    """Only an edition's usual games have been measured."""
    is_usual = game == Game(game.edition.name, game.players)
    return f"{game.edition.name} {game.players}" if is_usual else ""


@functools.cache
def _measured() -> dict[str, dict[str, list[float]]]:
    return dict(json.loads(MEASURED.read_text()))
