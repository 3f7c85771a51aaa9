"""Which engine and tables serve a game, and what follows from that. It is decided only here."""

import functools
from typing import NamedTuple

from loveletter.policies.analysis import Engine
from loveletter.policies.rivals import Rivals, default_rivals
from loveletter.rules import Game
from loveletter.tables.set_ups import is_exact


class Coverage(NamedTuple):
    engine: Engine
    """Whose tables give the moves."""
    solved: Game
    """The game of those tables, which has no house rules."""
    has_certificate: bool
    """Whether the exact engine's figures hold in this game. Where they do not, all are sampled."""
    notes: tuple[str, ...]
    """What to tell someone who uses the tables under house rules."""

    @property
    def default_rivals(self) -> Rivals:
        return default_rivals(self.has_certificate)


@functools.lru_cache(maxsize=256)
def coverage(game: Game) -> Coverage:
    solved = game.without_house_rules
    engine: Engine = "exact" if is_exact(solved) else "sampled"
    # In the exact engine's games a round pays at its end, so another goal cannot change it.
    has_certificate = engine == "exact" and game.ties is solved.ties
    rules = " and ".join(f"'{name}: {rule}'" for name, rule in game.house_rules.items())
    note = f"the tables are those of the {game.edition.name} edition, made without {rules}"
    return Coverage(engine, solved, has_certificate, (note,) if rules else ())
