"""One round with every card known."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from loveletter.rules.board import Board
from loveletter.rules.editions import Card, Effect
from loveletter.rules.errors import RuleError
from loveletter.rules.events import Draws, Event, Holds, Shows, Wins
from loveletter.rules.game import Game, Seat, checked_names, checked_seat, checked_tokens
from loveletter.rules.moves import Move, Play, Return, is_barred, legal_moves, without
from loveletter.rules.turn import Turn, events_of, known
from loveletter.rules.view import View


@dataclass(frozen=True)
class Round:
    """A round in full. Make one with `shuffled`, `stacked` or `undealt`."""

    game: Game
    names: tuple[str, ...]
    starter: Seat
    tokens: tuple[int, ...]
    """The score before this round."""
    face_up: tuple[Card, ...]
    dealt: tuple[Card | None, ...] = field(repr=False)
    hands: tuple[tuple[Card, ...], ...] = field(repr=False)
    """By seat, in the order received."""
    turns: tuple[Turn, ...] = field(repr=False)
    deal_order: tuple[Card, ...] = field(repr=False)
    """Every card that chance has given so far, as `stacked` and `deal` take them."""
    _board: Board = field(repr=False)
    _stock: tuple[Card, ...] = field(repr=False)
    """The cards that nobody has drawn. The last is the face-down card."""
    _bottom: tuple[Card, ...] = field(repr=False)
    """What Chancellors have put under the deck."""
    _owed: tuple[Seat | None, ...] = field(repr=False)
    """Who gets the next cards. `None` is the face-up row."""
    _is_stacked: bool = field(repr=False)

    @staticmethod
    def undealt(
        game: Game,
        *,
        names: Sequence[str] | None = None,
        starter: Seat = 0,
        tokens: Sequence[int] | None = None,
    ) -> "Round":
        """A round that waits for the caller to `deal` each card as it is needed."""
        seats = [(starter + step) % game.players for step in range(game.players)]
        return Round(
            game=game,
            names=checked_names(game, names),
            starter=checked_seat(game, starter),
            tokens=checked_tokens(game, tokens),
            face_up=(),
            dealt=(None,) * game.players,
            hands=((),) * game.players,
            turns=(),
            deal_order=(),
            _board=Board.at_start(game, starter),
            _stock=game.all_cards,
            _bottom=(),
            _owed=(*[None] * game.face_up, *seats, starter),
            _is_stacked=False,
        )

    @staticmethod
    def stacked(
        game: Game,
        cards: Sequence[Card],
        *,
        names: Sequence[str] | None = None,
        starter: Seat = 0,
        tokens: Sequence[int] | None = None,
    ) -> "Round":
        """A round dealt from `cards` in order.

        They go face up, then to each seat from the starter on, then to the draws. The last is the
        face-down card.
        """
        round = Round.undealt(game, names=names, starter=starter, tokens=tokens)
        if sorted(cards) != sorted(round._stock):
            raise RuleError("those cards are not this game's deck")
        return round._with(_stock=tuple(cards), _is_stacked=True)._dealing()

    @staticmethod
    def shuffled(
        game: Game,
        seed: random.Random | int | None = None,
        *,
        names: Sequence[str] | None = None,
        starter: Seat = 0,
        tokens: Sequence[int] | None = None,
        face_up: Sequence[Card] = (),
    ) -> "Round":
        """A round with a shuffled deck. `face_up` fixes the set-up."""
        rng = seed if isinstance(seed, random.Random) else random.Random(seed)
        if face_up and len(face_up) != game.face_up:
            raise RuleError(f"this game has {game.face_up} cards face up, not {len(face_up)}")
        try:
            cards = list(without(game.all_cards, *face_up))
        except ValueError:
            raise RuleError(f"the deck does not have {', '.join(face_up)}") from None
        rng.shuffle(cards)
        return Round.stacked(game, [*face_up, *cards], names=names, starter=starter, tokens=tokens)

    @property
    def chances(self) -> dict[Card, int]:
        """The copies of each card that could be dealt now. Empty unless a card is awaited."""
        if not self._owed:
            return {}
        return {card: self._stock.count(card) for card in dict.fromkeys(self._stock)}

    @property
    def awaits_card(self) -> bool:
        return bool(self._owed)

    @property
    def is_returning(self) -> bool:
        """Whether a Chancellor's cards have yet to be returned."""
        return bool(self.turns) and None in self.turns[-1].returned

    @property
    def to_move(self) -> Seat | None:
        """Whose turn it is, or `None` after the last one."""
        return self.turns[-1].seat if self.is_returning else self._board.mover

    @property
    def is_over(self) -> bool:
        return self._board.mover is None and not self._owed

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        seat = self.to_move
        if seat is None or self._owed:
            return ()
        return legal_moves(self.game, seat, self.hands[seat], self._board.rivals, self.is_returning)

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
    def undrawn(self) -> tuple[Card, ...]:
        """The deck from the top, then the face-down card. Chance has yet to order an `undealt`."""
        return self._stock[:-1] + self._bottom + self._stock[-1:]

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every move made so far."""
        moves: list[Move] = []
        for turn in self.turns:
            moves.append(turn.play)
            if returned := known(turn.returned):
                moves.append(Return(returned))
        return tuple(moves)

    @property
    def winners(self) -> tuple[Seat, ...]:
        """Empty until the round is over."""
        if not self.is_over:
            return ()
        return self._board.winners({seat: self.hands[seat][0] for seat in self._board.survivors})

    @property
    def tokens_won(self) -> tuple[int, ...]:
        return self._board.tokens_won(self.winners)

    @property
    def returns(self) -> tuple[float, ...]:
        """Each player's tokens from this round, less the mean of their rivals'."""
        won = self.tokens_won
        return tuple(mine - (sum(won) - mine) / (len(won) - 1) for mine in won)

    @property
    def win_shares(self) -> tuple[float, ...]:
        """1/k for each of k winners."""
        winners = self.winners
        return tuple(1 / len(winners) if s in winners else 0.0 for s in range(self.game.players))

    def deal(self, card: Card) -> "Round":
        """The round after the awaited card turns out to be `card`."""
        if not self._owed:
            raise RuleError("no card is awaited")
        if card not in self._stock:
            raise RuleError(f"no {card} is left to deal")
        return self._giving(card, without(self._stock, card))._dealing()

    def apply(self, move: Move) -> "Round":
        """The round after a legal move."""
        seat = self.to_move
        if seat is None or move not in self.legal_moves:
            raise self._refusal(move)
        if isinstance(move, Return):
            return self._returning(seat, move.cards)._dealing()
        return self._playing(seat, move)._dealing()

    def view(self, seat: Seat) -> View:
        game, hand = self.game, self.hands[checked_seat(self.game, seat)]
        return View(
            game,
            self.names,
            seat,
            self.starter,
            self.face_up,
            self.tokens,
            self.dealt[seat],
            tuple([turn.seen_by(game, seat) for turn in self.turns]),
            hand[1] if len(hand) == 2 and not self.is_returning else None,
            self._showdown(),
            self.winners,
            self._board,
        )

    def events(self) -> tuple[Event, ...]:
        """Everything that has happened, hidden cards included."""
        events: list[Event] = [Holds(seat, card) for seat, card in enumerate(self.dealt) if card]
        for turn in self.turns:
            events += events_of(self.game, turn, None)
        mover = self.to_move
        if mover is not None and self.legal_moves and not self.is_returning:
            events.append(Draws(mover, self.hands[mover][1:]))
        events += [Shows(seat, card) for seat, card in enumerate(self._showdown()) if card]
        return (*events, *map(Wins, self.winners))

    def __deepcopy__(self, memo: object) -> "Round":
        return self

    def _with(self, **changes: object) -> "Round":
        """`dataclasses.replace`, several times faster."""
        changed = object.__new__(Round)
        changed.__dict__.update(self.__dict__, **changes)
        return changed

    def _showdown(self) -> tuple[Card | None, ...]:
        if not (self.is_over and self._board.is_showdown):
            return ()
        return tuple(hand[0] if hand else None for hand in self.hands)

    def _playing(self, seat: Seat, play: Play) -> "Round":
        hands = list(self.hands)
        held, drew = hands[seat]
        kept = drew if play.card == held else held
        hands[seat] = (kept,)
        turn = Turn(seat, play, drew, kept)
        effect = self.game.effect[play.card]
        if play.target is not None:
            turn = _TARGETED[effect](self.game, turn, kept, hands[play.target][0])
            if effect is Effect.TRADE:
                hands[seat], hands[play.target] = hands[play.target], hands[seat]
            elif turn.discarded:
                hands[play.target] = ()
        elif effect is Effect.LOSE:
            turn = turn._replace(out=seat, revealed=kept)
        elif effect is Effect.EXCHANGE:
            awaited = (None,) * min(2, self._board.deck_size)
            turn = turn._replace(extra=awaited, returned=awaited)
        if turn.out is not None:
            hands[turn.out] = ()
        board = self._board.after(turn)
        owed = (turn.drawer,) * len(turn.extra)
        if board.mover is not None and not turn.returned:
            owed += (board.mover,)
        return self._with(hands=tuple(hands), turns=(*self.turns, turn), _board=board, _owed=owed)

    def _returning(self, seat: Seat, cards: tuple[Card, ...]) -> "Round":
        hands = list(self.hands)
        hands[seat] = without(hands[seat], *cards)
        return self._with(
            hands=tuple(hands),
            turns=(*self.turns[:-1], self.turns[-1]._replace(returned=cards)),
            _bottom=self._bottom + cards,
            _owed=(self._board.mover,),
        )

    def _dealing(self) -> "Round":
        """The round once every awaited card that is not up to chance has been dealt."""
        round = self
        while round._owed:
            stock, bottom = round._stock, round._bottom
            if bottom and len(stock) == 1:
                round = round._placing(bottom[0], _bottom=bottom[1:])
            elif round._is_stacked:
                round = round._giving(stock[0], stock[1:])
            else:
                break
        return round

    def _giving(self, card: Card, stock: tuple[Card, ...]) -> "Round":
        return self._placing(card, _stock=stock, deal_order=(*self.deal_order, card))

    def _placing(self, card: Card, **changes: object) -> "Round":
        seat, owed = self._owed[0], self._owed[1:]
        if seat is None:
            return self._with(
                face_up=self.game.sorted((*self.face_up, card)), _owed=owed, **changes
            )
        hands, dealt, turns = list(self.hands), self.dealt, self.turns
        hands[seat] += (card,)
        if dealt[seat] is None:
            dealt = (*dealt[:seat], card, *dealt[seat + 1 :])
        elif turns and None in (extra := turns[-1].extra):
            drawn = self.game.sorted((*known(extra), card))
            turns = (*turns[:-1], turns[-1]._replace(extra=drawn + extra[len(drawn) :]))
        return self._with(hands=tuple(hands), dealt=dealt, turns=turns, _owed=owed, **changes)

    def _refusal(self, move: Move) -> RuleError:
        """Why `move` is illegal, in words that tell only the mover's own cards."""
        seat = self.to_move
        if self._owed:
            return RuleError("a card must be dealt first")
        if seat is None:
            return RuleError("the round is over")
        name, hand = self.names[seat], self.hands[seat]
        if self.is_returning:
            return RuleError(f"{name} must return {len(hand) - 1} of the cards in hand")
        if isinstance(move, Return):
            return RuleError("cards are returned only after a Chancellor")
        if move.card not in hand:
            return RuleError(f"{name} does not hold a {move.card}")
        if any(is_barred(self.game, move.card, other) for other in hand):
            return RuleError(f"the Countess must be played when the other card is a {move.card}")
        completed = self._board.completed(seat, move, self.names)
        if completed.target is None:
            return RuleError(f"with nobody to target, a {move.card} names no card")
        missing = "a target" if move.target is None else "a card to name"
        return RuleError(f"the {move.card} needs {missing}")


