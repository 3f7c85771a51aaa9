"""Rounds drawn at random from those that fit a view.

The unseen cards are shuffled into the present position, and the turns are undone one by one, with
each hidden choice guessed. An attempt that contradicts the view is thrown away. All histories that
fit are equally likely by chance alone, and each is reached with the same probability.
"""

import random
from collections.abc import Iterator
from itertools import permutations
from math import factorial

from loveletter.rules.editions import Card, Effect
from loveletter.rules.errors import RuleError
from loveletter.rules.moves import Move, Play, Return, is_barred, without
from loveletter.rules.round import Round
from loveletter.rules.turn import Turn, known
from loveletter.rules.view import View


def sample_rounds(view: View, seed: random.Random | int | None = None) -> Iterator[Round]:
    """Endless rounds that look like `view` to its player, weighted by chance alone.

    How likely the rivals were to make their moves is not taken into account.
    """
    if view.is_over:
        raise RuleError("the round is over")
    rng = seed if isinstance(seed, random.Random) else random.Random(seed)
    return _Sampler(view, rng).rounds()


class _Sampler:
    def __init__(self, view: View, rng: random.Random) -> None:
        self.view, self.game, self.rng = view, view.game, rng
        deals = view._deals
        self.survivors = view._board.survivors
        self.turns = view.turns
        pending = self.turns[-1].extra if view.is_returning else ()
        on_top = pending or ((view.drawn,) if view.drawn else ())
        under = [deals.known(place) for place in deals.under_deck]
        pool = [card for card, n in zip(view.game.cards, deals.left, strict=True) for _ in range(n)]
        unplaced = len(pool) - len(self.survivors) - len(on_top) - len(under) - 1
        # The survivors' hands, the deck from the top, and the face-down card.
        self.places = [*map(deals.known, self.survivors), *on_top, *[None] * unplaced, *under, None]
        self.pool = list(without(tuple(pool), *known(tuple(self.places))))
        self.hands: dict[int, Card] = {}
        self.deck: list[Card] = []
        self.moves: list[Move] = []

    def rounds(self) -> Iterator[Round]:
        view, players = self.view, self.game.players
        while True:
            self._shuffle()
            if not all(self._undo(turn) for turn in reversed(self.turns)):
                continue
            dealt = [self.hands[(view.starter + step) % players] for step in range(players)]
            round = Round.stacked(
                self.game,
                [*view.face_up, *dealt, *self.deck, self.face_down],
                names=view.names,
                starter=view.starter,
                tokens=view.tokens,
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

    def _undo(self, turn: Turn) -> bool:
        hands, seat, play = self.hands, turn.seat, turn.play
        if turn.out is not None and turn.revealed:
            hands[turn.out] = turn.revealed
        if turn.returned and not self._undo_chancellor(turn):
            return False
        if play.target is not None and not self._undo_effect(turn, play.target):
            return False
        kept = hands[seat]
        if turn.kept not in (None, kept) or is_barred(self.game, play.card, kept):
            return False
        if play.card == Card.GUARD and play.target is not None and play.guess is None:
            misses = [c for c in self.game.cards if c not in (play.card, hands[play.target])]
            play = Play(play.card, play.target, self.rng.choice(misses))
        self.moves.append(play)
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

    def _undo_effect(self, turn: Turn, target: int) -> bool:
        hands, seat, effect = self.hands, turn.seat, self.game.effect[turn.play.card]
        if turn.discarded:
            if turn.extra:
                if turn.extra[0] not in (None, hands[target]):
                    return False
                self.deck.insert(0, hands[target])
            hands[target] = turn.discarded
        elif effect is Effect.TRADE:
            hands[seat], hands[target] = hands[target], hands[seat]
        elif effect is Effect.GUESS:
            return (hands[target] == turn.play.guess) == (turn.out is not None)
        elif effect is Effect.COMPARE:
            lead = self.game.value[hands[seat]] - self.game.value[hands[target]]
            if turn.out != (None if lead == 0 else target if lead > 0 else seat):
                return False
        return turn.seen in (None, hands[target])

    def _undo_chancellor(self, turn: Turn) -> bool:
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
