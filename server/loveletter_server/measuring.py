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
from loveletter.rules import Card, Game
from loveletter_server.catalogue import write_bracket
from loveletter_server.messages import read_game, read_policy, read_set_up, write_cards
from loveletter_server.v1 import solver_pb2 as pb

_Response: TypeAlias = pb.ComputeExploitabilityResponse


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
    policy, game = read_policy(request.policy, "policy"), read_game(request.game, "game")
    face_up = read_set_up(game, request.face_up, "face_up") if request.face_up else None
    return Measurement(policy, game, face_up, tables)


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
