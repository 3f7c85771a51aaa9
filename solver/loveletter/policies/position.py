"""What both players of a game that the exact engine takes know at the start of a turn."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar

from loveletter.rules import Card, Game, Move, Play, View
from loveletter.rules.moves import legal_moves


@dataclass(frozen=True)
class Position:
    """Seen from the player to move. In its moves that player is `ME`, and the other `RIVAL`."""

    ME: ClassVar[int] = 0
    RIVAL: ClassVar[int] = 1

    unseen: Mapping[Card, int] = field(hash=False)
    """The copies of every card in both hands, in the deck or face down. It includes your hand."""
    mine: frozenset[Card]
    """The cards that you can have held before drawing, as far as the rival knows."""
    theirs: frozenset[Card]
    """The cards that the rival can hold, before you rule out those in your own hand."""
    rival_protected: bool
    started: bool
    """Whether you took the round's first turn."""
    lead: int
    """Your discard sum less the rival's, moved as near to zero as changes no possible tie.

    It is zero where discards do not settle ties.
    """
    game: Game = field(default=Game(), repr=False)

    @staticmethod
    def of(view: View) -> "Position":
        """The position in which the view's player is to move."""
        from loveletter.policies.exact_terms import fields_of  # It loads the compiled engine.

        return Position(*fields_of(view))

    @property
    def deck_size(self) -> int:
        """The cards left to draw after this turn's."""
        return sum(self.unseen.values()) - 4

    def legal_moves(self, hand: tuple[Card, Card]) -> tuple[Move, ...]:
        rivals = () if self.rival_protected else (self.RIVAL,)
        may_waste = self.rival_protected and self.game.edition.may_choose_protected
        return legal_moves(
            self.game, self.ME, hand, rivals, None, None, self.RIVAL if may_waste else None
        )

    def odds(self, hand: tuple[Card, Card]) -> dict[Card, float]:
        """The chance of each card that the rival can hold, by counting copies alone."""
        left = {c: n - hand.count(c) for c, n in self.unseen.items() if c in self.theirs}
        total = sum(left.values())
        return {card: copies / total for card, copies in left.items() if copies}

    def move_in(self, view: View, move: Move) -> Move:
        """`move` with its target as a seat of `view`."""
        if isinstance(move, Play) and move.target is not None:
            return replace(move, target=view.seat ^ move.target)
        return move
