"""The rules, as what each move of a position does to the cards that the two hands can be."""

from typing import NamedTuple

import numpy as np

from loveletter.exact.game import keys
from loveletter.exact.game.cards import (
    ANY_CARD,
    BARON,
    COUNTESS,
    GUARD,
    HANDMAID,
    KING,
    LANE_HIGHER,
    LANE_LOWER,
    NO_CARD,
    PRIEST,
    PRINCE,
    PRINCESS,
    SHOWDOWN,
    Array,
    Record,
    has,
    in_lane,
    in_row,
    pairs,
)
from loveletter.kernels.decorators import helper, kernel
from loveletter.kernels.simd import each, size

MAX_MOVES = 16
MAX_EDGES = 128
NOBODY, RIVAL, SELF = range(3)

# In the 64-bit sets of pairs below, rows are the rival's card and lanes are the mover's.
POSITION = np.dtype(
    [
        ("hands", "i8"),  # `mine` by `theirs`: the pairs of the player who has just moved
        ("first_move", "u4"),
        ("first_edge", "u4"),
        ("deck", "u4"),  # the unseen cards, as an index of `Positions.deals` and `Positions.leads`
        ("mine", "i2"),  # the cards that the mover can hold before drawing
        ("theirs", "i2"),
        ("moves", "u1"),
        ("edges", "u1"),
        ("total", "i1"),  # unseen cards: both hands, the deck and the face-down card
        ("seat", "i1"),
    ],
    align=True,
)
MOVE = np.dtype(
    [
        ("wins", "i8"),  # the pairs in which the rival is knocked out
        ("losses", "i8"),
        ("first_edge", "u4"),
        ("deck", "u4"),  # what is unseen beside the card played
        ("chance", "f4"),  # that card's unseen copies over the cards left to draw from
        ("kept", "i2"),  # the cards that the mover can keep
        ("theirs", "i2"),
        ("edges", "u1"),
        ("card", "u1"),
        ("target", "i1"),
        ("guess", "i1"),  # NO_CARD also stands for every guess that cannot hit
        ("final", "?"),  # its edges lead to the showdown
        ("opens", "?"),  # the first of its card's moves
        ("closes", "?"),  # the last
    ],
    align=True,
)
EDGE = np.dtype(
    [
        ("taken_by", "i8"),  # the pairs that go this way
        ("target", "u4"),  # a position
        ("chance", "f4"),  # after a Prince, like the move's for the card discarded; otherwise 1
        ("mover_holds", "i2"),  # the cards that each hand can be afterwards
        ("rival_holds", "i2"),
        ("mover_loses", "i1"),  # the card given up to a King or Prince, or NO_CARD
        ("rival_loses", "i1"),
        ("rival_shown", "i1"),  # the one card of `rival_holds`, or NO_CARD if it has several
        ("gain", "i1"),  # what the move adds to the mover's lead
    ],
    align=True,
)


class Layer(NamedTuple):
    """The moves of some positions, written from the start of each array."""

    moves: Array
    edges: Array
    targets: Array  # the key to which each edge leads
    used: Array  # moves and edges written


@kernel
def expand(layer_keys: Array, strides: Array, complete: bool, positions: Array, out: Layer) -> None:
    """Lists moves and edges. Unless `complete`, moves that only ever lose or waste are left out."""
    for index, key in enumerate(layer_keys):
        at = positions[index]
        at.first_move, at.first_edge = out.used[0], out.used[1]
        at.mine, at.theirs, at.total = keys.mine_of(key), keys.theirs_of(key), keys.total_of(key)
        at.seat, at.hands = keys.seat_of(key), pairs(at.mine, at.theirs)
        for card in each(ANY_CARD):
            at.deck += strides[card] * keys.copies_of(key, card)
            if keys.copies_of(key, card) and at.total > SHOWDOWN:
                _play(out, key, card, complete)
        at.moves, at.edges = out.used[0] - at.first_move, out.used[1] - at.first_edge
        for move in out.moves[at.first_move : out.used[0]]:
            move.deck = at.deck - strides[move.card]


@helper
def _play(out: Layer, before: int, card: int, complete: bool) -> None:
    kept = ANY_CARD if has(keys.mine_of(before), card) else keys.mine_of(before)
    if card in (PRINCE, KING):
        kept &= ~(1 << COUNTESS)
    if card == PRINCESS and not complete:
        kept &= 1 << PRINCESS
    key = keys.holding(keys.without(before, card), kept, keys.theirs_of(before))
    if key == keys.IMPOSSIBLE:
        return
    first = out.used[0]
    if card == PRINCESS:
        _move(out, key, card, NOBODY, NO_CARD).losses = _hands(key)
    elif card == PRINCE:
        _prince(out, key)
    elif card in (HANDMAID, COUNTESS) or keys.is_protected(key):
        _move(out, key, card, NOBODY, NO_CARD)
        _edge(out, key, keys.mine_of(key), keys.theirs_of(key), NO_CARD, NO_CARD)
    elif card == GUARD:
        _guard(out, key, complete)
    else:
        _reveal(out, key, card)
    out.moves[first].opens = out.moves[out.used[0] - 1].closes = True


