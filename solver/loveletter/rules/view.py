"""All that one player knows of a round."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from loveletter.rules.board import Board
from loveletter.rules.deals import Deals
from loveletter.rules.editions import Card, Effect
from loveletter.rules.errors import RuleError
from loveletter.rules.events import Draws, Event, Holds, Shows, Wins
from loveletter.rules.game import Game, Seat
from loveletter.rules.moves import Move, legal_moves, without
from loveletter.rules.turn import Turn, events_of, known

REMEMBERED = 12
"""The most earlier rounds that a view carries."""


@dataclass(frozen=True)
class View:
    """One player's knowledge, in one form whatever it came from. Ask a round or a log for it.

    What a rival does in secret takes no time here: their draw is counted as soon as their turn
    starts, and their Chancellor's cards are back under the deck as soon as it is played.
    """

    game: Game
    names: tuple[str, ...]
    seat: Seat
    starter: Seat
    face_up: tuple[Card, ...]
    """Lowest first."""
    tokens: tuple[int, ...]
    """The score before this round."""
    dealt: Card | None
    """The player's first card. It is `None` only in a round that has yet to deal it."""
    turns: tuple[Turn, ...]
    drawn: Card | None
    """The card that the player has drawn, while they have yet to play."""
    showdown: tuple[Card | None, ...]
    """The card that each seat showed at the end. Empty unless there was a showdown."""
    winners: tuple[Seat, ...]
    _board: Board = field(compare=False, repr=False)
    earlier: tuple["View", ...] = field(default=(), compare=False, repr=False)
    """The player's views of the latest rounds before this one, from which advice learns."""

    @property
    def name(self) -> str:
        return self.names[self.seat]

    @cached_property
    def hand(self) -> tuple[Card, ...]:
        """Lowest first: one card, two on the player's turn, up to three with a Chancellor."""
        if self.seat not in self._board.survivors:
            return ()
        return self.game.sorted(known((*self._held(), self.drawn)))

    @property
    def is_returning(self) -> bool:
        """Whether the player has played a Chancellor, and has yet to return its cards."""
        if not self.turns or self.winners:
            return False
        last = self.turns[-1]
        return last.seat == self.seat and None in last.returned

    @property
    def to_move(self) -> Seat | None:
        """Whose turn it is, or `None` once the round is over."""
        if self.winners:
            return None
        return self.seat if self.is_returning else self._board.mover

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    @cached_property
    def legal_moves(self) -> tuple[Move, ...]:
        """Empty unless the player is to move and has drawn."""
        returning = self.is_returning
        if not (all(self.turns[-1].extra) if returning else self.drawn):
            return ()
        return legal_moves(self.game, self.seat, self.hand, self._board.rivals, returning)

    @property
    def out(self) -> frozenset[Seat]:
        return self._board.out

    @property
    def protected(self) -> frozenset[Seat]:
        return self._board.protected - {self.to_move}

    @property
    def discards(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, in order: cards played, lost to a Prince, and revealed on going out."""
        return self._board.discards

    @property
    def deck_size(self) -> int:
        """The cards left to draw, with the present turn's draw counted as made."""
        if self.is_returning:  # The board has the cards back, and the next turn's draw made.
            return self._board.deck_size + 1 - len(self.turns[-1].extra)
        return self._board.deck_size

    @cached_property
    def unseen(self) -> tuple[int, ...]:
        """The copies of each of `game.cards` in rivals' hands, in the deck or face down."""
        counts, index = list(self.game.deck), self.game.index
        for cards in (self.face_up, self.hand, *self.discards):
            for card in cards:
                counts[index[card]] -= 1
        return tuple(counts)

    def possible_cards(self, seat: Seat) -> tuple[Card, ...]:
        """The cards that `seat` holds in some deal that fits this view, lowest first.

        For a rival who is to move, it is the card that they held before drawing.
        """
        if seat == self.seat:
            return tuple(dict.fromkeys(self.hand))
        return self._deals.options(seat) if seat in self._board.survivors else ()

    def after(self, earlier: Sequence["View"]) -> "View":
        """This view, remembering the same player's views of earlier rounds, oldest first."""
        for view in earlier[-REMEMBERED:]:
            if (view.game, view.names, view.seat) != (self.game, self.names, self.seat):
                raise RuleError("an earlier round must have the same game, players and viewer")
        return replace(self, earlier=tuple(earlier[-REMEMBERED:])) if earlier else self

    def events(self) -> tuple[Event, ...]:
        """The view as the player would write it down. A `RoundLog` turns them back into it."""
        events: list[Event] = [Holds(self.seat, self.dealt)] if self.dealt else []
        for turn in self.turns:
            events += events_of(self.game, turn, self.seat)
        if self.drawn:
            events.append(Draws(self.seat, (self.drawn,)))
        events += [Shows(seat, card) for seat, card in enumerate(self.showdown) if card]
        return (*events, *map(Wins, self.winners))

    @cached_property
    def _deals(self) -> Deals:
        from loveletter.rules.log import RoundLog  # A log makes views, so it is imported late.

        return RoundLog.of(self).settled()._deals

    def _held(self) -> tuple[Card | None, ...]:
        """The hand as the last turn that touched it left it."""
        for turn in reversed(self.turns):
            moved, targeted = turn.seat == self.seat, turn.play.target == self.seat
            effect = self.game.effect[turn.play.card]
            if targeted and effect is Effect.REDRAW:
                return turn.extra
            if effect is Effect.TRADE and turn.play.target is not None and (moved or targeted):
                return (turn.seen if moved else turn.kept,)
            if moved and turn.returned:
                cards = known((turn.kept, *turn.extra))
                return without(cards, *known(turn.returned)) if all(turn.extra) else cards[:1]
            if moved:
                return (turn.kept,)
        return (self.dealt,)
