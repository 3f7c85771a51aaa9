"""Drawing a deal that fits a history, by dealing its end and undoing its facts.

`trace` first goes forwards, and gives each place a *range*: a weight for each card, which is zero
only where the card cannot be there. `draw_deal` then chooses in proportion to the ranges, and
returns the weight that makes all fitting deals count equally. So ranges decide how many draws are
wasted, and never what the weighted draws converge to.

A dealer that `lists` takes each choice in turn instead, and so goes through every deal once.
"""

import numpy as np

from loveletter.engines.sampled.core import past
from loveletter.engines.sampled.core.cards import KINDS, NONE, Ints, Rules, has
from loveletter.engines.sampled.core.moves import move_of
from loveletter.engines.sampled.core.past import PLACES, Fact, History
from loveletter.engines.sampled.core.state import State, pick, roll
from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.kernels.rows import Floats
from loveletter.kernels.structs import Struct, array

MOST_TURNS = 32
_MOST_CHOICES = PLACES + 2 * MOST_TURNS

# The cards of a turn that say how likely it was: the one kept, and a Chancellor's three.
KEPT, HOLDS, FIRST_RETURNED, LAST_RETURNED = range(4)
ROLES = 4

_ORDERS = np.array([[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]])


class Dealer(Struct):
    hints: Floats = array(np.float32, MOST_TURNS, ROLES, KINDS)  # positive weights to lean by
    ranges: Floats = array(np.float32, PLACES, KINDS)
    held: Floats = array(np.float32, MOST_TURNS, KINDS)  # the mover's range before the turn
    kept: Floats = array(np.float32, MOST_TURNS, KINDS)  # and before an exchange

    card: Ints = array(np.int64, PLACES)  # the deal
    returns: Ints = array(np.int64, MOST_TURNS)  # the Chancellors' moves in it
    left: Ints = array(np.int64, KINDS)
    trio: Ints = array(np.int64, 3)
    weights: Floats = array(np.float32, KINDS)

    chosen: int
    lists: bool
    choices: int  # made so far in this deal
    path: Ints = array(np.int8, _MOST_CHOICES)  # the option to take at each
    has_more: Ints = array(np.int8, _MOST_CHOICES)  # whether a later option is open


@shared
def _choose(state: State, dealer: Dealer, count: int) -> float:
    """Draws `chosen` by `weights`. Gives one over its probability: zero if there is none."""
    if dealer.lists:
        return _take_in_turn(dealer, count)
    total = 0.0
    for index in range(count):
        total += dealer.weights[index]
    dealer.chosen = pick(dealer.weights, count, roll(state) * total)
    return total / dealer.weights[dealer.chosen] if total > 0 else 0.0


@inline
def trace(rules: Rules, history: History, dealer: Dealer) -> None:
    ranges = dealer.ranges
    for place in range(PLACES):
        for card in range(KINDS):
            ranges[place, card] = 1
    for fact in history.facts:
        here, there = ranges[fact.place], ranges[fact.other]
        if fact.kind == past.PLAYED:
            _trace_play(rules, fact, dealer)
        elif fact.kind == past.EXCHANGED:
            _trace_exchange(rules, fact, dealer)
        elif fact.kind in (past.BELOW, past.TIED):
            _trace_comparison(rules, fact, dealer)
        for card in range(rules.kinds):
            if fact.kind == past.AMONG:
                here[card] *= has(fact.cards, card)
            elif fact.kind == past.SWAPPED:
                here[card], there[card] = there[card], here[card]
            elif fact.kind == past.DREW:
                here[card] = there[card]


@inline
def draw_deal(state: State, history: History, dealer: Dealer) -> float:
    """Fills in `card` and `returns`, and gives their weight: zero if they do not fit."""
    weight, dealer.choices, kinds = 1.0, 0, state.rules.kinds
    for card in range(kinds):
        dealer.left[card] = history.cards[card]
    for place in history.places:
        for card in range(kinds):
            fits = history.known[place] in (NONE, card)
            dealer.weights[card] = dealer.left[card] * dealer.ranges[place, card] * fits
        weight *= _choose(state, dealer, kinds)
        weight *= dealer.left[dealer.chosen]
        if weight == 0:
            return 0.0
        dealer.card[place] = dealer.chosen
        dealer.left[dealer.chosen] -= 1
    for index in range(len(history.facts) - 1, -1, -1):
        weight *= _undo(state, history.facts[index], dealer)
        if weight == 0:
            break
    return weight


@inline
def turn_to_next_deal(dealer: Dealer) -> bool:
    """After `draw_deal`, for a dealer that lists. Says whether any deal is left."""
    for choice in range(dealer.choices - 1, -1, -1):
        if dealer.has_more[choice]:
            dealer.path[choice] += 1
            return True
        dealer.path[choice] = 0
    return False


