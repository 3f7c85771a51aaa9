"""A view as arrays: its facts and decisions, and the places that its cards have passed through.

A *place* is a slot of the deck, the face-down card or a hand. A Chancellor's cards go to new
slots, so each slot holds one card for the whole round.
"""

import functools
import random
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter.engines.sampled.core.cards import KINDS, NONE, SEATS, Ints
from loveletter.engines.sampled.core.simulator import discard
from loveletter.engines.sampled.core.state import DECK_SLOTS, State
from loveletter.engines.sampled.core.translation import encode_card, encode_cards, encode_move
from loveletter.kernels.structs import Struct
from loveletter.rules import Card, Game, View
from loveletter.rules.facts import Among, Chose, Discarded, Drew, Exchanged, Out, Related, Swapped
from loveletter.rules.fitting import cards_told
from loveletter.rules.moves import Answer, without
from loveletter.rules.turn import Turn, known

FACE_DOWN = DECK_SLOTS
HAND = FACE_DOWN + 1  # plus a seat
PLACES = HAND + SEATS

# The kinds of fact. Each is about `place`.
AMONG = 0  # its card is one of `cards`
BELOW = 1  # its card is lower than that in `other`
TIED = 2
PLAYED = 3  # `card` left it or `other`, which was just drawn, and it has the one that did not
SWAPPED = 4
SHED = 5  # `card` was turned up from it
DREW = 6  # it took the card of `other`
EXCHANGED = 7  # with `card` cards from `other` on, and as many were put from `cards` on

# The kinds of decision.
PLAY, RETURN, ANSWER = range(3)


class Fact(Struct):
    kind: int
    turn: int
    place: int
    other: int
    card: int
    cards: int


class Decided(Struct):
    kind: int
    turn: int
    seat: int
    move: int  # for a return, which is hidden, the place of the last card put back


class History(NamedTuple):
    start: NDArray[Any]  # one state, with all that lay on the table before the first turn
    viewer: int
    starter: int
    deck_size: int  # before the deal, without the face-down card
    dealt: Ints  # the hands, in the order of the deal
    shown: Ints  # the rivals whose first cards the viewer knew
    facts: NDArray[Any]
    decisions: NDArray[Any]
    places: Ints  # those that hold a card after the last turn, the best known first
    cards: Ints  # the copies of each card in those places
    known: Ints  # by place: the card that is there after the last turn, or `NONE`


def history_of(view: View, empty: State) -> History:
    """`empty` is a state with the game's rules and nothing else."""
    game, start = view.game, view.board_at_start
    dealt = sorted(start.survivors, key=lambda seat: (seat - view.starter) % game.players)
    deck_size = len(dealt) + start.deck_size + 1
    walk = _Walk(view, len(dealt), deck_size)
    facts = list(walk.facts())

    seats = sorted(set(range(game.players)) - view.out, key=lambda seat: seat != view.seat)
    places = [HAND + seat for seat in seats] + [*reversed(range(walk.top, walk.bottom))]
    if view.drawn:
        places.insert(0, places.pop(places.index(walk.top)))
    copies = np.zeros(KINDS, np.int64)
    copies[: len(game.cards)] = view.unseen
    for card in view.hand:
        copies[game.index[card]] += 1
    at_end = np.full(PLACES, NONE)
    at_end[HAND : HAND + len(view.showdown)] = [encode_card(game, card) for card in view.showdown]
    return History(
        start=_start_of(view, empty),
        viewer=view.seat,
        starter=view.starter,
        deck_size=deck_size,
        dealt=HAND + np.array(dealt, np.int64),
        shown=np.array([seat for seat, _ in view.known_at_start if seat != view.seat], np.int64),
        facts=np.array(facts, Fact.dtype()),
        decisions=np.array(walk.decisions, Decided.dtype()),
        places=np.array(places + walk.face_down, np.int64),
        cards=copies,
        known=at_end,
    )


def _start_of(view: View, empty: State) -> NDArray[Any]:
    start = np.frombuffer(bytearray(np.asarray(empty).tobytes()), State.dtype())
    if snapshot := view.snapshot:
        state = start[0]
        state.out[list(snapshot.out)] = state.protected[list(snapshot.protected)] = True
        state.marked = 0 if snapshot.marked is None else 1 << snapshot.marked
        for seat, pile in enumerate(snapshot.piles):
            for card in pile:
                discard(state, seat, view.game.index[card])
        for seat, other in snapshot.bets:
            state.bets[seat, other] += 1
    return start


_Row = tuple[int, int, int, int, int, int]


