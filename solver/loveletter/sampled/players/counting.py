"""The card-counting bot: it looks one move ahead, and plays for the most tokens.

It goes by the unseen cards, the cards that each hand can be, protection and the discards, and
draws no conclusion from what a rival chose.
"""

from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.sampled.game import cards, roles
from loveletter.sampled.game.cards import NONE, has
from loveletter.sampled.game.decision import Decision
from loveletter.sampled.game.moves import (
    DISCARD,
    card_of,
    is_aimed,
    is_guess,
    kept_after,
    named_of,
    second_of,
    target_of,
)
from loveletter.sampled.game.state import SHOWN_TO, State, deck_size, is_rival, next_seat
from loveletter.sampled.players.casual import gives_up
from loveletter.sampled.players.judgement import (
    OUT_LATER,
    estimate_cards,
    lateness,
    prospect,
    rank,
    standing,
)
from loveletter.sampled.players.odds import chance_of, chance_to_hit

# Gains, as shares of the chance of winning.
_LOOK = 0.01
_LOOK_WITH_GUARD = 0.75
_LOOK_WITH_BARON = 0.15
_SECOND_LOOK = 0.5  # of the first
_SPY_TOKEN = 0.55
_CHANCELLOR_CHOICE = 0.06
_MARKED_PREY = 0.02
_MARKED_SELF = -0.1
_PAID_GUESS = 2.0  # how much more a hit is wanted if it earns a token
_EVERYONE = -1


@shared
def _after_redraw(state: State, decision: Decision, at_least: float) -> float:
    chance, fresh = 0.0, decision.odds[state.mover]
    for card in range(state.rules.kinds):
        if fresh[card] > 0:
            chance += fresh[card] * max(at_least, prospect(state, decision, card, NONE, 0))
    return chance


@shared
def count_cards(state: State, decision: Decision) -> None:
    """Fills in the policy: an even mix of the moves that look best."""
    estimate_cards(state, decision)
    scores, best, card = decision.score, -1.0, NONE
    watchers, stays = 0, 0.0
    _rule_out_poor_guesses(state, decision)
    for option in range(decision.count):
        move = decision.moves[option]
        if card_of(move) != card:
            card = card_of(move)
            watchers = 0 if state.returning else _watchers(state, card)
            stays = prospect(state, decision, kept_after(state, move), NONE, watchers)
        if scores[option] >= 0:
            if is_aimed(state, move):
                scores[option] = _score_aimed(state, decision, move, watchers, stays)
            else:
                scores[option] = _score_plain(state, decision, move, watchers, stays)
        best = max(best, scores[option])
    equals = 0
    for option in range(decision.count):
        decision.policy[option] = scores[option] >= best - 1e-6
        equals += decision.policy[option] > 0
    for option in range(decision.count):
        decision.policy[option] /= equals


@inline
def _rule_out_poor_guesses(state: State, decision: Decision) -> None:
    """Gives a score of -1 to each guess that another at the same target is better than."""
    scores, first = decision.score, 0
    while first < decision.count:
        stop, best, lead = first, 0.0, decision.moves[first]
        while stop < decision.count and is_guess(decision.moves[stop]):
            move = decision.moves[stop]
            if card_of(move) != card_of(lead) or target_of(move) != target_of(lead):
                break
            wanted = 1 + _PAID_GUESS * _tokens_for(state, move)
            scores[stop] = chance_to_hit(state, decision, move) * wanted
            best, stop = max(best, scores[stop]), stop + 1
        for option in range(first, stop):
            scores[option] = -1 if scores[option] < best else 0
        if stop == first:
            scores[stop], stop = 0, stop + 1
        first = stop


@inline
def _tokens_for(state: State, guess: int) -> int:
    """What a hit earns at once."""
    rules, card, tokens = state.rules, card_of(guess), 0
    for place in range(rules.steps[card]):
        is_void = rules.argument[card, place] == named_of(guess)
        tokens += rules.step[card, place] == cards.EARN and not is_void
    return tokens


@inline
def _score_plain(state: State, decision: Decision, move: int, watchers: int, stays: float) -> float:
    """`stays` is the prospect if the move changes nothing."""
    me, kept, role = state.mover, kept_after(state, move), state.rules.role[card_of(move)]
    if state.returning:
        return stays + 1e-4 * named_of(move)
    if gives_up(state, move):
        return float(state.consolations[me]) if state.consolations[me] else -1.0
    if state.answering:
        return _after_redraw(state, decision, 0.0) if move == DISCARD else stays
    if role == roles.PROTECT:
        return standing(state, decision, kept, NONE)
    if role == roles.SOLE_BONUS and not state.spied[me]:
        return stays * (1 + _SPY_TOKEN)
    if role == roles.EXCHANGE and deck_size(state) > 0:
        return _after_redraw(state, decision, stays) * (1 + _CHANCELLOR_CHOICE)
    if role == roles.CONSOLATION:
        return stays + OUT_LATER * (1 - lateness(state, state.alive)) * (1 - stays)
    if role == roles.POINTS:
        _rank_rivals(state, decision, state.rules.points[card_of(move)])
        stays = prospect(state, decision, kept, NONE, watchers)
        _rank_rivals(state, decision, 0)
    return stays


