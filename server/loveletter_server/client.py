"""A small typed client of the service. It loads neither tables nor compiled code.

with Client("127.0.0.1:50051") as client:
    advice = client.recommend_move(record_text)
    print(advice.recommended.text)
"""

import contextlib
import functools
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias, cast

import grpc
from grpc_status import rpc_status

from loveletter.errors import LoveLetterError
from loveletter.rules import Card, Game, Move, View
from loveletter_server.errors import ServiceError, read_error
from loveletter_server.runtime.settings import DEFAULT_GRPC, Address
from loveletter_server.v1 import solver_pb2
from loveletter_server.v1.coach_pb2_grpc import CoachServiceStub
from loveletter_server.v1.solver_pb2_grpc import SolverServiceStub
from loveletter_server.wire.messages import read_move, write_cards, write_game, write_view
from loveletter_server.wire.requests import write_rivals

__all__ = ["Client", "ServiceError"]

_History: TypeAlias = str | View | solver_pb2.View
_STANDARD = Game()
_MAX_RESPONSE_BYTES = 64 << 20  # A detailed review can pass gRPC's default of 4 MiB.
_POLICIES = {name.removeprefix("POLICY_").lower(): n for name, n in solver_pb2.Policy.items() if n}


class Client:
    """A connection that threads may share. Every failed call raises a `ServiceError`.

    `tls` is `True` to trust the public authorities, the path of a PEM file to trust that one, or
    `False` for none. Left out, it is `False` for a loopback address and `True` for any other.
    `timeout` is the deadline, in seconds, of each call but the two streams.

    `coach` has the methods of `CoachService`, such as `coach.StartMatch(request)`, with the same
    token, deadline and errors. `rivals`, `search` and `effort` are as for `loveletter.advise`.
    """

    def __init__(
        self,
        address: str = DEFAULT_GRPC,
        *,
        token: str | None = None,
        tls: bool | str | os.PathLike[str] | None = None,
        timeout: float | None = 30,
    ) -> None:
        self._channel = _channel(address, tls)
        calls = cast(grpc.Channel, _Calls(self._channel, token, timeout))
        self._stub = SolverServiceStub(calls)
        self.coach = CoachServiceStub(calls)

    def recommend_move(
        self,
        history: _History,
        *,
        player: str | None = None,
        seed: int | None = None,
        rivals: str | None = None,
        search: bool | None = None,
        effort: float | None = None,
    ) -> solver_pb2.RecommendMoveResponse:
        """Advice at the end of a record's text, or in a view."""
        return self._stub.RecommendMove(_request(history, player, seed, rivals, search, effort))

    def stream_advice(
        self,
        history: _History,
        effort: float,
        *,
        player: str | None = None,
        seed: int | None = None,
        rivals: str | None = None,
        timeout: float | None = None,
    ) -> Generator[solver_pb2.StreamAdviceResponse, None, None]:
        """The advice so far, up to this effort. Closing the generator cancels the work."""
        request = _request(history, player, seed, rivals, None, effort)
        stream = solver_pb2.StreamAdviceRequest(request=request)
        yield from _messages(self._stub.StreamAdvice(stream, timeout=timeout))

    def recommend_moves(
        self,
        histories: Iterable[_History],
        *,
        seed: int | None = None,
        rivals: str | None = None,
        search: bool | None = None,
        effort: float | None = None,
    ) -> list[solver_pb2.RecommendMoveResponse | ServiceError]:
        """Advice for each history, or the error that it met, from one call."""
        requests = [_request(history, None, seed, rivals, search, effort) for history in histories]
        results = self._stub.BatchRecommendMove(
            solver_pb2.BatchRecommendMoveRequest(requests=requests)
        ).results
        return [read_error(r.error) if r.HasField("error") else r.advice for r in results]

    def choose(self, view: View) -> Move:
        """The recommended move. With this, a client is a `ViewPolicy`."""
        return read_move(self.recommend_move(view).recommended.move, "recommended.move")

    def choose_move(
        self,
        history: _History,
        policy: str = "table",
        *,
        player: str | None = None,
        seed: int | None = None,
        rivals: str | None = None,
    ) -> solver_pb2.ChooseMoveResponse:
        """The move of `table`, `counting`, `casual`, `uniform` or `advisor`, with no values."""
        return self._stub.ChooseMove(_bots_request(history, policy, player, seed, rivals))

    def choose_moves(
        self,
        histories: Iterable[_History],
        policy: str = "table",
        *,
        seed: int | None = None,
        rivals: str | None = None,
    ) -> list[solver_pb2.ChooseMoveResponse | ServiceError]:
        """That bot's move for each history, or the error that it met, from one call."""
        requests = [_bots_request(history, policy, None, seed, rivals) for history in histories]
        results = self._stub.BatchChooseMove(
            solver_pb2.BatchChooseMoveRequest(requests=requests)
        ).results
        return [read_error(r.error) if r.HasField("error") else r.choice for r in results]

    def describe_round(
        self, history: _History, *, player: str | None = None
    ) -> solver_pb2.DescribeRoundResponse:
        """The legal moves, the table, the result and the story, where a history stops."""
        request = solver_pb2.DescribeRoundRequest(
            player=player or "", **_fields(history, "record_text")
        )
        return self._stub.DescribeRound(request)

    def review_game(
        self,
        records: _History | Mapping[str, _History],
        *,
        player: str | None = None,
        detailed: bool = False,
        from_round: int = 1,
        rivals: str | None = None,
        search: bool | None = None,
        effort: float | None = None,
    ) -> solver_pb2.ReviewGameResponse:
        """The review of one record's text or view, or of several by name."""
        request = solver_pb2.ReviewGameRequest(
            player=player or "",
            detailed=detailed,
            from_round=from_round,
            rivals=write_rivals(rivals),
            search=search,
            effort=effort,
        )
        for name, history in (records if isinstance(records, Mapping) else {"": records}).items():
            request.records.add(name=name, **_fields(history, "text"))
        return self._stub.ReviewGame(request)

    def compute_exploitability(
        self,
        policy: Literal["table", "uniform", "counting"] = "table",
        game: Game = _STANDARD,
        *,
        face_up: Sequence[Card] = (),
        timeout: float | None = None,
    ) -> Generator[solver_pb2.ComputeExploitabilityResponse, None, None]:
        """Progress, and then the result. Closing the generator cancels the job."""
        request = solver_pb2.ComputeExploitabilityRequest(
            policy=_number_of(policy), game=write_game(game), face_up=write_cards(face_up)
        )
        yield from _messages(self._stub.ComputeExploitability(request, timeout=timeout))

    def list_solutions(self) -> list[solver_pb2.Solution]:
        return list(self._stub.ListSolutions(solver_pb2.ListSolutionsRequest()).solutions)

    def get_solution(self, game: Game = _STANDARD) -> solver_pb2.GetSolutionResponse:
        return self._stub.GetSolution(solver_pb2.GetSolutionRequest(game=write_game(game)))

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Calls:
    """A channel as stubs use it, whose calls have the token and the deadline."""

    def __init__(self, channel: grpc.Channel, token: str | None, timeout: float | None) -> None:
        self._channel, self._timeout = channel, timeout
        self._metadata = (("authorization", f"Bearer {token.strip()}"),) if token else ()

    def unary_unary(self, path: str, **codecs: Any) -> Callable[..., Any]:
        method: Callable[..., Any] = self._channel.unary_unary(path, **codecs)

        def call(request: object, timeout: float | None = self._timeout) -> Any:
            with _refusals():
                return method(request, timeout, self._metadata)

        return call

    def unary_stream(self, path: str, **codecs: Any) -> Callable[..., Any]:
        method: Callable[..., Any] = self._channel.unary_stream(path, **codecs)
        return functools.partial(method, metadata=self._metadata)


