"""A policy's largest leaks, in words: from the exact engine, or from a searcher in its seat."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from loveletter.bots.protocols import Position
from loveletter.engines.exact import (
    LAST_TURN,
    NO_CARD,
    ON_SELF,
    OTHERWISE,
    OWN_KNOWN,
    RIVAL_KNOWN,
    RIVAL_PROTECTED,
    Array,
    fields_at,
    lane_cards,
)
from loveletter.records import write_record
from loveletter.rules import Answer, Card, Game, Move, Play, Return, View
from loveletter.rules.moves import without
from loveletter.rules.steps import Redraw
from loveletter.rules.wording import listed

# --- From the exact engine.

_SITUATIONS = {
    OTHERWISE: "with neither hand known",
    LAST_TURN: "on the last turn",
    RIVAL_PROTECTED: "while the rival is protected",
    RIVAL_KNOWN: "when it knows the rival's card",
    OWN_KNOWN: "when the rival knows one of them",
}
_SMALLEST_PP = 0.0005


@dataclass(frozen=True)
class PolicyLeak:
    """A habit that a rival who knows the policy can punish."""

    hand: tuple[Card, ...]
    situation: str
    played: str
    better: str
    gain_pp: float
    """An estimate of what the better move would gain in a round, against that same rival."""
    example: str

    def __str__(self) -> str:
        return (
            f"Holding {self.hand[0]} and {self.hand[1]} {self.situation}, it plays {self.played}. "
            f"{self.better} would gain about {self.gain_pp:.3f} pp. {self.example}"
        )


class LeakTotals:
    """Adds up the leaks of several set-ups."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._totals: Array | None = None

    def add(self, found: Array, weight: float) -> None:
        found["gain"] *= weight
        found["largest"] *= weight
        if self._totals is not None:
            gain = found["gain"] + self._totals["gain"]
            found = np.where(found["largest"] > self._totals["largest"], found, self._totals)
            found["gain"] = gain
        self._totals = found

    def largest(self, count: int) -> tuple[PolicyLeak, ...]:
        if self._totals is None:
            return ()
        order = np.argsort(-self._totals["gain"], axis=None)[:count]
        places = zip(*np.unravel_index(order, self._totals.shape), strict=True)
        found = (_leak(self._game, self._totals[at], *map(int, at)) for at in places)
        return tuple(leak for leak in found if leak.gain_pp >= _SMALLEST_PP)


def _leak(
    game: Game, total: Array, situation: int, low: int, high: int, played: int, better: int
) -> PolicyLeak:
    cards, position = lane_cards(game.edition), Position(*fields_at(game, int(total["key"]), 0))
    unseen = (f"{n} {card}" if n > 1 else card for card, n in position.unseen.items() if n)
    was = _move(game, played, int(total["played_guess"]))
    instead = _move(game, better, int(total["better_guess"]))
    possible = [card for card in cards if card in position.theirs]
    excluded = [card for card in cards if position.unseen[card] and card not in possible]
    if len(possible) == 1:
        rival = f", and the rival holding {possible[0]}"
    else:
        rival = f", and the rival not holding {' or '.join(excluded)}" if excluded else ""
    same_card = played == better
    return PolicyLeak(
        (cards[low], cards[high]),
        _SITUATIONS[situation],
        f"{cards[played]} with a guess that the rival expects"
        if same_card
        else _move(game, played),
        "Another guess" if same_card else _move(game, better),
        50 * float(total["gain"]),
        f"It costs most with {', '.join(unseen)} not yet face up{rival}: {instead}, not {was}.",
    )


def _move(game: Game, kind: int, guess: int = NO_CARD) -> str:
    cards = lane_cards(game.edition)
    redraws = next(card for card in cards if game.action[card].has(Redraw))
    if kind == ON_SELF or cards[kind] == redraws:
        return f"{redraws} on {'itself' if kind == ON_SELF else 'the rival'}"
    return str(cards[kind]) if guess == NO_CARD else f"{cards[kind]} naming {cards[guess]}"


