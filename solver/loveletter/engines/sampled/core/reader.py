"""The part of a network that keeps the ranges, by Bayes' rule, from what everyone can see.

    range(k) ← (range(played) × range of the draw(k) + range(k) × range of the draw(played))
               × P(the move | the mover kept k)

To ask the policy for that chance, for every k, would take several times as long as the move. So a
hidden layer that is told the public facts gives its logarithm, and learns from the true cards:

    log P(the move | k) = hidden · (row[played, k] + Σ over signs of gate[played, sign] × sign(k))

A *sign* is a vector that is worked out for it, such as how far holding k would have changed a
guess. After a Chancellor it reads the card kept and each card put back in the same way. The hidden
layer has other weights for each card played, so that it knows more and takes no longer.
"""

import numpy as np

from loveletter.engines.sampled.core import layout, roles
from loveletter.engines.sampled.core.cards import KINDS, NONE, any_card, cards_hit, has
from loveletter.engines.sampled.core.layout import (
    DECK,
    DEEDS,
    add,
    add_to,
    back_to_features,
    has_reader,
    relu,
    sum_features,
)
from loveletter.engines.sampled.core.moves import (
    SIGNS,
    Worksheet,
    card_of,
    is_aimed,
    is_guess,
    kept_after,
    named_of,
    target_of,
)
from loveletter.engines.sampled.core.ranges import (
    FLOOR,
    claim_of,
    claims_of_deck,
    odds_of,
    public_range,
    range_of,
    set_range,
    slot_range,
    soft_exp,
)
from loveletter.engines.sampled.core.state import (
    DRAWN,
    HELD,
    RETURNED_RANGES,
    State,
    deck_size,
    is_rival,
    next_seat,
)
from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.kernels.rows import (
    Floats,
    Vector,
    at_least,
    by_card,
    largest,
    load,
    members,
    splat,
    store,
    total,
    where_positive,
)

# A rough guess at how readily each card is played, which the reader learns to correct.
_EAGERNESS = roles.by_role(
    {roles.SOLE_BONUS: 4, roles.GUESS: 6, roles.LOOK: 4, roles.COMPARE: 2, roles.PROTECT: 8}
    | {roles.REDRAW: 1.5, roles.EXCHANGE: 2, roles.TRADE: 0.4, roles.FORCED: 0.3}
    | {roles.FATAL: 0.01, roles.MILD_GUESS: 1, roles.COMPARE_LOW: 1.5, roles.SWAP: 3}
    | {roles.MARK: 3, roles.BET: 5, roles.AMBUSH: 0.7, roles.CONSOLATION: 8, roles.POINTS: 2}
    | {roles.BUSTS: 3, roles.IDLE: 0.5},
    np.float32,
)

# The signs of every move, and then those of a guess.
_EXPECTED, _BEATS, _WITH_RIVAL, _RARE, _NAMED, _SPOILT, _PASSED = range(7)
_KEENNESS = 10, 40  # two guesses at how a guess's logit grows with its chance to hit
_HELD_GATE = SIGNS - 1  # It weighs keeping the card held against keeping the one drawn.


@shared
def read_move(weights: Floats, state: State, decision: Worksheet, move: int) -> None:
    """Just before the move is played. Spoils the decision's features, layers and odds."""
    if state.answering:
        return
    decision.features, played = 0, 0 if state.returning else 1 << card_of(move)
    copies = by_card(state.unseen) - members(played)
    rival = target_of(move) if is_aimed(state, move) else state.mover
    rival = next_seat(state, rival) if rival == state.mover else rival
    _work_out_signs(state, decision, copies, rival)
    decision.deed = 0 if state.returning else 1 + card_of(move)
    _describe_table(state, decision)
    _describe_players(state, decision, rival)
    if state.returning:
        _see(decision, layout.SEES_RETURN, state.draws - 1, 1.0)
    else:
        _describe_play(state, decision, move, copies)
    store(decision.first_layer[0], relu(sum_features(weights, decision, 0, decision.features)))
    if state.returning:
        _read_return(weights, state, decision)
    else:
        _read_play(weights, state, decision, move)


@shared
def add_readers_gradient(
    weights: Floats, state: State, decision: Worksheet, move: int, gradient: Floats
) -> None:
    """Of the log-likelihood of the true cards, between `read_move` and the move."""
    if state.answering:
        return
    seat, kept, free = state.mover, kept_after(state, move), by_card(decision.free)
    store(decision.second_layer[0], splat(0))
    if state.returning:
        last = state.hand[seat] + state.drawn[0] + state.drawn[1] - kept - named_of(move)
        for place in range(state.draws + 1):
            card = (kept, named_of(move), last)[place]
            after = by_card(state.ranges.returned[_slot_of(state, place)])
            odds = odds_of(after if place else range_of(state, seat), free, members(0))
            rows = layout.READS_RETURN + place * KINDS, layout.RETURN_GATES + place * SIGNS
            _back_through_lean(weights, state, decision, rows, members(1 << card) - odds, gradient)
    else:
        card, hand = card_of(move), state.ranges.hands[seat]
        free *= members(~state.rules.barred_by[card])
        held, drawn = by_card(hand[HELD]) * free, by_card(hand[DRAWN]) * free
        whole, rows = total(held + drawn) + 1e-20, _rows_of(card)
        slope = members(1 << kept) - (held + drawn) / whole
        _back_through_lean(weights, state, decision, rows, slope, gradient)
        was_held = 0.5 if kept == card else 1.0 * (kept == state.hand[seat])
        _back(weights, decision, rows[1] + _HELD_GATE, was_held - total(held) / whole, gradient)
    slope = where_positive(load(decision.first_layer[0]), load(decision.second_layer[0]))
    back_to_features(decision, 0, decision.features, slope, gradient)


