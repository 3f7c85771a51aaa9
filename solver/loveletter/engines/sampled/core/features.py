"""What the network is told: the mover's situation, the same facts about each rival, and each move.

None of it may depend on a card hidden from the mover.
"""

import numpy as np

from loveletter.engines.sampled.core import layout, roles
from loveletter.engines.sampled.core.cards import KINDS, NONE, cards_hit, has, is_single
from loveletter.engines.sampled.core.casual import (
    chance_of,
    chance_to_hit,
    count_hidden,
    count_odds,
)
from loveletter.engines.sampled.core.layout import (
    COPIES,
    DECK,
    DEPTH,
    LONG_DECK,
    add,
    back_to_features,
    sum_features,
)
from loveletter.engines.sampled.core.moves import (
    Worksheet,
    card_of,
    is_aimed,
    kept_after,
    named_of,
    second_of,
    target_of,
)
from loveletter.engines.sampled.core.state import (
    PUBLIC,
    SHOWN_TO,
    State,
    deck_size,
    is_rival,
    next_seat,
)
from loveletter.kernels.compact import inline
from loveletter.kernels.rows import Floats, load, splat, store

# --- How a network reads a rival's card from their plays.
#     odds(card) ∝ hidden copies × range(card) × exp(Σ over the rival's clues of row[card])
# The rows learn from the true cards, which takes far fewer rounds than learning from wins.


@inline
def read_odds(weights: Floats, state: State, decision: Worksheet, rival: int) -> None:
    lean = state.range[rival]
    if _is_readable(state, rival):
        start, lean = _list_clues(state, decision, rival), decision.first_layer[rival]
        store(lean, sum_features(weights, decision, start, decision.features))
        decision.features = start
        for card in range(state.rules.kinds):
            lean[card] = _soft_exp(lean[card]) * state.range[rival, card]
    count_odds(state, decision, rival, lean)


@inline
def add_reading_gradient(state: State, decision: Worksheet, gradient: Floats) -> None:
    """Of the log-likelihood of the rivals' true cards, once `odds` are read. Spoils the layers."""
    for rival in range(state.rules.players):
        if is_rival(state, rival) and _is_readable(state, rival):
            start, slope = _list_clues(state, decision, rival), decision.first_layer[rival]
            store(slope, splat(0))
            for card in range(state.rules.kinds):
                slope[card] = (card == state.hand[rival]) - decision.odds[rival, card]
            back_to_features(decision, start, decision.features, load(slope), gradient)
            decision.features = start


@inline
def pointing_to(weights: Floats, state: State, named: int, card: int) -> float:
    """What naming one card adds to the logarithm of the odds that its player holds another."""
    row = layout.READ_PASSED + 2 * card + (state.unseen[card] > state.unseen[named])
    passed = weights[row, card] * is_passed_over(state, named, card)
    return float(weights[layout.READ_NAMED + named, card] + passed)


@inline
def is_passed_over(state: State, named: int, card: int) -> bool:
    """Whether, to the table, a card looks as good a guess as the one named."""
    is_likely = state.unseen[card] >= max(1, state.unseen[named])
    return bool(is_likely & (card != named) & has(state.rules.nameable, card))


@inline
def public_chance(state: State, seat: int, card: int) -> float:
    """Roughly how likely the table thinks it that a seat holds this card."""
    everything, cards = np.float32(1e-6), state.can_be[seat, PUBLIC]
    for other in range(state.rules.kinds):
        everything += np.float32(state.unseen[other] * has(cards, other)) * state.range[seat, other]
    return float(state.unseen[card] * has(cards, card) * state.range[seat, card] / everything)


@inline
def _is_readable(state: State, rival: int) -> bool:
    return bool(state.clues[rival, 0] != NONE and not is_single(state.can_be[rival, state.mover]))


@inline
def _list_clues(state: State, decision: Worksheet, rival: int) -> int:
    """Adds them to the features, and gives the place of the first."""
    start, clues = decision.features, state.clues[rival]
    last, before, named = clues[0], clues[1], clues[2]
    knows_mine = is_single(state.can_be[state.mover, SHOWN_TO + rival])
    had = state.had[rival, state.mover]
    turns_left = deck_size(state) + 1
    stage = int(turns_left >= state.alive) + int(turns_left > 2 * state.alive) + int(turns_left > 8)
    add(decision, layout.READ_LAST + last * layout.STAGES + stage, 1.0)
    add(decision, layout.READ_BOTH + last * KINDS + before, before != NONE)
    add(decision, layout.READ_KNOWING + last, knows_mine)
    add(decision, layout.READ_NAMED_BEFORE + clues[3], clues[3] != NONE)
    add(decision, layout.READ_HAD + had, had != NONE)
    if named != NONE:
        add(decision, layout.READ_NAMED + named, 1.0)
        for card in range(state.rules.kinds):
            row = layout.READ_PASSED + 2 * card + (state.unseen[card] > state.unseen[named])
            add(decision, row, is_passed_over(state, named, card))
    return start


