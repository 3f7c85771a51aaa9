"""`loveletter compile`: tiny pieces of work that between them run every kernel."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from loveletter.cli.output import console, printable, progress_bar
from loveletter.rules import Game, Move, Round, View

_SMALL = Game(deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=0)
_PARTS = 3


def command() -> None:
    """Compile the engines now, so that no later command or server has to wait for it."""
    from loveletter.kernels.cache import cache_root, insisting_on_saving

    with insisting_on_saving(), progress_bar("Compiling") as update:
        for done, part in enumerate(_run_every_kernel()):
            update(done, _PARTS, part)
        update(1, 1, "")
    console().print(printable(f"The compiled code is in {cache_root()}"), soft_wrap=True)


def _run_every_kernel() -> Iterator[str]:
    """Names each part as it begins."""
    from loveletter.bots.protocols import Position
    from loveletter.engines.exact import solve_to_target
    from loveletter.engines.solutions import Solutions
    from loveletter.evaluation.exploitability import exploitability

    yield "advice"
    Solutions().prepare()
    Position.of(Round.shuffled(_SMALL, 0).view(0))
    yield "solving"
    with tempfile.TemporaryDirectory() as folder:
        solve_to_target(_SMALL, Path(folder), 0.01)
        for policy in ("table", "counting"):
            exploitability(policy, _SMALL, solutions=Solutions(folder))
    yield "training"
    exploitability(_FirstMove(), _SMALL, effort=0.002, seed=0)


class _FirstMove:
    """It is not compiled, so measuring it takes imitation as well as training."""

    def choose(self, view: View) -> Move:
        return view.legal_moves[0]
