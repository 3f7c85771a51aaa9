"""Rounds between any policies: in compiled code where all of them are compiled."""

import random
from collections.abc import Sequence

import numpy as np

from loveletter.errors import LoveLetterError
from loveletter.policies.compiled import CompiledPolicy
from loveletter.policies.protocols import Policy, ask
from loveletter.rules import Card, Game, Round
from loveletter.rules.view import REMEMBERED
from loveletter.sampled import Ints
from loveletter.sampled import play_rounds as play_compiled


def are_compiled(policies: Sequence[Policy]) -> bool:
    return all(map(is_compiled, policies))


def is_compiled(policy: Policy) -> bool:
    """A subclass that has changed a choice is no longer what the kernels play."""
    return isinstance(policy, CompiledPolicy) and type(policy).__module__.startswith("loveletter.")


def check_seats(game: Game, policies: Sequence[Policy]) -> None:
    if len(policies) != game.players:
        raise LoveLetterError(f"{game.players} seats need as many policies, not {len(policies)}")


def check_set_up(game: Game, face_up: Sequence[Card]) -> None:
    if face_up:
        Round.shuffled(game, 0, face_up=face_up)


def play_rounds(
    game: Game,
    policies: Sequence[Policy],
    seeds: Ints,
    starters: Ints,
    face_up: Sequence[Card],
    scores: Ints | None = None,
) -> tuple[Ints, Ints]:
    """Who won, and the tokens gained, by round and seat. A seed fixes the deal from the starter.

    `scores` are the tokens before each round.
    """
    check_seats(game, policies)
    if are_compiled(policies):
        players = [each.player_in(game) for each in policies if isinstance(each, CompiledPolicy)]
        return play_compiled(game, players, seeds, starters, face_up, scores)
    won, tokens = np.zeros((2, len(seeds), game.players), np.int64)
    for index, (seed, starter) in enumerate(zip(seeds.tolist(), starters.tolist(), strict=True)):
        score = None if scores is None else scores[index].tolist()
        round = play_round(game, policies, seed, starter, face_up, score)
        won[index, list(round.winners)], tokens[index] = 1, round.tokens_won
    return won, tokens


def play_round(
    game: Game,
    policies: Sequence[Policy],
    seed: int,
    starter: int,
    face_up: Sequence[Card],
    tokens: Sequence[int] | None = None,
    earlier: Sequence[Round] = (),
) -> Round:
    rng = random.Random(seed)
    round = Round.shuffled(game, rng, starter=starter, tokens=tokens, face_up=face_up)
    seen = [[each.view(seat) for each in earlier[-REMEMBERED:]] for seat in range(game.players)]
    while (seat := round.to_move) is not None:
        mix = ask(policies[seat], round.view(seat).after(seen[seat]))
        (move,) = rng.choices(list(mix), list(mix.values()))
        round = round.apply(move)
    return round