@inline
def _soft_exp(power: np.float32) -> np.float32:
    """(1 + power / 16)¹⁶, which is quick, and is held between 0 and 2¹⁶."""
    base = min(max(np.float32(1) + power * np.float32(1 / 16), np.float32(0)), np.float32(2))
    base *= base
    base *= base
    base *= base
    return base * base


# --- The features.


@inline
def describe(weights: Floats, state: State, decision: Worksheet) -> None:
    count_hidden(state, decision)
    decision.features = 0
    for seat in range(state.rules.players):
        decision.feature_span[seat, 0] = decision.features
        if seat == state.mover:
            _describe_hand(state, decision)
            _describe_table(state, decision)
        elif is_rival(state, seat):
            read_odds(weights, state, decision, seat)
            _describe_card(state, decision, seat)
            _describe_rival(state, decision, seat)
        decision.feature_span[seat, 1] = decision.features


@inline
def describe_move(weights: Floats, state: State, decision: Worksheet, move: int) -> None:
    """Adds the features that are weighed with the seat in `focus_of`."""
    card, named, kept = card_of(move), named_of(move), kept_after(state, move)
    if state.answering:
        add(decision, layout.ANSWER + card, 1.0)
        return
    add(decision, layout.KEEPS + kept, 1.0)
    if state.returning:
        _describe_return(state, decision, kept, named)
    elif named != NONE:
        hits, is_own = chance_to_hit(state, decision, move), names_own_card(state, move)
        add(decision, layout.GUESS + named, 1.0)
        add(decision, layout.GUESSES_WITH + card, 1.0)
        add(decision, layout.HITS + card, 8 * hits)
        add(decision, layout.TELLS, 2 * pointing_to(weights, state, named, kept))
        add(decision, layout.NAMES_KEPT, is_own)
        add(decision, layout.PURE_BLUFF, is_own and hits == 0)
    elif not is_aimed(state, move):
        add(decision, layout.PLAIN + card, 1.0)
    else:
        _describe_aim(state, decision, move, kept)


@inline
def names_own_card(state: State, move: int) -> bool:
    return has(cards_hit(state.rules, card_of(move), named_of(move)), kept_after(state, move))


@inline
def focus_of(state: State, move: int) -> int:
    """The move's first target among the rivals that it can affect, or else the mover."""
    target = second_of(move) if target_of(move) == state.mover else target_of(move)
    return target if target != NONE and not state.protected[target] else state.mover


@inline
def other_focus_of(state: State, move: int) -> int:
    """The second of two rivals that the move aims at, or `NONE`."""
    is_with_me = state.mover in (target_of(move), second_of(move))
    return NONE if is_with_me else second_of(move)


@inline
def describe_pile(state: State, decision: Worksheet, group: int, seat: int) -> None:
    add(decision, group, state.points[seat])
    add(decision, group + 1, state.consolations[seat])
    add(decision, group + 2, has(state.marked, seat))


@inline
def _pair(state: State) -> tuple[int, int]:
    """The mover's lowest card and highest."""
    held = state.hand[state.mover]
    if state.answering:
        return held, held
    drawn, last = state.drawn[0], state.drawn[state.draws - 1]
    return min(held, drawn, last), max(held, drawn, last)


@inline
def _describe_hand(state: State, decision: Worksheet) -> None:
    seat, (low, high) = state.mover, _pair(state)
    held = layout.HELD_TO_RETURN if state.returning else layout.HELD
    add(decision, layout.HAND + low * KINDS + high, not (state.returning or state.answering))
    add(decision, held + low, 1.0)
    add(decision, held + high, 1.0)
    if state.returning and state.draws == 2:
        add(decision, held + state.hand[seat] + state.drawn[0] + state.drawn[1] - low - high, 1.0)
    for place, card in ((0, low), (1, high)):
        add(decision, layout.RULED_OUT + card, not has(state.can_be[seat, PUBLIC], card))
        add(decision, layout.EXPECTED + place, 3 * public_chance(state, seat, card))
    add(decision, layout.OWN_CLUE + state.clues[seat, 0], state.clues[seat, 0] != NONE)
    add(decision, layout.OWN_SPY, state.spied[seat])
    add(decision, layout.ANSWERING, state.answering)
    describe_pile(state, decision, layout.OWN_PILE, seat)