# --- The new ranges.


@inline
def _read_play(weights: Floats, state: State, decision: Worksheet, move: int) -> None:
    card, rules, hand = card_of(move), state.rules, state.ranges.hands[state.mover]
    before, draw = public_range(state, state.mover), slot_range(state, state.top - 1)
    for kept in range(rules.kinds):
        decision.lean[kept] = _EAGERNESS[rules.role[kept]]
    chance = members(any_card(rules)) / (by_card(decision.lean) + decision.lean[card])
    chance *= _lean(weights, state, decision, _rows_of(card))
    to_hold = _output(weights, decision, _rows_of(card)[1] + _HELD_GATE)
    played = members(1 << card)
    held = before * chance * soft_exp(members(-1) * to_hold) * total(draw * played)
    drawn = draw * chance * total(before * played)
    scale = 1 / (largest(held + drawn) + 1e-20)
    store(hand[HELD], held * scale)
    store(hand[DRAWN], drawn * scale)


@inline
def _read_return(weights: Floats, state: State, decision: Worksheet) -> None:
    """Any of the mover's cards can end in any of the places."""
    copies, anything = by_card(state.unseen), members(any_card(state.rules))
    before = public_range(state, state.mover) + FLOOR
    before /= total(before * copies)
    for draw in range(state.draws):
        drawn = slot_range(state, state.top - 1 - draw) + FLOOR
        before += drawn / total(drawn * copies)
    if not has_reader(weights):
        before = anything
    for place in range(state.draws + 1):
        rows = layout.READS_RETURN + place * KINDS, layout.RETURN_GATES + place * SIGNS
        after = before * anything * _lean(weights, state, decision, rows)
        after /= largest(after) + 1e-20
        if place:
            store(state.ranges.returned[_slot_of(state, place)], after)
        else:
            set_range(state, state.mover, after)


@inline
def _slot_of(state: State, place: int) -> int:
    """Place 0 is that of the card kept, and the others are those of the cards put back."""
    return (state.bottom + place - 1) % RETURNED_RANGES


@inline
def _rows_of(card: int) -> tuple[int, int]:
    """The first row for the cards, and the first for the signs."""
    return layout.READS_PLAY + card * KINDS, layout.PLAY_GATES + card * SIGNS


@inline
def _lean(weights: Floats, state: State, decision: Worksheet, rows: tuple[int, int]) -> Vector:
    power = members(0)
    for card in range(state.rules.kinds):
        power += members(1 << card) * _output(weights, decision, rows[0] + card)
    for sign in range(decision.signs):
        power += by_card(decision.sign[sign]) * _output(weights, decision, rows[1] + sign)
    return soft_exp(at_least(power, -10))


@inline
def _output(weights: Floats, decision: Worksheet, row: int) -> float:
    return total(load(weights[row]) * load(decision.first_layer[0]))


@inline
def _back_through_lean(
    weights: Floats,
    state: State,
    decision: Worksheet,
    rows: tuple[int, int],
    slope: Vector,
    gradient: Floats,
) -> None:
    for card in range(state.rules.kinds):
        _back(weights, decision, rows[0] + card, total(slope * members(1 << card)), gradient)
    for sign in range(decision.signs):
        pull = total(slope * by_card(decision.sign[sign]))
        _back(weights, decision, rows[1] + sign, pull, gradient)


@inline
def _back(weights: Floats, decision: Worksheet, row: int, pull: float, gradient: Floats) -> None:
    add_to(gradient[row], load(decision.first_layer[0]) * pull)
    add_to(decision.second_layer[0], load(weights[row]) * pull)


# --- What it is told. All of it is public.


