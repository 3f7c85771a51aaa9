"""What the network is told: the mover's situation, and the same few facts about each rival.

A feature is a row of weights and a size. None may depend on a card hidden from the mover.
Stored tables depend on this layout, so a change to it needs a new version of their format.
"""

from loveletter.kernels.compact import inline
from loveletter.sampled.game import roles
from loveletter.sampled.game.cards import NONE, has, is_single
from loveletter.sampled.game.decision import Decision
from loveletter.sampled.game.state import PUBLIC, SHOWN_TO, State, deck_size, is_rival, next_seat
from loveletter.sampled.players.odds import count_hidden, count_odds

KINDS, SEATS = 10, 6  # the most that this layout has room for
_COPIES, _DEPTH, _DECK = 5, 4, 18  # greater counts are not told apart

# The first row of each group of features. These are of the mover:
_HAND = 0  # the pair of cards
_HELD = _HAND + KINDS**2
_HELD_TO_RETURN = _HELD + KINDS
_HIDDEN = _HELD_TO_RETURN + KINDS  # the copies of each card
_STAGE = _HIDDEN + KINDS * _COPIES  # the players still in, and the deck's size
_DECK_SIZE = _STAGE + SEATS * _DECK
_COMING = _DECK_SIZE + _DECK  # a known card near the top of the deck
_RULED_OUT = _COMING + KINDS * _DEPTH  # a card in hand that the others do not expect
_OWN_CLUE = _RULED_OUT + KINDS
_OWN_SPY = _OWN_CLUE + KINDS
# And these of a rival:
_ODDS = _OWN_SPY + 1
_BEST_GUESS = _ODDS + KINDS
_RANK = _BEST_GUESS + 1  # the chances of being under and over each of the mover's cards
_CERTAIN = _RANK + 4
_KNOWS_MINE = _CERTAIN + 1  # which card, and whether it is the lower
_CLUE = _KNOWS_MINE + KINDS + 2
_ORDER = _CLUE + 3 * KINDS  # how soon their turn comes, and whether the deck lasts until then
_PROTECTED = _ORDER + 2 * SEATS
_SPY = _PROTECTED + 1
_LEAD = _SPY + 1  # the mover's discard sum is well behind, within a card of theirs, or ahead
FEATURES = _LEAD + 3


@inline
def describe(state: State, decision: Decision) -> None:
    count_hidden(state, decision)
    decision.features = 0
    for seat in range(state.rules.players):
        decision.feature_span[seat, 0] = decision.features
        if seat == state.mover:
            _describe_hand(state, decision)
            _describe_table(state, decision)
        elif is_rival(state, seat):
            count_odds(state, decision, seat, state.range[seat])
            _describe_card(state, decision, seat)
            _describe_rival(state, decision, seat)
        decision.feature_span[seat, 1] = decision.features


@inline
def _add(decision: Decision, row: int, size: float) -> None:
    """Written without a branch: a feature of no size is overwritten by the next."""
    decision.feature_row[decision.features] = row
    decision.feature_size[decision.features] = size
    decision.features += size != 0


@inline
def _pair(state: State) -> tuple[int, int]:
    """The mover's lowest card and highest."""
    held, drawn, last = state.hand[state.mover], state.drawn[0], state.drawn[state.draws - 1]
    return min(held, drawn, last), max(held, drawn, last)


@inline
def _describe_hand(state: State, decision: Decision) -> None:
    seat, (low, high) = state.mover, _pair(state)
    held = _HELD_TO_RETURN if state.returning else _HELD
    _add(decision, _HAND + low * KINDS + high, not state.returning)
    _add(decision, held + low, 1.0)
    _add(decision, held + high, 1.0)
    if state.draws == 2:
        _add(decision, held + state.hand[seat] + state.drawn[0] + state.drawn[1] - low - high, 1.0)
    for card in (low, high):
        _add(decision, _RULED_OUT + card, not has(state.can_be[seat, PUBLIC], card))
    _add(decision, _OWN_CLUE + state.clues[seat, 0], state.clues[seat, 0] != NONE)
    _add(decision, _OWN_SPY, state.spied[seat])


@inline
def _describe_table(state: State, decision: Decision) -> None:
    size = min(deck_size(state), _DECK - 1)
    _add(decision, _STAGE + (state.alive - 1) * _DECK + size, 1.0)
    _add(decision, _DECK_SIZE + size, 1.0)
    for card in range(state.rules.kinds):
        _add(decision, _HIDDEN + card * _COPIES + min(decision.hidden[card], _COPIES - 1), 1.0)
    for depth in range(min(size, _DEPTH)):
        slot = state.top + depth
        known = state.deck_known_to[slot] == state.mover
        _add(decision, _COMING + state.deck[slot] * _DEPTH + depth, known)


@inline
def _describe_card(state: State, decision: Decision, rival: int) -> None:
    odds, guard = decision.odds[rival], state.rules.card_with[roles.GUESS]
    low, high = _pair(state)
    best_guess = so_far = under_low = under_high = 0.0
    for card in range(state.rules.kinds):
        chance = float(odds[card])
        _add(decision, _ODDS + card, 3 * chance)
        best_guess = max(best_guess, chance * (card != guard))
        under_low = so_far if card == low else under_low
        under_high = so_far if card == high else under_high
        so_far += chance
    _add(decision, _BEST_GUESS, 2 * best_guess)
    _add(decision, _RANK, 2 * under_low)
    _add(decision, _RANK + 1, 2 * (so_far - under_low - odds[low]))
    _add(decision, _RANK + 2, 2 * under_high)
    _add(decision, _RANK + 3, 2 * (so_far - under_high - odds[high]))
    _add(decision, _CERTAIN, is_single(state.can_be[rival, state.mover]))
    for clue in range(3):
        card = state.clues[rival, clue]
        _add(decision, _CLUE + clue * KINDS + card, card != NONE)


@inline
def _describe_rival(state: State, decision: Decision, rival: int) -> None:
    seat = state.mover
    if is_single(state.can_be[seat, SHOWN_TO + rival]):
        _add(decision, _KNOWS_MINE + state.hand[seat], 1.0)
        _add(decision, _KNOWS_MINE + KINDS + (state.hand[seat] == _pair(state)[0]), 1.0)
    order, other = 0, next_seat(state, seat)
    while other != rival:
        order, other = order + 1, next_seat(state, other)
    _add(decision, _ORDER + 2 * order + (order < deck_size(state)), 1.0)
    _add(decision, _PROTECTED, state.protected[rival])
    _add(decision, _SPY, state.spied[rival])
    if state.rules.discards_break_ties and deck_size(state) < state.alive:
        lead = state.discard_sum[seat] - state.discard_sum[rival]
        _add(decision, _LEAD + (lead > -5) + (lead > 0), 1.0)
