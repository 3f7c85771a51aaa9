"""Our own bots. Each is a `ViewPolicy`, and `uniform` and `counting` are a `PositionPolicy` too."""

import functools
from dataclasses import dataclass

from loveletter.bots.protocols import Position
from loveletter.engines.analysis import Solution, require_decision
from loveletter.engines.sampled import Bot, CompiledPolicy, count_cards_at
from loveletter.rules import Card, Game, Move, Play, View

# --- Bots that need no table. Each is a `ViewPolicy`, and all but `casual` a `PositionPolicy`.


class UniformBot(CompiledPolicy):
    """Makes every legal move equally often."""

    def __init__(self) -> None:
        super().__init__(Bot.UNIFORM)

    def choose(self, view: View) -> dict[Move, float]:
        require_decision(view)
        return dict.fromkeys(view.legal_moves, 1 / len(view.legal_moves))

    def choose_at(self, position: Position, hand: tuple[Card, Card]) -> dict[Move, float]:
        moves = position.legal_moves(hand)
        return dict.fromkeys(moves, 1 / len(moves))


class CountingBot(CompiledPolicy):
    """Counts cards, remembers what it has seen and shown, and looks one move ahead."""

    def __init__(self) -> None:
        super().__init__(Bot.COUNTING)

    def choose_at(self, position: Position, hand: tuple[Card, Card]) -> dict[Play, float]:
        game, index, unseen = position.game, position.game.index, 0
        for card, copies in position.unseen.items():
            unseen |= copies << 4 * index[card]
        hands = _bits(game, position.mine), _bits(game, position.theirs)
        low, high = index[hand[0]], index[hand[1]]
        return count_cards_at(game, unseen, *hands, position.rival_protected, low, high)


@functools.lru_cache(maxsize=4096)
def _bits(game: Game, cards: frozenset[Card]) -> int:
    return sum(1 << game.index[card] for card in cards)


uniform = UniformBot()
counting = CountingBot()
casual = CompiledPolicy(Bot.CASUAL)
"""Mostly plays the lower card, with an eye on the discards and on cards shown."""

BY_NAME = {"uniform": uniform, "casual": casual, "counting": counting}


# --- The advice as a player.


@dataclass(frozen=True)
class Advisor:
    """A `ViewPolicy` that plays the mix that `advise` gives with search."""

    solution: Solution
    rivals: str | None = None

    def choose(self, view: View) -> dict[Move, float]:
        if len(view.legal_moves) == 1:
            return {view.legal_moves[0]: 1.0}
        moves = self.solution.analyse(view, rivals=self.rivals, search=True).moves
        return {each.move: each.probability for each in moves if each.probability}
