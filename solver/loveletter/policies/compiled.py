"""Policies that the sampled engine's kernels can play by themselves, without making views."""

import functools

from loveletter.errors import LoveLetterError
from loveletter.policies.analysis import require_decision
from loveletter.rules import Game, Move, View
from loveletter.sampled import SEATS, Inference, Lineup, Player, line_up


class CompiledPolicy:
    """A `ViewPolicy` whose answers come from the same kernels that play it in the arena."""

    def __init__(self, player: Player, only_for: Game | None = None) -> None:
        self._player, self._only_for = player, only_for

    def player_in(self, game: Game) -> Player:
        """What plays this policy in a kernel."""
        self._check(game)
        return self._player

    def choose(self, view: View) -> dict[Move, float]:
        self._check(view.game)
        require_decision(view)
        inference = Inference(view, self._lineup, 0)
        options = inference.decide()
        shares = inference.work.decision.policy[options].tolist()
        total = sum(shares)
        return {m: s / total for m, s in zip(view.legal_moves, shares, strict=True) if s > 0}

    def _check(self, game: Game) -> None:
        if self._only_for not in (None, game):
            raise LoveLetterError("this table is for another game")

    @functools.cached_property
    def _lineup(self) -> Lineup:
        return line_up([self._player] * SEATS)