@inline
def _trace_play(rules: Rules, fact: Fact, dealer: Dealer) -> None:
    hand, drawn = dealer.ranges[fact.place], dealer.ranges[fact.other]
    held, played, largest = dealer.held[fact.turn], fact.card, np.float32(1e-30)
    for card in range(rules.kinds):
        held[card] = hand[card]
    for card in range(rules.kinds):
        either = held[played] * drawn[card] + (card != played) * held[card] * drawn[played]
        hand[card] = either * dealer.hints[fact.turn, KEPT, card]
        largest = max(largest, hand[card])
    for card in range(rules.kinds):
        hand[card] /= largest


@inline
def _trace_exchange(rules: Rules, fact: Fact, dealer: Dealer) -> None:
    """Any of the cards can end in any of the places."""
    ranges, hints, last = dealer.ranges, dealer.hints[fact.turn], fact.card - 1
    for card in range(rules.kinds):
        held = dealer.kept[fact.turn, card] = ranges[fact.place, card]
        any_of = max(held, ranges[fact.other, card], ranges[fact.other + last, card])
        ranges[fact.place, card] = any_of * hints[HOLDS, card]
        ranges[fact.cards + last, card] = any_of * hints[LAST_RETURNED, card]
        ranges[fact.cards, card] = any_of * hints[FIRST_RETURNED, card]


@inline
def _trace_comparison(rules: Rules, fact: Fact, dealer: Dealer) -> None:
    """Each card needs a partner in the other hand. A tie also brings their weights together."""
    mine, theirs = fact.place, fact.other
    for side in range(2):
        for card in range(rules.kinds):
            partners = rules.equal[card]
            if fact.kind == past.BELOW:
                partners = ~(partners | rules.above[card]) if side else rules.above[card]
            best = np.float32(0)
            for other in range(rules.kinds):
                best = max(best, dealer.ranges[theirs, other] * np.float32(has(partners, other)))
            if fact.kind == past.TIED:
                dealer.ranges[mine, card] = np.sqrt(dealer.ranges[mine, card] * best)
            elif best == 0:
                dealer.ranges[mine, card] = 0
        mine, theirs = theirs, mine


@inline
def _undo(state: State, fact: Fact, dealer: Dealer) -> float:
    """The ranges have seen to it that no `AMONG` is broken."""
    card, here, there = dealer.card, fact.place, fact.other
    if fact.kind == past.PLAYED:
        return _undo_play(state, fact, dealer)
    if fact.kind == past.EXCHANGED:
        return _undo_exchange(state, fact, dealer)
    if fact.kind == past.TIED:
        return 1.0 * has(state.rules.equal[card[here]], card[there])
    if fact.kind == past.BELOW:
        return 1.0 * has(state.rules.above[card[here]], card[there])
    if fact.kind == past.SWAPPED:
        card[here], card[there] = card[there], card[here]
    elif fact.kind == past.SHED:
        card[here] = fact.card
    elif fact.kind == past.DREW:
        card[there] = card[here]
    return 1.0


@inline
def _undo_exchange(state: State, fact: Fact, dealer: Dealer) -> float:
    """Chooses which of the cards was held, and the order in which the others were drawn."""
    trio, count = dealer.trio, fact.card
    trio[0] = dealer.card[fact.place]
    trio[1], trio[2] = dealer.card[fact.cards], dealer.card[fact.cards + count - 1]
    dealer.returns[fact.turn] = move_of(trio[0], NONE, trio[1])
    orders = 6 if count == 2 else 2
    for order in range(orders):
        weight = dealer.kept[fact.turn, trio[_ORDERS[order, 0]]]
        for draw in range(count):
            position = _ORDERS[order, draw + 1]
            weight *= dealer.ranges[fact.other + draw, trio[position]]
            for before in range(draw + 1):  # orders that only swap equal cards are one deal
                other = _ORDERS[order, before]
                weight *= trio[other] != trio[position] or other < position
        dealer.weights[order] = weight
    rarity = _choose(state, dealer, orders)
    dealer.card[fact.place] = trio[_ORDERS[dealer.chosen, 0]]
    for draw in range(count):
        dealer.card[fact.other + draw] = trio[_ORDERS[dealer.chosen, draw + 1]]
    return rarity


@inline
def _undo_play(state: State, fact: Fact, dealer: Dealer) -> float:
    """Chooses whether the card played was the one held or the one drawn."""
    held, drawn = dealer.held[fact.turn], dealer.ranges[fact.other]
    played, kept = fact.card, dealer.card[fact.place]
    dealer.weights[0] = held[played] * drawn[kept]
    dealer.weights[1] = held[kept] * drawn[played] * (kept != played)
    rarity = _choose(state, dealer, 2)
    before = (kept, played) if dealer.chosen else (played, kept)
    dealer.card[fact.place], dealer.card[fact.other] = before
    return rarity


@inline
def _take_in_turn(dealer: Dealer, count: int) -> float:
    choice, chosen, open_options = dealer.choices, 0, 0
    for index in range(count - 1, dealer.path[choice] - 1, -1):
        if dealer.weights[index] > 0:
            chosen, open_options = index, open_options + 1
    dealer.path[choice] = dealer.chosen = chosen
    dealer.has_more[choice] = open_options > 1
    dealer.choices += 1
    return 1.0 if open_options else 0.0
