"""The advice as a player."""

from dataclasses import dataclass

from loveletter.policies.analysis import Solution
from loveletter.rules import Move, View


@dataclass(frozen=True)
class Advisor:
    """A `ViewPolicy` that plays the mix that `advise` gives with search."""

    solution: Solution
    rivals: str | None = None

    def choose(self, view: View) -> dict[Move, float]:
        if len(view.legal_moves) == 1:
            return {view.legal_moves[0]: 1.0}
        moves = self.solution.analyse(view, rivals=self.rivals, search=True).moves
        return {each.move: each.probability for each in moves if each.probability}
