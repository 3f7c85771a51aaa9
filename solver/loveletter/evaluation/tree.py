"""Walking every history of a round by the rules, one player's decisions at a time."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from loveletter.rules import Card, Game, Move, Round, Seat, View

Worlds: TypeAlias = list[tuple[Round, float]]
"""Rounds, each with the chance that the cards and the rivals' moves lead to it."""

_PROBES = 300


def after_set_up(game: Game, face_up: Iterable[Card]) -> Round:
    """The round that seat 0 starts, before any hand is dealt."""
    round = Round.undealt(game)
    for card in face_up:
        round = round.deal(card)
    return round


def estimate_histories(starts: Sequence[Round], turns: float = math.inf) -> float:
    """About how many histories follow, up to so many turns: Knuth's estimate, from fixed seeds."""
    rng, total = random.Random(0), 0.0
    for _ in range(_PROBES):
        round, width = rng.choice(starts), float(len(starts))
        while not round.is_over and _is_within(round, turns):
            total += width
            width *= len(round.chances or round.legal_moves)
            if round.awaits_card:
                round = round.deal(rng.choice(list(round.chances)))
            else:
                round = round.apply(rng.choice(round.legal_moves))
        total += width
    return total / _PROBES


@dataclass(frozen=True)
class Walk:
    seat: Seat
    rivals: Callable[[View], Mapping[Move, float]]
    """The moves to follow. One with no probability is followed too, if it is listed."""
    on_history: Callable[[], None] = lambda: None
    turns: float = math.inf
    """Decisions of the seat are looked for in so many turns from the first."""

    def onward(self, worlds: Worlds) -> tuple[float, dict[View, Worlds]]:
        """The seat's return from the rounds that end first, and its next decision in the rest."""
        ended, decisions = 0.0, defaultdict[View, Worlds](list)
        waiting = worlds[::-1]
        while waiting:
            round, chance = waiting.pop()
            self.on_history()
            if round.is_over:
                ended += chance * round.returns[self.seat]
            elif not _is_within(round, self.turns - self._must_wait(round)):
                continue
            elif cards := round.chances:
                each = chance / sum(cards.values())
                waiting += [(round.deal(card), each * cards[card]) for card in reversed(cards)]
            elif (mover := round.to_move) == self.seat:
                decisions[round.view(self.seat)].append((round, chance))
            elif mover is not None:
                mix = self.rivals(round.view(mover))
                waiting += [(round.apply(m), chance * p) for m, p in mix.items()][::-1]
        return ended, decisions

    def best_return(self, worlds: Worlds) -> float:
        """Of a best response to the rivals."""
        ended, decisions = self.onward(worlds)
        return ended + sum(
            max(self.best_return(after(alike, move)) for move in view.legal_moves)
            for view, alike in decisions.items()
        )

    def _must_wait(self, round: Round) -> bool:
        """Whether the present turn can hold no decision of the seat."""
        return round.to_move != self.seat and not round.game.has_answers


def after(worlds: Worlds, move: Move) -> Worlds:
    return [(round.apply(move), chance) for round, chance in worlds]


def _is_within(round: Round, turns: float) -> bool:
    """A return or an answer belongs to the turn whose card asked for it."""
    return len(round.turns) - bool(round.choice) < turns
