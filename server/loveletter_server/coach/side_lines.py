"""`PlaySideLine`. The caller holds the whole line, so the server keeps nothing."""

from loveletter.coach.play.side_line import SideLine
from loveletter.policies.analysis import require_decision
from loveletter.policies.solutions import Solutions
from loveletter.records import write_record
from loveletter_server.coach.scenes import write_decision
from loveletter_server.errors import invalid
from loveletter_server.v1 import coach_pb2 as pb
from loveletter_server.wire.histories import from_record
from loveletter_server.wire.messages import blaming, read_move


def play_side_line(
    request: pb.PlaySideLineRequest, solutions: Solutions
) -> pb.PlaySideLineResponse:
    start = from_record(request.record_text).view
    with blaming("record_text"):
        require_decision(start)
    with blaming("steps"):
        line = SideLine.open(start, request.seed, request.steps)
    if request.HasField("move"):
        if (move := read_move(request.move, "move", line.view)) not in line.view.legal_moves:
            raise invalid("move", "that is not one of your legal moves")
        line = line.play(move, solutions)
    view = line.view
    return pb.PlaySideLineResponse(
        steps=line.steps, scene=write_decision(view), record_text=write_record(view)
    )