def _messages(call: Any) -> Generator[Any, None, None]:
    try:
        with _refusals():
            yield from call
    finally:
        call.cancel()


def _channel(address: str, tls: bool | str | os.PathLike[str] | None) -> grpc.Channel:
    try:
        is_loopback = Address.parse(address).is_loopback
    except LoveLetterError:  # gRPC has other forms, such as dns:///HOST:PORT.
        is_loopback = False
    options = [
        ("grpc.enable_http_proxy", int(not is_loopback)),
        ("grpc.max_receive_message_length", _MAX_RESPONSE_BYTES),
    ]
    if tls is False or (tls is None and is_loopback):
        return grpc.insecure_channel(address, options)
    authority = None if tls is None or tls is True else Path(tls).read_bytes()
    return grpc.secure_channel(address, grpc.ssl_channel_credentials(authority), options)


def _request(
    history: _History,
    player: str | None,
    seed: int | None,
    rivals: str | None,
    search: bool | None,
    effort: float | None,
) -> solver_pb2.RecommendMoveRequest:
    return solver_pb2.RecommendMoveRequest(
        player=player or "",
        seed=seed,
        rivals=write_rivals(rivals),
        search=search,
        effort=effort,
        **_fields(history, "record_text"),
    )


def _bots_request(
    history: _History, policy: str, player: str | None, seed: int | None, rivals: str | None
) -> solver_pb2.ChooseMoveRequest:
    return solver_pb2.ChooseMoveRequest(
        policy=_number_of(policy),
        player=player or "",
        seed=seed,
        rivals=write_rivals(rivals),
        **_fields(history, "record_text"),
    )


def _number_of(policy: str) -> solver_pb2.Policy.ValueType:
    if policy not in _POLICIES:
        message = f"the server has {', '.join(_POLICIES)}, not {policy!r:.40}"
        raise ServiceError(grpc.StatusCode.INVALID_ARGUMENT, message, "policy")
    return _POLICIES[policy]


def _fields(history: _History, text_field: str) -> dict[str, Any]:
    if isinstance(history, str):
        return {text_field: history}
    return {"view": write_view(history) if isinstance(history, View) else history}


@contextlib.contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as failure:
        status, error = rpc_status.from_call(cast(grpc.Call, failure)), solver_pb2.Error()
        if status and any(detail.Unpack(error) for detail in status.details):
            raise read_error(error) from None
        raise ServiceError(failure.code(), failure.details() or failure.code().name) from None
