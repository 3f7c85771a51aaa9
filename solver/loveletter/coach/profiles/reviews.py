"""A person's own decisions, judged once and kept."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from loveletter._cancelling import check_cancelled
from loveletter.coach.advice.themes import Theme
from loveletter.coach.advice.verdicts import Verdict, judge
from loveletter.coach.drills.posing import is_error_against_all
from loveletter.coach.profiles.findings import Findings, Gathered
from loveletter.coach.profiles.folders import Profile
from loveletter.coach.profiles.games import SavedGame, SavedGames
from loveletter.coach.review.habits import Mark, mark_of
from loveletter.policies import bots
from loveletter.policies.protocols import Policy, ask
from loveletter.policies.solutions import Solutions
from loveletter.records import write_record
from loveletter.rules import Card


class Judged(NamedTuple):
    """A decision that was not forced."""

    mark: Mark
    yardsticks: dict[str, float]
    """The mean loss of `uniform`, `counting` and `solver` at this same decision."""
    rivals: str
    """Whom the values assume."""
    position: str
    """For an error, a record that stops at the decision."""
    is_clear: bool
    """Whether it is an error whoever the rivals are."""


def reviews_of(
    profile: Profile,
    solutions: Solutions,
    seconds: float = math.inf,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Gathered[list[Judged]]:
    """By round: all that are kept, and those that `seconds` of judging can add."""
    return _REVIEWS.gather(SavedGames(profile).all(), solutions, seconds, progress)


def _judge_round(game: SavedGame, index: int, solutions: Solutions) -> list[dict[str, Any]]:
    judged = []
    for decision in game.record.decisions:
        view, move = decision.view, decision.move
        if (decision.round_index, decision.seat) != (index, game.seat) or not view:
            continue
        if len(view.legal_moves) > 1 and move in view.legal_moves:
            check_cancelled()
            verdict = judge(view, move, solutions=solutions, rivals=game.assumed)
            found = _summed_up(verdict, solutions)
            judged.append(found._asdict() | {"mark": found.mark._asdict()})
    return judged


def _summed_up(verdict: Verdict, solutions: Solutions) -> Judged:
    view, is_error = verdict.view, verdict.grade.is_error
    losses = {each.move: each.loss_pp for each in verdict.advice.moves}
    players: dict[str, Policy] = {
        "uniform": bots.uniform,
        "counting": bots.counting,
        "solver": solutions.for_game(view.game),
    }
    yardsticks = {
        name: sum(share * losses[move] for move, share in ask(policy, view).items())
        for name, policy in players.items()
    }
    position = write_record(view) if is_error else ""
    is_clear = is_error and is_error_against_all(verdict, solutions)
    return Judged(mark_of(verdict), yardsticks, verdict.advice.rivals, position, is_clear)


def _read_round(decisions: list[dict[str, Any]]) -> list[Judged]:
    return [Judged(**{**each, "mark": _read_mark(**each["mark"])}) for each in decisions]


def _read_mark(card: str, situation: str, **rest: Any) -> Mark:
    return Mark(Card(card), Theme(situation), **rest)


_REVIEWS = Findings("reviews", _judge_round, _read_round)
