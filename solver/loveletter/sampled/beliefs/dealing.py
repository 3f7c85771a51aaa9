"""Drawing a deal that fits a history, by dealing its end and undoing its turns.

`trace` first goes forwards, and gives each place a *range*: a weight for each card, which is zero
only where the card cannot be there. `draw_deal` then chooses in proportion to the ranges, and
returns the weight that makes all fitting deals count equally. So ranges decide how many draws are
wasted, and never what the weighted draws converge to.

A dealer that `lists` takes each choice in turn instead, and so goes through every deal once.
"""

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.rows import Floats
from loveletter.kernels.structs import Struct, array
from loveletter.sampled.beliefs.past import HAND, PLACES, History, Turn
from loveletter.sampled.game.chance import roll
from loveletter.sampled.game.moves import card_of, move_of, named_of, target_of
from loveletter.sampled.game.simulator import cards_above
from loveletter.sampled.game.state import (
    BARON,
    CHANCELLOR,
    GUARD,
    KINDS,
    KING,
    NONE,
    PRINCE,
    Ints,
    Rules,
    State,
    forces_countess,
    has,
)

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
    kept: Floats = array(np.float32, MOST_TURNS, KINDS)  # and before the card has its effect

    card: Ints = array(np.int64, PLACES)  # the deal
    returns: Ints = array(np.int64, MOST_TURNS)  # the Chancellors' moves in it
    left: Ints = array(np.int64, KINDS)
    trio: Ints = array(np.int64, 3)
    weights: Floats = array(np.float32, KINDS)

    lists: bool
    choices: int  # made so far in this deal
    path: Ints = array(np.int8, _MOST_CHOICES)  # the option to take at each
    has_more: Ints = array(np.int8, _MOST_CHOICES)  # whether a later option is open


@inline
def trace(rules: Rules, history: History, dealer: Dealer) -> None:
    ranges = dealer.ranges
    for place in range(PLACES):
        for card in range(KINDS):
            ranges[place, card] = 1
    _pin(ranges[HAND + history.viewer], history.dealt)
    for index in range(len(history.turns)):
        turn = history.turns[index]
        _trace_play(rules, turn, index, dealer)
        if rules.effect[card_of(turn.move)] == CHANCELLOR and turn.extras:
            _trace_chancellor(turn, index, dealer)
        elif target_of(turn.move) != NONE:
            _trace_attack(rules, turn, ranges)
    _pin(ranges[history.next_place], history.drawn)


@inline
def draw_deal(state: State, history: History, dealer: Dealer) -> float:
    """Fills in `card` and `returns`, and gives their weight: zero if they do not fit."""
    weight, dealer.choices = 1.0, 0
    for card in range(KINDS):
        dealer.left[card] = history.cards[card]
    for place in history.places:
        for card in range(KINDS):
            fits = history.known[place] in (NONE, card)
            dealer.weights[card] = dealer.left[card] * dealer.ranges[place, card] * fits
        card, rarity = _choose(state, dealer, KINDS)
        weight *= dealer.left[card] * rarity
        if weight == 0:
            return 0.0
        dealer.card[place] = card
        dealer.left[card] -= 1
    for index in range(len(history.turns) - 1, -1, -1):
        turn = history.turns[index]
        weight *= _undo_effect(state, turn, index, dealer)
        weight *= _undo_play(state, turn, index, dealer)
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
def _trace_play(rules: Rules, turn: Turn, index: int, dealer: Dealer) -> None:
    hand, drawn = dealer.ranges[HAND + turn.seat], dealer.ranges[turn.draw_place]
    held, kept, played = dealer.held[index], dealer.kept[index], card_of(turn.move)
    _pin(drawn, turn.drew)
    for card in range(KINDS):
        held[card] = hand[card]
    for card in range(KINDS):
        either = held[played] * drawn[card] + (card != played) * held[card] * drawn[played]
        allowed = not forces_countess(rules, played, card) and turn.kept in (NONE, card)
        hand[card] = kept[card] = either * allowed * dealer.hints[index, KEPT, card]
    _rescale(hand)


@inline
def _trace_chancellor(turn: Turn, index: int, dealer: Dealer) -> None:
    """Any of the cards can end in any of the places."""
    ranges, hints = dealer.ranges, dealer.hints[index]
    hand, last = ranges[HAND + turn.seat], turn.extras - 1
    for card in range(KINDS):
        for draw in range(turn.extras):
            ranges[turn.extra_place + draw, card] *= has(turn.extra_cards, card)
        drawn = max(ranges[turn.extra_place, card], ranges[turn.extra_place + last, card])
        any_of = max(hand[card], drawn)
        hand[card] = any_of * hints[HOLDS, card]
        ranges[turn.return_place + last, card] = any_of * hints[LAST_RETURNED, card]
        ranges[turn.return_place, card] = any_of * hints[FIRST_RETURNED, card]
    _pin(hand, turn.holds)
    _pin(ranges[turn.return_place], turn.first_returned)
    _pin(ranges[turn.return_place + last], turn.last_returned)


