"""Rounds played by policies: by the rules, or in compiled code where all of them are compiled."""

import random
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from loveletter.bots.protocols import Policy, ask
from loveletter.engines.sampled import CompiledPolicy, Ints
from loveletter.engines.sampled import play_rounds as play_compiled
from loveletter.errors import LoveLetterError
from loveletter.rules import Card, Game, Move, Round
from loveletter.rules.view import REMEMBERED


def drawn_from(mix: Mapping[Move, float], rng: random.Random) -> Move:
    return rng.choices(list(mix), list(mix.values()))[0]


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
        round = round.apply(drawn_from(ask(policy, round.view(seat)), rng))
    yield round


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
        round = round.apply(drawn_from(mix, rng))
    return round