@inline
def _describe_table(state: State, decision: Worksheet) -> None:
    size, beyond = min(deck_size(state), DECK - 1), deck_size(state) - DECK
    add(decision, layout.STAGE + (state.alive - 1) * DECK + size, 1.0)
    add(decision, layout.DECK_SIZE + size, 1.0)
    add(decision, layout.BEYOND_DECK + min(beyond, LONG_DECK - 1), beyond >= 0)
    for card in range(state.rules.kinds):
        add(decision, layout.HIDDEN + card * COPIES + min(decision.hidden[card], COPIES - 1), 1.0)
    for depth in range(min(size, DEPTH)):
        slot = state.top + depth
        known = state.deck_known_to[slot] == state.mover
        add(decision, layout.COMING + state.deck[slot] * DEPTH + depth, known)


@inline
def _describe_card(state: State, decision: Worksheet, rival: int) -> None:
    odds, guard = decision.odds[rival], state.rules.card_with[roles.GUESS]
    low, high = _pair(state)
    best_guess = so_far = under_low = under_high = 0.0
    for card in range(state.rules.kinds):
        chance = float(odds[card])
        add(decision, layout.ODDS + card, 3 * chance)
        best_guess = max(best_guess, chance * (card != guard))
        under_low = so_far if card == low else under_low
        under_high = so_far if card == high else under_high
        so_far += chance
    add(decision, layout.BEST_GUESS, 2 * best_guess)
    add(decision, layout.RANK, 2 * under_low)
    add(decision, layout.RANK + 1, 2 * (so_far - under_low - odds[low]))
    add(decision, layout.RANK + 2, 2 * under_high)
    add(decision, layout.RANK + 3, 2 * (so_far - under_high - odds[high]))
    add(decision, layout.CERTAIN, is_single(state.can_be[rival, state.mover]))
    for clue in range(3):
        card = state.clues[rival, clue]
        add(decision, layout.CLUE + clue * KINDS + card, card != NONE)


@inline
def _describe_rival(state: State, decision: Worksheet, rival: int) -> None:
    seat = state.mover
    if is_single(state.can_be[seat, SHOWN_TO + rival]):
        add(decision, layout.KNOWS_MINE + state.hand[seat], 1.0)
        add(decision, layout.KNOWS_LOWER + (state.hand[seat] == _pair(state)[0]), 1.0)
    order, other = 0, next_seat(state, state.turn)
    while other != rival:
        order, other = order + 1, next_seat(state, other)
    add(decision, layout.ORDER + 2 * order + (order < deck_size(state)), 1.0)
    add(decision, layout.PROTECTED, state.protected[rival])
    add(decision, layout.SPY, state.spied[rival])
    if state.rules.discards_break_ties and deck_size(state) < state.alive:
        lead = state.discard_sum[seat] - state.discard_sum[rival]
        add(decision, layout.LEAD + (lead > -5) + (lead > 0), 1.0)
    describe_pile(state, decision, layout.PILE, rival)
    add(decision, layout.BETS, state.bets[seat, rival])
    add(decision, layout.BETS + 1, state.bets[rival, seat])


@inline
def _describe_aim(state: State, decision: Worksheet, move: int, kept: int) -> None:
    card, target, rules = card_of(move), focus_of(state, move), state.rules
    if other_focus_of(state, move) != NONE:
        add(decision, layout.AT_TWO + 2 * card, 1.0)
        return
    add(decision, (layout.TARGETED if second_of(move) == NONE else layout.WITH_ME) + card, 1.0)
    if target != state.mover:
        over = chance_of(decision, target, rules.above[kept], kept)
        under = 1 - over - chance_of(decision, target, rules.equal[kept], 0)
        add(decision, layout.AGAINST_KEPT + 2 * card, 4 * under)
        add(decision, layout.AGAINST_KEPT + 2 * card + 1, 4 * over)


@inline
def _describe_return(state: State, decision: Worksheet, kept: int, first: int) -> None:
    """Who draws each card is reckoned as if every turn took one card and put nobody out."""
    add(decision, layout.RETURN + kept * KINDS + first, 1.0)
    last = state.hand[state.mover] + state.drawn[0] + state.drawn[1] - kept - first
    for placed in range(state.draws):
        is_mine = (deck_size(state) + placed + 1) % state.alive == 0
        card, is_last = last if placed else first, placed == state.draws - 1
        add(decision, layout.RETURNS_TO + 4 * card + 2 * is_last + is_mine, 1.0)
