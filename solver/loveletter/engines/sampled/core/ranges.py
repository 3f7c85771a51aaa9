"""From ranges to odds.

A *range* has a weight for each kind of card, which says how well one copy of it would explain what
the table has seen of a place. The place's *odds* are its range × the copies that are hidden, less
for those that other places have a claim on. A network's `reader` keeps the ranges.
"""

from loveletter.engines.sampled.core.cards import NONE, any_card, has
from loveletter.engines.sampled.core.state import DRAWN, HELD, PUBLIC, RETURNED_RANGES, State
from loveletter.kernels.compact import inline
from loveletter.kernels.rows import Vector, at_least, at_most, by_card, members, store, total

FLOOR = 1e-3  # is added to every weight, since a rival may play otherwise than they are read


@inline
def range_of(state: State, seat: int) -> Vector:
    hand = state.ranges.hands[seat]
    return by_card(hand[HELD]) + by_card(hand[DRAWN])


@inline
def public_range(state: State, seat: int) -> Vector:
    return range_of(state, seat) * members(state.can_be[seat, PUBLIC])


@inline
def mistaken_range(state: State, seat: int, witness: int) -> Vector:
    """The part of a range that a witness can rule out, who knew the card that was last played."""
    mistaken, other_cards = members(0), ~(1 << state.clues[seat, 0])
    for origin in range(2):
        is_ruled_out = has(state.knew_played[seat, origin], witness)
        mistaken += by_card(state.ranges.hands[seat, origin]) * members(other_cards * is_ruled_out)
    return mistaken


@inline
def slot_range(state: State, slot: int) -> Vector:
    """That of a card in the deck, or just drawn from it."""
    if state.deck_known_to[slot] == NONE:
        return members(any_card(state.rules))
    return by_card(state.ranges.returned[slot % RETURNED_RANGES])


@inline
def set_range(state: State, seat: int, weights: Vector) -> None:
    """For a hand from which nothing has been played."""
    store(state.ranges.hands[seat, HELD], members(0))
    store(state.ranges.hands[seat, DRAWN], weights)


@inline
def claim_of(weights: Vector, copies: Vector) -> Vector:
    """The odds for, to those against, that a place with this range has one given copy of a card."""
    weights = weights * at_most(copies, 1)
    whole = total(weights * copies)
    return weights / (at_least(weights * -1 + whole, 0) + (whole * FLOOR + 1e-12))


@inline
def odds_of(weights: Vector, copies: Vector, claims: Vector) -> Vector:
    """`claims` is the sum of the other places' claims."""
    odds = weights * copies / (at_least(claims, 0) + 1)
    return odds / (total(odds) + 1e-20)


@inline
def claims_of_deck(state: State, copies: Vector, witness: int) -> Vector:
    """Those of the cards that others than the witness have put back."""
    claims, slot = members(0), state.bottom - 1
    while slot >= state.top and state.deck_known_to[slot] != NONE:
        if state.deck_known_to[slot] != witness:
            claims += claim_of(slot_range(state, slot) + FLOOR, copies)
        slot -= 1
    return claims


@inline
def public_chance(state: State, seat: int, card: int) -> float:
    """Roughly how likely the table thinks it that a seat holds this card."""
    odds = public_range(state, seat) * by_card(state.unseen)
    return total(odds * members(1 << card)) / (total(odds) + 1e-6)


@inline
def soft_exp(power: Vector) -> Vector:
    """(1 + power / 16)¹⁶, which is quick, and is held between 0 and 2¹⁶."""
    base = at_most(at_least(power * (1 / 16) + 1, 0), 2)
    base *= base
    base *= base
    base *= base
    return base * base
