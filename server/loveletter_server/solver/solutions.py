"""`GetSolution` and `ComputeExploitability`: the games that are served, and how well."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from grpc import StatusCode

from loveletter.engines.catalogue import Catalogue, ExactEntry, SampledEntry
from loveletter.engines.exact import Bracket
from loveletter.engines.runner import Work, in_processes
from loveletter.engines.solutions import Solutions
from loveletter.evaluation.exploitability import (
    Exploitability,
    MeasuringProgress,
    PolicyName,
    exploitability,
)
from loveletter.rules import Card, Game
from loveletter_server.errors import ServiceError
from loveletter_server.runtime.gate import Caller
from loveletter_server.runtime.settings import Limits
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import (
    read_game,
    read_policy,
    read_set_up,
    write_cards,
    write_game,
)

# --- The games that are served, as `GetSolution` describes them.


def write_catalogue(catalogue: Catalogue) -> dict[Game, solver_pb2.GetSolutionResponse]:
    exact = {entry.game: _exact(entry) for entry in catalogue.exact}
    whole = {entry.game for entry in catalogue.exact if entry.certificate}
    return exact | {it.game: _sampled(it) for it in catalogue.sampled if it.game not in whole}


def _write_bracket(bracket: Bracket, exact: bool) -> solver_pb2.Certificate:
    lower, upper = bracket
    return solver_pb2.Certificate(
        exploitability_pp=bracket.exploitability_pp,
        exact=exact,
        is_upper_bound=not exact,
        lower=lower,
        upper=upper,
    )


def _exact(entry: ExactEntry) -> solver_pb2.GetSolutionResponse:
    solution = solver_pb2.Solution(
        game=write_game(entry.game),
        engine=solver_pb2.ENGINE_EXACT,
        certificate=_write_bracket(entry.certificate, entry.exact) if entry.certificate else None,
        complete=entry.certificate is not None,
    )
    tables = [
        solver_pb2.Table(
            face_up=write_cards(set_up.face_up),
            probability=set_up.probability,
            certificate=_write_bracket(set_up.certificate, set_up.exact),
            digest=set_up.digest,
        )
        for set_up in entry.set_ups
    ]
    return solver_pb2.GetSolutionResponse(solution=solution, tables=tables)


def _sampled(entry: SampledEntry) -> solver_pb2.GetSolutionResponse:
    solution = solver_pb2.Solution(
        game=write_game(entry.game), engine=solver_pb2.ENGINE_SAMPLED, complete=True
    )
    table = solver_pb2.Table(probability=1, digest=entry.digest)
    return solver_pb2.GetSolutionResponse(solution=solution, tables=[table])


# --- `ComputeExploitability`, as a job.

_Response: TypeAlias = solver_pb2.ComputeExploitabilityResponse

_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Measurement:
    policy: PolicyName
    game: Game
    face_up: tuple[Card, ...] | None
    tables: Path | None

    def __call__(self, send: Callable[[bytes], None]) -> None:
        last_percent = 0

        def report(progress: MeasuringProgress) -> None:
            nonlocal last_percent
            if (percent := int(100 * progress.done / progress.total)) > last_percent:
                last_percent = percent
                send(_write_progress(percent / 100).SerializeToString())

        solutions = Solutions(self.tables)
        found = exploitability(
            self.policy, self.game, face_up=self.face_up, solutions=solutions, progress=report
        )
        send(_write_result(found).SerializeToString())


def read_measurement(
    request: solver_pb2.ComputeExploitabilityRequest, tables: Path | None
) -> Measurement:
    policy, game = read_policy(request.policy, "policy"), read_game(request.game, "game")
    face_up = read_set_up(game, request.face_up, "face_up") if request.face_up else None
    return Measurement(policy, game, face_up, tables)


class JobQueue:
    """First come, first served. The gate bounds its length.

    Each job has a process of its own, which shares no interpreter lock with advice, can be stopped
    at any instant, and takes its memory with it.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits, self._tickets = limits, list[object]()

    def run(self, job: Work, caller: Caller) -> Iterator[_Response]:
        self._tickets.append(ticket := object())
        try:
            if not self._has_turn(ticket):
                yield _write_progress(0, queued=True)
            while not self._has_turn(ticket):
                time.sleep(_POLL_SECONDS)
                caller.require_waiting()
            yield _write_progress(0)
            yield from self._updates(job, caller)
        finally:
            self._tickets.remove(ticket)

    def _has_turn(self, ticket: object) -> bool:
        return ticket in self._tickets[: self._limits.jobs]

    def _updates(self, job: Work, caller: Caller) -> Iterator[_Response]:
        seconds, started = self._limits.job_seconds, time.monotonic()

        def check() -> None:
            if time.monotonic() > started + seconds:
                message = f"this server gives a job {seconds} seconds"
                raise ServiceError(StatusCode.DEADLINE_EXCEEDED, message)
            caller.require_waiting()

        with in_processes([job], in_background=True, check=check) as (updates,):
            yield from map(_Response.FromString, updates)


def _write_progress(fraction: float, *, queued: bool = False) -> _Response:
    return _Response(progress=_Response.Progress(queued=queued, fraction=fraction))


def _write_result(found: Exploitability) -> _Response:
    certificate = solver_pb2.Certificate(
        exploitability_pp=found.exploitability_pp,
        exact=found.exact,
        is_upper_bound=found.is_upper_bound,
        lower=found.lower,
        upper=found.upper,
        standard_error_pp=found.standard_error_pp,
    )
    set_ups = [
        _Response.SetUp(
            face_up=write_cards(each.face_up),
            probability=each.probability,
            certificate=_write_bracket(each.certificate, each.exact),
        )
        for each in found.set_ups
    ]
    leaks = [_Response.Leak(text=str(leak), gain_pp=leak.gain_pp) for leak in found.leaks]
    result = _Response.Result(
        certificate=certificate, set_ups=set_ups, leaks=leaks, warnings=found.warnings
    )
    return _Response(result=result)
