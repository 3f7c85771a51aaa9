"""What the network is told: the mover's situation, the same facts about each rival, and each move.

None of it may depend on a card hidden from the mover.
"""

from loveletter.engines.sampled.core import layout, roles
from loveletter.engines.sampled.core.cards import KINDS, NONE, cards_hit, has, is_single
from loveletter.engines.sampled.core.casual import chance_of, chance_to_hit, count_hidden
from loveletter.engines.sampled.core.layout import COPIES, DECK, DEPTH, LONG_DECK, add
from loveletter.engines.sampled.core.moves import (
    Worksheet,
    card_of,
    is_aimed,
    is_guess,
    is_wasted,
    kept_after,
    named_of,
    second_of,
    target_of,
)
from loveletter.engines.sampled.core.odds import pointing_to, read_odds
from loveletter.engines.sampled.core.outlook import (
    describe_gain,
    describe_standing,
    gain_from_effect,
    gain_from_hit,
    is_late,
    look_ahead,
)
from loveletter.engines.sampled.core.ranges import public_chance
from loveletter.engines.sampled.core.state import (
    PUBLIC,
    SHOWN_TO,
    State,
    deck_size,
    is_rival,
    next_seat,
)
from loveletter.kernels.compact import inline
from loveletter.kernels.rows import Floats


@inline
def describe(weights: Floats, state: State, decision: Worksheet) -> None:
    count_hidden(state, decision)
    decision.features = decision.exposed = 0
    read_odds(weights, state, decision)
    if is_late(state):
        look_ahead(state, decision, 0 if state.returning else state.rules.value[_pair(state)[0]])
    for seat in range(state.rules.players):
        decision.feature_span[seat, 0] = decision.features
        if seat == state.mover:
            _describe_hand(state, decision)
            _describe_table(state, decision)
        elif is_rival(state, seat):
            _describe_card(state, decision, seat)
            _describe_rival(state, decision, seat)
        decision.feature_span[seat, 1] = decision.features


@inline
def describe_move(weights: Floats, state: State, decision: Worksheet, move: int) -> None:
    """Adds the features that are weighed with the seat in `focus_of`."""
    describe_way(state, decision, move)
    if is_guess(move):
        describe_guess(weights, state, decision, move)


@inline
def describe_way(state: State, decision: Worksheet, move: int) -> None:
    """All of a move but what it names, so that guesses at one target have it in common."""
    card, kept, focus = card_of(move), kept_after(state, move), focus_of(state, move)
    if state.answering:
        add(decision, layout.ANSWER + card, 1.0)
        return
    add(decision, layout.KEEPS + kept, 1.0)
    if state.returning:
        _describe_return(state, decision, kept, named_of(move))
        return
    add(decision, layout.EXPOSED + kept, has(decision.exposed, kept))
    if is_late(state):
        describe_standing(state, decision, kept, NONE, NONE)
        if is_aimed(state, move):
            describe_gain(decision, card, gain_from_effect(state, decision, move, kept, focus))
    if is_guess(move):
        add(decision, layout.GUESSES_WITH + card, 1.0)
    elif not is_aimed(state, move):
        add(decision, layout.PLAIN + card, 1.0)
        add(decision, layout.WASTED + card, is_wasted(state, move))
    else:
        _describe_aim(state, decision, move, kept)


@inline
def describe_guess(weights: Floats, state: State, decision: Worksheet, move: int) -> None:
    """Just after its `describe_way`."""
    card, named, kept = card_of(move), named_of(move), kept_after(state, move)
    hits, is_own = chance_to_hit(state, decision, move), names_own_card(state, move)
    add(decision, layout.GUESS + named, 1.0)
    add(decision, layout.HITS + card, 8 * hits)
    add(decision, layout.TELLS, 2 * pointing_to(weights, state, named, kept))
    if is_own:
        add(decision, layout.NAMES_KEPT, 1.0)
        add(decision, layout.PURE_BLUFF, hits == 0)
    if is_late(state):
        describe_gain(decision, card, gain_from_hit(state, decision, move, kept, hits))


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
        add(decision, layout.KNOWN_AHEAD + depth, state.deck_known_to[slot] != NONE and not known)
    _describe_draw(state, decision, layout.WILL_DRAW, state.alive - 1)


@inline
def _describe_draw(state: State, decision: Worksheet, group: int, depth: int) -> None:
    if depth < deck_size(state) and state.deck_known_to[state.top + depth] == state.mover:
        add(decision, group + state.deck[state.top + depth], 1.0)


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
        decision.exposed |= 1 << state.hand[seat]
    # A view does not say in which order a Chancellor's cards came, so one of two does not count.
    if state.draws and state.drawn_known_to[0] == state.drawn_known_to[state.draws - 1] == rival:
        for card in (min(state.drawn[0], state.drawn[1]), max(state.drawn[0], state.drawn[1])):
            add(decision, layout.KNOWS_DRAWN + card, card != NONE)
            decision.exposed |= 1 << card
    add(decision, layout.MAY_KNOW, has(state.seen_by[seat, 1], rival))
    order, other = 0, next_seat(state, state.turn)
    while other != rival:
        order, other = order + 1, next_seat(state, other)
    add(decision, layout.ORDER + 2 * order + (order < deck_size(state)), 1.0)
    _describe_draw(state, decision, layout.THEY_DRAW, order)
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
        add(decision, layout.AT_FATAL + card, 4 * chance_of(decision, target, rules.fatal, 0))


@inline
def _describe_return(state: State, decision: Worksheet, kept: int, first: int) -> None:
    """Who draws each card is reckoned as if every turn took one card and put nobody out."""
    add(decision, layout.RETURN + kept * KINDS + first, 1.0)
    last = state.hand[state.mover] + state.drawn[0] + state.drawn[1] - kept - first
    for placed in range(state.draws):
        is_mine = (deck_size(state) + placed + 1) % state.alive == 0
        card, is_last = last if placed else first, placed == state.draws - 1
        add(decision, layout.RETURNS_TO + 4 * card + 2 * is_last + is_mine, 1.0)
        add(decision, layout.RETURNS_BESIDE + 2 * (card * KINDS + kept) + is_mine, 1.0)
    add(decision, layout.KEEPS_HELD, has(decision.exposed, kept))
    if is_late(state):
        describe_standing(state, decision, kept, first, last)
