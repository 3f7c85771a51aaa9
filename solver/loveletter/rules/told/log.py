"""A round followed from its events, when only some of its cards are known."""

from collections.abc import Sequence
from dataclasses import replace

from loveletter.rules.board import Board
from loveletter.rules.cards import Card
from loveletter.rules.errors import IncompleteError, RuleError
from loveletter.rules.events import Event, Wins
from loveletter.rules.facts import Among, Backed, Drew, Exchanged, Saw, Swapped, Token
from loveletter.rules.game import Game, Seat, checked_names, checked_seat, checked_tokens
from loveletter.rules.moves import ANSWERS, Choice, ChoiceKind, Move
from loveletter.rules.round import match_winners
from loveletter.rules.snapshot import Snapshot
from loveletter.rules.told.tracker import Note, Tracker
from loveletter.rules.turn import Turn, known
from loveletter.rules.view import View
from loveletter.rules.wording import who, whom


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
        snapshot: Snapshot | None = None,
    ) -> None:
        """Without `starter`, whoever takes the first turn is the starter.

        After a `snapshot`, `Holds` gives a card that is in a hand now and that the viewer knows.
        """
        if len(face_up) != game.face_up:
            raise RuleError(f"this game has {game.face_up} cards face up, not {len(face_up)}")
        self.game = game
        self.names = checked_names(game, names)
        self.tokens = checked_tokens(game, tokens)
        """The score before this round."""
        if snapshot:
            snapshot.check(game, self.names, face_up)
        self._tracker = Tracker(game, self.names, self.tokens, face_up, face_down, snapshot)
        if starter is not None:
            self._tracker.start_with(checked_seat(game, starter))
        self.face_up = game.sorted(face_up)
        self.face_down = face_down
        self.snapshot = snapshot and replace(snapshot, known=())
        self.final_score: tuple[int, ...] | None = None
        """The score after this round, if `ended` gave it."""
        self._settled: RoundLog | None = None
        self._is_settled = False

    @staticmethod
    def of(view: View) -> "RoundLog":
        """The log that the viewer would have kept."""
        empty = RoundLog(
            view.game,
            view.names,
            face_up=view.face_up,
            tokens=view.tokens,
            starter=view.starter,
            snapshot=view.snapshot,
        )
        return empty.then(*view.events())

    def then(self, *events: Event) -> "RoundLog":
        """The log with these events added. An error's `index` counts from the round's start."""
        if events and self.final_score:
            raise RuleError("the round is over")
        log = self._copy()
        try:
            for event in events:
                log._tracker.take(event)
        except RuleError as error:
            if error.index is None:
                error.index = len(log.events)
            raise
        return log

    def ended(self, tokens: Sequence[int]) -> "RoundLog":
        """The round over with this score, whatever its events pay. Only they name a winner."""
        most = self.game.goal + len(self.game.all_cards)
        if len(tokens) != self.game.players or not all(0 <= count <= most for count in tokens):
            raise RuleError(f"a score has from 0 to {most} tokens for each player")
        log = self._copy()
        log.final_score = tuple(tokens)
        return log

    def settled(self) -> "RoundLog":
        """The log with its last turn finished: a miss or a tie is assumed, if one is possible."""
        if self._is_settled:
            return self
        if self._settled is None:
            log = self._copy()
            log._tracker.settle()
            log._is_settled = True
            self._settled = log
        return self._settled

    def next_round(
        self,
        *,
        face_up: Sequence[Card] = (),
        face_down: Card | None = None,
        starter: Seat | None = None,
        snapshot: Snapshot | None = None,
        tokens: Sequence[int] | None = None,
    ) -> "RoundLog":
        """The empty log of the match's next round. `tokens` corrects the score before it.

        A winner of this round is expected to start it, but some tables have another custom.
        """
        if not self.has_result:
            raise IncompleteError("the last round has no winner yet: finish it, or say who wins")
        log = RoundLog(
            self.game,
            self.names,
            face_up=face_up,
            face_down=face_down,
            tokens=tokens or self.tokens_after,
            snapshot=snapshot,
        )
        if self.winners and not snapshot:  # At a snapshot, any number of turns have been taken.
            log._tracker.expect_starters(self.winners)
        if starter is not None:
            log._tracker.start_with(checked_seat(self.game, starter))
        return log

    @property
    def events(self) -> tuple[Event, ...]:
        """As given, but with each play as `legal_moves` would have it."""
        return self._tracker.events

    @property
    def turns(self) -> tuple[Turn, ...]:
        """With every card that has been told, whoever saw it."""
        return self._now.told()[0]

    @property
    def last_play_is_wasted(self) -> bool:
        """Whether the last card played was aimed at a protected player, and so did nothing."""
        return self._tracker.last_play_is_wasted

    @property
    def starters(self) -> tuple[Seat, ...]:
        """Who is expected to start, or did. Until a turn is taken, the first of them is assumed."""
        return self._tracker.starters

    @property
    def followed(self) -> frozenset[Seat]:
        """The seats whose first card is given. Only they can have a view."""
        return frozenset(self._tracker.dealt)

    @property
    def notes(self) -> tuple[Note, ...]:
        return self._now.notes + self._unnamed_winners()

    @property
    def choice(self) -> Choice | None:
        """The decision that the last card played still waits for."""
        turn = self._now.open
        if turn and turn.awaits_return:
            return Choice(turn.seat, ChoiceKind.RETURN)
        return self._board.choice

    @property
    def to_move(self) -> Seat | None:
        """Who decides next, or `None` once the round is over."""
        return None if self._now.declared or self.final_score else self._board.mover

    @property
    def is_over(self) -> bool:
        return self.to_move is None

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        """Empty if they depend on a hand that the events do not give."""
        now, board, seat = self._now, self._board, self.to_move
        if seat is None or board.choice:
            return ANSWERS if board.choice else ()
        last = now.told()[0][-1] if now.open else None
        hand = (last.kept, *last.extra) if last else now.movers_hand(seat)
        return board.moves(seat, known(hand), self.choice) if all(hand) else ()

    @property
    def out(self) -> frozenset[Seat]:
        return self._board.out

    @property
    def protected(self) -> frozenset[Seat]:
        board = self._board
        return board.protected - {board.mover}

    @property
    def marked(self) -> Seat | None:
        """Whom the next card must choose, if it chooses anyone."""
        return self._now.told()[1].marked

    @property
    def bets(self) -> tuple[Backed, ...]:
        return self._board.bets

    @property
    def discards(self) -> tuple[tuple[Card, ...], ...]:
        return self._now.told()[1].discards

    @property
    def deck_size(self) -> int:
        """The cards left to draw, with the present turn's draw counted as made."""
        now = self._now
        return self._board.deck_size - (len(now.told()[0][-1].returned) if now.open else 0)

    @property
    def winners(self) -> tuple[Seat, ...]:
        """Empty until the events tell who won the round, and if nobody did."""
        return self._result() or ()

    @property
    def has_result(self) -> bool:
        """Whether the events tell who won the round, or that nobody did."""
        return self._result() is not None

    @property
    def awards(self) -> tuple[Token, ...]:
        """Each token that the round has paid so far, of those whose cause is told."""
        score, paid = list(self.tokens), []
        for token in self._board.awards(self._result()):
            score[token.seat] += 1
            if not self.final_score or score[token.seat] <= self.final_score[token.seat]:
                paid.append(token)
        return tuple(paid)

    @property
    def tokens_after(self) -> tuple[int, ...]:
        """The score with the tokens that this round has paid so far."""
        if self.final_score:
            return self.final_score
        won = self._board.tokens_won(self._result())
        return tuple(before + now for before, now in zip(self.tokens, won, strict=True))

    @property
    def match_winners(self) -> tuple[Seat, ...]:
        return match_winners(self.game, self.tokens_after)

    def view(self, seat: Seat) -> View:
        """What `seat` knows. `IncompleteError` tells what the events lack for that."""
        now, game = self._now, self.game
        if checked_seat(game, seat) not in now.dealt:
            when = "now" if self.snapshot else "at the deal"
            raise IncompleteError(f"say which card {who(self.names[seat], 'holds')} {when}")
        told, board = now.told()
        turns = tuple([turn.seen_by(game, seat) for turn in told])
        drawn = now.movers_hand(seat)[1] if now.open is None and self.to_move == seat else None
        decides = drawn or (board.choice and board.choice.seat == seat)
        for turn, index in zip(turns, now.turn_indexes, strict=False):
            # The outcome of the last turn may be yet to come, and a player who is out has no
            # more to decide.
            is_pending = turn is turns[-1] and not decides and (turn.seat != seat or turn.drew)
            if not is_pending and (gap := _untold(self.names, turn, seat)) and turn.out != seat:
                raise IncompleteError(f"say {gap}", index)
        showdown: tuple[Card | None, ...] = ()
        if board.is_showdown:
            seats = range(game.players)
            showdown = tuple(now.deals.known(s) if s in board.survivors else None for s in seats)
        start = now.starters[0], self.face_up, self.tokens, now.dealt[seat]
        end = showdown, self.winners, board
        return View(game, self.names, seat, *start, turns, drawn, *end, (), self._start_for(seat))

    @property
    def _now(self) -> Tracker:
        return (self if self._is_settled else self.settled())._tracker

    @property
    def _board(self) -> Board:
        """The board on which the next decision is made."""
        now = self._now
        return now.told()[1] if now.open and now.open.awaits_answer else now.board

    def _copy(self) -> "RoundLog":
        log = object.__new__(RoundLog)
        log.__dict__ = self.__dict__.copy()
        log._tracker, log._settled, log._is_settled = self._tracker.copy(), None, False
        return log

    def _start_for(self, viewer: Seat) -> Snapshot | None:
        if not self.snapshot:
            return None
        hands = sorted(self._tracker.dealt.items())
        seen = tuple(Saw(viewer, seat, card) for seat, card in hands if seat != viewer)
        return replace(self.snapshot, known=seen)

    def _result(self) -> tuple[Seat, ...] | None:
        now = self._now
        if now.board.mover is None and len(results := now.results()) == 1:
            return results.pop()
        return now.declared if now.declared or self.final_score else None

    def _unnamed_winners(self) -> tuple[Note, ...]:
        now = self._now
        results = now.results() if now.declared and now.board.mover is None else set()
        if not results or now.declared in results:
            return ()
        last = max(index for index, event in enumerate(self.events) if isinstance(event, Wins))
        if len(results) == 1:
            winners = " and ".join(whom(self.names[seat]) for seat in min(results))
            text = f"the round is shared by {winners}"
        else:
            text = "the round is shared with another player, who gets no token until named"
        return (Note(last, f"not every winner is named: {text}"),)


def _untold(names: tuple[str, ...], turn: Turn, seat: Seat) -> str | None:
    """What `seat` saw in this turn that the events do not give."""
    name, card = names[seat], turn.play.card
    if seat == turn.seat and not (turn.drew and turn.kept):
        return f"what {who(name, 'draws')} before playing this {card}"
    for fact in turn.facts:
        match fact:
            case Among():
                pass
            case Drew(card=None) if fact.seat == seat:
                return f"what {who(name, 'draws')} after this {card}"
            case Exchanged() if fact.seat == seat and None in (*fact.drawn, *fact.returned):
                verb = "draws" if None in fact.drawn else "returns"
                return f"what {who(name, verb)} after this {card}"
            case Swapped() if (seat, None) in ((fact.seat, fact.got), (fact.other, fact.gave)):
                return f"what {who(name, 'gets')} from this {card}"
            case Saw(card=None) if fact.viewer == seat:
                return f"what {who(names[fact.seat], 'shows')} to this {card}"
    return None
