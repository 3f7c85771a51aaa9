"""What each method of `SolverService` does, whatever the transport: a message in, a message out."""

from collections.abc import Iterator
from pathlib import Path

from grpc import StatusCode

from loveletter.policies.coverage import coverage
from loveletter.policies.solutions import Solutions
from loveletter.rules import Game
from loveletter.tables.catalogue import Catalogue
from loveletter_server.errors import ServiceError, invalid, write_error
from loveletter_server.runtime.caller import Caller
from loveletter_server.runtime.failures import refusal
from loveletter_server.runtime.jobs import Line, run_job, wait_until
from loveletter_server.runtime.settings import Limits
from loveletter_server.solver.advice import recommend
from loveletter_server.solver.catalogue import write_catalogue
from loveletter_server.solver.describing import describe
from loveletter_server.solver.exploitability import read_measurement, write_progress
from loveletter_server.solver.review import review_records
from loveletter_server.v1 import solver_pb2 as pb
from loveletter_server.wire.messages import read_game


class Service:
    """Call it inside `Gate.admit`, which turns whatever it raises into a `ServiceError`."""

    def __init__(self, solutions: Solutions, tables: Path | None, limits: Limits) -> None:
        self._solutions = solutions
        self._tables = tables
        self._limits = limits
        self._line = Line(limits.jobs)
        self._served: dict[Game, pb.GetSolutionResponse] = {}

    def offer(self, catalogue: Catalogue) -> None:
        self._served = write_catalogue(catalogue)

    def certificate(self, game: Game) -> pb.Certificate | None:
        covered = coverage(game)
        solution = self._served.get(covered.solved, pb.GetSolutionResponse()).solution
        holds = covered.has_certificate and solution.HasField("certificate")
        return solution.certificate if holds else None

    def recommend_move(
        self, request: pb.RecommendMoveRequest, caller: Caller
    ) -> pb.RecommendMoveResponse:
        return recommend(request, self._solutions, caller.seconds_left)

    def batch_recommend_move(
        self, request: pb.BatchRecommendMoveRequest, caller: Caller
    ) -> pb.BatchRecommendMoveResponse:
        size = len(request.requests)
        if size > self._limits.batch:
            message = f"a batch has at most {self._limits.batch} requests, not {size}"
            raise invalid("requests", message)
        response = pb.BatchRecommendMoveResponse()
        for done, item in enumerate(request.requests):
            caller.require_waiting()
            try:
                seconds = caller.seconds_left / (size - done)
                response.results.add(advice=recommend(item, self._solutions, seconds))
            except Exception as error:
                response.results.add(error=write_error(refusal(error)))
        return response

    def describe_round(
        self, request: pb.DescribeRoundRequest, caller: Caller
    ) -> pb.DescribeRoundResponse:
        return describe(request)

    def review_game(self, request: pb.ReviewGameRequest, caller: Caller) -> pb.ReviewGameResponse:
        return review_records(request, self._solutions, caller)

    def compute_exploitability(
        self, request: pb.ComputeExploitabilityRequest, caller: Caller
    ) -> Iterator[pb.ComputeExploitabilityResponse]:
        measurement = read_measurement(request, self._tables)
        # The operator's choice of tables is what bounds the size of a job.
        if coverage(measurement.game).solved not in self._served:
            raise self._solutions.store.missing(measurement.game)
        with self._line.joined() as has_turn:
            if not has_turn():
                yield write_progress(0, queued=True)
                wait_until(has_turn, caller)
            yield write_progress(0)
            for update in run_job(measurement, caller, self._limits.job_seconds):
                yield pb.ComputeExploitabilityResponse.FromString(update)

    def list_solutions(
        self, request: pb.ListSolutionsRequest, caller: Caller
    ) -> pb.ListSolutionsResponse:
        return pb.ListSolutionsResponse(solutions=[each.solution for each in self._served.values()])

    def get_solution(
        self, request: pb.GetSolutionRequest, caller: Caller
    ) -> pb.GetSolutionResponse:
        game = coverage(read_game(request.game, "game")).solved
        if game not in self._served:
            message = str(self._solutions.store.missing(game))
            raise ServiceError(StatusCode.NOT_FOUND, message, "game")
        return self._served[game]
