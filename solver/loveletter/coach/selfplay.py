"""A round that one policy plays from every seat."""

import random
from collections.abc import Iterator

from loveletter.policies.protocols import Policy, ask
from loveletter.rules import Round


def self_play(policy: Policy, round: Round, rng: random.Random) -> Iterator[Round]:
    """The round before each move, and then at its end."""
    while (seat := round.to_move) is not None:
        yield round
        mix = ask(policy, round.view(seat))
        round = round.apply(*rng.choices(list(mix), list(mix.values())))
    yield round
