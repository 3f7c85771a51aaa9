"""The HTTP transport: the web app's files, and a JSON route for each method that is not a job."""

import asyncio
import contextlib
import mimetypes
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import uvicorn
from google.protobuf import json_format
from google.protobuf.message import Message
from grpc import StatusCode
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from loveletter_server.errors import ServiceError, write_error
from loveletter_server.runtime.addresses import Address
from loveletter_server.runtime.caller import Caller
from loveletter_server.runtime.gate import Gate
from loveletter_server.runtime.settings import MAX_REQUEST_BYTES, Settings
from loveletter_server.transport.connections import Connection
from loveletter_server.transport.methods import Method
from loveletter_server.transport.origins import KnownOrigins

_WEB = Path(__file__).parents[1] / "web"
_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_SECONDS_TO_SEND, _SECONDS_TO_ANSWER = 30, 120
_SECONDS_TO_REFUSE = 2  # for calls that outlast the period of grace to be told so
_SPARE_THREADS = 8  # beyond the gate's places, for turning callers away
_SPARE_CONNECTIONS = 256
_STATUSES = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.FAILED_PRECONDITION: 400,
    StatusCode.UNAUTHENTICATED: 401,
    StatusCode.NOT_FOUND: 404,
    StatusCode.ABORTED: 409,
    StatusCode.RESOURCE_EXHAUSTED: 429,
    StatusCode.UNAVAILABLE: 503,
    StatusCode.DEADLINE_EXCEEDED: 504,
}


class HttpServer:
    """It listens as soon as it is made."""

    def __init__(
        self, methods: list[Method], gate: Gate, address: Address, settings: Settings
    ) -> None:
        self._gate, self._security = gate, settings.security
        self._threads = ThreadPoolExecutor(gate.capacity + _SPARE_THREADS, "http")
        for ending, media_type in _TYPES.items():  # Windows's registry may have others.
            mimetypes.add_type(media_type, f".{ending}")
        routes = [self._route(method) for method in methods if not method.is_job]
        app = Starlette(routes=[*routes, Mount("/", StaticFiles(directory=_WEB, html=True))])
        tls = settings.security.tls
        config = uvicorn.Config(
            KnownOrigins(app, address.host, settings.http_hosts, settings.http_origins),
            interface="asgi3",
            http=Connection,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            limit_concurrency=gate.capacity + _SPARE_CONNECTIONS,
            timeout_graceful_shutdown=settings.grace_seconds + _SECONDS_TO_REFUSE,
            ssl_certfile=tls.certificate if tls else None,
            ssl_keyfile=tls.key if tls else None,
        )
        config.load()
        listener = address.listen("--http")
        self.address = address._replace(port=listener.getsockname()[1])
        self._server = uvicorn.Server(config)
        self._loop = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._loop.start()

    @contextlib.contextmanager
    def stopping(self) -> Iterator[None]:
        """Takes no new calls from now on, and waits for those in flight after the block."""
        self._server.should_exit = True
        yield
        self._loop.join()
        self._threads.shutdown(wait=False)

    def _route(self, method: Method) -> Route:
        async def endpoint(request: Request) -> Response:
            authorization = request.headers.get("authorization")
            try:
                if not self._security.accepts(authorization):  # before the body is waited for
                    raise self._gate.turn_away(method.name)
                body = await _body(request)
                with _watching(request) as is_connected:
                    deadline = time.monotonic() + _SECONDS_TO_ANSWER
                    caller = Caller(authorization, deadline, is_connected, self._gate.is_serving)
                    answer = self._threads.submit(self._answer, method, body, caller)
                    return await asyncio.wrap_future(answer)
            except ServiceError as error:
                return _json(write_error(error), _STATUSES.get(error.code, 500))

        return Route(method.path, endpoint, methods=["POST"])

    def _answer(self, method: Method, body: bytes, caller: Caller) -> Response:
        with self._gate.admit(method.name, caller):
            return _json(method.answer(_parse(method, body), caller))


async def _body(request: Request) -> bytes:
    media_type = request.headers.get("content-type", "").partition(";")[0]
    if media_type.strip().lower() != "application/json":  # which no other site's form can send
        raise ServiceError(StatusCode.INVALID_ARGUMENT, "send `Content-Type: application/json`")
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS_TO_SEND):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_REQUEST_BYTES:
                    raise ServiceError(StatusCode.RESOURCE_EXHAUSTED, "a request has at most 1 MiB")
    except (TimeoutError, ClientDisconnect):
        raise ServiceError(StatusCode.DEADLINE_EXCEEDED, "the request never arrived") from None
    return bytes(body)


@contextlib.contextmanager
def _watching(request: Request) -> Iterator[Callable[[], bool]]:
    """Tells whether the client is still there. After the body, its leaving is all that can come."""
    leaving = asyncio.ensure_future(request.receive())
    try:
        yield lambda: not leaving.done()
    finally:
        leaving.cancel()


def _parse(method: Method, body: bytes) -> Message:
    try:
        return json_format.Parse(body, method.request_type())
    except (json_format.ParseError, ValueError, RecursionError) as error:
        cause = str(error).partition("\n")[0]
        message = f"the request is not a {method.request_type.DESCRIPTOR.name}: {cause}"
        raise ServiceError(StatusCode.INVALID_ARGUMENT, message) from None


def _json(message: Message, status: int = 200) -> Response:
    text = json_format.MessageToJson(
        message, indent=None, always_print_fields_with_no_presence=True
    )
    return Response(text, status, media_type="application/json")
