"""The card-counting bot: it looks one move ahead, and plays for the best chance of winning.

It goes by the unseen cards, the cards that each hand can be, protection and the Spies, and draws
no conclusion from what a rival chose. Its constants were tuned by play against trained tables.
"""

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.sampled.game.decision import Decision, count_hidden, count_odds, is_rival
from loveletter.sampled.game.moves import card_of, kept_after, named_of, target_of
from loveletter.sampled.game.state import (
    BARON,
    CHANCELLOR,
    GUARD,
    HANDMAID,
    KINDS,
    KING,
    NONE,
    PRIEST,
    PRINCE,
    PRINCESS,
    SHOWN_TO,
    SPY,
    State,
    deck_size,
    has,
    next_seat,
)

_SHOWDOWN_DECAY = 2.3  # how fast a high card's worth falls with the turns still to play
_LEAN_HIGH = 2.0  # rivals keep high cards, more so as the showdown nears
# Weights on the chance that a rival has the card to strike with.
_SEEN_DANGER = 1.5  # a Guard, when they know the hand
_GUESS_DANGER = 2.2  # a Guard, times the chance of a blind guess
_BARON_DANGER = 1.25
_PRINCE_DANGER = 0.5
# Gains, as shares of the chance of winning.
_LOOK = 0.01
_LOOK_WITH_GUARD = 0.75
_LOOK_WITH_BARON = 0.15
_SPY_TOKEN = 0.55
_CHANCELLOR_CHOICE = 0.06
_USEFULNESS = np.array([-0.11, 0.38, 0.05, -0.05, -0.07, 0.24, 0.08, -0.05, 0, 0])  # by effect held


@shared
def _prospect(state: State, decision: Decision, kept: int, gone: int, watchers: int) -> float:
    """The chance of winning with `kept`, unprotected, once `gone` is out and `watchers` know it."""
    survives, turns, rival = 1.0, deck_size(state), next_seat(state, state.mover)
    while rival != state.mover and turns > 0:
        if rival != gone:
            targets = state.alive - 1 - (gone != NONE)
            survives *= 1 - _danger(state, decision, kept, rival, has(watchers, rival), targets)
            turns -= 1
        rival = next_seat(state, rival)
    return survives * _standing(state, decision, kept, gone)


@shared
def count_cards(state: State, decision: Decision) -> None:
    """Fills in the policy: an even mix of the moves that look best."""
    _estimate_cards(state, decision)
    scores, best = decision.score, -1.0
    for option in range(decision.count):
        scores[option] = _score(state, decision, decision.moves[option])
        best = max(best, scores[option])
    equals = 0
    for option in range(decision.count):
        decision.policy[option] = scores[option] >= best - 1e-6
        equals += decision.policy[option] > 0
    for option in range(decision.count):
        decision.policy[option] /= equals


@inline
def _estimate_cards(state: State, decision: Decision) -> None:
    """The odds of each rival's card and, in the mover's own row, of a card from the deck."""
    count_hidden(state, decision)
    fresh, lean = decision.odds[state.mover], _LEAN_HIGH * _lateness(state, state.alive)
    for card in range(KINDS):
        fresh[card] = 1 + lean * card
    for rival in range(state.rules.players):
        if is_rival(state, rival):
            count_odds(state, decision, rival, fresh)
            _rank(decision, rival)
    total = 1e-9
    for card in range(KINDS):
        fresh[card] = decision.hidden[card]
        for rival in range(state.rules.players):
            if is_rival(state, rival) and state.can_be[rival, state.mover] != 1 << card:
                fresh[card] = max(0, fresh[card] - decision.odds[rival, card])
        total += fresh[card]
    for card in range(KINDS):
        fresh[card] /= total
    _rank(decision, state.mover)


@inline
def _score(state: State, decision: Decision, move: int) -> float:
    kept, target = kept_after(state, move), target_of(move)
    effect = state.rules.effect[card_of(move)]
    if state.returning:
        return _prospect(state, decision, kept, NONE, 0) + 1e-4 * named_of(move)
    if effect == PRINCESS:
        return -1.0
    if effect == GUARD and target != NONE and not _is_best_guess(state, decision, move):
        return -1.0
    watchers = _watchers(state, card_of(move))
    if target != NONE:
        return _score_attack(state, decision, move, watchers)
    if effect == HANDMAID:
        return _standing(state, decision, kept, NONE)
    chance = _prospect(state, decision, kept, NONE, watchers)
    if effect == SPY and not state.spied[state.mover]:
        return chance * (1 + _SPY_TOKEN)
    if effect == CHANCELLOR and deck_size(state) > 0:
        return _after_redraw(state, decision, chance) * (1 + _CHANCELLOR_CHOICE)
    return chance


