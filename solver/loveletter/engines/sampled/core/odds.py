"""The odds that the mover puts on each rival's card, from the ranges and what only they know.

    odds(card) ∝ hidden copies × range(card) × exp(Σ over the rival's clues of row[card])

The rows learn from the true cards, which takes far fewer rounds than learning from wins.
"""

from loveletter.engines.sampled.core import layout
from loveletter.engines.sampled.core.cards import KINDS, NONE, has, is_single
from loveletter.engines.sampled.core.layout import add, back_to_features, has_reader, sum_features
from loveletter.engines.sampled.core.moves import Worksheet
from loveletter.engines.sampled.core.outlook import is_late
from loveletter.engines.sampled.core.ranges import (
    FLOOR,
    claim_of,
    claims_of_deck,
    mistaken_range,
    odds_of,
    range_of,
    slot_range,
    soft_exp,
)
from loveletter.engines.sampled.core.state import SHOWN_TO, State, deck_size, is_rival
from loveletter.kernels.compact import inline
from loveletter.kernels.rows import Floats, Vector, by_card, load, members, splat, store


@inline
def read_odds(weights: Floats, state: State, decision: Worksheet) -> None:
    """Of each rival's card, and in the mover's row those of the next card drawn."""
    seat, copies, is_joint = state.mover, by_card(decision.hidden), has_reader(weights)
    claims = claims_of_deck(state, copies, seat)
    for rival in range(state.rules.players):
        if is_rival(state, rival) and not is_single(state.can_be[rival, seat]):
            lean = range_of(state, rival) - mistaken_range(state, rival, seat) * is_joint
            if state.clues[rival, 0] != NONE:
                start, row = _list_clues(state, decision, rival), decision.first_layer[rival]
                store(row, sum_features(weights, decision, start, decision.features))
                decision.features = start
                lean *= soft_exp(by_card(row))
            lean = (lean + FLOOR) * members(state.can_be[rival, seat])
            store(decision.odds[rival], lean)
            store(decision.claims[rival], claim_of(lean, copies))
            claims += by_card(decision.claims[rival])
    for rival in range(state.rules.players):
        if is_rival(state, rival):
            odds = members(state.can_be[rival, seat])
            if not is_single(state.can_be[rival, seat]):
                others = (claims - by_card(decision.claims[rival])) * is_joint
                odds = odds_of(by_card(decision.odds[rival]), copies, others)
            store(decision.odds[rival], odds)
    if is_late(state):
        store(decision.odds[seat], _odds_of_draw(state, copies, claims))


@inline
def _odds_of_draw(state: State, copies: Vector, claims: Vector) -> Vector:
    knower = state.deck_known_to[state.top] if deck_size(state) else NONE
    if knower == state.mover:
        return members(1 << state.deck[state.top])
    if knower == NONE:
        return odds_of(members(-1), copies, claims)
    lean = slot_range(state, state.top) + FLOOR
    return odds_of(lean, copies, claims - claim_of(lean, copies))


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
    add(decision, layout.READ_KNOWN + state.hand[state.mover], knows_mine)
    add(decision, layout.READ_NAMED_BEFORE + clues[3], clues[3] != NONE)
    add(decision, layout.READ_HAD + had, had != NONE)
    if named != NONE:
        add(decision, layout.READ_NAMED + named, 1.0)
        for card in range(state.rules.kinds):
            row = layout.READ_PASSED + 2 * card + (state.unseen[card] > state.unseen[named])
            add(decision, row, is_passed_over(state, named, card))
    return start
