"""What if? The rest of a round played from any decision, against the advisor, and never kept."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from loveletter.errors import LoveLetterError
from loveletter.policies.advisor import Advisor
from loveletter.policies.analysis import require_decision
from loveletter.policies.protocols import ask
from loveletter.policies.solutions import Solutions
from loveletter.rules import Move, Round, View, sample_rounds


@dataclass(frozen=True)
class SideLine:
    """The hidden cards are dealt afresh, to fit all that the player knew at `start`."""

    start: View
    seed: int
    steps: tuple[int, ...]
    """Everyone's moves since, each as its place among the legal ones. They take a line up again."""
    _round: Round = field(repr=False)

    @staticmethod
    def open(start: View, seed: int, steps: Sequence[int] = ()) -> "SideLine":
        require_decision(start)
        line = SideLine(start, seed, (), next(sample_rounds(start, seed)))
        for step in steps:
            if step >= len(line._round.legal_moves):
                raise LoveLetterError("those steps are not of this side line")
            line = line._with(line._round.legal_moves[step])
        if line._round.to_move not in (start.seat, None):
            raise LoveLetterError("those steps stop in a rival's turn")
        return line

    @property
    def view(self) -> View:
        return self._round.view(self.start.seat).after(self.start.earlier)

    def play(self, move: Move, solutions: Solutions) -> "SideLine":
        """The line after the player's move and the advisor's replies in every other seat."""
        line, advisor = self._with(move), Advisor(solutions.for_game(self.start.game))
        while (seat := line._round.to_move) not in (self.start.seat, None):
            mix = ask(advisor, line._round.view(seat))
            chance = random.Random(f"{self.seed} {line.steps}")
            line = line._with(*chance.choices(list(mix), list(mix.values())))
        return line

    def _with(self, move: Move) -> "SideLine":
        round = self._round.apply(move)
        return replace(self, steps=(*self.steps, self._round.legal_moves.index(move)), _round=round)