@inline
def _score_attack(state: State, decision: Decision, move: int, watchers: int) -> float:
    rules, kept, target = state.rules, kept_after(state, move), target_of(move)
    effect, odds = rules.effect[card_of(move)], decision.odds[target]
    if target == state.mover:
        return 0.0 if rules.effect[kept] == PRINCESS else _after_redraw(state, decision, 0.0)
    if effect == KING:
        return _after_trade(state, decision, kept, target)
    stays = _prospect(state, decision, kept, NONE, watchers)
    if effect == PRIEST:
        return stays * (1 + _worth_of_a_look(state, decision, kept, target))
    goes = _prospect(state, decision, kept, target, watchers)
    if effect == GUARD:
        return float(stays + odds[named_of(move)] * (goes - stays))
    if effect == BARON:
        lower = decision.beaten[target, kept] - odds[kept] / 2
        tied = _prospect(state, decision, kept, NONE, watchers | 1 << target)
        return float(lower * goes + odds[kept] * tied)
    princess = odds[rules.card_with[PRINCESS]]
    before, after = decision.beaten[target, kept], decision.beaten[state.mover, kept]
    gain = _lateness(state, state.alive) * (after * (1 - princess) - before) / (state.alive - 1)
    return float(princess * goes + (1 - princess) * stays + gain)


@inline
def _after_redraw(state: State, decision: Decision, at_least: float) -> float:
    chance, fresh = 0.0, decision.odds[state.mover]
    for card in range(KINDS):
        if fresh[card] > 0:
            chance += fresh[card] * max(at_least, _prospect(state, decision, card, NONE, 0))
    return chance


@inline
def _after_trade(state: State, decision: Decision, given: int, target: int) -> float:
    odds, theirs = decision.odds[target], decision.saved_odds
    for card in range(KINDS):
        theirs[card], odds[card] = odds[card], card == given
    _rank(decision, target)
    chance = 0.0
    for card in range(KINDS):
        if theirs[card] > 0:
            chance += theirs[card] * _prospect(state, decision, card, NONE, 1 << target)
    for card in range(KINDS):
        odds[card] = theirs[card]
    _rank(decision, target)
    return chance


@inline
def _worth_of_a_look(state: State, decision: Decision, kept: int, target: int) -> float:
    if deck_size(state) < state.alive:
        return 0.0
    doubt, effect = 1.0, state.rules.effect[kept]
    for card in range(KINDS):
        doubt -= decision.odds[target, card] ** 2
    use = _LOOK + _LOOK_WITH_GUARD * (effect == GUARD) + _LOOK_WITH_BARON * (effect == BARON)
    return float(doubt * use)


@inline
def _danger(
    state: State, decision: Decision, kept: int, rival: int, knows: bool, targets: int
) -> float:
    """The chance of being knocked out by this rival, who has so many targets to choose from."""
    rules, fresh, odds = state.rules, decision.odds[state.mover], decision.odds[rival]
    guard, baron, prince = rules.card_with[GUARD], rules.card_with[BARON], rules.card_with[PRINCE]
    blind = _GUESS_DANGER * state.unseen[kept] / (deck_size(state) + state.alive) / targets
    guessed = (kept != guard) * (_SEEN_DANGER if knows else blind)
    outranked = _BARON_DANGER * (1 - decision.beaten[state.mover, kept]) / targets
    dropped = (rules.effect[kept] == PRINCESS) * (1 if knows else _PRINCE_DANGER / targets)
    danger = 0.0
    for card, deadly in ((guard, guessed), (baron, outranked), (prince, dropped)):
        danger += deadly * (odds[card] + fresh[card] * (1 - odds[card]))
    return min(danger, 0.99)


@inline
def _standing(state: State, decision: Decision, kept: int, gone: int) -> float:
    """The chance of winning with `kept`, for a player who is safe until their next turn."""
    players, showdown = 1, 1.0
    for rival in range(state.rules.players):
        if is_rival(state, rival) and rival != gone:
            players += 1
            showdown *= decision.beaten[rival, kept]
    if players == 1:
        return 1.0
    late = _lateness(state, players)
    even = (1 + _USEFULNESS[state.rules.effect[kept]]) / players
    return float(late * showdown + (1 - late) * even)


@inline
def _lateness(state: State, players: int) -> float:
    return 1 / (1 + _SHOWDOWN_DECAY * deck_size(state) / players)


@inline
def _watchers(state: State, played: int) -> int:
    """The rivals who know the card that is kept: they knew the one held, and it stays."""
    seat, watchers = state.mover, 0
    for rival in range(state.rules.players):
        others = 0
        for card in range(KINDS):
            if has(state.can_be[seat, SHOWN_TO + rival], card) and card != state.hand[seat]:
                others += state.unseen[card]
        if others == 0 and played != state.hand[seat]:
            watchers |= 1 << rival
    return watchers


@inline
def _is_best_guess(state: State, decision: Decision, move: int) -> bool:
    odds = decision.odds[target_of(move)]
    for card in range(KINDS):
        if odds[card] > odds[named_of(move)] and card != card_of(move):
            return False
    return True


@inline
def _rank(decision: Decision, seat: int) -> None:
    lower = np.float32(0)
    for card in range(KINDS):
        decision.beaten[seat, card] = lower + decision.odds[seat, card] / 2
        lower += decision.odds[seat, card]
