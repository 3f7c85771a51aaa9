"""A view in the exact engine's terms."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import chain
from types import MappingProxyType
from typing import TypeAlias

import numpy as np

from loveletter.engines.exact.core.moves import NOBODY, RIVAL, SELF
from loveletter.engines.exact.core.packing import NO_CARD, Array, first_key, unpack
from loveletter.engines.exact.core.positions import NOT_FOUND, Step, locate
from loveletter.engines.exact.core.rules import lane_cards, obstacle
from loveletter.engines.exact.set_ups import SetUp, table_rules
from loveletter.errors import LoveLetterError
from loveletter.rules import Card, Edition, Game, Move, Play, Seat, View
from loveletter.rules.facts import Discarded, Drew, Saw, Swapped

PositionFields: TypeAlias = tuple[
    Mapping[Card, int], frozenset[Card], frozenset[Card], bool, bool, int, Game
]
"""Those of a `Position`, in order."""


def history_of(view: View) -> Array:
    lanes, me, held, steps = _lanes(view.game.edition), view.seat, view.dealt, []
    for seat, play, _, kept, facts in view.turns:
        rival, held = (None, kept) if seat == me else (held, held)
        for fact in facts:
            if isinstance(fact, (Saw, Discarded)) and fact.card:
                kept, rival = (fact.card, rival) if fact.seat == seat else (kept, fact.card)
            elif isinstance(fact, Swapped):
                kept, rival, held = fact.gave, fact.got, fact.got if seat == me else fact.gave
            elif isinstance(fact, Drew) and fact.seat == me:
                held = fact.card
        steps.append(_step(lanes, play, seat, kept, rival))
    return _array(steps)


@lru_cache(maxsize=4096)
def moves_as_steps(
    edition: Edition, moves: tuple[Move, ...], seat: Seat, hand: tuple[Card, ...]
) -> Array:
    (low, high), lanes = hand, _lanes(edition)
    plays = (move for move in moves if isinstance(move, Play))
    return _array(_step(lanes, p, seat, high if p.card == low else low, None) for p in plays)


def fields_of(view: View) -> PositionFields:
    if reason := obstacle(view.game):
        raise LoveLetterError(
            f"a PositionPolicy cannot play this game, since {reason}: "
            "give the bot a method `choose(view)`"
        )
    if view.snapshot:
        raise LoveLetterError("a PositionPolicy needs the round's history, and this is a snapshot")
    if any(turn.is_forgotten for turn in view.turns):
        raise LoveLetterError("a PositionPolicy needs every guess, and this view has `naming ?`")
    key, lead = locate(table_rules(view.game), _root(view.game, view.face_up), history_of(view))
    if key == NOT_FOUND:
        raise LoveLetterError("the round is over, so there is no position to play")
    return fields_at(view.game, key, lead)


def fields_at(game: Game, key: int, lead: int) -> PositionFields:
    (unseen, mine, theirs, protected, seat), sets = unpack(key), _sets(game.edition)
    copies = MappingProxyType(dict(zip(lane_cards(game.edition), unseen, strict=True)))
    return copies, sets[mine], sets[theirs], protected, seat == 0, lead, game


@lru_cache(maxsize=1024)
def _root(game: Game, face_up: tuple[Card, ...]) -> int:
    return first_key(SetUp(game, face_up).deck)


@cache
def _lanes(edition: Edition) -> dict[Card | None, int]:
    """A card that has no lane is not in the deck, so to name it is to name nothing."""
    lanes: dict[Card | None, int] = dict.fromkeys((None, *Card), NO_CARD)
    return lanes | {card: lane for lane, card in enumerate(lane_cards(edition))}


@cache
def _sets(edition: Edition) -> list[frozenset[Card]]:
    cards = list(enumerate(lane_cards(edition)))
    return [frozenset(card for lane, card in cards if bits >> lane & 1) for bits in range(256)]


def _step(
    lanes: dict[Card | None, int], play: Play, seat: Seat, kept: Card | None, rival: Card | None
) -> Step:
    target = NOBODY if play.target is None else SELF if play.target == seat else RIVAL
    return Step(lanes[play.card], target, lanes[play.guess], lanes[kept], lanes[rival])


def _array(steps: Iterable[Step]) -> Array:
    return np.fromiter(chain.from_iterable(steps), np.int8).reshape(-1, len(Step._fields))