def _guard(game: Game, turn: Turn, mine: Card, theirs: Card) -> Turn:
    if theirs != turn.play.guess:
        return turn
    return turn._replace(out=turn.play.target, revealed=theirs)


def _priest_or_king(game: Game, turn: Turn, mine: Card, theirs: Card) -> Turn:
    return turn._replace(seen=theirs)


def _baron(game: Game, turn: Turn, mine: Card, theirs: Card) -> Turn:
    if game.value[mine] < game.value[theirs]:
        return turn._replace(seen=theirs, out=turn.seat, revealed=mine)
    if game.value[theirs] < game.value[mine]:
        return turn._replace(seen=theirs, out=turn.play.target, revealed=theirs)
    return turn._replace(seen=theirs)


def _prince(game: Game, turn: Turn, mine: Card, theirs: Card) -> Turn:
    if game.effect[theirs] is Effect.LOSE:
        return turn._replace(discarded=theirs, out=turn.play.target)
    return turn._replace(discarded=theirs, extra=(None,))


_TARGETED: dict[Effect, Callable[[Game, Turn, Card, Card], Turn]] = {
    Effect.GUESS: _guard,
    Effect.LOOK: _priest_or_king,
    Effect.COMPARE: _baron,
    Effect.REDRAW: _prince,
    Effect.TRADE: _priest_or_king,
}
