"""The card-counting bot: it looks one move ahead, and plays for the most tokens.

It goes by the unseen cards, the cards that each hand can be, protection and the discards, and
draws no conclusion from what a rival chose.
"""

import numpy as np

from loveletter.engines.sampled.core import cards, roles
from loveletter.engines.sampled.core.cards import NONE, has
from loveletter.engines.sampled.core.casual import (
    chance_of,
    chance_to_hit,
    count_hidden,
    count_odds,
    gives_up,
)
from loveletter.engines.sampled.core.moves import (
    DISCARD,
    Worksheet,
    card_of,
    is_aimed,
    is_guess,
    kept_after,
    named_of,
    second_of,
    target_of,
)
from loveletter.engines.sampled.core.state import SHOWN_TO, State, deck_size, is_rival, next_seat
from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared

# --- The card counter's judgement: its chances with each card that it might be left holding.
# A chance is in tokens, so it can pass 1. The constants were tuned by play against trained tables.

_SHOWDOWN_DECAY = 2.3  # how fast a high card's worth falls with the turns still to play
_LEAN_HIGH = 2.0  # rivals keep high cards, more so as the showdown nears
# Weights on the chance that a rival has the card to strike with.
_SEEN_DANGER = 1.5  # a Guard, when they know the hand
_GUESS_DANGER = 2.2  # a Guard, times the chance of a blind guess
_BARON_DANGER = 1.25
_PRINCE_DANGER = 0.5
OUT_LATER = 0.6  # of the rounds that are lost long before the showdown, those lost by going out
_USEFULNESS = roles.by_role(  # of the card held, as a share of the chance of winning
    {roles.SOLE_BONUS: -0.11, roles.GUESS: 0.38, roles.LOOK: 0.05, roles.COMPARE: -0.05}
    | {roles.PROTECT: -0.07, roles.REDRAW: 0.24, roles.EXCHANGE: 0.08, roles.TRADE: -0.05}
    | {roles.FORCED: 0, roles.FATAL: 0, roles.MILD_GUESS: 0.6, roles.COMPARE_LOW: 0}
    | {roles.SWAP: 0.05, roles.MARK: -0.05, roles.BET: 0.3, roles.AMBUSH: 0.1}
    | {roles.CONSOLATION: 0.3, roles.POINTS: 0, roles.BUSTS: 0, roles.IDLE: 0}
)


@inline
def lateness(state: State, players: int) -> float:
    return 1 / (1 + _SHOWDOWN_DECAY * deck_size(state) / players)


@shared
def rank(state: State, decision: Worksheet, seat: int, extra_points: int) -> None:
    """Fills in `beaten` and `outshone` from the seat's odds. The mover may gain extra points."""
    rules, odds = state.rules, decision.odds[seat]
    lower, card = np.float32(0), 0
    while card < rules.kinds:
        first, equal = card, np.float32(0)
        while has(rules.equal[first], card):
            equal, card = equal + odds[card], card + 1
        for twin in range(first, card):
            decision.beaten[seat, twin] = decision.outshone[seat, twin] = lower + equal / 2
        lower += equal
    if rules.has_plain_showdown:
        return
    lead = state.points[state.mover] + extra_points - state.points[seat]
    for mine in range(rules.kinds):
        decision.outshone[seat, mine] = 0
    for theirs in range(rules.kinds):
        for mine in range(rules.kinds if odds[theirs] > 0 else 0):
            gap = rules.worth[mine] + lead - rules.worth[theirs]
            gap += 64 * (has(rules.loses_to[theirs], mine) - has(rules.loses_to[mine], theirs))
            decision.outshone[seat, mine] += odds[theirs] * ((gap > 0) + (gap >= 0)) / 2


@shared
def standing(state: State, decision: Worksheet, kept: int, gone: int) -> float:
    """The chance with `kept`, for a player who is safe until their next turn."""
    players, showdown = 1, 1.0
    for rival in range(state.rules.players):
        if is_rival(state, rival) and rival != gone:
            players += 1
            showdown *= decision.outshone[rival, kept]
    if players == 1:
        return 1.0
    late = lateness(state, players)
    even = (1 + _USEFULNESS[state.rules.role[kept]]) / players
    chance = late * showdown + (1 - late) * even
    if deck_size(state) >= players:
        chance *= 1 - chance_of(decision, state.mover, state.rules.busts_with[kept], 0)
    return float(chance + state.consolations[state.mover] * OUT_LATER * (1 - late) * (1 - chance))