@helper
def _guard(out: Layer, key: int, complete: bool) -> None:
    mine, theirs = keys.mine_of(key), keys.theirs_of(key)
    guesses = ANY_CARD & ~(1 << GUARD)
    for guess in each(guesses if complete else guesses & theirs):
        _move(out, key, GUARD, RIVAL, guess).wins = _hands(key) & in_row(guess)
        _edge(out, key, mine, theirs & ~(1 << guess), NO_CARD, NO_CARD)
    if guesses & ~theirs and not complete:
        _move(out, key, GUARD, RIVAL, NO_CARD)
        _edge(out, key, mine, theirs, NO_CARD, NO_CARD)


@helper
def _prince(out: Layer, key: int) -> None:
    mine, theirs = keys.mine_of(key), keys.theirs_of(key)
    if not keys.is_protected(key):
        _move(out, key, PRINCE, RIVAL, NO_CARD).wins = _hands(key) & in_row(PRINCESS)
        for lost in each(theirs & ~(1 << PRINCESS)):
            _edge(out, key, mine, ANY_CARD, NO_CARD, lost)
    _move(out, key, PRINCE, SELF, NO_CARD).losses = _hands(key) & in_lane(PRINCESS)
    for lost in each(mine & ~(1 << PRINCESS)):
        _edge(out, key, ANY_CARD, theirs, lost, NO_CARD)


@helper
def _reveal(out: Layer, key: int, card: int) -> None:
    """A Priest, Baron or King, which branches on the cards that both players come to know."""
    mine = keys.mine_of(key)
    move = _move(out, key, card, RIVAL, NO_CARD)
    if card == BARON:
        move.wins, move.losses = _hands(key) & LANE_HIGHER, _hands(key) & LANE_LOWER
    for seen in each(keys.theirs_of(key)):
        if card == PRIEST:
            _edge(out, key, mine, 1 << seen, NO_CARD, NO_CARD)
        elif card == KING:
            for given in each(mine):
                _edge(out, key, 1 << seen, 1 << given, given, seen)
        elif has(mine, seen):
            _edge(out, key, 1 << seen, 1 << seen, NO_CARD, NO_CARD)


@helper
def _hands(key: int) -> int:
    return pairs(keys.theirs_of(key), keys.mine_of(key))


@helper
def _move(out: Layer, key: int, card: int, target: int, guess: int) -> Record:
    """Appends a move. `key` has the card played and the hands that can have played it."""
    move = out.moves[out.used[0]]
    out.used[0] += 1
    move.first_edge, move.card, move.target, move.guess = out.used[1], card, target, guess
    move.kept, move.theirs = keys.mine_of(key), keys.theirs_of(key)
    move.chance = (keys.copies_of(key, card) + 1) / (keys.total_of(key) - 1)
    move.final = keys.total_of(key) - (card == PRINCE) <= SHOWDOWN
    return move


@helper
def _edge(out: Layer, key: int, mine: int, theirs: int, i_lose: int, they_lose: int) -> None:
    """Appends an edge to the last move, unless no deal fits it."""
    move = out.moves[out.used[0] - 1]
    gain, chance = move.card + 1, 1.0
    if move.card == PRINCE:
        lost = max(i_lose, they_lose)
        gain += lost + 1 if move.target == SELF else -lost - 1
        chance = keys.copies_of(key, lost) / (keys.total_of(key) - 2)
        key = keys.without(key, lost)
    key = keys.holding(key, mine, theirs)
    if key == keys.IMPOSSIBLE:
        return
    edge = out.edges[out.used[1]]
    edge.mover_holds, edge.rival_holds = keys.mine_of(key), keys.theirs_of(key)
    edge.mover_loses, edge.rival_loses, edge.gain, edge.chance = i_lose, they_lose, gain, chance
    edge.taken_by = pairs(
        edge.rival_holds if they_lose == NO_CARD else 1 << they_lose,
        edge.mover_holds if i_lose == NO_CARD else 1 << i_lose,
    )
    edge.rival_shown = size(edge.rival_holds - 1) if size(edge.rival_holds) == 1 else NO_CARD
    out.targets[out.used[1]] = keys.passed(key, move.card == HANDMAID)
    out.used[1] += 1
    move.edges += 1