@inline
def _trace_attack(rules: Rules, turn: Turn, ranges: Floats) -> None:
    effect = rules.effect[card_of(turn.move)]
    mine, theirs = ranges[HAND + turn.seat], ranges[HAND + target_of(turn.move)]
    _pin(theirs, turn.seen)
    for card in range(KINDS):
        if effect == GUARD and card == named_of(turn.move):
            theirs[card] = 0
        elif effect == BARON and turn.out != NONE:
            winner = theirs if turn.out == turn.seat else mine
            winner[card] *= has(cards_above(rules, turn.revealed), card)
        elif effect == BARON:
            mine[card] = theirs[card] = np.sqrt(mine[card] * theirs[card])
        elif effect == KING:
            mine[card], theirs[card] = theirs[card], mine[card]
        elif effect == PRINCE and turn.extras:
            theirs[card] = ranges[turn.extra_place, card] * has(turn.extra_cards, card)


@inline
def _undo_effect(state: State, turn: Turn, index: int, dealer: Dealer) -> float:
    card, effect = dealer.card, state.rules.effect[card_of(turn.move)]
    mine, theirs = HAND + turn.seat, HAND + target_of(turn.move)
    if turn.revealed != NONE:
        card[HAND + turn.out] = turn.revealed
    elif effect == CHANCELLOR and turn.extras:
        return _undo_chancellor(state, turn, index, dealer)
    elif effect == PRINCE:
        if turn.extras:
            card[turn.extra_place] = card[theirs]
        card[theirs] = turn.discarded
    elif effect == KING and target_of(turn.move) != NONE:
        card[mine], card[theirs] = card[theirs], card[mine]
    elif effect == BARON and target_of(turn.move) != NONE and card[mine] != card[theirs]:
        return 0.0
    return 1.0


@inline
def _undo_chancellor(state: State, turn: Turn, index: int, dealer: Dealer) -> float:
    """Chooses which of the cards was held, and the order in which the others were drawn."""
    trio, hand, last = dealer.trio, HAND + turn.seat, turn.extras - 1
    trio[0] = dealer.card[hand]
    trio[1], trio[2] = dealer.card[turn.return_place], dealer.card[turn.return_place + last]
    dealer.returns[index] = move_of(trio[0], NONE, trio[1])
    orders = 6 if turn.extras == 2 else 2
    for order in range(orders):
        weight = dealer.kept[index, trio[_ORDERS[order, 0]]]
        for draw in range(turn.extras):
            position = _ORDERS[order, draw + 1]
            weight *= dealer.ranges[turn.extra_place + draw, trio[position]]
            for before in range(draw + 1):  # orders that only swap equal cards are one deal
                other = _ORDERS[order, before]
                weight *= trio[other] != trio[position] or other < position
        dealer.weights[order] = weight
    order, rarity = _choose(state, dealer, orders)
    dealer.card[hand] = trio[_ORDERS[order, 0]]
    for draw in range(turn.extras):
        dealer.card[turn.extra_place + draw] = trio[_ORDERS[order, draw + 1]]
    return rarity


@inline
def _undo_play(state: State, turn: Turn, index: int, dealer: Dealer) -> float:
    """Chooses whether the card played was the one held or the one drawn."""
    hand, held, drawn = HAND + turn.seat, dealer.held[index], dealer.ranges[turn.draw_place]
    played, kept = card_of(turn.move), dealer.card[hand]
    dealer.weights[0] = held[played] * drawn[kept]
    dealer.weights[1] = held[kept] * drawn[played] * (kept != played)
    drew_it, rarity = _choose(state, dealer, 2)
    dealer.card[hand], dealer.card[turn.draw_place] = (kept, played) if drew_it else (played, kept)
    return rarity


@inline
def _choose(state: State, dealer: Dealer, count: int) -> tuple[int, float]:
    """An index drawn by `weights`, and one over its probability: zero if there is none."""
    if dealer.lists:
        return _take_in_turn(dealer, count)
    weights, total, chosen = dealer.weights, 0.0, 0
    for index in range(count):
        total += weights[index]
    left = roll(state) * total
    for index in range(count):
        if weights[index] > 0 and left >= 0:
            chosen = index
            left -= weights[index]
    return chosen, total / weights[chosen] if total > 0 else 0.0


@inline
def _take_in_turn(dealer: Dealer, count: int) -> tuple[int, float]:
    choice, chosen, open_options = dealer.choices, 0, 0
    for index in range(count - 1, dealer.path[choice] - 1, -1):
        if dealer.weights[index] > 0:
            chosen, open_options = index, open_options + 1
    dealer.path[choice], dealer.has_more[choice] = chosen, open_options > 1
    dealer.choices += 1
    return chosen, 1.0 if open_options else 0.0


@inline
def _pin(weights: Floats, known: int) -> None:
    if known != NONE:
        for card in range(KINDS):
            weights[card] = card == known


@inline
def _rescale(weights: Floats) -> None:
    largest = np.float32(1e-30)
    for card in range(KINDS):
        largest = max(largest, weights[card])
    for card in range(KINDS):
        weights[card] /= largest