@inline
def _work_out_signs(state: State, decision: Worksheet, copies: Vector, rival: int) -> None:
    """`rival` is the move's target, or else the next player."""
    claims, theirs = claims_of_deck(state, copies, NONE), public_range(state, rival) + FLOOR
    for seat in range(state.rules.players):
        if is_rival(state, seat) and seat != rival:
            claims += claim_of(public_range(state, seat) + FLOOR, copies)
    store(decision.odds[0], odds_of(theirs, copies, claims))
    store(decision.free, copies / (claims + claim_of(theirs, copies) + 1))
    own, beats = public_range(state, state.mover) * by_card(state.unseen), members(0)
    for card in range(state.rules.kinds):
        beats += members(state.rules.above[card]) * decision.odds[0, card]
    store(decision.sign[_EXPECTED], own * (3 / (total(own) + 1e-6)))
    store(decision.sign[_BEATS], beats * 2)
    store(decision.sign[_WITH_RIVAL], by_card(decision.odds[0]) * 3)
    store(decision.sign[_RARE], members(-1) / at_least(copies, 1))
    decision.signs = _NAMED


@inline
def _see(decision: Worksheet, group: int, place: int, size: float) -> None:
    add(decision, group + place * DEEDS + decision.deed, size)


@inline
def _describe_table(state: State, decision: Worksheet) -> None:
    size = deck_size(state)
    _see(decision, layout.SEES_DECK, min(size, DECK - 1), 1.0)
    _see(decision, layout.SEES_TURNS, 2 * (state.alive - 1) + (size % state.alive == 0), 1.0)
    for card in range(state.rules.kinds):
        copies = state.unseen[card]
        if copies:
            _see(decision, layout.SEES_UNSEEN, card, copies * 3 / (size + 6))
            _see(decision, layout.SEES_COPIES, 2 * card + (copies > 1), 0.5)
            _see(decision, layout.SEES_CHANCES, card, decision.sign[_EXPECTED, card])
            _see(decision, layout.SEES_CHANCES, KINDS + card, decision.sign[_WITH_RIVAL, card])
    for place in range(4):  # The card just drawn, the next two, and the last.
        depth = place if place < 3 else size
        knower = state.deck_known_to[state.top - 1 + depth]
        is_known = knower != NONE and place <= size
        _see(decision, layout.SEES_COMING, 2 * place + (knower == state.mover), is_known)


@inline
def _describe_players(state: State, decision: Worksheet, rival: int) -> None:
    seat, targets, others_seen, spies = state.mover, 0, 0, 0
    for place, card in enumerate(
        (state.clues[seat, 0], state.clues[rival, 0], state.clues[rival, 2])
    ):
        _see(decision, layout.SEES_CLUES, place * KINDS + card, card != NONE)
    for other in range(state.rules.players):
        if is_rival(state, other):
            spies += state.spied[other]
            if not state.protected[other]:
                targets += 1
                others_seen += other != rival and has(state.seen_by[other, 0], seat)
    for age in range(2):
        _see(decision, layout.SEES_LOOKS, age, has(state.seen_by[rival, age], seat))
        _see(decision, layout.SEES_LOOKS, 2 + age, state.seen_by[seat, age] != 0)
    _see(decision, layout.SEES_LOOKS, 4, others_seen > 0)
    _see(decision, layout.SEES_STANDING, 0, state.protected[rival])
    _see(decision, layout.SEES_STANDING, 1, state.spied[seat])
    _see(decision, layout.SEES_STANDING, 2, spies > 0)
    _see(decision, layout.SEES_STANDING, 3 + targets, targets < 2)


@inline
def _describe_play(state: State, decision: Worksheet, move: int, copies: Vector) -> None:
    card, rules, odds = card_of(move), state.rules, by_card(decision.odds[0])
    aim = is_aimed(state, move) * (1 + (target_of(move) == state.mover))
    nameable = members(rules.nameable)
    best = largest(odds * nameable)
    _see(decision, layout.SEES_AIM, aim, 1.0)
    _see(decision, layout.SEES_ODDS, 0, decision.sign[_EXPECTED, card])
    _see(decision, layout.SEES_ODDS, 1, decision.sign[_BEATS, card])
    _see(decision, layout.SEES_ODDS, 2, 3 * best)
    _see(decision, layout.SEES_ODDS, 3, 3 * total(odds * members(rules.fatal)))
    if not is_guess(move):
        return
    # To hold a card leaves a copy less of it for the target, which makes it a worse guess.
    named = members(cards_hit(rules, card, named_of(move)))
    spoilt = odds / at_least(copies, 1)
    _see(decision, layout.SEES_NAMED, named_of(move), 1.0)
    _see(decision, layout.SEES_GUESS, 0, 10 * (best - total(odds * named)))
    _see(decision, layout.SEES_GUESS, 1, 5 * total(spoilt * named))
    store(decision.sign[_NAMED], named)
    store(decision.sign[_SPOILT], named * spoilt * 5)
    for place in range(2):
        usual = soft_exp((odds - best) * _KEENNESS[place]) * nameable
        lost = usual - soft_exp((odds - spoilt - best) * _KEENNESS[place]) * nameable
        store(decision.sign[_PASSED + place], lost * (2 / (total(usual) + 1e-6)))
    sharp = by_card(decision.sign[_PASSED + 1])
    store(decision.sign[_PASSED + 2], sharp * sharp * sharp * 0.25)
    decision.signs = _PASSED + 3
