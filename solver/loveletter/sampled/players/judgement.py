"""The card counter's judgement: its chances with each card that it might be left holding.

A chance is in tokens, so it can pass 1. The constants were tuned by play against trained tables.
"""

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.sampled.game import roles
from loveletter.sampled.game.cards import NONE, has
from loveletter.sampled.game.decision import Decision
from loveletter.sampled.game.state import State, deck_size, is_rival, next_seat
from loveletter.sampled.players.odds import chance_of, count_hidden, count_odds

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
def rank(state: State, decision: Decision, seat: int, extra_points: int) -> None:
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
def standing(state: State, decision: Decision, kept: int, gone: int) -> float:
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
def prospect(state: State, decision: Decision, kept: int, gone: int, watchers: int) -> float:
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
def _armed(state: State, decision: Decision, rival: int, role: int) -> float:
    """The chance that the rival holds or draws the card with this role."""
    card = state.rules.card_with[role]
    if card == NONE:
        return 0.0
    held = decision.odds[rival, card]
    return float(held + decision.odds[state.mover, card] * (1 - held))


@inline
def estimate_cards(state: State, decision: Decision) -> None:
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
