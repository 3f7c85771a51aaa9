"""One round with every card known, and a match of them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from loveletter.rules.board import Board, completed
from loveletter.rules.cards import Card
from loveletter.rules.errors import RuleError
from loveletter.rules.events import Draws, Event, Holds, Shows, Wins, events_of
from loveletter.rules.facts import Backed, Discarded, Drew, Exchanged, Fact, Out, Swapped, Token
from loveletter.rules.fitting import happening
from loveletter.rules.game import Game, Seat, checked_names, checked_seat, checked_tokens
from loveletter.rules.moves import (
    Answer,
    Choice,
    ChoiceKind,
    Move,
    Play,
    Return,
    busting,
    is_barred,
    without,
)
from loveletter.rules.resolution import bust, outcomes
from loveletter.rules.snapshot import Snapshot
from loveletter.rules.turn import Turn, known
from loveletter.rules.view import View
from loveletter.rules.wording import a, who, whom

# --- One round with every card known.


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
    _board_before: Board = field(repr=False)
    """As it was at the start of the last turn."""
    snapshot: Snapshot | None = field(default=None, repr=False)
    """The table from which the round was taken up, if not from its start."""

    @staticmethod
    def undealt(
        game: Game,
        *,
        names: Sequence[str] | None = None,
        starter: Seat = 0,
        tokens: Sequence[int] | None = None,
        snapshot: Snapshot | None = None,
    ) -> "Round":
        """A round that waits for the caller to `deal` each card as it is needed."""
        names = checked_names(game, names)
        if snapshot:
            snapshot.check(game, names)
        board = Board.at_start(game, checked_seat(game, starter), snapshot)
        if starter not in board.survivors:
            raise RuleError(f"{who(names[starter], 'is')} out, and cannot start")
        seats = sorted(board.survivors, key=lambda seat: (seat - starter) % game.players)
        return Round(
            game=game,
            names=names,
            starter=starter,
            tokens=checked_tokens(game, tokens),
            face_up=(),
            dealt=(None,) * game.players,
            hands=((),) * game.players,
            turns=(),
            deal_order=(),
            _board=board,
            _stock=without(game.all_cards, *(snapshot.cards if snapshot else ())),
            _bottom=(),
            _owed=(*[None] * game.face_up, *seats, starter),
            _is_stacked=False,
            _board_before=board,
            snapshot=snapshot,
        )

    @staticmethod
    def stacked(
        game: Game,
        cards: Sequence[Card],
        *,
        names: Sequence[str] | None = None,
        starter: Seat = 0,
        tokens: Sequence[int] | None = None,
        snapshot: Snapshot | None = None,
    ) -> "Round":
        """A round dealt from `cards` in order.

        They go face up, then to each seat from the starter on, then to the draws. The last is the
        face-down card. With a `snapshot`, they are the cards that are not in its piles.
        """
        round = Round.undealt(game, names=names, starter=starter, tokens=tokens, snapshot=snapshot)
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
        rng = rng_of(seed)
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
    def choice(self) -> Choice | None:
        """The decision that the last card played still waits for."""
        if self.is_returning:
            return Choice(self.turns[-1].seat, ChoiceKind.RETURN)
        return self._board.choice

    @property
    def to_move(self) -> Seat | None:
        """Who decides next, or `None` after the last turn."""
        return self.turns[-1].seat if self.is_returning else self._board.mover

    @property
    def is_over(self) -> bool:
        return self._board.mover is None and not self._owed

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        seat = self.to_move
        if seat is None or self._owed:
            return ()
        return self._board.moves(seat, self.hands[seat], self.choice)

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
    def discards(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, in order: cards played, discarded, and revealed on going out."""
        return self._board.discards

    @property
    def undrawn(self) -> tuple[Card, ...]:
        """The deck from the top, then the face-down card. Chance has yet to order an `undealt`."""
        return self._stock[:-1] + self._bottom + self._stock[-1:]

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every move made so far."""
        return tuple(move for turn in self.turns for _, move in turn.moves)

    @property
    def winners(self) -> tuple[Seat, ...]:
        """Empty until the round is over, and if nobody won it."""
        board = self._board
        if not self.is_over or board.is_cut_short:
            return ()
        return board.winners({seat: self.hands[seat][0] for seat in board.survivors})

    @property
    def awards(self) -> tuple[Token, ...]:
        """Each token that the round has paid so far, with its cause."""
        return self._board.awards(self.winners if self.is_over else None)

    @property
    def tokens_won(self) -> tuple[int, ...]:
        return self._board.tokens_won(self.winners if self.is_over else None)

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
        if isinstance(move, Answer):
            return self._answering(move)._dealing()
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
            snapshot=self.snapshot and self.snapshot.seen_by(seat),
        )

    def events(self) -> tuple[Event, ...]:
        """Everything that has happened, hidden cards included."""
        events: list[Event] = [Holds(seat, card) for seat, card in enumerate(self.dealt) if card]
        for turn in self.turns:
            events += events_of(turn, None)
        mover = self.to_move
        if mover is not None and self.legal_moves and not self.choice:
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
        hands[seat] = (drew if play.card == held else held,)
        return self._resolving(self._board, self.turns, hands, Turn(seat, play, drew), None)

    def _answering(self, answer: Answer) -> "Round":
        """No card has moved since the play, so the turn is resolved again with the answer."""
        *earlier, turn = self.turns
        return self._resolving(self._board_before, earlier, list(self.hands), turn, answer.discards)

    def _resolving(
        self,
        before: Board,
        earlier: Sequence[Turn],
        hands: list[tuple[Card, ...]],
        begun: Turn,
        answer: bool | None,
    ) -> "Round":
        seat, play = begun.seat, begun.play
        if busting(self.game, (play.card, *hands[seat])):
            choices = bust(before, self.tokens, seat, play.card)
        else:
            choices = outcomes(before, self.tokens, seat, play)
        facts = happening(self.game, choices, lambda holder: hands[holder][0], answer)
        turn = Turn.of(seat, play, begun.drew, hands[seat][0], facts)
        owed: tuple[Seat, ...] = ()
        for fact in facts:
            match fact:
                case Swapped(one, other):
                    hands[one], hands[other] = hands[other], hands[one]
                case Discarded() | Out():
                    hands[fact.seat] = ()
                case Drew() | Exchanged():
                    owed += (fact.seat,) * len(turn.extra)
        board = before.after(turn)
        if board.mover is not None and not turn.returned and not board.choice:
            owed += (board.mover,)
        turns = (*earlier, turn)
        return self._with(
            hands=tuple(hands), turns=turns, _board=board, _board_before=before, _owed=owed
        )

    def _returning(self, seat: Seat, cards: tuple[Card, ...]) -> "Round":
        hands = list(self.hands)
        hands[seat] = without(hands[seat], *cards)
        return self._with(
            hands=tuple(hands),
            turns=self._turns_ending(Exchanged(seat, self.turns[-1].extra, cards)),
            _bottom=self._bottom + cards,
            _owed=(self._board.mover,),
        )

    def _turns_ending(self, last: Fact) -> tuple[Turn, ...]:
        """The turns, with `last` for the latest fact. A draw is always the last of its turn."""
        *earlier, turn = self.turns
        facts = (*turn.facts[:-1], last)
        return (*earlier, Turn.of(turn.seat, turn.play, turn.drew, turn.kept, facts))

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
                return round
        mover = round.to_move
        if mover is not None and (card := busting(round.game, round.hands[mover])):
            return round._playing(mover, Play(card))._dealing()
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
            drawn, returned = self.game.sorted((*known(extra), card)), turns[-1].returned
            so_far = drawn + extra[len(drawn) :]
            turns = self._turns_ending(
                Exchanged(seat, so_far, returned) if returned else Drew(seat, card)
            )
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
            return RuleError(f"{whom(name)} must return {len(hand) - 1} of the cards in hand")
        if self.choice:
            return RuleError(f"{whom(name)} must keep or discard")
        if isinstance(move, Return):
            return RuleError("cards are returned only after a Chancellor")
        if isinstance(move, Answer):
            return RuleError("a card is kept or discarded by choice only after a Bishop's hit")
        if move.card not in hand:
            return RuleError(f"{who(name, 'does')} not hold {a(move.card)}")
        for other in without(hand, move.card):
            if is_barred(self.game, move.card, other):
                return RuleError(
                    f"the {other} must be played when the other card is {a(move.card)}"
                )
        whole = completed(self._board, seat, move, self.names)
        if self._board.wastes(move):
            return RuleError(f"a card that is wasted on a protected player is written {whole!r}")
        if whole.target is None:
            return RuleError(f"with nobody to target, {a(move.card)} names no card")
        if move.target is None:
            return RuleError(f"the {move.card} needs a target")
        if whole in self.legal_moves:
            return RuleError(f"that move is written {whole!r}")
        return RuleError(f"the {move.card} needs a card to name")


def rng_of(seed: random.Random | int | None) -> random.Random:
    """The generator itself, so that the caller's goes on, or a new one from a seed."""
    return seed if isinstance(seed, random.Random) else random.Random(seed)


