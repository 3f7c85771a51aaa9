"""A round followed from its events, when only some of its cards are known."""

from collections.abc import Sequence
from typing import NamedTuple

from loveletter.rules.board import Board
from loveletter.rules.deals import DRAWN, FACE_DOWN, Deals
from loveletter.rules.editions import Card, Effect
from loveletter.rules.errors import IncompleteError, RuleError
from loveletter.rules.events import (
    Discards,
    Draws,
    Event,
    Gets,
    Holds,
    IsOut,
    Plays,
    Returns,
    Shows,
    Wins,
)
from loveletter.rules.game import (
    Game,
    Seat,
    checked_card,
    checked_names,
    checked_seat,
    checked_tokens,
)
from loveletter.rules.match import match_winners
from loveletter.rules.moves import FORCE_THE_COUNTESS, Move, legal_moves
from loveletter.rules.outcomes import Chancellor, OpenTurn, impossible, kind_of_turn, require_held
from loveletter.rules.showdown import possible_winners
from loveletter.rules.turn import Turn, known, untold
from loveletter.rules.view import View

MAX_EVENTS = 300

_OUT_OF_PLACE = {
    Shows: "a card is shown only to a Priest or Baron, or at the showdown",
    Gets: "a card is received only in a King's trade, by one of the two traders",
    Discards: "a hand is discarded only by the target of a Prince",
    IsOut: "the last card played cannot put that player out",
    Returns: "cards are returned only by a player whose Chancellor has just drawn them",
}


class Note(NamedTuple):
    """Something assumed or missing that the writer should hear of, and the event that it is in."""

    event_index: int
    text: str


