"""How the mover would stand at the showdown, by the odds, after each move.

A small network cannot multiply these out for itself, and late in a round they decide most moves.
Rivals' cards are taken to be independent.
"""

from loveletter.engines.sampled.core import layout, roles
from loveletter.engines.sampled.core.cards import NONE
from loveletter.engines.sampled.core.layout import add
from loveletter.engines.sampled.core.moves import Worksheet, card_of, named_of, target_of
from loveletter.engines.sampled.core.state import State, deck_size, is_rival
from loveletter.kernels.compact import inline
from loveletter.kernels.rows import Vector, at_least, at_most, by_card, members, store, total

_LEAST = 1e-3  # so that a rival's chance can be divided out of the table's


@inline
def is_late(state: State) -> bool:
    return deck_size(state) <= state.alive + 3


@inline
def look_ahead(state: State, decision: Worksheet, played: int) -> None:
    """Fills in `outshone`. The mover's row is the chance of beating all rivals."""
    seat, rules, everyone = state.mover, state.rules, members(-1)
    for rival in range(rules.players):
        if is_rival(state, rival):
            lead = state.discard_sum[seat] + played - state.discard_sum[rival]
            tie = 0.5 + 0.5 * rules.discards_break_ties * (int(lead > 0) - int(lead < 0))
            ours = by_card(rules.worth) + (state.points[seat] - state.points[rival] + tie)
            beats = members(0)
            for card in range(rules.kinds):
                beats += _step(ours - rules.worth[card]) * decision.odds[rival, card]
            store(decision.outshone[rival], beats + _LEAST)
            everyone *= beats + _LEAST
    store(decision.outshone[seat], everyone)


@inline
def describe_standing(state: State, decision: Worksheet, kept: int, first: int, last: int) -> None:
    """With the card kept, before any effect. `first` and `last` are the cards put back, if any."""
    stands = decision.outshone[state.mover, kept]
    decision.lasting = _survives_draws(state, decision, kept, first, last)
    add(decision, layout.STANDS, 4 * stands)
    add(decision, layout.STANDS + 1, 4 * stands * decision.lasting)


@inline
def describe_gain(decision: Worksheet, card: int, gain: float) -> None:
    if gain:
        add(decision, layout.GAINS_WITH + card, 4 * gain)
        add(decision, layout.GAINS, 4 * gain * decision.lasting)


@inline
def gain_from_hit(state: State, decision: Worksheet, move: int, kept: int, hits: float) -> float:
    """Only a rival who would have won is worth putting out."""
    rules, outshone = state.rules, decision.outshone
    lead = rules.worth[named_of(move)] - rules.worth[kept]
    saved = hits * min(1.0, max(0.0, lead + 0.5)) * (rules.role[card_of(move)] == roles.GUESS)
    return float(saved * outshone[state.mover, kept] / outshone[target_of(move), kept])


@inline
def gain_from_effect(state: State, decision: Worksheet, move: int, kept: int, focus: int) -> float:
    """From a trade or a new card. A comparison only brings the showdown forward."""
    rules, seat, role = state.rules, state.mover, state.rules.role[card_of(move)]
    if role not in (roles.TRADE, roles.REDRAW):
        return 0.0
    everyone, before = by_card(decision.outshone[seat]), float(decision.outshone[seat, kept])
    odds, coming = by_card(decision.odds[focus]), by_card(decision.odds[seat])
    if focus == seat:
        return total(everyone * coming) - before
    beaten = _step(by_card(rules.worth) * -1 + (rules.worth[kept] + 0.5))
    if role == roles.TRADE:
        return total((odds - odds * beaten) * everyone / by_card(decision.outshone[focus])) - before
    fatal = total(odds * members(rules.fatal))
    beats = fatal + (1 - fatal) * total(coming * beaten)
    return float(before * (beats / decision.outshone[focus, kept] - 1))


@inline
def _survives_draws(state: State, decision: Worksheet, kept: int, first: int, last: int) -> float:
    """What the known cards still to be drawn do to a chance, if each player keeps their best."""
    seat, worth, best, theirs = state.mover, state.rules.worth, kept, -1
    turn, size = 0, deck_size(state)
    for depth in range(size + state.draws * (first != NONE)):
        turn, slot = turn + 1 if turn + 1 < state.alive else 0, state.top + depth
        if depth >= size or state.deck_known_to[slot] == seat:
            card = state.deck[slot] if depth < size else first if depth == size else last
            if turn:
                theirs = max(theirs, worth[card])
            elif worth[card] > worth[best]:
                best = card
    share = min(1.0, max(0.0, worth[best] - theirs + 0.5))
    return float(share * decision.outshone[seat, best] / decision.outshone[seat, kept])


@inline
def _step(lead: Vector) -> Vector:
    return at_most(at_least(lead, 0), 1)
