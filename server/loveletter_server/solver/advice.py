"""`RecommendMove` and `ChooseMove`, from their requests to their responses."""

import copy
import functools
import math
import random
from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate
from typing import cast

from loveletter.bots import built_in
from loveletter.coach.advice.advising import Advice, AdvisedMove, advise, warnings_of
from loveletter.coach.advice.explanations import Explanation, explain
from loveletter.engines.analysis import NoDecisionError
from loveletter.engines.solutions import Solutions
from loveletter.evaluation.policies import FromTables
from loveletter.records import event_text
from loveletter.rules import Card, Move, View
from loveletter_server.errors import invalid
from loveletter_server.runtime.gate import Caller
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import CARD_NUMBERS, write_move
from loveletter_server.wire.requests import (
    ENGINE_NUMBERS,
    MAX_EFFORT,
    RANKED_BY_NUMBERS,
    RIVALS_NUMBERS,
    read_decision,
    read_effort,
    read_history,
    read_options,
    read_reputations,
    read_rivals,
)

# --- `RecommendMove`, from its request to its response.

# Sampling leaves the rest of the caller's time for the answer to reach them.
SAMPLING_SHARE = 0.7


def recommend(
    request: solver_pb2.RecommendMoveRequest, solutions: Solutions, seconds: float
) -> solver_pb2.RecommendMoveResponse:
    """`seconds` is how long the caller will wait."""
    options, (effort, capped) = read_options(request), read_effort(request)
    view, notes, field = read_history(request)
    seed = request.seed if request.HasField("seed") else None
    try:
        advice = advise(
            view,
            solutions=solutions,
            seed=seed,
            seconds=SAMPLING_SHARE * seconds,
            reputations=read_reputations(request.reputations),
            effort=effort,
            **options,
        )
    except NoDecisionError as error:
        raise invalid(field, str(error)) from None
    explanation = explain(view, advice) if request.explain else None
    response = write_advice(advice, view, notes + capped, explanation)
    if explanation:
        response.explanation = explanation.text
    return response


def recommend_by_stages(
    request: solver_pb2.RecommendMoveRequest, solutions: Solutions, caller: Caller
) -> Iterator[solver_pb2.StreamAdviceResponse]:
    """The earlier stages add a third to the work. There are none where nothing is sampled."""
    effort, _ = read_effort(request)
    stages = [effort / 4**step for step in range(int(math.log(effort, 4)), 0, -1)]
    quicker = copy.deepcopy(request)
    for stage, done in zip(stages, accumulate(stages), strict=True):
        quicker.effort = stage
        advice = recommend(quicker, solutions, caller.seconds_left)
        if advice.effort >= effort or not any(move.standard_error_pp for move in advice.moves):
            break
        yield solver_pb2.StreamAdviceResponse(progress=done / (sum(stages) + effort), advice=advice)
    advice = recommend(request, solutions, caller.seconds_left)
    yield solver_pb2.StreamAdviceResponse(progress=1, advice=advice)


def write_advice(
    advice: Advice, view: View, notes: tuple[str, ...] = (), explanation: Explanation | None = None
) -> solver_pb2.RecommendMoveResponse:
    response = solver_pb2.RecommendMoveResponse(
        off_path=advice.off_path,
        coarse=advice.coarse,
        engine=ENGINE_NUMBERS[advice.engine],
        table_digest=advice.table_digest,
        notes=notes + advice.notes,
        rivals=RIVALS_NUMBERS[advice.rivals],
        searched=advice.searched,
        certified=advice.certified,
        cut_short=advice.cut_short,
        score_matters=advice.ranked_by == "match",
        warnings=warnings_of(advice, notes),
        ranked_by=RANKED_BY_NUMBERS[advice.ranked_by],
        ranking=advice.ranking,
        effort=advice.effort,
        max_effort=MAX_EFFORT,
        toss_up=advice.toss_up,
    )
    if explanation:
        response.explained.extend(map(advice.moves.index, explanation.moves))
        for kind in explanation.kinds:
            response.kinds.add(text=kind.text, probability=kind.probability)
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
    advised: AdvisedMove, make: Callable[..., solver_pb2.MoveAdvice] = solver_pb2.MoveAdvice
) -> solver_pb2.MoveAdvice:
    """A repeated field's `add` as `make` saves a copy."""
    return make(
        move=_move(advised.move),
        text=advised.text,
        probability=advised.probability,
        win=advised.win,
        loss_pp=advised.loss_pp,
        standard_error_pp=advised.standard_error_pp,
        match_win=advised.match_win,
        value_pp=advised.value_pp,
        loss_error_pp=advised.loss_error_pp,
        card_tokens=advised.card_tokens,
        rivals_card_tokens=advised.rivals_card_tokens,
        out_soon=advised.out_soon,
    )


@functools.cache
def _move(move: Move) -> solver_pb2.Move:
    """There are a few thousand legal moves in all, and `add` copies what it is given."""
    return write_move(move)


def _fill(odds: solver_pb2.RivalOdds, chances: Mapping[Card, float]) -> None:
    add = odds.cards.add
    for card, chance in chances.items():
        add(card=CARD_NUMBERS[card], probability=chance)


# --- `ChooseMove`, from its request to its response.

_BOTS = {number: name.removeprefix("POLICY_").lower() for name, number in solver_pb2.Policy.items()}
_BOTS[solver_pb2.POLICY_UNSPECIFIED] = "table"


def choose(
    request: solver_pb2.ChooseMoveRequest, solutions: Solutions
) -> solver_pb2.ChooseMoveResponse:
    if (name := _BOTS.get(request.policy)) is None:
        raise invalid("policy", f"there is no policy {request.policy}")
    rivals = read_rivals(request.rivals)
    if name != "advisor" and request.HasField("view"):
        request.view.ClearField("earlier")  # Reading them would be most of the work.
    view, notes, _ = read_decision(request)
    bot = built_in.BY_NAME.get(name) or FromTables(name, solutions, rivals).in_game(view.game)
    mix = sorted(cast(dict[Move, float], bot.choose(view)).items(), key=lambda each: -each[1])
    response = solver_pb2.ChooseMoveResponse(notes=notes)
    for move, share in mix:
        response.mix.add(move=_move(move), text=move.text(view.names), probability=share)
    dice = _dice(request.seed, view) if request.HasField("seed") else random
    (drawn,) = dice.choices(response.mix, [share for _, share in mix])
    response.move.CopyFrom(drawn.move)
    response.text = drawn.text
    return response


def _dice(seed: int, view: View) -> random.Random:
    """The view is part of the seed, so that one seed does not tie a bot's choices together."""
    lines = [event_text(event, view.names) for event in view.events()]
    return random.Random(f"{seed} {view.tokens} {' '.join(view.face_up)} {lines}")
