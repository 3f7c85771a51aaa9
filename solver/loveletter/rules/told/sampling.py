"""Rounds drawn at random from those that fit a view.

The unseen cards are shuffled into the present position, and the turns are undone one by one, with
each hidden choice guessed. An attempt that contradicts the view is thrown away. All histories that
fit are equally likely by chance alone, and each is reached with the same probability.
"""

import random
from collections.abc import Iterator
from itertools import permutations
from math import factorial

from loveletter.rules.cards import Card
from loveletter.rules.errors import RuleError
from loveletter.rules.facts import Chose, Discarded, Drew, Exchanged, Fact, Out, Saw, Swapped
from loveletter.rules.fitting import meets
from loveletter.rules.game import Seat
from loveletter.rules.moves import (
    Answer,
    Move,
    Play,
    Return,
    busting,
    cards_named,
    lacks_look,
    plays_at,
    without,
)
from loveletter.rules.round import Round, rng_of
from loveletter.rules.turn import Turn, known
from loveletter.rules.view import View

_MOST_BUSTS = 1000


def sample_rounds(view: View, seed: random.Random | int | None = None) -> Iterator[Round]:
    """Endless rounds that look like `view` to its player, weighted by chance alone.

    How likely the rivals were to make their moves is not taken into account.
    """
    if view.is_over:
        raise RuleError("the round is over")
    rng = rng_of(seed)
    return _Sampler(view, rng).rounds()


class _Sampler:
    def __init__(self, view: View, rng: random.Random) -> None:
        self.view, self.game, self.rng = view, view.game, rng
        deals = view._deals
        self.survivors = view.board.survivors
        self.turns = view.turns
        pending = self.turns[-1].extra if view.is_returning else ()
        on_top = pending or ((view.drawn,) if view.drawn else ())
        under = [deals.known(place) for place in deals.under_deck]
        pool = [card for card, n in zip(view.game.cards, deals.left, strict=True) for _ in range(n)]
        unplaced = len(pool) - len(self.survivors) - len(on_top) - len(under) - 1
        # The survivors' hands, the deck from the top, and the face-down card.
        self.places = [*map(deals.known, self.survivors), *on_top, *[None] * unplaced, *under, None]
        self.pool = list(without(tuple(pool), *known(tuple(self.places))))
        self.hands: dict[Seat, Card] = {}
        self.deck: list[Card] = []
        self.moves: list[Move] = []
        self.busts = 0

    def rounds(self) -> Iterator[Round]:
        view, players = self.view, self.game.players
        while True:
            self._shuffle()
            if self._rival_busts():
                continue
            if not all(self._undo(turn) for turn in reversed(self.turns)):
                continue
            if any(self.hands[seat] != card for seat, card in view.known_at_start):
                continue
            seats = sorted(self.hands, key=lambda seat: (seat - view.starter) % players)
            dealt = [self.hands[seat] for seat in seats]
            round = Round.stacked(
                self.game,
                [*view.face_up, *dealt, *self.deck, self.face_down],
                names=view.names,
                starter=view.starter,
                tokens=view.tokens,
                snapshot=view.snapshot,
            )
            for move in reversed(self.moves):
                round = round.apply(move)
            yield round

    def _shuffle(self) -> None:
        self.rng.shuffle(self.pool)
        shuffled = iter(self.pool)
        *cards, self.face_down = [card or next(shuffled) for card in self.places]
        self.hands = dict(zip(self.survivors, cards, strict=False))
        self.deck = cards[len(self.survivors) :]
        self.moves = []

    def _rival_busts(self) -> bool:
        """Whether the draw that the view counts as made would have put the mover out."""
        mover = self.view.to_move
        if mover is None or self.view.choice:
            return False
        is_bust = bool(busting(self.game, (self.hands[mover], self.deck[0])))
        self.busts = self.busts + 1 if is_bust else 0
        if self.busts > _MOST_BUSTS:
            raise RuleError("the player to move is put out by any card that they can draw")
        return is_bust

    def _undo(self, turn: Turn) -> bool:
        hands, seat, play = self.hands, turn.seat, turn.play
        if not all(self._undo_fact(turn, fact) for fact in reversed(turn.facts)):
            return False
        kept = hands[seat]
        if turn.kept not in (None, kept):
            return False
        if not turn.is_bust:
            self.moves.append(self._remembered(turn))
        if turn.drew:
            drew = turn.drew
        elif self.rng.random() < 0.5:
            drew = kept
        elif kept == play.card:
            return False  # With two like cards, the two guesses are one history.
        else:
            drew = play.card
        hands[seat] = play.card if drew == kept else kept
        self.deck.insert(0, drew)
        return True

    def _undo_fact(self, turn: Turn, fact: Fact) -> bool:
        hands = self.hands
        match fact:
            case Out(seat, card) | Discarded(seat, card) if card:
                hands[seat] = card
            case Drew(seat, card):
                self.deck.insert(0, hands[seat])
                return card in (None, hands[seat])
            case Saw(_, seat, card):
                return card in (None, hands[seat])
            case Swapped(seat, other, gave, got):
                hands[seat], hands[other] = hands[other], hands[seat]
                return gave in (None, hands[seat]) and got in (None, hands[other])
            case Exchanged():
                return self._undo_exchange(turn)
            case Chose(_, discards) if discards is not None:
                self.moves.append(Answer(discards))
        return meets(self.game, fact, hands.get)

    def _remembered(self, turn: Turn) -> Play:
        """Its play, with any look or any miss in place of one that is not known."""
        game, seat, play = self.game, turn.seat, turn.play
        if not (turn.is_forgotten or lacks_look(game, seat, play)):
            return play
        held, ways = self.hands[play.targets[0]], plays_at(game, seat, play.card, play.targets)
        return self.rng.choice([way for way in ways if held not in cards_named(game, way)])

    def _undo_exchange(self, turn: Turn) -> bool:
        count, is_own = len(turn.returned), turn.seat == self.view.seat
        if is_own and not all(turn.returned):
            # Its cards are in hand, and `places` has them on top of the deck in one order.
            self.deck[:count] = self.rng.sample(self.deck[:count], count)
            return True
        returned = tuple(self.deck[-count:])
        del self.deck[-count:]
        self.moves.append(Return(returned))
        cards = (self.hands[turn.seat], *returned)
        if is_own:
            before = known((turn.kept, *turn.extra))
            if returned != turn.returned or sorted(cards) != sorted(before):
                return False
            orders = [(before[0], *extra) for extra in dict.fromkeys(permutations(before[1:]))]
            choice = self.rng.randrange(len(orders))
        else:
            orders = list(dict.fromkeys(permutations(cards)))
            choice = self.rng.randrange(factorial(len(cards)))
            if choice >= len(orders):
                return False
        self.hands[turn.seat], *self.deck[:0] = orders[choice]
        return True
