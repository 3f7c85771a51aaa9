"""The two kinds of bot. Each answers with one move, or with a probability for each of several."""

import math
from collections.abc import Collection, Mapping
from typing import Protocol, TypeAlias, runtime_checkable

from loveletter.errors import LoveLetterError
from loveletter.policies.position import Position
from loveletter.rules import Card, Move, Play, Return, View

Choice: TypeAlias = Move | Mapping[Move, float] | Mapping[Play, float]


class PolicyError(LoveLetterError):
    """A bot gave an answer that cannot be played."""


@runtime_checkable
class ViewPolicy(Protocol):
    """A bot for any game, which may use all that its player knows."""

    def choose(self, view: View) -> Choice: ...


@runtime_checkable
class PositionPolicy(Protocol):
    """A bot for two-player classic whose exploitability can be measured exactly.

    It must always give the same answer to the same question: to play at random, answer with
    probabilities. `hand` is the two cards held, lowest first.
    """

    def choose_at(self, position: Position, hand: tuple[Card, Card]) -> Choice: ...


Policy: TypeAlias = ViewPolicy | PositionPolicy


def ask(policy: Policy, view: View) -> dict[Move, float]:
    """The probability with which either kind of bot makes each move that it might."""
    if isinstance(policy, ViewPolicy):
        return checked_mix(policy.choose(view), view.legal_moves)
    position, (low, high) = Position.of(view), view.hand
    choice = policy.choose_at(position, (low, high))
    mix = checked_mix(choice, position.legal_moves((low, high)))
    return {position.move_in(view, move): share for move, share in mix.items()}


def checked_mix(choice: Choice, legal: Collection[Move]) -> dict[Move, float]:
    """A bot's answer as positive probabilities of legal moves."""
    if isinstance(choice, Play | Return):
        choice = {choice: 1.0}
    if not isinstance(choice, Mapping):
        kind = type(choice).__name__
        raise PolicyError(f"a bot must answer with a move or a dict of probabilities, not {kind}")
    mix: dict[Move, float] = {}
    for move, share in choice.items():
        try:
            valid = 0 <= share < math.inf
        except TypeError:
            valid = False
        if not valid:
            raise PolicyError(f"the bot gave {move!r} the probability {share!r}")
        if share > 0 and move not in legal:
            raise PolicyError(f"the bot chose {move!r}, and its legal moves are {list(legal)}")
        if share > 0:
            mix[move] = share
    total = sum(mix.values())
    if abs(total - 1) > 1e-3:
        raise PolicyError(f"the bot's probabilities add up to {total:.4g}, not 1")
    return mix if total == 1 else {move: share / total for move, share in mix.items()}
