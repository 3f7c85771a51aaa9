"""How a network reads a rival's card from their plays.

    odds(card) ∝ hidden copies × range(card) × exp(Σ over the rival's clues of row[card])

The rows learn from the true cards, which takes far fewer rounds than learning from wins.
"""

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.rows import Floats, load, splat, store
from loveletter.sampled.game.cards import KINDS, NONE, has, is_single
from loveletter.sampled.game.decision import Decision
from loveletter.sampled.game.state import PUBLIC, SHOWN_TO, State, deck_size, is_rival
from loveletter.sampled.players import layout
from loveletter.sampled.players.odds import count_odds
from loveletter.sampled.players.sums import add, back_to_features, sum_features


@inline
def read_odds(weights: Floats, state: State, decision: Decision, rival: int) -> None:
    lean = state.range[rival]
    if _is_readable(state, rival):
        start, lean = _list_clues(state, decision, rival), decision.first_layer[rival]
        store(lean, sum_features(weights, decision, start, decision.features))
        decision.features = start
        for card in range(state.rules.kinds):
            lean[card] = _soft_exp(lean[card]) * state.range[rival, card]
    count_odds(state, decision, rival, lean)


@inline
def add_reading_gradient(state: State, decision: Decision, gradient: Floats) -> None:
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
def _list_clues(state: State, decision: Decision, rival: int) -> int:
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
