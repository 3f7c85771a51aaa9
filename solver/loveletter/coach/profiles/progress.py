"""How well a person plays: their decisions judged once and kept, summed up, and set as drills."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from loveletter._cancelling import check_cancelled
from loveletter.bots import built_in
from loveletter.bots.protocols import Policy, ask
from loveletter.coach.advice.themes import Theme
from loveletter.coach.advice.verdicts import Verdict, judge
from loveletter.coach.drills import DrillProgress, is_error_against_all
from loveletter.coach.profiles.findings import Findings, Gathered
from loveletter.coach.profiles.folders import Profile
from loveletter.coach.profiles.games import SavedGame, SavedGames
from loveletter.coach.review.habits import Leak, Mark, leaks_among, mark_of
from loveletter.engines.solutions import Solutions
from loveletter.records import read_record, write_record
from loveletter.rules import Card, View

# --- A person's own decisions, judged once and kept.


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
        "uniform": built_in.uniform,
        "counting": built_in.counting,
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


# --- How well a person plays, over time and beside three bots, and what costs them most.

PLAYERS = ("you", "solver", "counting", "uniform")
_MOST_PERIODS, _LEAST_ROUNDS = 8, 10
_LEAKS = 3

_Round = tuple[SavedGame, list[Judged]]


class Mean(NamedTuple):
    """A mean loss a decision."""

    loss_pp: float
    standard_error_pp: float | None
    """From how much rounds differ, so there is none for a single round."""


class Period(NamedTuple):
    start: float
    end: float
    """When its first and last games were last saved, in seconds since 1970."""
    rounds: int
    decisions: int
    means: dict[str, Mean]
    """For each of `PLAYERS`, all at the person's own decisions."""


class Standing(NamedTuple):
    total: Period | None
    periods: list[Period]
    """Runs of about as many rounds each, oldest first."""
    leaks: tuple[Leak, ...]
    """The three that cost most."""


def standing_of(reviews: Gathered[list[Judged]]) -> Standing:
    rounds = [(game, judged) for game, judged in reviews.rounds if judged]
    if not rounds:
        return Standing(None, [], ())
    count = max(1, min(_MOST_PERIODS, len(rounds) // _LEAST_ROUNDS))
    cuts = [len(rounds) * part // count for part in range(count + 1)]
    periods = [_period(rounds[start:end]) for start, end in itertools.pairwise(cuts)]
    return Standing(_period(rounds), periods, worst_leaks(reviews))


def worst_leaks(reviews: Gathered[list[Judged]]) -> tuple[Leak, ...]:
    return leaks_among(each.mark for _, judged in reviews.rounds for each in judged)[:_LEAKS]


def _period(rounds: Sequence[_Round]) -> Period:
    means = {
        player: _mean([[_loss(each, player) for each in judged] for _, judged in rounds])
        for player in PLAYERS
    }
    decisions = sum(len(judged) for _, judged in rounds)
    return Period(rounds[0][0].saved_at, rounds[-1][0].saved_at, len(rounds), decisions, means)


def _loss(judged: Judged, player: str) -> float:
    return judged.mark.loss_pp if player == "you" else judged.yardsticks[player]


def _mean(rounds: list[list[float]]) -> Mean:
    """Decisions within a round hang together, so rounds are the samples."""
    decisions, count = sum(map(len, rounds)), len(rounds)
    mean = sum(map(sum, rounds)) / decisions
    if count == 1:
        return Mean(mean, None)
    squares = sum((sum(losses) - mean * len(losses)) ** 2 for losses in rounds)
    return Mean(mean, math.sqrt(squares * count / (count - 1)) / decisions)


# --- Drills from a person's own games: all their mistakes, or those of one leak.

MINE = "mine"


class OwnDrill(NamedTuple):
    view: View
    rivals: str
    """Whom the review that found the error assumed."""


def theme_of(leak: Leak | Mark) -> str:
    return f"{MINE}:{leak.card.name.lower()}:{leak.situation}"


def own_themes(reviews: Gathered[list[Judged]]) -> dict[str, str]:
    """Each with its words."""
    leaks = worst_leaks(reviews)
    named = {theme_of(leak): f"my leak: {leak.card} {leak.situation.text}" for leak in leaks}
    return {MINE: "my mistakes", **named}


def is_own_theme(theme: str) -> bool:
    return theme.partition(":")[0] == MINE


def own_due(
    reviews: Gathered[list[Judged]], progress: DrillProgress, due: Iterable[View]
) -> list[View]:
    """Those that the person chose, or got wrong in a game. A stock drill is neither."""
    own = {each.position for _, judged in reviews.rounds for each in judged}
    return [view for view in due if progress.is_added(view) or write_record(view) in own]


def own_drills(
    reviews: Gathered[list[Judged]], theme: str, progress: DrillProgress
) -> Iterator[OwnDrill]:
    """Those never answered come first, the costliest leading. Then those answered longest ago.

    `MINE` has only what is an error whoever the rivals are. A leak has all its errors.
    """
    errors = {
        each.position: each
        for _, judged in reviews.rounds
        for each in judged
        if each.position and (each.is_clear if theme == MINE else theme_of(each.mark) == theme)
    }
    for position in sorted(errors, key=lambda p: (progress.recency(p), -errors[p].mark.loss_pp)):
        yield OwnDrill(read_record(position).view(), errors[position].rivals)
