"""`RecommendMove`, from its request to its response."""

import functools
from collections.abc import Callable, Mapping

from loveletter.coach.advice.advising import Advice, AdvisedMove, advise
from loveletter.coach.advice.explanations import explain
from loveletter.coach.advice.warnings import warnings_of
from loveletter.policies.analysis import NoDecisionError
from loveletter.policies.solutions import Solutions
from loveletter.policies.stakes import score_matters
from loveletter.rules import Card, Move, View
from loveletter_server.errors import invalid
from loveletter_server.v1 import solver_pb2 as pb
from loveletter_server.wire.histories import read_history
from loveletter_server.wire.messages import CARD_NUMBERS, write_move
from loveletter_server.wire.options import RIVALS_NUMBERS, read_options, read_reputations

_ENGINES = {"exact": pb.ENGINE_EXACT, "sampled": pb.ENGINE_SAMPLED}
# Sampling leaves the rest of the caller's time for the answer to reach them.
SAMPLING_SHARE = 0.7


def recommend(
    request: pb.RecommendMoveRequest, solutions: Solutions, seconds: float
) -> pb.RecommendMoveResponse:
    """`seconds` is how long the caller will wait."""
    options = read_options(request)
    view, notes, field = read_history(request)
    seed = request.seed if request.HasField("seed") else None
    try:
        advice = advise(
            view,
            solutions=solutions,
            seed=seed,
            seconds=SAMPLING_SHARE * seconds,
            reputations=read_reputations(request.reputations),
            **options,
        )
    except NoDecisionError as error:
        raise invalid(field, str(error)) from None
    response = write_advice(advice, view, notes)
    if request.explain:
        response.explanation = explain(view, advice).text
    return response


def write_advice(
    advice: Advice, view: View, notes: tuple[str, ...] = ()
) -> pb.RecommendMoveResponse:
    response = pb.RecommendMoveResponse(
        off_path=advice.off_path,
        coarse=advice.coarse,
        engine=_ENGINES[advice.engine],
        table_digest=advice.table_digest,
        notes=notes + advice.notes,
        rivals=RIVALS_NUMBERS[advice.rivals],
        searched=advice.searched,
        certified=advice.certified,
        cut_short=advice.cut_short,
        score_matters=score_matters(view),
        warnings=warnings_of(advice, notes),
    )
    for each in advice.moves:
        written = write_advised_move(each, response.moves.add)
        if each is advice.recommended:
            response.recommended.CopyFrom(written)
    for name, chances in advice.beliefs.items():
        seat = view.names.index(name)
        _fill(response.beliefs.add(seat=seat, name=name), chances)
        _fill(response.counting_odds.add(seat=seat, name=name), advice.counting_odds[name])
    return response


def write_advised_move(
    advised: AdvisedMove, make: Callable[..., pb.MoveAdvice] = pb.MoveAdvice
) -> pb.MoveAdvice:
    """A repeated field's `add` as `make` saves a copy."""
    return make(
        move=_move(advised.move),
        text=advised.text,
        probability=advised.probability,
        win=advised.win,
        loss_pp=advised.loss_pp,
        standard_error_pp=advised.standard_error_pp,
        match_win=advised.match_win,
    )


@functools.cache
def _move(move: Move) -> pb.Move:
    """There are a few thousand legal moves in all, and `add` copies what it is given."""
    return write_move(move)


def _fill(odds: pb.RivalOdds, chances: Mapping[Card, float]) -> None:
    add = odds.cards.add
    for card, chance in chances.items():
        add(card=CARD_NUMBERS[card], probability=chance)
