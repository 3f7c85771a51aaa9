"""A small typed client of the service. It loads neither tables nor compiled code.

with Client("127.0.0.1:50051") as client:
    advice = client.recommend_move(record_text)
    print(advice.recommended.text)
"""

import contextlib
import os
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, Self, TypeAlias, cast

import grpc
from grpc_status import rpc_status

from loveletter.errors import LoveLetterError
from loveletter.rules import Card, Game, Move, View
from loveletter_server.addresses import DEFAULT_GRPC, Address
from loveletter_server.errors import ServiceError, read_error
from loveletter_server.messages import read_move, write_cards, write_game, write_view
from loveletter_server.v1 import solver_pb2 as pb
from loveletter_server.v1.solver_pb2_grpc import SolverServiceStub

__all__ = ["Client", "ServiceError"]

_History: TypeAlias = str | View | pb.View
_STANDARD = Game()
_MAX_RESPONSE_BYTES = 64 << 20  # A detailed review can pass gRPC's default of 4 MiB.
_POLICIES = {"table": pb.POLICY_TABLE, "uniform": pb.POLICY_UNIFORM, "counting": pb.POLICY_COUNTING}


class Client:
    """A connection that threads may share. Every failed call raises a `ServiceError`.

    `tls` is `True` to trust the public authorities, the path of a PEM file to trust that one, or
    `False` for none. Left out, it is `False` for a loopback address and `True` for any other.
    `timeout` is the deadline, in seconds, of each call but `compute_exploitability`.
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
        self._stub = SolverServiceStub(self._channel)
        self._metadata = (("authorization", f"Bearer {token.strip()}"),) if token else ()
        self._timeout = timeout

    def recommend_move(
        self, history: _History, *, player: str | None = None, seed: int | None = None
    ) -> pb.RecommendMoveResponse:
        """Advice at the end of a record's text, or in a view."""
        request = _request(history, player, seed)
        with _refusals():
            return self._stub.RecommendMove(request, self._timeout, self._metadata)

    def recommend_moves(
        self, histories: Iterable[_History], *, seed: int | None = None
    ) -> list[pb.RecommendMoveResponse | ServiceError]:
        """Advice for each history, or the error that it met, from one call."""
        batch = pb.BatchRecommendMoveRequest(requests=[_request(h, None, seed) for h in histories])
        with _refusals():
            results = self._stub.BatchRecommendMove(batch, self._timeout, self._metadata).results
        return [read_error(r.error) if r.HasField("error") else r.advice for r in results]

    def choose(self, view: View) -> Move:
        """The recommended move. With this, a client is a `ViewPolicy`."""
        return read_move(self.recommend_move(view).recommended.move, "recommended.move")

    def review_game(
        self, records: str | Mapping[str, str], *, player: str | None = None, detailed: bool = False
    ) -> pb.ReviewGameResponse:
        """The review of one record's text, or of several by name."""
        request = pb.ReviewGameRequest(player=player or "", detailed=detailed)
        for name, text in ({"": records} if isinstance(records, str) else records).items():
            request.records.add(name=name, text=text)
        with _refusals():
            return self._stub.ReviewGame(request, self._timeout, self._metadata)

    def compute_exploitability(
        self,
        policy: Literal["table", "uniform", "counting"] = "table",
        game: Game = _STANDARD,
        *,
        face_up: Sequence[Card] = (),
        timeout: float | None = None,
    ) -> Generator[pb.ComputeExploitabilityResponse, None, None]:
        """Progress, and then the result. Closing the generator cancels the job."""
        if policy not in _POLICIES:
            message = f"the server measures {', '.join(_POLICIES)}, not {policy!r}"
            raise ServiceError(grpc.StatusCode.INVALID_ARGUMENT, message, "policy")
        request = pb.ComputeExploitabilityRequest(
            policy=_POLICIES[policy], game=write_game(game), face_up=write_cards(face_up)
        )
        call = self._stub.ComputeExploitability(request, timeout, self._metadata)
        try:
            with _refusals():
                yield from call
        finally:
            call.cancel()

    def list_solutions(self) -> list[pb.Solution]:
        request = pb.ListSolutionsRequest()
        with _refusals():
            return list(self._stub.ListSolutions(request, self._timeout, self._metadata).solutions)

    def get_solution(self, game: Game = _STANDARD) -> pb.GetSolutionResponse:
        request = pb.GetSolutionRequest(game=write_game(game))
        with _refusals():
            return self._stub.GetSolution(request, self._timeout, self._metadata)

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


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


def _request(history: _History, player: str | None, seed: int | None) -> pb.RecommendMoveRequest:
    if isinstance(history, str):
        return pb.RecommendMoveRequest(record_text=history, player=player or "", seed=seed)
    view = write_view(history) if isinstance(history, View) else history
    return pb.RecommendMoveRequest(view=view, player=player or "", seed=seed)


@contextlib.contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as failure:
        status, error = rpc_status.from_call(cast(grpc.Call, failure)), pb.Error()
        if status and any(detail.Unpack(error) for detail in status.details):
            raise read_error(error) from None
        raise ServiceError(failure.code(), failure.details() or failure.code().name) from None
