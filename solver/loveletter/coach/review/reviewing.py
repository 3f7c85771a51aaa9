"""Every decision of some records judged, and each player's play summed up."""

import functools
import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from loveletter._cancelling import check_cancelled
from loveletter.coach.advice.verdicts import Grade, Verdict, judge
from loveletter.coach.review.habits import Leak, Predictability, leaks_in, predictability_of
from loveletter.coach.wording import counted
from loveletter.engines.analysis import NoDecisionError, RankedBy, Rivals, checked_effort
from loveletter.engines.container import TableError
from loveletter.engines.solutions import Solutions, default_solutions
from loveletter.engines.store import NoTableError
from loveletter.errors import LoveLetterError
from loveletter.records import Decision, Record, RecordError
from loveletter.rules import RoundLog, Seat, View


class ReviewedDecision(NamedTuple):
    source: str
    """The name of its record."""
    round: int
    """From 1, within the record."""
    line: int
    verdict: Verdict

    @property
    def player(self) -> str:
        return self.verdict.view.name

    @property
    def place(self) -> str:
        within = f"round {self.round}, line {self.line}"
        return f"{self.source}, {within}" if self.source else within


class ReviewedRound(NamedTuple):
    source: str
    number: int
    log: RoundLog
    decisions: tuple[ReviewedDecision, ...]
    seats: frozenset[Seat]
    """Those under review."""


class ResultSplit(NamedTuple):
    """A result and its three parts, summed over finished rounds. 100 pp is one token."""

    result_pp: float
    """The player's tokens, less the table's mean."""
    skill_pp: float
    """What their own moves gained against the advice. It is seldom above 0."""
    gifts_pp: float
    """Their share of what rivals' moves lost, as far as those were judged."""
    luck_pp: float
    """The rest: the cards, who started, and any moves that were not judged."""


@dataclass(frozen=True)
class PlayerReview:
    name: str
    decisions: int
    """Those that were not forced."""
    mean_loss_pp: float
    """Over those decisions."""
    standard_error_pp: float | None
    """Of that mean, from the sampling of its values, if any were sampled."""
    grades: Mapping[Grade, int]
    rounds: int
    """Those that were finished."""
    split: ResultSplit
    leaks: tuple[Leak, ...]
    predictability: Predictability | None


@dataclass(frozen=True)
class Review:
    rounds: tuple[ReviewedRound, ...]
    players: tuple[PlayerReview, ...]
    """One name is one player, in every record."""
    notes: tuple[str, ...]
    """What was assumed or left out."""

    @property
    def decisions(self) -> tuple[ReviewedDecision, ...]:
        """In the order of play."""
        return tuple(decision for round in self.rounds for decision in round.decisions)

    @property
    def mistakes(self) -> tuple[ReviewedDecision, ...]:
        """The inaccuracies, mistakes and blunders, biggest first."""
        errors = (each for each in self.decisions if each.verdict.grade.is_error)
        return tuple(sorted(errors, key=lambda each: -each.verdict.loss_pp))

    @property
    def rivals(self) -> tuple[Rivals, ...]:
        """Whom the values assume. By default that can differ from one game to another."""
        return tuple(dict.fromkeys(each.verdict.advice.rivals for each in self.decisions))

    @property
    def ranked_by(self) -> tuple[RankedBy, ...]:
        """What the values count. That changes with the score."""
        return tuple(dict.fromkeys(each.verdict.advice.ranked_by for each in self.decisions))

    @property
    def is_sampled(self) -> bool:
        return any(each.verdict.advice.engine == "sampled" for each in self.decisions)


def review(
    records: Record | Mapping[str, Record],
    *,
    player: str | None = None,
    from_round: int = 1,
    solutions: Solutions | None = None,
    seconds: float | None = None,
    progress: Callable[[int, int], None] | None = None,
    rivals: str | None = None,
    search: bool | None = None,
    until: Callable[[ReviewedDecision], bool] = lambda decision: False,
    effort: float = 1.0,
) -> Review:
    """Judges `player`, or else everyone whose cards are given, in one record or several by name.

    Each record is taken `from_round` on. `seconds` limits the sampling of the whole review.
    `progress` is given the decisions done and their number, and may raise to cancel. `rivals`,
    `search` and `effort` are as for `judge`. `until` is given each decision as it is judged, and
    may answer that the review is to end there. Decisions left out so, or that cannot be judged, are
    in the notes.
    """
    checked_effort(effort)
    notes: list[str] = []
    chosen = _chosen({"": records} if isinstance(records, Record) else records, player, notes)
    work = [
        item
        for each in chosen
        for item in _work_in(each, from_round, notes, solutions or default_solutions())
    ]
    if not work:
        raise NoDecisionError(
            "there is no move to review: a record must give a player's cards, as in "
            "'Ann holds Baron' and 'Ann draws Guard', and then a move of theirs"
        )
    # A set-up's decisions are judged together, so that its table is loaded once.
    work.sort(key=lambda item: item.view.face_up)
    deadline = None if seconds is None else time.monotonic() + seconds
    judged: defaultdict[tuple[str, int], list[ReviewedDecision]] = defaultdict(list)
    judged_as_asked = functools.partial(
        judge, solutions=solutions, rivals=rivals, search=search, effort=effort
    )
    faults: list[LoveLetterError] = []
    for done, (source, decision, view) in enumerate(work):
        check_cancelled()
        share = None if deadline is None else (deadline - time.monotonic()) / (len(work) - done)
        number, is_last = decision.round_index + 1, False
        try:
            verdict = judged_as_asked(view, decision.move, seconds=share)
        except (TableError, NoTableError):
            raise  # These are no fault of the decision's.
        except LoveLetterError as error:
            faults.append(error)
            notes.append(_not_judged(source, decision, str(error)))
        else:
            reviewed = ReviewedDecision(source, number, decision.line, verdict)
            judged[source, number].append(reviewed)
            is_last = until(reviewed)
        if progress:
            progress(done + 1, len(work))
        if is_last and (left := len(work) - done - 1):
            notes.append(f"time ran out with {left:,} of {len(work):,} decisions not judged")
            break
    if not judged:
        raise faults[0]
    rounds = tuple(
        ReviewedRound(source, number, log, tuple(judged[source, number]), log.followed & seats)
        for source, record, seats in chosen
        for number, log in enumerate(record.rounds, 1)
        if number >= from_round
    )
    if rushed := sum(d.verdict.advice.cut_short for each in judged.values() for d in each):
        notes.append(f"the deadline cut the sampling short in {counted(rushed, 'decision')}")
    return Review(rounds, _players(rounds), tuple(notes))