@inline
def _score_aimed(state: State, decision: Decision, move: int, watchers: int, stays: float) -> float:
    rules, me, card, kept = state.rules, state.mover, card_of(move), kept_after(state, move)
    role, target, second = rules.role[card], target_of(move), second_of(move)
    if role == roles.TRADE or (role == roles.SWAP and me in (target, second)):
        return _after_trade(state, decision, kept, second if target == me else target)
    if role in (roles.SWAP, roles.LOOK):
        first = _worth_of_a_look(state, decision, kept, second if role == roles.SWAP else target)
        is_two = role == roles.LOOK and second != NONE
        other = _worth_of_a_look(state, decision, kept, second) if is_two else 0.0
        return stays * (1 + max(first, other) + _SECOND_LOOK * min(first, other))
    if role == roles.MARK:
        if target == me:
            return stays * (1 + _MARKED_SELF)
        spared = (standing(state, decision, kept, NONE) - stays) / (state.alive - 1)
        return stays * (1 + _MARKED_PREY * (target != next_seat(state, me))) + spared
    if role == roles.BET:
        return stays + (1 - min(stays, 1.0)) * _favour(state, decision, target)
    consoled = float(state.consolations[me])
    if target == me:
        return consoled if has(rules.fatal, kept) else _after_redraw(state, decision, 0.0)
    goes = stays if role == roles.MILD_GUESS else prospect(state, decision, kept, target, watchers)
    if role in (roles.GUESS, roles.MILD_GUESS):
        gain = chance_to_hit(state, decision, move) * (goes - stays + _tokens_for(state, move))
        ambush = chance_of(decision, target, rules.ambushed_by[card], 0)
        return stays + gain + ambush * (consoled - stays)
    if role in (roles.COMPARE, roles.COMPARE_LOW):
        ties = chance_of(decision, target, rules.equal[kept], 0)
        lower = decision.beaten[target, kept] - ties / 2
        wins = lower if role == roles.COMPARE else max(0.0, 1 - ties - lower)
        tied = prospect(state, decision, kept, NONE, watchers | 1 << target)
        return float(wins * goes + ties * tied + (1 - wins - ties) * consoled)
    if role != roles.REDRAW:
        raise NotImplementedError("the card counter does not know how to aim this card")
    fatal = chance_of(decision, target, rules.fatal, 0)
    before, after = decision.outshone[target, kept], decision.outshone[me, kept]
    gain = lateness(state, state.alive) * (after * (1 - fatal) - before) / (state.alive - 1)
    return float(fatal * goes + (1 - fatal) * stays + gain)


@inline
def _rank_rivals(state: State, decision: Decision, extra_points: int) -> None:
    for rival in range(state.rules.players):
        if is_rival(state, rival):
            rank(state, decision, rival, extra_points)


@inline
def _after_trade(state: State, decision: Decision, given: int, target: int) -> float:
    odds, theirs, kinds = decision.odds[target], decision.saved_odds, state.rules.kinds
    for card in range(kinds):
        theirs[card], odds[card] = odds[card], card == given
    rank(state, decision, target, 0)
    chance = 0.0
    for card in range(kinds):
        if theirs[card] > 0:
            chance += theirs[card] * prospect(state, decision, card, NONE, 1 << target)
    for card in range(kinds):
        odds[card] = theirs[card]
    rank(state, decision, target, 0)
    return chance


@inline
def _worth_of_a_look(state: State, decision: Decision, kept: int, target: int) -> float:
    if deck_size(state) < state.alive:
        return 0.0
    doubt, role = 1.0, state.rules.role[kept]
    for card in range(state.rules.kinds):
        doubt -= decision.odds[target, card] ** 2
    compares = role in (roles.COMPARE, roles.COMPARE_LOW)
    use = _LOOK + _LOOK_WITH_GUARD * has(state.rules.names, kept) + _LOOK_WITH_BARON * compares
    return float(doubt * use)


@inline
def _favour(state: State, decision: Decision, target: int) -> float:
    """The target's share of the rounds that rivals win."""
    late, theirs, total = lateness(state, state.alive), 0.0, 0.0
    for rival in range(state.rules.players):
        if is_rival(state, rival):
            strength = float(state.points[rival])
            for card in range(state.rules.kinds):
                strength += decision.odds[rival, card] * state.rules.worth[card]
            weight = 1 - late + late * (strength / 4) ** 3 + 1e-6
            theirs, total = weight if rival == target else theirs, total + weight
    return theirs / total


@inline
def _watchers(state: State, played: int) -> int:
    """The rivals who know the card that is kept: they knew the one held, and it stays."""
    if state.answering:
        return _EVERYONE
    seat, watchers = state.mover, 0
    for rival in range(state.rules.players if played != state.hand[seat] else 0):
        others, known = 0, state.can_be[seat, SHOWN_TO + rival]
        for card in range(state.rules.kinds):
            others += state.unseen[card] * (has(known, card) and card != state.hand[seat])
        watchers |= (others == 0) << rival
    return watchers
