"""What playing the Countess or the King says about the other card, in the solution's own play."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from loveletter.coach.selfplay import deals, self_play
from loveletter.coach.wording import one, the
from loveletter.policies.solutions import Solutions, default_solutions
from loveletter.rules import Card, Game, Play
from loveletter.rules.moves import without
from loveletter.rules.steps import Fatal, Forced, Swap
from loveletter.rules.wording import listed


class Tell(NamedTuple):
    plays: int
    holds: float
    """The share of those plays in which the tell was true."""
    standard_error: float
    by_counting: float
    """The share if the other card were any of those not yet seen by all."""


def measure_tells(
    game: Game,
    rounds: int,
    *,
    face_up: Sequence[Card] = (),
    seed: int = 0,
    solutions: Solutions | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, Tell]:
    """By the tell's words. One whose card was never played is left out."""
    solution, rng = (solutions or default_solutions()).for_game(game), random.Random(seed)
    trials: defaultdict[str, list[tuple[bool, float]]] = defaultdict(list)
    for done, dealt in enumerate(deals(game, rounds, rng, face_up), 1):
        for before, after in pairwise(self_play(solution, dealt, rng)):
            turn = after.turns[len(before.turns) - (before.choice is not None)]
            is_void = before.choice or before.view(turn.seat).board.wastes(turn.play)
            for words, cards in () if is_void else _tells_of(game, turn.play):
                hands = (card for hand in before.hands for card in hand)
                hidden = without((*hands, *before.undrawn), turn.play.card)
                counting = sum(card in cards for card in hidden) / len(hidden)
                trials[words].append((turn.kept in cards, counting))
        if progress:
            progress(done, rounds)
    return {words: _tell(trials[words]) for words in sorted(trials)}


def _tells_of(game: Game, play: Play) -> Iterator[tuple[str, tuple[Card, ...]]]:
    """Those that a play sets off, each with the cards that would make it true."""
    trait, action = game.trait[play.card], game.action[play.card]
    for top in game.traits(Fatal):
        if isinstance(trait, Forced):
            first, *rest = court = (*trait.by, top)
            yield f"{play.card}: keeps {listed([one(first), *rest], 'or')}", court
            yield f"{play.card}: keeps {the(top)}", (top,)
        elif action.has(Swap) and len(play.targets) == 1:
            yield f"{play.card}: hands over {the(top)}", (top,)


def _tell(trials: list[tuple[bool, float]]) -> Tell:
    """A card is played at most once in a standard round, so the trials are independent."""
    plays = len(trials)
    holds, counting = (sum(column) / plays for column in zip(*trials, strict=True))
    return Tell(plays, holds, math.sqrt(holds * (1 - holds) / plays), counting)