class _Chosen(NamedTuple):
    source: str
    record: Record
    seats: frozenset[Seat]


class _Work(NamedTuple):
    source: str
    decision: Decision
    view: View


def _chosen(records: Mapping[str, Record], player: str | None, notes: list[str]) -> list[_Chosen]:
    chosen, refusal = [], None
    for source, record in records.items():
        try:
            seats = range(record.game.players) if player is None else [record.seat(player)]
            chosen.append(_Chosen(source, record, frozenset(seats)))
        except RecordError as error:
            refusal = error
            notes.append(f"{source}: left out, as {player} is not in it")
    if refusal and not chosen:
        raise refusal
    return chosen


def _work_in(
    chosen: _Chosen, from_round: int, notes: list[str], solutions: Solutions
) -> list[_Work]:
    check_cancelled()
    source, record, seats = chosen
    prefix, logs, work = f"{source}, " if source else "", record.rounds, []
    notes += [f"{prefix}{note}" for note in (*solutions.coverage(record.game).notes, *record.notes)]
    for decision in record.decisions:
        index = decision.round_index
        if index + 1 < from_round or decision.seat not in seats & logs[index].followed:
            continue
        view = decision.view
        if view and decision.move in view.legal_moves:
            work.append(_Work(source, decision, view))
        else:
            gap = (
                "its guess is forgotten" if view else f"{decision.player}'s cards are not all given"
            )
            notes.append(_not_judged(source, decision, gap))
    return work


def _not_judged(source: str, decision: Decision, cause: str) -> str:
    return f"{source}{', ' if source else ''}line {decision.line}: not judged, as {cause}"


def _players(rounds: tuple[ReviewedRound, ...]) -> tuple[PlayerReview, ...]:
    seatings: defaultdict[str, list[tuple[ReviewedRound, Seat]]] = defaultdict(list)
    for round in rounds:
        for seat in sorted(round.seats):
            seatings[round.log.names[seat].casefold()].append((round, seat))
    return tuple(map(_player, seatings.values()))


def _player(seatings: list[tuple[ReviewedRound, Seat]]) -> PlayerReview:
    verdicts = [
        decision.verdict
        for round, seat in seatings
        for decision in round.decisions
        if decision.verdict.view.seat == seat
    ]
    chosen = [verdict for verdict in verdicts if verdict.grade is not Grade.FORCED]
    errors = [each.loss_error_pp or 0.0 for each in chosen if each.advice.engine == "sampled"]
    grades = Counter(verdict.grade for verdict in verdicts)
    splits = [split_of(round, seat) for round, seat in seatings if round.log.winners]
    first, seat = seatings[0]
    return PlayerReview(
        name=first.log.names[seat],
        decisions=len(chosen),
        mean_loss_pp=sum(verdict.loss_pp for verdict in chosen) / max(1, len(chosen)),
        standard_error_pp=math.hypot(*errors) / len(chosen) if errors else None,
        grades={grade: grades[grade] for grade in Grade},
        rounds=len(splits),
        split=ResultSplit(*map(sum, zip(ResultSplit(0.0, 0.0, 0.0, 0.0), *splits, strict=True))),
        leaks=leaks_in(verdicts),
        predictability=predictability_of(verdicts),
    )


def split_of(round: ReviewedRound, seat: Seat) -> ResultSplit:
    """Of one finished round."""
    log = round.log
    won = [after - before for after, before in zip(log.tokens_after, log.tokens, strict=True)]
    gains = [0.0] * len(won)
    for decision in round.decisions:
        gains[decision.verdict.view.seat] += decision.verdict.gain_pp
    result = 100 * (won[seat] - sum(won) / len(won))
    gifts = (gains[seat] - sum(gains)) / (len(won) - 1)
    return ResultSplit(result, gains[seat], gifts, result - gains[seat] - gifts)