# --- From the moves on which a searcher has gained.

_SURE = 2  # standard errors, by which a leak must stand above nothing


@dataclass(frozen=True)
class SampledLeak(PolicyLeak):
    """A habit that costs a policy among its own kind: the gain is at a table full of the policy."""

    standard_error_pp: float
    record: str
    """The position of the example."""

    def __str__(self) -> str:
        return (
            f"Holding {listed(self.hand, 'and')} {self.situation}, it plays {self.played}. "
            f"{self.better} would gain {self.gain_pp:.2f} ± {self.standard_error_pp:.2f} pp. "
            f"{self.example}"
        )


class _Case(NamedTuple):
    gain: float
    view: View
    played: Move
    better: Move


@dataclass
class _Total:
    costliest: _Case
    by_round: defaultdict[int, float] = field(default_factory=lambda: defaultdict(float))


class SampledLeakTotals:
    def __init__(self) -> None:
        self._totals: dict[tuple[tuple[Card, ...], str, str, str], _Total] = {}

    def add(self, view: View, better: Move, gains: Mapping[Move, float], round: int) -> None:
        """`gains` are by the move that `better` replaces."""
        situation = _situation(view)
        for played, gain in gains.items():
            habit = view.hand, situation, *_contrast(view, played, better)
            case = _Case(gain, view, played, better)
            total = self._totals.setdefault(habit, _Total(case))
            total.by_round[round] += 100 * gain
            if gain > total.costliest.gain:
                total.costliest = case

    def largest(self, rounds: int) -> tuple[SampledLeak, ...]:
        """Those that stand out from the noise."""
        leaks = []
        for habit, total in self._totals.items():
            gains, case = total.by_round.values(), total.costliest
            mean = sum(gains) / rounds
            error = math.sqrt(max(0, sum(x * x for x in gains) / rounds - mean**2) / (rounds - 1))
            if mean > _SURE * error:
                told = _example(case), error, write_record(case.view)
                leaks.append(SampledLeak(*habit, mean, *told))
        return tuple(sorted(leaks, key=lambda leak: -leak.gain_pp))


def _situation(view: View) -> str:
    rivals = [seat for seat in view.board.survivors if seat != view.seat]
    if view.choice:
        return f"after the {view.turns[-1].play.card}"
    if view.protected.issuperset(rivals):
        return "while every rival is protected"
    if any(len(view.possible_cards(seat)) == 1 for seat in rivals):
        return "when it knows a rival's card"
    return "on its last turn" if view.deck_size <= len(rivals) else "with no rival's card known"


def _contrast(view: View, played: Move, better: Move) -> tuple[str, str]:
    """The two moves, in the fewest words that tell them apart."""
    if isinstance(played, Answer):
        return ("a discard", "Keeping it") if played.discards else ("on with it", "A discard")
    if isinstance(played, Play) and isinstance(better, Play):
        was, instead = (
            f"{play.card} on itself" if play.targets == (view.seat,) else str(play.card)
            for play in (played, better)
        )
        other = "Another guess" if played.targets == better.targets else "Another target"
        return was, other if was == instead else instead
    assert isinstance(played, Return)
    assert isinstance(better, Return)
    (kept,), (instead,) = (without(view.hand, *move.cards) for move in (played, better))
    other = "Another order under the deck" if kept == instead else f"Keeping {instead}"
    return f"on with {kept}", other


def _example(case: _Case) -> str:
    view, names = case.view, case.view.names
    plays = [f"{names[turn.seat]}'s {turn.play.text(names)}" for turn in view.turns[-2:]]
    when = f"after {' and '.join(plays)}" if plays else "on the first turn"
    return (
        f"It cost most as {view.name}, {when}: "
        f"{case.better.text(names)}, not {case.played.text(names)}."
    )
