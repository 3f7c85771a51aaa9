"""Rounds that one policy plays from every seat."""

import random
from collections.abc import Iterator, Sequence

from loveletter.policies.protocols import Policy, ask
from loveletter.rules import Card, Game, Round


def deals(
    game: Game, count: int, rng: random.Random, face_up: Sequence[Card] = ()
) -> Iterator[Round]:
    """Shuffled rounds, a set-up at a time, so that each table is loaded once."""
    set_ups = (
        game.sorted(face_up or rng.sample(game.all_cards, game.face_up)) for _ in range(count)
    )
    for set_up in sorted(set_ups):
        yield Round.shuffled(game, rng, face_up=set_up)


def self_play(policy: Policy, round: Round, rng: random.Random) -> Iterator[Round]:
    """The round before each move, and then at its end."""
    while (seat := round.to_move) is not None:
        yield round
        mix = ask(policy, round.view(seat))
        round = round.apply(*rng.choices(list(mix), list(mix.values())))
    yield round
