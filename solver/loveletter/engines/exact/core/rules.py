"""An edition's steps and traits, as the numbers from which the engine makes its moves."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from loveletter.engines.exact.core.leads import reduced_leads
from loveletter.engines.exact.core.packing import LANES, MAX_UNSEEN, Array
from loveletter.kernels.simd import Floats, zero_matrices
from loveletter.rules import Card, Edition, Game, Ties
from loveletter.rules.editions import CardRow
from loveletter.rules.moves import UNNAMEABLE, busting, is_barred
from loveletter.rules.steps import (
    Action,
    Aim,
    Busts,
    Compare,
    Earn,
    Fatal,
    Forced,
    Guess,
    Look,
    Naming,
    Protect,
    PutOut,
    Redraw,
    Swap,
)
from loveletter.rules.wording import listed

NOTHING, GUESS, LOOK, COMPARE, PROTECT, REDRAW, SWAP = range(7)

LANE = np.dtype(
    [
        ("effect", "i8"),
        ("sum", "i8"),  # what it adds to its owner's discards, where those settle ties
        ("barred_by", "i8"),  # the cards beside which it cannot be played
        ("busts_with", "i8"),  # those beside which it puts its holder out
        ("paid_for", "i8"),  # those whose hit earns its player a second token
    ]
)


class Rules(NamedTuple):
    """Sets of cards are bits, by lane."""

    lanes: Array  # LANE
    fatal: int
    nameable: int
    paying: int  # the cards that can earn a second token
    has_spare_name: bool  # a guess can name a card that has no lane, and so is never in play
    may_choose_protected: bool
    has_leads: bool  # discards settle ties
    # Every part of the game's deck has a number. Without one `card`, `d` is `d - strides[card]`.
    strides: Array
    deals: Floats  # by deck, the ways to deal each pair of cards from it
    leads: Array  # by deck


@lru_cache(maxsize=256)
def obstacle(game: Game) -> str | None:
    """Why the engine cannot take a game, or `None` if it can."""
    cards, in_play = lane_cards(game.edition), sum(game.deck) - game.face_up
    if game.players != 2:
        return f"it has {game.players} players, and the exact engine takes two"
    if not game.edition.is_published:
        return "its edition is not a published one"
    if len(cards) != LANES:
        return (
            f"its edition has {len(game.cards)} kinds of card, and the exact engine takes {LANES}"
        )
    if others := [card for card in dict.fromkeys(game.all_cards) if card not in cards]:
        return f"the exact engine cannot play the {listed(others, 'or')}"
    if in_play > MAX_UNSEEN:
        return f"it has {in_play} cards in play, and the exact engine takes {MAX_UNSEEN}"
    return None


@cache
def lane_cards(edition: Edition) -> tuple[Card, ...]:
    """The cards that the engine can play, lowest first."""
    return tuple(row.card for row in edition.table if _is_playable(row))


@lru_cache(maxsize=16)
def rules_of(game: Game) -> Rules:
    """For a game that has no `obstacle`."""
    cards = lane_cards(game.edition)

    def those(test: Callable[[Card], object]) -> int:
        return sum(1 << lane for lane, card in enumerate(cards) if test(card))

    def lane_of(card: Card) -> tuple[int | None, ...]:
        earn = _earning(game.action[card])
        return (
            _effect(game.action[card]),
            0 if game.ties is Ties.ALL else game.value[card],
            those(lambda other: is_barred(game, card, other)),
            those(lambda other: busting(game, game.sorted((card, other))) == card),
            those(lambda named: earn and named != earn.unless_named),
        )

    lanes = np.array([lane_of(card) for card in cards], LANE)
    fatal = those(lambda card: game.trait[card] == Fatal())

    shape = [game.deck[game.index[card]] + 1 for card in cards]
    decks = np.ascontiguousarray(np.indices(shape).reshape(LANES, -1).T)
    strides = np.append(np.cumprod(shape[:0:-1])[::-1], 1)
    deals = zero_matrices(len(decks))
    deals[:] = decks[:, :, None] * (decks[:, None, :] - np.eye(LANES))
    return Rules(
        lanes,
        fatal,
        nameable=those(lambda card: game.value[card] != UNNAMEABLE),
        paying=those(lambda card: _earning(game.action[card])),
        has_spare_name=any(game.value[c] != UNNAMEABLE for c in game.cards if c not in cards),
        may_choose_protected=game.edition.may_choose_protected,
        has_leads=game.ties is not Ties.ALL,
        strides=strides,
        deals=deals,
        leads=reduced_leads(decks, strides, lanes["sum"].copy(), lanes["effect"] == REDRAW, fatal),
    )


def _is_playable(row: CardRow) -> bool:
    return _effect(row.action) is not None and isinstance(row.trait, Forced | Busts | Fatal | None)


def _effect(action: Action) -> int | None:
    earn = _earning(action)
    hit = (PutOut(), earn) if earn else (PutOut(),)
    return {
        Action(): NOTHING,
        Action(Aim(names=Naming.CARD), (Guess(hit),)): GUESS,
        Action(Aim(), (Look(),)): LOOK,
        Action(Aim(), (Compare(),)): COMPARE,
        Action(None, (Protect(),)): PROTECT,
        Action(Aim(includes_me=True), (Redraw(),)): REDRAW,
        Action(Aim(), (Swap(),)): SWAP,
    }.get(action)


def _earning(action: Action) -> Earn | None:
    after_a_hit = (then for step in action.steps if isinstance(step, Guess) for then in step.hit)
    return next((step for step in after_a_hit if isinstance(step, Earn)), None)
