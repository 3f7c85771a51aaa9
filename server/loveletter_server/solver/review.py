"""`ReviewGame`, from its request to its response."""

import time
from collections.abc import Sequence

from grpc import StatusCode

from loveletter._cancelling import check_cancelled
from loveletter.coach.advice.verdicts import Grade, Verdict
from loveletter.coach.review.habits import Lean
from loveletter.coach.review.reviewing import PlayerReview, Review, ReviewedDecision, review
from loveletter.engines.analysis import NoDecisionError
from loveletter.engines.solutions import Solutions
from loveletter.records import Record, RecordError, read_record
from loveletter.rules import Plays, Returns
from loveletter_server.errors import ServiceError, invalid
from loveletter_server.runtime.gate import Caller
from loveletter_server.solver.advice import SAMPLING_SHARE, write_advice, write_advised_move
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import (
    CARD_NUMBERS,
    blaming,
    write_awards,
    write_cards,
    write_view,
)
from loveletter_server.wire.requests import (
    RANKED_BY_NUMBERS,
    RIVALS_NUMBERS,
    as_record,
    read_effort,
    read_options,
    write_rivals,
)

MAX_RECORDS = 200
MAX_MOVES = 2000
MAX_NAME_LENGTH = 200
_SAMPLING_SECONDS = 80  # for a caller with no deadline. Past it, decisions say `cut_short`.
_READING_SHARE = 0.55  # of the time left. Working out each player's views takes half as long again.
_CLOSING_SHARE, _LONG_SECONDS = 0.2, 30  # of a deadline up to so long, for summing up and sending


def review_records(
    request: solver_pb2.ReviewGameRequest, solutions: Solutions, caller: Caller
) -> solver_pb2.ReviewGameResponse:
    """If time runs out, the answer is the part that is done."""
    reserve = _CLOSING_SHARE * min(_LONG_SECONDS, caller.seconds_left)
    written: dict[int, solver_pb2.ReviewedDecision] = {}
    left_out = 0

    def count(done: int, total: int) -> None:
        nonlocal left_out
        left_out = total - done
        caller.require_waiting()

    def write(decision: ReviewedDecision) -> bool:
        """Explanations take time too, so they are not left to the end."""
        written[id(decision)] = _write_decision(decision, request.detailed)
        return caller.seconds_left < reserve

    effort, capped = read_effort(request)
    options, records = read_options(request), _read_records(request.records, caller)
    if request.from_round > (most := max(len(record.rounds) for record in records.values())):
        raise invalid("from_round", f"no record goes past round {most}")
    try:
        found = review(
            records,
            player=request.player or None,
            from_round=request.from_round or 1,
            solutions=solutions,
            seconds=min(_SAMPLING_SECONDS, SAMPLING_SHARE * caller.seconds_left),
            progress=count,
            until=write,
            effort=effort,
            **options,
        )
    except RecordError as error:
        raise invalid("player", error.cause) from None
    except NoDecisionError as error:
        raise invalid("records", str(error)) from None
    response = _write_summary(found)
    response.notes.extend(capped)
    response.decisions.extend(written[id(each)] for each in found.decisions)
    response.cut_short |= left_out > 0
    return response


def _write_summary(found: Review) -> solver_pb2.ReviewGameResponse:
    decisions = found.decisions
    places = {each.place: place for place, each in enumerate(decisions)}
    return solver_pb2.ReviewGameResponse(
        mistakes=[places[each.place] for each in found.mistakes],
        players=map(_write_player, found.players),
        rounds=[
            solver_pb2.ReviewedRound(
                record=source,
                number=number,
                names=log.names,
                winners=log.winners,
                has_result=log.has_result,
                awards=write_awards(log.awards),
            )
            for source, number, log, _, _ in found.rounds
        ],
        notes=found.notes,
        rivals=[RIVALS_NUMBERS[model] for model in found.rivals],
        cut_short=any(each.verdict.advice.cut_short for each in decisions),
    )


