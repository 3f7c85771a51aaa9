"""A view of two-player classic in the exact engine's terms."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from threading import Lock
from types import MappingProxyType
from typing import TypeAlias

import numpy as np

from loveletter.errors import LoveLetterError
from loveletter.exact import (
    NO_CARD,
    NOBODY,
    NOT_FOUND,
    RIVAL,
    SELF,
    Array,
    Positions,
    Step,
    first_position,
    list_positions,
    locate,
    unpack,
)
from loveletter.policies.coverage import coverage
from loveletter.rules import CLASSIC, Card, Game, Move, Play, Seat, View
from loveletter.tables.set_ups import SetUp, set_ups

CARDS = Game().cards
_LANE: dict[Card | None, int] = {None: NO_CARD} | {card: lane for lane, card in enumerate(CARDS)}
_SETS = [frozenset(c for i, c in enumerate(CARDS) if bits >> i & 1) for bits in range(256)]
_listing = Lock()

PositionFields: TypeAlias = tuple[
    Mapping[Card, int], frozenset[Card], frozenset[Card], bool, bool, int
]
"""Those of a `Position`, in order."""


def positions_of(game: Game) -> Positions:
    """Those of all its set-ups together, since they have most in common."""
    with _listing:
        return _positions_of(game.without_house_rules)


def has_listed_positions() -> bool:
    return _positions_of.cache_info().currsize > 0


@lru_cache(maxsize=4)
def _positions_of(game: Game) -> Positions:
    return list_positions(set_up.deck for set_up in set_ups(game))


def history_of(view: View) -> Array:
    steps, held = [], view.dealt
    for turn in view.turns:
        kept, rival = turn.kept, turn.seen if turn.seat == view.seat else held
        if turn.discarded:
            on_self = turn.play.target == turn.seat
            kept, rival = (turn.discarded, rival) if on_self else (kept, turn.discarded)
        steps.append(_step(turn.play, turn.seat, kept, rival))
        if turn.seat == view.seat:
            held = turn.kept
        if turn.extra and turn.drawer == view.seat:
            held = turn.extra[0]
        elif turn.play.card == Card.KING and turn.play.target is not None:
            held = turn.seen if turn.seat == view.seat else turn.kept
    return _array(steps)


@lru_cache(maxsize=1024)
def moves_as_steps(moves: tuple[Move, ...], seat: Seat, hand: tuple[Card, ...]) -> Array:
    low, high = hand
    plays = (move for move in moves if isinstance(move, Play))
    return _array(_step(play, seat, high if play.card == low else low, None) for play in plays)


def fields_of(view: View) -> PositionFields:
    if coverage(view.game).engine != "exact":
        raise LoveLetterError(
            f"a PositionPolicy plays only two-player {CLASSIC.name} with at most 13 cards in play; "
            "for other games give the bot a method `choose(view)`"
        )
    if view.snapshot:
        raise LoveLetterError("a PositionPolicy needs the round's history, and this is a snapshot")
    if any(is_forgotten(turn.play) for turn in view.turns):
        raise LoveLetterError("a PositionPolicy needs every guess, and this view has `naming ?`")
    positions = positions_of(view.game)
    index, lead = locate(positions, _root(SetUp(view.game, view.face_up)), history_of(view))
    if index == NOT_FOUND:
        raise LoveLetterError("the round is over, so there is no position to play")
    return fields_at(int(positions.keys[index]), lead)


def fields_at(key: int, lead: int) -> PositionFields:
    unseen, mine, theirs, protected, seat = unpack(key)
    copies = MappingProxyType(dict(zip(CARDS, unseen, strict=True)))
    return copies, _SETS[mine], _SETS[theirs], protected, seat == 0, lead


def is_forgotten(play: Play) -> bool:
    return play.card == Card.GUARD and play.target is not None and play.guess is None


@lru_cache(maxsize=1024)
def _root(set_up: SetUp) -> int:
    return first_position(positions_of(set_up.game), set_up.deck)


def _step(play: Play, seat: Seat, kept: Card | None, rival: Card | None) -> Step:
    target = NOBODY if play.target is None else SELF if play.target == seat else RIVAL
    return Step(_LANE[play.card], target, _LANE[play.guess], _LANE[kept], _LANE[rival])


def _array(steps: Iterable[Step]) -> Array:
    flat = [number for step in steps for number in step]
    return np.array(flat, np.int8).reshape(-1, len(Step._fields))
