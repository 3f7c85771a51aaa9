"""Many rounds between compiled players."""

from collections.abc import Sequence

import numpy as np

from loveletter.kernels.compact import kernel
from loveletter.rules import Card, Game
from loveletter.sampled.game.chance import reseed
from loveletter.sampled.game.decision import draw_move
from loveletter.sampled.game.simulator import deal, play, spy_winner, winners
from loveletter.sampled.game.state import Ints, has
from loveletter.sampled.play.rollouts import Workspace, workspace
from loveletter.sampled.players.lineup import Lineup, Player, decide, line_up


def play_rounds(
    game: Game, players: Sequence[Player], seeds: Ints, starters: Ints, face_up: Sequence[Card] = ()
) -> tuple[Ints, Ints]:
    """Who won, and the tokens gained, by round and seat.

    A seed fixes the deal as counted from the starter, so that with another starter the same
    cards go to other players.
    """
    won = np.zeros((len(seeds), game.players), np.int64)
    tokens = np.zeros_like(won)
    _play_rounds(line_up(players), workspace(game, face_up), seeds, starters, won, tokens)
    return won, tokens


@kernel
def _play_rounds(
    lineup: Lineup, work: Workspace, seeds: Ints, starters: Ints, won: Ints, tokens: Ints
) -> None:
    state = work.state
    for index in range(len(seeds)):
        reseed(state, seeds[index], 0)
        deal(state, starters[index])
        while not state.over:
            decide(lineup, state, work.decision)
            play(state, draw_move(state, work.decision))
        for seat in range(state.rules.players):
            won[index, seat] = has(winners(state), seat)
            tokens[index, seat] = won[index, seat] + (spy_winner(state) == seat)
