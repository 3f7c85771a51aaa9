"""The decisions to export. They come a set-up at a time, so that one table is enough to hold."""

import functools
import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from loveletter.errors import LoveLetterError
from loveletter.evaluation.tree import Walk, Worlds, after, after_set_up, estimate_histories
from loveletter.policies.protocols import Policy, ask
from loveletter.rules import Card, Game, Move, Round, View
from loveletter.tables.set_ups import select

MAX_HISTORIES = 200_000_000

_REMEMBERED_MIXES = 20_000


class Played(NamedTuple):
    """What only self-play knows of a decision."""

    number: int
    move: Move
    before: Round
    end: Round


class Decision(NamedTuple):
    view: View
    mix: Mapping[Move, float]
    played: Played | None = None
    reach: float | None = None
    """For a history: the chance that self-play comes to it, given the set-up."""


def from_self_play(
    policy: Policy,
    game: Game,
    face_up: Sequence[Card],
    rounds: int,
    seed: int | None,
    progress: Callable[[float], None],
) -> Iterator[Decision]:
    """Seat 0 starts every round."""
    rng, cards = random.Random(seed), game.all_cards
    set_ups = Counter(
        game.sorted(face_up or rng.sample(cards, game.face_up)) for _ in range(rounds)
    )
    for number, set_up in enumerate(set_ups.elements(), 1):
        round, made = Round.shuffled(game, rng, face_up=set_up), []
        while (seat := round.to_move) is not None:
            mix = ask(policy, view := round.view(seat))
            (move,) = rng.choices(list(mix), list(mix.values()))
            made.append((view, mix, move, round))
            round = round.apply(move)
        for view, mix, move, before in made:
            yield Decision(view, mix, Played(number, move, before, round))
        progress(number / rounds)


def from_every_history(
    policy: Policy,
    game: Game,
    face_up: Sequence[Card],
    depth: int,
    progress: Callable[[float], None],
) -> Iterator[Decision]:
    """Each view with a decision in the first `depth` turns, even those that the policy avoids."""
    if game.players != 2:
        raise LoveLetterError("every history is listed only for two players")
    starts = [after_set_up(game, set_up.face_up) for set_up in select(game, face_up or None)]
    if (histories := estimate_histories(starts, depth)) > MAX_HISTORIES:
        raise LoveLetterError(
            f"{depth} turns have about {histories:.0e} histories, and the limit is "
            f"{MAX_HISTORIES:.0e}: give a smaller depth, or one set-up"
        )

    @functools.lru_cache(_REMEMBERED_MIXES)
    def every_move(view: View) -> dict[Move, float]:
        return dict.fromkeys(view.legal_moves, 0.0) | ask(policy, view)

    def decisions(walk: Walk, view: View, alike: Worlds, own_chance: float) -> Iterator[Decision]:
        mix = every_move(view)
        yield Decision(view, mix, reach=own_chance * sum(chance for _, chance in alike))
        has_next_turn = turn_of(view) + (1 if game.has_answers else game.players) <= depth
        for move, share in mix.items():
            if has_next_turn or alike[0][0].apply(move).to_move == view.seat:
                for later in walk.onward(after(alike, move))[1].items():
                    yield from decisions(walk, *later, own_chance * share)

    parts = list(itertools.product(starts, range(game.players)))
    for done, (start, seat) in enumerate(parts):
        walk = Walk(seat, every_move, turns=depth)
        _, first = walk.onward([(start, 1.0)])
        for number, (view, alike) in enumerate(first.items(), 1):
            yield from decisions(walk, view, alike, 1.0)
            progress((done + number / len(first)) / len(parts))


def turn_of(view: View) -> int:
    """From 1. A return or an answer belongs to the turn whose card asked for it."""
    return len(view.turns) + 1 - bool(view.choice)