class RoundLog:
    """The events of one round so far, checked to fit some deal. It is immutable.

    The last turn may still be in the telling. `view` and the properties that describe the
    position take it as finished, as `settled` does, and raise `IncompleteError` if they cannot.
    """

    def __init__(
        self,
        game: Game,
        names: Sequence[str] | None = None,
        *,
        face_up: Sequence[Card] = (),
        face_down: Card | None = None,
        tokens: Sequence[int] | None = None,
        starter: Seat | None = None,
    ) -> None:
        """Without `starter`, whoever takes the first turn is the starter."""
        if len(face_up) != game.face_up:
            raise RuleError(f"this game has {game.face_up} cards face up, not {len(face_up)}")
        self._deals = deals = Deals(game)
        for card in face_up:
            if not deals.set_aside(checked_card(game, card)):
                raise impossible(game, deals, [card], f"a {card} cannot be face up")
        if face_down and not deals.require(FACE_DOWN, checked_card(game, face_down)):
            raise impossible(game, deals, [face_down], f"a {face_down} cannot be face down")
        self.game = game
        self.names = checked_names(game, names)
        self.face_up = game.sorted(face_up)
        self.face_down = face_down
        self.tokens = checked_tokens(game, tokens)
        """The score before this round."""
        self.starters = (
            tuple(range(game.players)) if starter is None else (checked_seat(game, starter),)
        )
        """Who can be the starter. Until a turn is taken, the first of them is assumed."""
        self.events: tuple[Event, ...] = ()
        """As given, but with an implied target filled in."""
        self._board = Board.at_start(game, self.starters[0])
        self._dealt: dict[Seat, Card] = {}
        self._followed: frozenset[Seat] = frozenset()
        self._turns: tuple[Turn, ...] = ()
        self._turn_indexes: tuple[int, ...] = ()
        self._open: OpenTurn | None = None
        self._has_drawn = False
        self._drew: Card | None = None
        self._held: Card | None = None
        self._declared: tuple[Seat, ...] = ()
        self._notes: tuple[Note, ...] = ()
        self._settled: RoundLog | None = None
        self._is_settled = False

    @staticmethod
    def of(view: View) -> "RoundLog":
        """The log that the viewer would have kept."""
        empty = RoundLog(
            view.game, view.names, face_up=view.face_up, tokens=view.tokens, starter=view.starter
        )
        return empty.then(*view.events())

    def then(self, *events: Event) -> "RoundLog":
        """The log with these events added. An error's `index` counts from the round's start."""
        log = self._copy()
        try:
            for event in events:
                taken = log._take(event)
                log.events += (taken,)
        except RuleError as error:
            if error.index is None:
                error.index = len(log.events)
            raise
        return log

    def settled(self) -> "RoundLog":
        """The log with its last turn finished: a miss or a tie is assumed, if one is possible."""
        if self._is_settled:
            return self
        if self._settled is None:
            log = self._copy()
            log._settle()
            self._settled = log
        return self._settled

    def next_round(
        self,
        *,
        face_up: Sequence[Card] = (),
        face_down: Card | None = None,
        starter: Seat | None = None,
    ) -> "RoundLog":
        """The empty log of the match's next round."""
        winners = self.winners
        if not winners:
            raise IncompleteError("the last round has no winner yet: finish it, or say who wins")
        tokens = self.tokens_after
        log = RoundLog(self.game, self.names, face_up=face_up, face_down=face_down, tokens=tokens)
        log.starters = winners
        log._board = Board.at_start(self.game, winners[0])
        if starter is not None:
            log._start_with(checked_seat(self.game, starter))
        return log

    @property
    def followed(self) -> frozenset[Seat]:
        """The seats whose first card is given. Only they can have a view."""
        return self._followed

    @property
    def notes(self) -> tuple[Note, ...]:
        log = self.settled()
        return log._notes + log._unnamed_winners()

    @property
    def to_move(self) -> Seat | None:
        """Whose turn it is, or `None` once the round is over."""
        log = self.settled()
        return None if log._declared else log._board.mover

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        """Empty unless the events give the mover's whole hand."""
        log, seat = self.settled(), self.to_move
        if seat is None:
            return ()
        turn = log._open
        hand = (turn.kept, *turn.extra) if turn else log._movers_hand(seat)
        if not all(hand):
            return ()
        return legal_moves(self.game, seat, known(hand), log._board.rivals, turn is not None)

    @property
    def out(self) -> frozenset[Seat]:
        return self.settled()._board.out

    @property
    def protected(self) -> frozenset[Seat]:
        board = self.settled()._board
        return board.protected - {board.mover}

    @property
    def discards(self) -> tuple[tuple[Card, ...], ...]:
        return self.settled()._told()[1].discards

    @property
    def winners(self) -> tuple[Seat, ...]:
        """Empty until the round is over and the events tell who won it."""
        log = self.settled()
        if log._board.mover is None and len(results := log._results()) == 1:
            return results.pop()
        return log._declared

    @property
    def tokens_after(self) -> tuple[int, ...]:
        """The score with this round's tokens, if it has been won."""
        won = self.settled()._board.tokens_won(self.winners)
        return tuple(a + b for a, b in zip(self.tokens, won, strict=True))

    @property
    def match_winners(self) -> tuple[Seat, ...]:
        return match_winners(self.game, self.tokens_after)

    def view(self, seat: Seat) -> View:
        """What `seat` knows. `IncompleteError` tells what the events lack for that."""
        log, game = self.settled(), self.game
        if checked_seat(game, seat) not in self._dealt:
            raise IncompleteError(f"say which card {self.names[seat]} holds at the deal")
        told, board = log._told()
        turns = tuple([turn.seen_by(game, seat) for turn in told])
        drawn = log._movers_hand(seat)[1] if log._open is None and self.to_move == seat else None
        for turn, index in zip(turns, log._turn_indexes, strict=False):
            # The outcome of the last turn may be yet to come, and a player who is out has no
            # more to decide.
            is_pending = turn is turns[-1] and not drawn and (turn.seat != seat or turn.drew)
            if (
                not is_pending
                and turn.out != seat
                and (gap := untold(game, self.names, turn, seat))
            ):
                raise IncompleteError(f"say {gap}", index)
        showdown: tuple[Card | None, ...] = ()
        if board.is_showdown:
            seats = range(game.players)
            showdown = tuple(log._deals.known(s) if s in board.survivors else None for s in seats)
        start = log.starters[0], self.face_up, self.tokens, self._dealt[seat]
        return View(game, self.names, seat, *start, turns, drawn, showdown, self.winners, board)

    def _copy(self) -> "RoundLog":
        log = object.__new__(RoundLog)
        log.__dict__.update(self.__dict__, _settled=None, _is_settled=False)
        log._deals = self._deals.copy()
        log._open = self._open and self._open.copy(log._deals)
        return log

    def _movers_hand(self, mover: Seat) -> tuple[Card | None, Card | None]:
        """The card held and the card drawn, which needs no event if only one card can come."""
        if self._has_drawn:
            return self._held or self._deals.known(mover), self._drew
        # After a Chancellor whose cards are not told to be back, the draw may be yet to come.
        if mover not in self._followed or (self._turns and None in self._turns[-1].returned):
            return None, None
        deals = self._deals.copy()
        deals.draw(DRAWN)
        return deals.known(mover), deals.known(DRAWN)

    def _told(self) -> tuple[tuple[Turn, ...], Board]:
        """The turns and the board, with a Chancellor that has yet to return its cards."""
        if self._open is None:
            return self._turns, self._board
        turn = self._open.as_turn(self._drew_for(self._open))
        return (*self._turns, turn), self._board.after(turn)

    def _take(self, event: Event) -> Event:
        _check_fields(self.game, event)
        if len(self.events) >= MAX_EVENTS:
            raise RuleError(f"a round has at most {MAX_EVENTS} events")
        if isinstance(event, Holds):
            self._holds(event)
        elif isinstance(event, Wins):
            self._wins(event.seat)
        elif self._open is None or not self._open.take(event):
            if self._open and isinstance(event, Gets | Discards | IsOut | Returns):
                raise RuleError(_OUT_OF_PLACE[type(event)])
            self._close_turn()
            if isinstance(event, Plays):
                return self._plays(event)
            if isinstance(event, Draws):
                self._draws(event)
            elif isinstance(event, Shows) and self._board.mover is None:
                self._shows_at_the_end(event)
            else:
                raise RuleError(_OUT_OF_PLACE[type(event)])
        return event

    def _holds(self, event: Holds) -> None:
        seat, name = event.seat, self.names[event.seat]
        if seat in self._dealt:
            raise RuleError(f"{name} was dealt a card already")
        plays = (past for past in self.events if isinstance(past, Plays))
        if self._declared or any(seat in (play.seat, play.target) for play in plays):
            raise RuleError(
                f"the card that {name} was dealt belongs before the first turn: "
                "a card seen later is one that the player shows"
            )
        require_held(self.game, self._deals, seat, name, event.card)
        self._dealt = {**self._dealt, seat: event.card}
        self._followed |= {seat}
        if self._has_drawn and self._board.mover == seat:
            self._held = event.card

    def _draws(self, event: Draws) -> None:
        name = self.names[event.seat]
        self._start_turn(event.seat)
        if len(event.cards) != 1:
            raise RuleError(f"a turn starts with one card drawn, not {len(event.cards)}")
        if self._drew:
            raise RuleError(f"{name} has drawn already, and must play")
        (card,) = event.cards
        if not self._deals.require(DRAWN, card):
            raise impossible(self.game, self._deals, [card], f"{name} cannot draw a {card} here")
        self._drew = card

    def _plays(self, event: Plays) -> Plays:
        game, deals, seat, card = self.game, self._deals, event.seat, event.card
        self._start_turn(seat)
        if self._held and not self._drew:
            self._drew = deals.known(DRAWN)
        play = self._board.completed(seat, event.move, self.names)
        effect = game.effect[card]
        if not deals.play(seat, card):
            cause = f"{self.names[seat]} does not hold a {card}"
            raise RuleError(cause) if self._drew else impossible(game, deals, [card], cause)
        if effect in FORCE_THE_COUNTESS and not deals.exclude(seat, Card.COUNTESS):
            raise RuleError(f"the Countess must be played when the other card is a {card}")
        index = len(self.events)
        self._turn_indexes += (index,)
        kind = kind_of_turn(game, play)
        self._open = kind(self._board, self.names, deals, self._followed, seat, play, index)
        if event.nobody_out:
            self._open.spare()
        elif play.target is not None and play.guess is None and effect is Effect.GUESS:
            raise RuleError(f"a {card} names a card: give it, or ? for a miss that you forgot")
        if (play.target, play.guess) == (event.target, event.guess):
            return event
        return Plays(seat, card, play.target, play.guess, event.nobody_out)

    def _shows_at_the_end(self, event: Shows) -> None:
        name = self.names[event.seat]
        if event.seat not in self._board.survivors:
            raise RuleError(f"{name} is out, and has no card to show")
        require_held(self.game, self._deals, event.seat, name, event.card)
        if not self._results():
            raise RuleError("that card does not fit the winner already named")

    def _wins(self, seat: Seat) -> None:
        if self._open:
            self._close_last_turn(self._open, seat)
        name = self.names[seat]
        if seat not in self._board.survivors:
            raise RuleError(f"{name} is out, and cannot win")
        self._declared = tuple(sorted({*self._declared, seat}))
        if self._board.mover is None and not self._results():
            raise RuleError(f"{name} cannot win this showdown")

    def _close_last_turn(self, turn: OpenTurn, winner: Seat) -> None:
        """End a turn that a win follows. With two players left, it may be what put one out."""
        losers = [seat for seat in self._board.survivors if seat != winner]
        if len(losers) == 1 and self._board.deck_size and not turn.is_decided:
            trial = turn.copy(self._deals.copy())
            try:
                if trial.take(IsOut(losers[0])):
                    self._open, self._deals = trial, trial.deals
            except RuleError:
                pass  # It was not, so the round ended in turns that are not told.
        try:
            self._close_turn()
        except IncompleteError:
            self._open, self._has_drawn, self._drew = None, False, None

    def _results(self) -> set[tuple[Seat, ...]]:
        """The sets of winners that the finished round can have."""
        results = possible_winners(self._board, self._deals)
        return {winners for winners in results if set(self._declared) <= set(winners)}

    def _start_with(self, seat: Seat) -> None:
        if seat not in self.starters:
            allowed = " or ".join(self.names[starter] for starter in self.starters)
            raise RuleError(f"{allowed} must start this round, not {self.names[seat]}")
        self.starters = (seat,)
        self._board = self._board._replace(mover=seat)

    def _start_turn(self, seat: Seat) -> None:
        if not self._turns and not self._has_drawn:
            self._start_with(seat)
        mover = self._board.mover
        if mover is None or self._declared:
            raise RuleError("the round is over")
        if seat != mover:
            name = self.names[seat]
            if seat not in self._board.survivors:
                raise RuleError(f"{name} is out, and takes no more turns")
            raise RuleError(f"it is {self.names[mover]}'s turn, not {name}'s")
        if not self._has_drawn:
            self._has_drawn = True
            self._deals.draw(DRAWN)
            self._held = self._deals.known(seat) if seat in self._followed else None

    def _close_turn(self) -> None:
        if self._open is None:
            return
        turn = self._open.close(self._drew)
        if turn.drew is None and self._held:
            turn = turn._replace(drew=self._drew_for(self._open))
        if self._open.note:
            self._notes += (Note(self._open.index, self._open.note),)
        self._turns += (turn,)
        self._board = self._board.after(turn)
        self._open, self._has_drawn, self._drew, self._held = None, False, None, None

    def _drew_for(self, turn: OpenTurn) -> Card | None:
        """The turn's draw, which the card played can give away."""
        if self._drew or not self._held:
            return self._drew
        return turn.kept if turn.play.card == self._held else turn.play.card

    def _settle(self) -> None:
        turn = self._open
        if isinstance(turn, Chancellor) and not turn.is_decided and turn.seat in self._followed:
            turn.look_at_draws()
        else:
            self._close_turn()
        self._is_settled = True

    def _unnamed_winners(self) -> tuple[Note, ...]:
        results = self._results() if self._declared and self._board.mover is None else set()
        if not results or self._declared in results:
            return ()
        last = max(index for index, event in enumerate(self.events) if isinstance(event, Wins))
        if len(results) == 1:
            text = f"the round is shared by {' and '.join(self.names[s] for s in min(results))}"
        else:
            text = "the round is shared with another player, who gets no token until named"
        return (Note(last, f"not every winner is named: {text}"),)


def _check_fields(game: Game, event: Event) -> None:
    checked_seat(game, event.seat)
    if isinstance(event, Draws | Returns):
        for card in event.cards:
            checked_card(game, card)
    elif not isinstance(event, Wins) and event.card is not None:
        checked_card(game, event.card)
