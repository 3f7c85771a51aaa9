"""Many rounds between compiled players."""

from collections.abc import Sequence

import numpy as np

from loveletter.kernels.compact import kernel
from loveletter.rules import Card, Game
from loveletter.sampled.game.cards import Ints, has
from loveletter.sampled.game.chance import reseed
from loveletter.sampled.game.decision import draw_move
from loveletter.sampled.game.simulator import deal, play
from loveletter.sampled.play.rollouts import Workspace, workspace
from loveletter.sampled.players.lineup import Lineup, Player, decide, line_up


def play_rounds(
    game: Game,
    players: Sequence[Player],
    seeds: Ints,
    starters: Ints,
    face_up: Sequence[Card] = (),
    scores: Ints | None = None,
) -> tuple[Ints, Ints]:
    """Who won, and the tokens gained, by round and seat.

    A seed fixes the deal as counted from the starter, so that with another starter the same
    cards go to other players. `scores` are the tokens before each round, which may cut it short.
    """
    won = np.zeros((len(seeds), game.players), np.int64)
    tokens = np.zeros_like(won) if scores is None else scores.astype(np.int64)
    work = workspace(game, face_up)
    _play_rounds(line_up(players), work, game.goal, seeds, starters, won, tokens)
    return won, tokens


@kernel
def _play_rounds(
    lineup: Lineup, work: Workspace, goal: int, seeds: Ints, starters: Ints, won: Ints, tokens: Ints
) -> None:
    """`tokens` comes with the scores, and leaves with the gains."""
    state = work.state
    for index in range(len(seeds)):
        for seat in range(state.rules.players):
            state.rules.needs[seat] = goal - tokens[index, seat]
        reseed(state, seeds[index], 0)
        deal(state, starters[index])
        while not state.over:
            decide(lineup, state, work.decision)
            play(state, draw_move(state, work.decision))
        for seat in range(state.rules.players):
            won[index, seat], tokens[index, seat] = has(state.winners, seat), state.tokens[seat]
