"""All that one player knows of a round."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from loveletter.rules.board import Board
from loveletter.rules.cards import Card
from loveletter.rules.deals import DRAWN, Deals
from loveletter.rules.errors import RuleError
from loveletter.rules.events import Draws, Event, Holds, Shows, Wins, events_of
from loveletter.rules.facts import Among, Backed, Discarded, Drew, Exchanged, Saw, Swapped, Token
from loveletter.rules.fitting import move_cards, narrow
from loveletter.rules.game import Game, Seat
from loveletter.rules.moves import Choice, ChoiceKind, Move, without
from loveletter.rules.snapshot import Snapshot
from loveletter.rules.turn import Turn, known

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
    snapshot: Snapshot | None = field(default=None, repr=False)
    """The table from which the round was taken up. `starter` and `dealt` then date from there."""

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
    def choice(self) -> Choice | None:
        """The decision that the last card played still waits for."""
        if self.is_returning:
            return Choice(self.seat, ChoiceKind.RETURN)
        return None if self.winners else self._board.choice

    @property
    def to_move(self) -> Seat | None:
        """Who decides next, or `None` once the round is over."""
        if self.winners:
            return None
        return self.seat if self.is_returning else self._board.mover

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    @cached_property
    def legal_moves(self) -> tuple[Move, ...]:
        """Empty unless the player is to move and has drawn."""
        choice = self.choice
        is_ready = (
            (choice.seat == self.seat and all(self.turns[-1].extra)) if choice else self.drawn
        )
        return self._board.moves(self.seat, self.hand, choice) if is_ready else ()

    @property
    def out(self) -> frozenset[Seat]:
        return self._board.out

    @property
    def protected(self) -> frozenset[Seat]:
        return self._board.protected - {self.to_move}

    @property
    def marked(self) -> Seat | None:
        """Whom the next card must choose, if it chooses anyone."""
        return self._board.marked

    @property
    def bets(self) -> tuple[Backed, ...]:
        return self._board.bets

    @property
    def awards(self) -> tuple[Token, ...]:
        """Each token that the round has paid so far, with its cause."""
        board = self._board
        if not (self.winners or self.showdown):
            return board.earned
        shown = [card for seat, card in enumerate(self.showdown) if seat in board.survivors]
        is_decided = self.winners or (shown and all(shown))
        return board.awards(self.winners if is_decided else None)

    @property
    def discards(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, in order: cards played, discarded, and revealed on going out."""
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

    @property
    def board(self) -> Board:
        """The table after the last of `turns`."""
        return self._board

    @property
    def board_at_start(self) -> Board:
        """The table before the first of `turns`. `Board.after` goes on from it."""
        return Board.at_start(self.game, self.starter, self.snapshot)

    @property
    def known_at_start(self) -> tuple[tuple[Seat, Card], ...]:
        """The hands that the player knew before the first of `turns`, their own first."""
        others = [(saw.seat, saw.card) for saw in self.snapshot.known] if self.snapshot else []
        return tuple((seat, card) for seat, card in ((self.seat, self.dealt), *others) if card)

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
        events += [Holds(seat, card) for seat, card in self.known_at_start if seat != self.seat]
        for turn in self.turns:
            events += events_of(turn, self.seat)
        if self.drawn:
            events.append(Draws(self.seat, (self.drawn,)))
        events += [Shows(seat, card) for seat, card in enumerate(self.showdown) if card]
        return (*events, *map(Wins, self.winners))

    @cached_property
    def _deals(self) -> Deals:
        """The deals that fit. The player's own draws are made, and a rival's is yet to come."""
        start = self.board_at_start
        deals = Deals(self.game, start.deck_size + 1)
        for card in (*self.face_up, *(card for pile in start.discards for card in pile)):
            deals.set_aside(card)
        for seat, card in self.known_at_start:
            deals.require(seat, card)
        for turn in self.turns:
            _draw(deals, turn.drew)
            deals.play(turn.seat, turn.play.card)
            if turn.kept:
                deals.require(turn.seat, turn.kept)
            narrow(deals, turn.facts)
            move_cards(deals, turn.facts)
            if turn.returned and not (turn is self.turns[-1] and self.is_returning):
                deals.put_back(turn.seat, turn.returned)
        if self.drawn:
            _draw(deals, self.drawn)
        for seat, shown in enumerate(self.showdown):
            if shown:
                deals.require(seat, shown)
        return deals

    def _held(self) -> tuple[Card | None, ...]:
        """The hand as the last turn that touched it left it."""
        me = self.seat
        for turn in reversed(self.turns):
            for fact in reversed(turn.facts):
                match fact:
                    case Among() | Saw():
                        pass
                    case Drew(seat, card) if seat == me:
                        return (card,)
                    case Discarded(seat) if seat == me:
                        return ()
                    case Swapped(seat, other, gave, got) if me in (seat, other):
                        return (got if seat == me else gave,)
                    case Exchanged(seat, drawn, returned) if seat == me:
                        cards = known((turn.kept, *drawn))
                        return without(cards, *known(returned)) if all(drawn) else cards[:1]
            if turn.seat == me:
                return (turn.kept,)
        return (self.dealt,)


def _draw(deals: Deals, card: Card | None) -> None:
    deals.draw(DRAWN)
    if card:
        deals.require(DRAWN, card)
