"""Every move at every decision of a round, played out in that round's true deal."""

import random
from collections.abc import Iterator

import numpy as np

from loveletter.engines.sampled.core.casual import play_casually
from loveletter.engines.sampled.core.counting import count_cards
from loveletter.engines.sampled.core.deviations import Deals, Rollouts
from loveletter.engines.sampled.core.lineup import Bot
from loveletter.engines.sampled.core.network import follow_network
from loveletter.engines.sampled.core.playout import Shadow
from loveletter.kernels.rows import Floats
from loveletter.rules import Game, Round, View

_NETWORK = 0  # as a lineup has it
_PLAYERS = (_NETWORK, Bot.COUNTING, Bot.CASUAL)
_TRIES = 4


class Tryouts:
    """Each seat of each round has the network, the card counter or the casual player, by lot.

    One value is mostly luck. It is unbiased for any use that does not see the hidden cards.
    """

    def __init__(self, game: Game, network: Floats, rng: random.Random) -> None:
        self._rollouts, self._rng = Rollouts(game, network, rng.getrandbits(63)), rng

    def of(self, round: Round) -> Iterator[tuple[View, list[float]]]:
        """Each decision that is not forced, with its legal moves' values in points."""
        lineup = self._rollouts.lineup
        shadow = _Played(round, lineup)
        lineup.players[:] = self._rng.choices(_PLAYERS, k=round.game.players)
        while (seat := shadow.round.to_move) is not None:
            moves = shadow.round.legal_moves
            codes, mix = shadow.decision_of(lineup.players[seat], lineup.networks[_NETWORK])
            if len(moves) > 1:
                deal = Deals(shadow.state(), np.ones(1))
                payoffs = self._rollouts.payoffs(deal, seat, np.tile(codes, (_TRIES, 1)))
                yield shadow.round.view(seat), (100 * payoffs.mean(0)).tolist()
            shadow.apply(*self._rng.choices(moves, mix))


class _Played(Shadow):
    def decision_of(self, player: int, network: Floats) -> tuple[list[int], list[float]]:
        """The code of each legal move, and the player's chance of making it."""
        options, state, decision = self.options(), self._state, self._decision
        if player == _NETWORK:
            follow_network(network, state, decision)
        else:
            (count_cards if player == Bot.COUNTING else play_casually)(state, decision)
        return decision.moves[options].tolist(), decision.policy[options].tolist()
