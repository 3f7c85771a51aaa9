"""Tiny pieces of work that between them run every kernel, and so compile it."""

import tempfile
from pathlib import Path

from loveletter.bots import built_in
from loveletter.bots.protocols import Position
from loveletter.engines.exact import solve_to_target
from loveletter.engines.solutions import Solutions
from loveletter.evaluation.exploitability import exploitability
from loveletter.rules import Game, Move, Round, View

_SMALL = Game(deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=0)


class _FirstMove:
    """It is not compiled, so measuring it takes imitation as well as training."""

    def choose(self, view: View) -> Move:
        return view.legal_moves[0]


def _advise() -> None:
    Solutions().prepare()
    Position.of(Round.shuffled(_SMALL, 0).view(0))


def _solve() -> None:
    with tempfile.TemporaryDirectory() as folder:
        solve_to_target(_SMALL, Path(folder), 0.01)
        for policy in ("table", built_in.counting):
            exploitability(policy, _SMALL, solutions=Solutions(folder))


def _train() -> None:
    exploitability(_FirstMove(), _SMALL, effort=0.002, seed=0)


REHEARSALS = {"advice": _advise, "solving": _solve, "training": _train}