# --- Rounds played until someone has enough tokens.


@dataclass(frozen=True)
class Match:
    """The finished rounds of a match and the score after them. Make one with `start`."""

    game: Game
    names: tuple[str, ...]
    tokens: tuple[int, ...]
    rounds: tuple[Round, ...] = ()

    @staticmethod
    def start(
        game: Game, *, names: Sequence[str] | None = None, tokens: Sequence[int] | None = None
    ) -> "Match":
        return Match(game, checked_names(game, names), checked_tokens(game, tokens))

    @property
    def winners(self) -> tuple[Seat, ...]:
        """Everyone who has reached the goal."""
        return match_winners(self.game, self.tokens)

    @property
    def is_over(self) -> bool:
        return bool(self.winners)

    @property
    def starters(self) -> tuple[Seat, ...]:
        """Who may start the next round: a winner of the last, or anyone if there is none."""
        winners = self.rounds[-1].winners if self.rounds else ()
        return winners or tuple(range(self.game.players))

    def deal(self, seed: random.Random | int | None = None) -> Round:
        """The next round, with its starter drawn from `starters`."""
        rng = rng_of(seed)
        starter = rng.choice(self.starters)
        return Round.shuffled(self.game, rng, names=self.names, starter=starter, tokens=self.tokens)

    def play_off(self, seed: random.Random | int | None = None) -> Round | None:
        """The round among several `winners` that decides the match, if the edition has one."""
        game, names = self.game, [self.names[seat] for seat in self.winners]
        if len(names) < 2 or not game.edition.has_play_off:
            return None
        rng = rng_of(seed)
        table = Game(game.edition, len(names), game.deck, game.face_up, game.ties)
        return Round.shuffled(table, rng, names=names, starter=rng.randrange(len(names)))

    def after(self, round: Round) -> "Match":
        """The match with one more finished round."""
        if not round.is_over:
            raise RuleError("the round is not over")
        if (round.game, round.names, round.tokens) != (self.game, self.names, self.tokens):
            raise RuleError("that round has another game, other players or another score")
        if round.starter not in self.starters:
            raise RuleError("a winner of the last round must start the next")
        tokens = tuple(a + b for a, b in zip(self.tokens, round.tokens_won, strict=True))
        return replace(self, tokens=tokens, rounds=(*self.rounds, round))


def match_winners(game: Game, tokens: Sequence[int]) -> tuple[Seat, ...]:
    return tuple(seat for seat, count in enumerate(tokens) if count >= game.goal)
