"""Games, players and rounds that several test files use."""

import functools
import random

import numpy as np

from loveletter.engines.sampled.core.network import initial_weights
from loveletter.engines.sampled.files import SampledTable
from loveletter.engines.sampled.solution import SampledSolution
from loveletter.rules import Game, Round, Snapshot
from loveletter.rules.facts import Saw

BUNDLED_GAMES = [
    Game("classic", 2, face_up=0),
    *(Game("classic", players) for players in (3, 4)),
    *(Game("2019", players) for players in range(2, 7)),
]
GAMES = [
    Game(),
    *BUNDLED_GAMES,
    Game("classic", 3, (2, 3, 4, 0, 1, 3, 1, 1)),
    Game("2019", 3, (1, 2, 1, 1, 0, 2, 5, 1, 1, 1)),
]
# Decks in which the rarer cards meet often.
CROWDED = [
    Game("premium", 4, (2, 2, 4, 0, 2, 0, 1, 1, 3, 1, 2, 0, 3, 0, 1, 1, 4)),
    Game("premium", 3, (1, 1, 2, 1, 2, 2, 2, 0, 1, 1, 1, 1, 1, 1, 2, 1, 1)),
    Game("hobbit", 3, (2, 2, 1, 2, 2, 0, 1, 1, 1, 1)),
    Game("kanai", 4, (2, 1, 1, 1, 3, 2, 3, 1)),
    Game("kanai", 4, (2, 1, 2, 5, 3, 1, 0, 1)),
]


def name_of(game):
    return f"{game.edition.name}-{game.players}p-{''.join(map(str, game.deck))}-{game.face_up}"


@functools.cache
def erratic(game):
    """A solution with random weights: every feature sways it."""
    weights = initial_weights(1)
    weights += np.random.default_rng(2).normal(0, 0.1, weights.shape)
    return SampledSolution(SampledTable(game, weights, 0, "erratic", 0))


def random_rounds(game, count, seed=0):
    """Each round at each of its decisions. Players avoid the Princess, so that rounds last."""
    rng = random.Random(seed)
    for _ in range(count):
        round = Round.shuffled(game, rng, starter=rng.randrange(game.players))
        while not round.is_over:
            yield round
            moves = round.legal_moves
            cards = [getattr(move, "card", None) for move in moves]
            weights = [(0.05 if c == "Princess" else 1) / cards.count(c) for c in cards]
            round = round.apply(rng.choices(moves, weights)[0])


def snapshot_of(round):
    """The mover's view of `round` taken up from its table, with any card that they are sure of."""
    game, view = round.game, round.view(round.to_move)
    seats = [(view.seat + step) % game.players for step in range(game.players)]
    seats = [seat for seat in seats if seat not in round.out]
    sure = [seat for seat in seats[1:] if len(view.possible_cards(seat)) == 1]
    known = tuple(Saw(view.seat, seat, round.hands[seat][0]) for seat in sure)
    bets = [(bet.seat, bet.other) for bet in round.bets]
    table = Snapshot(round.discards, round.out, round.protected, round.marked, bets, known)
    cards = [*round.face_up, *(round.hands[s][0] for s in seats), view.drawn, *round.undrawn]
    return Round.stacked(game, cards, starter=view.seat, snapshot=table)
