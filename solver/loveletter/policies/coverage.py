"""Which engine and tables serve a game, and what follows from that. It is decided only here."""

from typing import NamedTuple

from loveletter.exact import obstacle
from loveletter.policies.analysis import Engine
from loveletter.policies.rivals import Rivals, default_rivals
from loveletter.rules import Game
from loveletter.tables import sampled
from loveletter.tables.set_ups import set_ups, solved_game
from loveletter.tables.store import Store


class Coverage(NamedTuple):
    engine: Engine
    """Whose tables give the moves."""
    solved: Game
    """The game of those tables."""
    notes: tuple[str, ...] = ()
    """What to tell someone who uses the tables under house rules."""

    @property
    def has_certificate(self) -> bool:
        return self.engine == "exact"

    @property
    def default_rivals(self) -> Rivals:
        return default_rivals(self.has_certificate)


def coverage(game: Game, store: Store | None = None) -> Coverage:
    """The exact engine serves every game that it can take, unless a network is all there is."""
    # With a goal of one, a second token is never worth the risk that exact tables take for it.
    if not (obstacle(game) or (game.pays_in_mid_round and game.goal == 1)):
        store = store or Store.at(None)
        has_network = store.find(sampled.file_name(game))
        if not has_network or all(store.find(each.file_name) for each in set_ups(game)):
            return Coverage("exact", solved_game(game))
    return Coverage("sampled", game.without_house_rules, house_rule_notes(game))


def house_rule_notes(game: Game) -> tuple[str, ...]:
    """For a network, which is trained under its edition's own rules."""
    rules = " and ".join(f"'{name}: {rule}'" for name, rule in game.house_rules.items())
    note = f"the tables are those of the {game.edition.name} edition, made without {rules}"
    return (note,) if rules else ()
