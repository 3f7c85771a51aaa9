"""A view as arrays: its turns, and the places that its cards have passed through.

A *place* is a slot of the deck, the face-down card or a hand. A Chancellor's cards go to new
slots, so each slot holds one card for the whole round.
"""

import random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter.kernels.structs import Struct
from loveletter.rules import View
from loveletter.sampled.game.state import ANY_CARD, DECK_SLOTS, KINDS, NONE, SEATS, Ints
from loveletter.sampled.game.translation import encode_card, encode_move

FACE_DOWN = DECK_SLOTS
HAND = FACE_DOWN + 1  # plus a seat
PLACES = HAND + SEATS


class Turn(Struct):
    """As `rules.Turn`, with `NONE` for what the viewer did not see or did not happen."""

    seat: int
    move: int
    drew: int
    kept: int
    seen: int
    discarded: int
    out: int
    revealed: int
    extras: int  # how many more cards were drawn, for a Prince or a Chancellor
    extra_cards: int  # the set that they come from: all cards, unless the viewer drew them
    holds: int  # after a Chancellor
    first_returned: int
    last_returned: int
    draw_place: int
    extra_place: int
    return_place: int


class History(NamedTuple):
    viewer: int
    starter: int
    dealt: int
    drawn: int  # waiting to be played, from `next_place`
    next_place: int
    returning: bool
    deck_size: int  # before the deal, without the face-down card
    turns: NDArray[Any]
    places: Ints  # those that hold a card after the last turn, the best known first
    cards: Ints  # the copies of each card in those places
    known: Ints  # by place: the card that is there after the last turn, or `NONE`


def history_of(view: View) -> History:
    game = view.game
    top, bottom = game.players, sum(game.deck) - game.face_up - 1
    deck_size, face_down = bottom, [FACE_DOWN]
    turns = []
    for turn in view.turns:
        draw_place, top = top, top + 1
        extra_place = face_down.pop() if turn.extra and top == bottom else top
        return_place, bottom = bottom, bottom + len(turn.returned)
        top = min(top + len(turn.extra), bottom)

        cards = [encode_card(game, card) for card in (turn.drew, turn.kept, turn.seen)]
        extra = [game.index[card] for card in turn.extra if card]
        holds, *returned = NONE, NONE, NONE
        if turn.returned and extra:
            # A choice that is still to make is taken as made, and is not replayed.
            returned = [game.index[card] for card in turn.returned if card] or extra
            holds = cards[1] + sum(extra) - sum(returned)
        turns.append(
            (
                *(turn.seat, encode_move(game, turn.play), *cards),
                encode_card(game, turn.discarded),
                NONE if turn.out is None else turn.out,
                encode_card(game, turn.revealed),
                *(len(turn.extra), sum({1 << card for card in extra}) or ANY_CARD),
                *(holds, returned[0], returned[-1], draw_place, extra_place, return_place),
            )
        )

    seats = sorted(set(range(game.players)) - view.out, key=lambda seat: seat != view.seat)
    places = [HAND + seat for seat in seats] + [*reversed(range(top, bottom)), *face_down]
    copies = np.zeros(KINDS, np.int64)
    copies[: len(game.cards)] = view.unseen
    for card in view.hand:
        copies[game.index[card]] += 1
    if view.drawn:
        places.insert(0, places.pop(places.index(top)))
    known = np.full(PLACES, NONE)
    known[HAND : HAND + len(view.showdown)] = [encode_card(game, card) for card in view.showdown]
    return History(
        viewer=view.seat,
        starter=view.starter,
        dealt=encode_card(game, view.dealt),
        drawn=encode_card(game, view.drawn),
        next_place=top,
        returning=view.is_returning,
        deck_size=deck_size,
        turns=np.array(turns, Turn.dtype()),
        places=np.array(places, np.int64),
        cards=copies,
        known=known,
    )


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
