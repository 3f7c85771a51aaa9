"""`ChooseMove`, from its request to its response."""

import random

from loveletter.evaluation.adapting import FromTables
from loveletter.policies import bots
from loveletter.policies.analysis import NoDecisionError, require_decision
from loveletter.policies.protocols import ask
from loveletter.policies.solutions import Solutions
from loveletter.records import event_text
from loveletter.rules import View
from loveletter_server.errors import invalid
from loveletter_server.v1 import solver_pb2 as pb
from loveletter_server.wire.histories import read_history
from loveletter_server.wire.messages import write_move
from loveletter_server.wire.options import read_rivals

_BOTS = {number: name.removeprefix("POLICY_").lower() for name, number in pb.Policy.items()}
_BOTS[pb.POLICY_UNSPECIFIED] = "table"


def choose(request: pb.ChooseMoveRequest, solutions: Solutions) -> pb.ChooseMoveResponse:
    if (name := _BOTS.get(request.policy)) is None:
        raise invalid("policy", f"there is no policy {request.policy}")
    rivals = read_rivals(request.rivals)
    if name != "advisor" and request.HasField("view"):
        request.view.ClearField("earlier")  # Reading them would be most of the work.
    view, notes, field = read_history(request)
    try:
        require_decision(view)
    except NoDecisionError as error:
        raise invalid(field, str(error)) from None
    mix = ask(bots.BY_NAME.get(name) or FromTables(name, solutions, rivals), view)
    options = [
        pb.ChooseMoveResponse.Option(
            move=write_move(move), text=move.text(view.names), probability=mix[move]
        )
        for move in sorted(mix, key=lambda move: -mix[move])
    ]
    dice = _dice(request.seed, view) if request.HasField("seed") else random
    (drawn,) = dice.choices(options, [option.probability for option in options])
    return pb.ChooseMoveResponse(move=drawn.move, text=drawn.text, mix=options, notes=notes)


def _dice(seed: int, view: View) -> random.Random:
    """The view is part of the seed, so that one seed does not tie a bot's choices together."""
    lines = [event_text(event, view.names) for event in view.events()]
    return random.Random(f"{seed} {view.tokens} {' '.join(view.face_up)} {lines}")