class _Walk:
    """Goes through a view once, and keeps track of the deck."""

    def __init__(self, view: View, top: int, bottom: int) -> None:
        self._view, self._game, self._turn = view, view.game, 0
        self.top, self.bottom, self.face_down = top, bottom, [FACE_DOWN]
        self.decisions: list[tuple[int, int, int, int]] = []

    def facts(self) -> Iterator[_Row]:
        for seat, card in self._view.known_at_start:
            yield from self._among(HAND + seat, card)
        for index, turn in enumerate(self._view.turns):
            self._turn = index
            yield from self._play(turn)
            yield from self._conditions(turn)
            yield from self._movements(turn)
        yield from self._among(self.top, self._view.drawn)

    def _play(self, turn: Turn) -> Iterator[_Row]:
        if not turn.is_bust:
            self._decide(PLAY, turn.seat, encode_move(self._game, turn.play))
        drawn = self._draw()
        if turn.drew:
            yield from self._among(drawn, turn.drew)
        yield self._fact(PLAYED, HAND + turn.seat, drawn, self._game.index[turn.play.card])
        if turn.kept:
            yield from self._among(HAND + turn.seat, turn.kept)

    def _conditions(self, turn: Turn) -> Iterator[_Row]:
        """What the turn tells of the hands before any card moves."""
        for _, seat, card in cards_told(turn.facts):
            yield from self._among(HAND + seat, card)
        for fact in turn.facts:
            if isinstance(fact, Among):
                yield from self._among(HAND + fact.seat, *fact.cards)
            elif isinstance(fact, Related):
                yield self._fact(TIED if fact.tied else BELOW, HAND + fact.seat, HAND + fact.other)

    def _movements(self, turn: Turn) -> Iterator[_Row]:
        for fact in turn.facts:
            match fact:
                case Swapped(seat, other):
                    yield self._fact(SWAPPED, HAND + seat, HAND + other)
                case Discarded(seat, card) | Out(seat, card) if card:
                    yield self._fact(SHED, HAND + seat, card=self._game.index[card])
                case Drew(seat, card):
                    yield from self._among(drawn := self._draw(), card)
                    yield self._fact(DREW, HAND + seat, drawn)
                case Exchanged():
                    yield from self._exchange(turn, fact)
                case Chose(seat, discards) if discards is not None:
                    self._decide(ANSWER, seat, encode_move(self._game, Answer(discards)))

    def _exchange(self, turn: Turn, fact: Exchanged) -> Iterator[_Row]:
        count, first, under, drawn = len(fact.drawn), self.top, self.bottom, known(fact.drawn)
        self.top, self.bottom = first + count, under + count
        for place in range(first, self.top):
            yield from self._among(place, *drawn)
        yield self._fact(EXCHANGED, HAND + fact.seat, first, count, under)
        if drawn and turn.kept:
            # A choice that is still to make is taken as made, and is not replayed.
            returned = known(fact.returned) or drawn
            yield from self._among(HAND + fact.seat, *without((turn.kept, *drawn), *returned))
            for place, card in enumerate(returned, under):
                yield from self._among(place, card)
        if not (turn is self._view.turns[-1] and self._view.is_returning):
            self._decide(RETURN, fact.seat, self.bottom - 1)

    def _draw(self) -> int:
        if self.top == self.bottom:
            return self.face_down.pop()
        self.top += 1
        return self.top - 1

    def _among(self, place: int, *cards: Card | None) -> tuple[_Row, ...]:
        mask = _mask(self._game, cards)
        return ((AMONG, self._turn, place, 0, 0, mask),) if mask else ()

    def _fact(self, kind: int, place: int, other: int = 0, card: int = 0, cards: int = 0) -> _Row:
        return kind, self._turn, place, other, card, cards

    def _decide(self, kind: int, seat: int, move: int) -> None:
        self.decisions.append((kind, self._turn, seat, move))


@functools.lru_cache(maxsize=4096)
def _mask(game: Game, cards: tuple[Card | None, ...]) -> int:
    return encode_cards(game, known(cards))


def with_cards_placed(history: History, view: View, rng: random.Random) -> tuple[History, int]:
    """The history with a card that fits in each rival's hand and under the deck, and one over the
    chance of that choice."""
    deals, known, ways = view._deals.copy(), history.known.copy(), 1
    places = {seat: HAND + seat for seat in range(view.game.players) if seat not in view.out}
    places.pop(view.seat, None)
    if not view.is_returning:
        bottom = history.deck_size + sum(len(turn.returned) for turn in view.turns)
        places |= {place: bottom + place - deals.under_deck.stop for place in deals.under_deck}
    for theirs, ours in places.items():
        options = deals.options(theirs)
        deals.require(theirs, card := rng.choice(options))
        known[ours], ways = view.game.index[card], ways * len(options)
    return history._replace(known=known), ways
