"""What each method of `SolverService` does, whatever the transport: a message in, a message out."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from grpc import StatusCode

from loveletter.engines.catalogue import Catalogue
from loveletter.engines.solutions import Solutions
from loveletter.rules import Game
from loveletter_server.errors import ServiceError, invalid, write_error
from loveletter_server.runtime.gate import Caller, refusal
from loveletter_server.runtime.settings import Limits
from loveletter_server.solver.advice import choose, recommend, recommend_by_stages
from loveletter_server.solver.describing import describe
from loveletter_server.solver.review import review_records
from loveletter_server.solver.solutions import JobQueue, read_measurement, write_catalogue
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import read_game

_Item = TypeVar("_Item")


class Service:
    """Call it inside `Gate.admit`, which turns whatever it raises into a `ServiceError`."""

    def __init__(self, solutions: Solutions, tables: Path | None, limits: Limits) -> None:
        self._solutions = solutions
        self._tables = tables
        self._limits = limits
        self._jobs = JobQueue(limits)
        self._served: dict[Game, solver_pb2.GetSolutionResponse] = {}

    def offer(self, catalogue: Catalogue) -> None:
        self._served = write_catalogue(catalogue)

    def recommend_move(
        self, request: solver_pb2.RecommendMoveRequest, caller: Caller
    ) -> solver_pb2.RecommendMoveResponse:
        return recommend(request, self._solutions, caller.seconds_left)

    def stream_advice(
        self, request: solver_pb2.StreamAdviceRequest, caller: Caller
    ) -> Iterator[solver_pb2.StreamAdviceResponse]:
        return recommend_by_stages(request.request, self._solutions, caller)

    def batch_recommend_move(
        self, request: solver_pb2.BatchRecommendMoveRequest, caller: Caller
    ) -> solver_pb2.BatchRecommendMoveResponse:
        response = solver_pb2.BatchRecommendMoveResponse()
        for item, left in self._items(request.requests, caller):
            with _result_in(response) as result:
                result.advice.CopyFrom(recommend(item, self._solutions, caller.seconds_left / left))
        return response

    def choose_move(
        self, request: solver_pb2.ChooseMoveRequest, caller: Caller
    ) -> solver_pb2.ChooseMoveResponse:
        return choose(request, self._solutions)

    def batch_choose_move(
        self, request: solver_pb2.BatchChooseMoveRequest, caller: Caller
    ) -> solver_pb2.BatchChooseMoveResponse:
        response = solver_pb2.BatchChooseMoveResponse()
        for item, _ in self._items(request.requests, caller):
            with _result_in(response) as result:
                result.choice.CopyFrom(choose(item, self._solutions))
        return response

    def describe_round(
        self, request: solver_pb2.DescribeRoundRequest, caller: Caller
    ) -> solver_pb2.DescribeRoundResponse:
        return describe(request)

    def review_game(
        self, request: solver_pb2.ReviewGameRequest, caller: Caller
    ) -> solver_pb2.ReviewGameResponse:
        return review_records(request, self._solutions, caller)

    def compute_exploitability(
        self, request: solver_pb2.ComputeExploitabilityRequest, caller: Caller
    ) -> Iterator[solver_pb2.ComputeExploitabilityResponse]:
        measurement = read_measurement(request, self._tables)
        # The operator's choice of tables is what bounds the size of a job.
        if self._solutions.coverage(measurement.game).solved not in self._served:
            raise self._solutions.store.missing(measurement.game)
        yield from self._jobs.run(measurement, caller)

    def list_solutions(
        self, request: solver_pb2.ListSolutionsRequest, caller: Caller
    ) -> solver_pb2.ListSolutionsResponse:
        return solver_pb2.ListSolutionsResponse(
            solutions=[each.solution for each in self._served.values()]
        )

    def get_solution(
        self, request: solver_pb2.GetSolutionRequest, caller: Caller
    ) -> solver_pb2.GetSolutionResponse:
        game = self._solutions.coverage(read_game(request.game, "game")).solved
        if game not in self._served:
            message = str(self._solutions.store.missing(game))
            raise ServiceError(StatusCode.NOT_FOUND, message, "game")
        return self._served[game]

    def _items(self, batch: Sequence[_Item], caller: Caller) -> Iterator[tuple[_Item, int]]:
        """Each request of a batch, with how many are still to be answered."""
        if len(batch) > self._limits.batch:
            message = f"a batch has at most {self._limits.batch} requests, not {len(batch)}"
            raise invalid("requests", message)
        for done, item in enumerate(batch):
            caller.require_waiting()
            yield item, len(batch) - done


@contextlib.contextmanager
def _result_in(
    batch: solver_pb2.BatchRecommendMoveResponse | solver_pb2.BatchChooseMoveResponse,
) -> Iterator[Any]:
    """A new result, which takes any error of the block."""
    result = batch.results.add()
    try:
        yield result
    except Exception as error:
        result.error.CopyFrom(write_error(refusal(error)))
