"""What cards are made of: an aim, the steps of a play, and traits that need no play.

These are plain data. `resolution.py` gives them their meaning, and the simulator gives it again.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import TypeAlias

from loveletter.rules.cards import Card


class Naming(Enum):
    """What a guess names. No guess may name a 1."""

    CARD = auto()
    NUMBER = auto()


@dataclass(frozen=True)
class Aim:
    """What a card's player chooses."""

    sizes: tuple[int, ...] = (1,)
    """How many targets there may be."""
    includes_me: bool = False
    names: Naming | None = None
    looks: bool = False
    """Whether a player who chooses two rivals also chooses one of them to look at."""


@dataclass(frozen=True)
class Guess:
    """If the target holds what was named, these steps follow."""

    hit: tuple["Step", ...]


@dataclass(frozen=True)
class Look:
    """See the card of each target, or of the one chosen for the look."""


@dataclass(frozen=True)
class Compare:
    """The player and the target see both cards. Unless the values tie, one of them is out."""

    higher_is_out: bool = False


@dataclass(frozen=True)
class Swap:
    """Two targets trade cards. A single target trades with the player."""


@dataclass(frozen=True)
class Redraw:
    """The target discards and draws. If it is optional, the target decides, out of turn."""

    optional: bool = False


@dataclass(frozen=True)
class Exchange:
    """Draw two, as far as the deck has them, and put as many back under it."""


@dataclass(frozen=True)
class PutOut:
    """The target is out."""


@dataclass(frozen=True)
class Earn:
    """The player takes a token at once."""

    unless_named: Card | None = None


@dataclass(frozen=True)
class Protect:
    """Nobody else can choose the player until their next turn."""


@dataclass(frozen=True)
class Mark:
    """The next card played must choose the target, if it chooses anyone."""


@dataclass(frozen=True)
class Bet:
    """The player takes a token if the target wins the round."""


Step: TypeAlias = (
    Guess | Look | Compare | Swap | Redraw | Exchange | PutOut | Earn | Protect | Mark | Bet
)


@dataclass(frozen=True)
class Action:
    """What playing a card does. A card that has an aim and finds no target does nothing."""

    aim: Aim | None = None
    steps: tuple[Step, ...] = ()

    def has(self, kind: type[Step]) -> bool:
        """Whether a step is of this kind, counting those that follow a hit."""
        return kind in self._kinds

    @property
    def asks_for_an_answer(self) -> bool:
        """Whether its target may have to decide, out of turn."""
        return Redraw(optional=True) in self._every_step()

    @cached_property
    def _kinds(self) -> frozenset[type[Step]]:
        return frozenset(map(type, self._every_step()))

    def _every_step(self) -> tuple[Step, ...]:
        after_a_hit = (then for step in self.steps if isinstance(step, Guess) for then in step.hit)
        return *self.steps, *after_a_hit


@dataclass(frozen=True)
class Forced:
    """In the hand: it must be played when the other card is one of these."""

    by: tuple[Card, ...]


@dataclass(frozen=True)
class Busts:
    """In the hand: a draw that brings the two cards to this sum puts their holder out at once."""

    at: int


@dataclass(frozen=True)
class Ambush:
    """In the hand: whoever aims this card at it is out, and its holder then redraws."""

    against: Card


@dataclass(frozen=True)
class Fatal:
    """On discard: whoever plays or discards it is out."""


@dataclass(frozen=True)
class SoleBonus:
    """Among the discards: a token at the end, if only one survivor has such a card there."""


@dataclass(frozen=True)
class Consolation:
    """Among the discards: a token for being put out."""


@dataclass(frozen=True)
class ShowdownBonus:
    """Among the discards: it adds this much to its owner's card at the showdown."""

    points: int


@dataclass(frozen=True)
class Worth:
    """At the showdown: it counts as this value."""

    value: int


@dataclass(frozen=True)
class LosesTo:
    """At the showdown: it cannot win if a survivor holds this card."""

    card: Card


Trait: TypeAlias = (
    Forced | Busts | Ambush | Fatal | SoleBonus | Consolation | ShowdownBonus | Worth | LosesTo
)
