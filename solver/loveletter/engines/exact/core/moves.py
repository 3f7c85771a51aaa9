"""The rules, as what each move of a position does to the cards that the two hands can be."""

from typing import NamedTuple

import numpy as np

from loveletter.engines.exact.core import packing
from loveletter.engines.exact.core.packing import (
    ANY_CARD,
    LANE_EQUAL,
    LANE_HIGHER,
    LANE_LOWER,
    LANES,
    NO_CARD,
    SHOWDOWN,
    Array,
    Record,
    has,
    in_any_row,
    in_row,
    pairs,
)
from loveletter.engines.exact.core.rules import (
    COMPARE,
    GUESS,
    LOOK,
    NOTHING,
    PROTECT,
    REDRAW,
    SWAP,
    Rules,
)
from loveletter.kernels.decorators import helper, kernel
from loveletter.kernels.simd import each, size

MAX_MOVES = 16
MAX_EDGES = 128
NOBODY, RIVAL, SELF, BUST = range(4)
"""Targets. A hand that puts its holder out has one forced move, which has the last of these."""
WHOLE, BY_RIVALS_CARD, TRADE, RIVAL_REDRAWS, MOVER_REDRAWS = range(5)
"""Routes: how a move's edges divide the pairs of hands among them."""

# In the 64-bit sets of pairs below, rows are the rival's card and lanes are the mover's.
POSITION = np.dtype(
    [
        ("hands", "i8"),  # `mine` by `theirs`: the pairs of the player who has just moved
        ("first_move", "u4"),
        ("first_edge", "u4"),
        ("deck", "u4"),  # the unseen cards, as `Rules` numbers them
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
        ("wins", "i8"),  # the pairs with which it wins the round at once, but for a redraw's luck
        ("losses", "i8"),
        ("first_edge", "u4"),
        ("deck", "u4"),  # what is unseen beside the card played
        ("chance", "f4"),  # that card's unseen copies over the cards left to draw from
        ("kept", "i2"),  # the cards that the mover can keep
        ("theirs", "i2"),
        ("ties", "i2"),  # the cards that both can then hold at the showdown, but for a redraw
        ("raised", "i2"),  # the kept cards with which two tokens are still at stake
        ("edges", "u1"),
        ("route", "u1"),
        ("card", "u1"),
        ("target", "i1"),
        ("guess", "i1"),  # NO_CARD also stands for every guess that cannot hit
        ("named", "i1"),  # the one of those that a table names, or else `guess`
        ("gain", "i1"),  # what the card played adds to the mover's lead
        ("is_paid", "?"),  # a hit earns a second token
        ("is_spare", "?"),  # it names a card that has no lane, which a table never does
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
        ("chance", "f4"),  # after a redraw, like the move's for the card discarded; otherwise 1
        ("mover_holds", "i2"),  # the cards that each hand can be afterwards
        ("rival_holds", "i2"),
        ("mover_loses", "i1"),  # the card given up in a trade or a redraw, or NO_CARD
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
def expand(rules: Rules, layer_keys: Array, complete: bool, positions: Array, out: Layer) -> None:
    for index, key in enumerate(layer_keys):
        describe(rules, key, positions[index])
        list_moves(rules, key, complete, positions[index], out)


@helper
def describe(rules: Rules, key: int, at: Record) -> None:
    """Fills a zeroed position, but for its moves."""
    at.mine, at.theirs, at.total = (
        packing.mine_of(key),
        packing.theirs_of(key),
        packing.total_of(key),
    )
    at.seat, at.hands = packing.seat_of(key), pairs(at.mine, at.theirs)
    for card in range(LANES):
        at.deck += rules.strides[card] * packing.copies_of(key, card)


@helper
def list_moves(rules: Rules, key: int, complete: bool, at: Record, out: Layer) -> None:
    """Unless `complete`, moves that only ever lose or waste are left out."""
    at.first_move, at.first_edge = out.used[0], out.used[1]
    for card in range(LANES):
        if packing.copies_of(key, card) and at.total > SHOWDOWN:
            _hold(out, rules, key, card, complete)
    at.moves, at.edges = out.used[0] - at.first_move, out.used[1] - at.first_edge
    for index in range(at.first_move, out.used[0]):
        out.moves[index].deck = at.deck - rules.strides[out.moves[index].card]


@helper
def _hold(out: Layer, rules: Rules, before: int, card: int, complete: bool) -> None:
    """The moves that give up one card."""
    lane, first, rest = rules.lanes[card], out.used[0], packing.without(before, card)
    beside = ANY_CARD if has(packing.mine_of(before), card) else packing.mine_of(before)
    kept, raised = beside & ~lane.barred_by, _raised(rules, before, card)
    if has(rules.fatal, card) and not complete and raised != ANY_CARD:
        kept &= rules.fatal  # Going out is of use only to deny the rival a second token.
    key = packing.holding(rest, kept, packing.theirs_of(before))
    if key != packing.IMPOSSIBLE:
        _play(out, rules, key, card, complete)
    key = packing.holding(rest, beside & lane.busts_with, packing.theirs_of(before))
    if key != packing.IMPOSSIBLE:
        _move(out, rules, key, card, BUST).losses = _hands(key)
    for index in range(first, out.used[0]):
        move = out.moves[index]
        move.opens, move.closes, move.raised = index == first, index + 1 == out.used[0], raised


@helper
def _raised(rules: Rules, before: int, card: int) -> int:
    for paying in each(rules.paying):
        has_a_turn = packing.copies_of(before, paying) and packing.total_of(before) > SHOWDOWN + 1
        if paying == card or has_a_turn:
            return ANY_CARD
    return rules.paying


@helper
def _play(out: Layer, rules: Rules, key: int, card: int, complete: bool) -> None:
    """`key` has the card played, and the hands that can have played it."""
    effect = rules.lanes[card].effect
    if has(rules.fatal, card):
        _move(out, rules, key, card, NOBODY).losses = _hands(key)
    elif effect == REDRAW:
        _redraw(out, rules, key, card)
    elif effect in (NOTHING, PROTECT) or packing.is_protected(key):
        _waste(out, rules, key, card, NOBODY)
    elif effect == GUESS:
        _guess(out, rules, key, card, complete)
    else:
        _reveal(out, rules, key, card)


@helper
def _waste(out: Layer, rules: Rules, key: int, card: int, target: int) -> Record:
    move = _move(out, rules, key, card, target)
    _edge(out, rules, key, packing.mine_of(key), packing.theirs_of(key), NO_CARD, NO_CARD)
    return move


@helper
def _guess(out: Layer, rules: Rules, key: int, card: int, complete: bool) -> None:
    mine, theirs = packing.mine_of(key), packing.theirs_of(key)
    hopeless = 0 if complete else rules.nameable & ~theirs
    for guess in each(rules.nameable & ~hopeless):
        move = _move(out, rules, key, card, RIVAL)
        move.guess, move.named, move.wins = guess, guess, _hands(key) & in_row(guess)
        move.is_paid = has(rules.lanes[card].paid_for, guess)
        _edge(out, rules, key, mine, theirs & ~(1 << guess), NO_CARD, NO_CARD)
    if hopeless or rules.has_spare_name:
        move = _waste(out, rules, key, card, RIVAL)
        move.is_spare = hopeless == 0
        for guess in each(hopeless):
            move.named = guess  # The highest. Any rule that looked at the hand could leak it.


@helper
def _redraw(out: Layer, rules: Rules, key: int, card: int) -> None:
    mine, theirs = packing.mine_of(key), packing.theirs_of(key)
    if not packing.is_protected(key):
        move = _move(out, rules, key, card, RIVAL)
        _reroute(move, key, RIVAL_REDRAWS).wins = pairs(theirs & rules.fatal, mine)
        for lost in each(theirs & ~rules.fatal):
            _edge(out, rules, key, mine, ANY_CARD, NO_CARD, lost)
    elif rules.may_choose_protected:
        _waste(out, rules, key, card, RIVAL)
    move = _move(out, rules, key, card, SELF)
    _reroute(move, key, MOVER_REDRAWS).losses = _hands(key) & in_any_row(rules.fatal)
    for lost in each(mine & ~rules.fatal):
        _edge(out, rules, key, ANY_CARD, theirs, lost, NO_CARD)


@helper
def _reroute(move: Record, key: int, redraws: int) -> Record:
    move.route, move.final = redraws, packing.total_of(key) - 1 <= SHOWDOWN
    return move


@helper
def _reveal(out: Layer, rules: Rules, key: int, card: int) -> None:
    """A look, a comparison or a trade, which branches on the cards that both come to know."""
    mine, effect = packing.mine_of(key), rules.lanes[card].effect
    move = _move(out, rules, key, card, RIVAL)
    if effect == COMPARE:
        move.wins, move.losses = _hands(key) & LANE_HIGHER, _hands(key) & LANE_LOWER
    move.route = TRADE if effect == SWAP else BY_RIVALS_CARD
    for seen in each(packing.theirs_of(key)):
        if effect == LOOK:
            _edge(out, rules, key, mine, 1 << seen, NO_CARD, NO_CARD)
        elif effect == SWAP:
            for given in each(mine):
                _edge(out, rules, key, 1 << seen, 1 << given, given, seen)
        elif has(mine, seen):
            _edge(out, rules, key, 1 << seen, 1 << seen, NO_CARD, NO_CARD)


@helper
def _hands(key: int) -> int:
    return pairs(packing.theirs_of(key), packing.mine_of(key))


@helper
def _move(out: Layer, rules: Rules, key: int, card: int, target: int) -> Record:
    """Appends a move that has no edge yet."""
    move = out.moves[out.used[0]]
    out.used[0] += 1
    move.first_edge, move.card, move.target = out.used[1], card, target
    move.guess, move.named, move.gain = NO_CARD, NO_CARD, rules.lanes[card].sum
    move.kept, move.theirs = packing.mine_of(key), packing.theirs_of(key)
    move.chance = (packing.copies_of(key, card) + 1) / (packing.total_of(key) - 1)
    move.route, move.final = BY_RIVALS_CARD, packing.total_of(key) <= SHOWDOWN
    return move


@helper
def _edge(
    out: Layer, rules: Rules, key: int, mine: int, theirs: int, i_lose: int, they_lose: int
) -> None:
    """Appends an edge to the last move, unless no deal fits it."""
    move = out.moves[out.used[0] - 1]
    gain, chance = move.gain + 0, 1.0
    if move.route >= RIVAL_REDRAWS:
        lost = max(i_lose, they_lose)
        gain += rules.lanes[lost].sum if move.target == SELF else -rules.lanes[lost].sum
        chance = packing.copies_of(key, lost) / (packing.total_of(key) - 2)
        key = packing.without(key, lost)
    key = packing.holding(key, mine, theirs)
    if key == packing.IMPOSSIBLE:
        return
    edge = out.edges[out.used[1]]
    edge.mover_holds, edge.rival_holds = packing.mine_of(key), packing.theirs_of(key)
    edge.mover_loses, edge.rival_loses, edge.gain, edge.chance = i_lose, they_lose, gain, chance
    edge.taken_by = pairs(
        edge.rival_holds if they_lose == NO_CARD else 1 << they_lose,
        edge.mover_holds if i_lose == NO_CARD else 1 << i_lose,
    )
    edge.rival_shown = size(edge.rival_holds - 1) if size(edge.rival_holds) == 1 else NO_CARD
    if move.route == BY_RIVALS_CARD and edge.rival_shown == NO_CARD:
        move.route = WHOLE
    if move.final and move.route < RIVAL_REDRAWS:
        _show_down(move, edge.taken_by)
    out.targets[out.used[1]] = packing.passed(key, rules.lanes[move.card].effect == PROTECT)
    out.used[1] += 1
    move.edges += 1


@helper
def _show_down(move: Record, hands: int) -> None:
    traded = move.route == TRADE
    move.wins |= hands & (LANE_LOWER if traded else LANE_HIGHER)
    move.losses |= hands & (LANE_HIGHER if traded else LANE_LOWER)
    for pair in each(hands & LANE_EQUAL):
        move.ties |= 1 << pair % 8