@shared
def prospect(state: State, decision: Worksheet, kept: int, gone: int, watchers: int) -> float:
    """The chance with `kept`, unprotected, once `gone` is out and `watchers` know the card."""
    rules, targets = state.rules, state.alive - 1 - (gone != NONE)
    guard, named_copies = rules.card_with[roles.GUESS], state.unseen[kept]
    is_guessable = has(rules.nameable, kept) and rules.role[kept] != roles.AMBUSH
    for twin in range(rules.kinds if has(rules.names_number, guard) else 0):
        named_copies += state.unseen[twin] * (twin != kept and has(rules.equal[kept], twin))
    blind = _GUESS_DANGER * named_copies / (deck_size(state) + state.alive) / targets
    beats, is_fatal = decision.beaten[state.mover, kept], has(rules.fatal, kept)

    survives, turns, rival = 1.0, deck_size(state), next_seat(state, state.mover)
    while rival != state.mover and turns > 0:
        if rival != gone:
            knows = has(watchers, rival)
            guessed = is_guessable * (_SEEN_DANGER if knows else blind)
            dropped = is_fatal * (1 if knows else _PRINCE_DANGER / targets)
            outranked = (1 - beats) * _armed(state, decision, rival, roles.COMPARE)
            outranked += beats * _armed(state, decision, rival, roles.COMPARE_LOW)
            danger = guessed * _armed(state, decision, rival, roles.GUESS)
            danger += _BARON_DANGER * outranked / targets
            danger += dropped * _armed(state, decision, rival, roles.REDRAW)
            survives *= 1 - min(danger, 0.99)
            turns -= 1
        rival = next_seat(state, rival)
    consoled = (1 - survives) * state.consolations[state.mover]
    return float(survives * standing(state, decision, kept, gone) + consoled)


@inline
def _armed(state: State, decision: Worksheet, rival: int, role: int) -> float:
    """The chance that the rival holds or draws the card with this role."""
    card = state.rules.card_with[role]
    if card == NONE:
        return 0.0
    held = decision.odds[rival, card]
    return float(held + decision.odds[state.mover, card] * (1 - held))


@inline
def estimate_cards(state: State, decision: Worksheet) -> None:
    """The odds of each rival's card and, in the mover's own row, of a card from the deck."""
    count_hidden(state, decision)
    rules, fresh = state.rules, decision.odds[state.mover]
    lean = _LEAN_HIGH * lateness(state, state.alive)
    for card in range(rules.kinds):
        fresh[card] = 1 + lean * (rules.worth[card] - rules.value[0])
    for rival in range(rules.players):
        if is_rival(state, rival):
            count_odds(state, decision, rival, fresh)
            rank(state, decision, rival, 0)
    total = 1e-9
    for card in range(rules.kinds):
        fresh[card] = decision.hidden[card]
        for rival in range(rules.players):
            if is_rival(state, rival) and state.can_be[rival, state.mover] != 1 << card:
                fresh[card] = max(0, fresh[card] - decision.odds[rival, card])
        total += fresh[card]
    for card in range(rules.kinds):
        fresh[card] /= total
    rank(state, decision, state.mover, 0)


# --- Scoring each move.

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
def _after_redraw(state: State, decision: Worksheet, at_least: float) -> float:
    chance, fresh = 0.0, decision.odds[state.mover]
    for card in range(state.rules.kinds):
        if fresh[card] > 0:
            chance += fresh[card] * max(at_least, prospect(state, decision, card, NONE, 0))
    return chance


@shared
def count_cards(state: State, decision: Worksheet) -> None:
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
def _rule_out_poor_guesses(state: State, decision: Worksheet) -> None:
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
def _score_plain(
    state: State, decision: Worksheet, move: int, watchers: int, stays: float
) -> float:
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
def _score_aimed(
    state: State, decision: Worksheet, move: int, watchers: int, stays: float
) -> float:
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
def _rank_rivals(state: State, decision: Worksheet, extra_points: int) -> None:
    for rival in range(state.rules.players):
        if is_rival(state, rival):
            rank(state, decision, rival, extra_points)


@inline
def _after_trade(state: State, decision: Worksheet, given: int, target: int) -> float:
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
def _worth_of_a_look(state: State, decision: Worksheet, kept: int, target: int) -> float:
    if deck_size(state) < state.alive:
        return 0.0
    doubt, role = 1.0, state.rules.role[kept]
    for card in range(state.rules.kinds):
        doubt -= decision.odds[target, card] ** 2
    compares = role in (roles.COMPARE, roles.COMPARE_LOW)
    use = _LOOK + _LOOK_WITH_GUARD * has(state.rules.names, kept) + _LOOK_WITH_BARON * compares
    return float(doubt * use)


@inline
def _favour(state: State, decision: Worksheet, target: int) -> float:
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