def _read_records(
    messages: Sequence[solver_pb2.ReviewGameRequest.Record], caller: Caller
) -> dict[str, Record]:
    if not 0 < len(messages) <= MAX_RECORDS:
        raise invalid("records", f"a review has 1 to {MAX_RECORDS} records, not {len(messages)}")
    records: dict[str, Record] = {}
    moves, pace = 0, _Pace(sum(message.ByteSize() for message in messages))
    for index, message in enumerate(messages):
        check_cancelled()
        path = f"records[{index}]"
        name = message.name or (f"record {index + 1}" if len(messages) > 1 else "")
        if len(name) > MAX_NAME_LENGTH:
            raise invalid(f"{path}.name", f"a name has at most {MAX_NAME_LENGTH} characters")
        if name in records:
            raise invalid(f"{path}.name", "two records have this name")
        records[name] = record = _read_record(message, path)
        moves += sum(isinstance(e, Plays | Returns) for log in record.rounds for e in log.events)
        if moves > MAX_MOVES:
            raise invalid(
                "records", f"a review has at most {MAX_MOVES:,} moves: send fewer records"
            )
        if pace.seconds_left_after(message.ByteSize()) > _READING_SHARE * caller.seconds_left:
            cause = "the deadline is too near to read so many records: allow more time"
            raise ServiceError(StatusCode.DEADLINE_EXCEEDED, cause)
    return records


def _read_record(message: solver_pb2.ReviewGameRequest.Record, path: str) -> Record:
    if not message.HasField("view"):
        with blaming(f"{path}.text"):
            return read_record(message.text)
    if message.text:
        raise invalid(path, "give either `text` or `view`, not both")
    return as_record(message.view, f"{path}.view")


def _write_decision(decision: ReviewedDecision, detailed: bool) -> solver_pb2.ReviewedDecision:
    written = write_verdict(decision.verdict, detailed=detailed)
    written.record, written.round, written.line = decision.source, decision.round, decision.line
    return written


def write_verdict(
    verdict: Verdict, notes: tuple[str, ...] = (), *, detailed: bool = True
) -> solver_pb2.ReviewedDecision:
    """`notes` are those of the record that the decision is in."""
    view, advice = verdict.view, verdict.advice
    return solver_pb2.ReviewedDecision(
        seat=view.seat,
        player=view.name,
        hand=write_cards(view.hand),
        played=write_advised_move(verdict.played),
        recommended=write_advised_move(verdict.recommended),
        grade=solver_pb2.Grade.Value(f"GRADE_{verdict.grade.name}"),
        doubt_pp=verdict.doubt_pp,
        win_before=verdict.win_before,
        explanation=verdict.explanation.text,
        view=write_view(view) if detailed else None,
        advice=write_advice(advice, view, notes, verdict.explanation) if detailed else None,
        rivals=RIVALS_NUMBERS[advice.rivals],
        searched=advice.searched,
        certified=advice.certified,
        cut_short=advice.cut_short,
        sound_against=write_rivals(verdict.sound_against),
        loss_error_pp=verdict.loss_error_pp,
        ranked_by=RANKED_BY_NUMBERS[advice.ranked_by],
        ranking=advice.ranking,
        effort=advice.effort,
    )


def _write_player(player: PlayerReview) -> solver_pb2.PlayerReview:
    written = solver_pb2.PlayerReview(
        name=player.name,
        decisions=player.decisions,
        mean_loss_pp=player.mean_loss_pp,
        standard_error_pp=player.standard_error_pp,
        inaccuracies=player.grades[Grade.INACCURACY],
        mistakes=player.grades[Grade.MISTAKE],
        blunders=player.grades[Grade.BLUNDER],
        rounds=player.rounds,
        split=solver_pb2.PlayerReview.Split(**player.split._asdict()),
    )
    for leak in player.leaks:
        situation = solver_pb2.Situation.Value(f"SITUATION_{leak.situation.name}")
        numbers = {"card": CARD_NUMBERS[leak.card], "situation": situation}
        written.leaks.add(**leak._asdict() | numbers)
    if player.predictability:
        written.likeliest.CopyFrom(_write_lean(player.predictability.likeliest))
        written.habits.extend(map(_write_lean, player.predictability.habits))
    return written


def _write_lean(lean: Lean) -> solver_pb2.PlayerReview.Lean:
    return solver_pb2.PlayerReview.Lean(**lean._asdict())


# --- Telling early that the records cannot be read in time.

_SECONDS_TO_TELL = 0.05


class _Pace:
    """It goes by this thread's processor time, so waiting for a turn does not count as work."""

    def __init__(self, size: int) -> None:
        self._size, self._done, self._started = size, 0, time.thread_time()

    def seconds_left_after(self, part: int) -> float:
        """What the rest will take, now that this much more is done. 0 while it is early to say."""
        self._done += part
        spent = time.thread_time() - self._started
        if spent < _SECONDS_TO_TELL:
            return 0
        return spent * (self._size - self._done) / max(1, self._done)
