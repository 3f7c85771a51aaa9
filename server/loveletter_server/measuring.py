"""`ComputeExploitability`, as a job."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from loveletter.evaluation.exploitability import (
    Exploitability,
    PolicyName,
    Progress,
    exploitability,
)
from loveletter.policies.solutions import Solutions
from loveletter.rules import Card, Game, RoundLog
from loveletter_server.catalogue import write_bracket
from loveletter_server.errors import invalid
from loveletter_server.messages import blaming, read_cards, read_game, write_cards
from loveletter_server.v1 import solver_pb2 as pb

_Response: TypeAlias = pb.ComputeExploitabilityResponse

_POLICIES: dict[int, PolicyName] = {
    pb.POLICY_UNSPECIFIED: "table",
    pb.POLICY_TABLE: "table",
    pb.POLICY_UNIFORM: "uniform",
    pb.POLICY_COUNTING: "counting",
}


@dataclass(frozen=True)
class Measurement:
    policy: PolicyName
    game: Game
    face_up: tuple[Card, ...] | None
    tables: Path | None

    def __call__(self, send: Callable[[bytes], None]) -> None:
        last_percent = 0

        def report(progress: Progress) -> None:
            nonlocal last_percent
            if (percent := int(100 * progress.done / progress.total)) > last_percent:
                last_percent = percent
                send(write_progress(percent / 100).SerializeToString())

        solutions = Solutions(self.tables)
        found = exploitability(
            self.policy, self.game, face_up=self.face_up, solutions=solutions, progress=report
        )
        send(_write_result(found).SerializeToString())


def read_measurement(request: pb.ComputeExploitabilityRequest, tables: Path | None) -> Measurement:
    if request.policy not in _POLICIES:
        raise invalid("policy", f"there is no policy {request.policy}")
    game, face_up = read_game(request.game, "game"), None
    if request.face_up:
        with blaming("face_up"):
            face_up = RoundLog(game, face_up=read_cards(request.face_up, "face_up")).face_up
    return Measurement(_POLICIES[request.policy], game, face_up, tables)


def write_progress(fraction: float, *, queued: bool = False) -> _Response:
    return _Response(progress=_Response.Progress(queued=queued, fraction=fraction))


def _write_result(found: Exploitability) -> _Response:
    certificate = pb.Certificate(
        exploitability_pp=found.exploitability_pp,
        exact=found.exact,
        lower=found.lower,
        upper=found.upper,
        standard_error_pp=found.standard_error_pp,
    )
    set_ups = [
        _Response.SetUp(
            face_up=write_cards(each.face_up),
            probability=each.probability,
            certificate=write_bracket(each.certificate),
        )
        for each in found.set_ups
    ]
    leaks = [_Response.Leak(text=str(leak), gain_pp=leak.gain_pp) for leak in found.leaks]
    return _Response(result=_Response.Result(certificate=certificate, set_ups=set_ups, leaks=leaks))
