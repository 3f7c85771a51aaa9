"""A policy's largest leaks, in words."""

from dataclasses import dataclass

import numpy as np

from loveletter.exact import (
    LAST_TURN,
    NO_CARD,
    ON_SELF,
    OTHERWISE,
    OWN_KNOWN,
    RIVAL_KNOWN,
    RIVAL_PROTECTED,
    Array,
    lane_cards,
)
from loveletter.policies.exact_terms import fields_at
from loveletter.policies.position import Position
from loveletter.rules import Card, Game
from loveletter.rules.steps import Redraw

_SITUATIONS = {
    OTHERWISE: "with neither hand known",
    LAST_TURN: "on the last turn",
    RIVAL_PROTECTED: "while the rival is protected",
    RIVAL_KNOWN: "when it knows the rival's card",
    OWN_KNOWN: "when the rival knows one of them",
}
_SMALLEST_PP = 0.0005


@dataclass(frozen=True)
class Leak:
    """A habit that a rival who knows the policy can punish."""

    hand: tuple[Card, Card]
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

    def largest(self, count: int) -> tuple[Leak, ...]:
        if self._totals is None:
            return ()
        order = np.argsort(-self._totals["gain"], axis=None)[:count]
        places = zip(*np.unravel_index(order, self._totals.shape), strict=True)
        found = (_leak(self._game, self._totals[at], *map(int, at)) for at in places)
        return tuple(leak for leak in found if leak.gain_pp >= _SMALLEST_PP)


def _leak(
    game: Game, total: Array, situation: int, low: int, high: int, played: int, better: int
) -> Leak:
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
    return Leak(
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
