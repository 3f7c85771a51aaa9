"""The HTTP transport: the web app's files, and a JSON route for each method but the streams."""

import asyncio
import contextlib
import ipaddress
import mimetypes
import threading
import time
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from google.protobuf import json_format
from google.protobuf.message import Message
from grpc import StatusCode
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from loveletter_server.errors import ServiceError, write_error
from loveletter_server.runtime.gate import Caller, Gate
from loveletter_server.runtime.settings import MAX_REQUEST_BYTES, Address, Settings
from loveletter_server.transport.methods import Method

# --- Listening. A connection cannot keep its place by saying nothing.

SECONDS_TO_ASK = 10
_SECONDS_TO_REFUSE = 2  # for calls that outlast the period of grace to be told so
_SPARE_CONNECTIONS = 256


class Connection(H11Protocol):
    """It has a while to send each request's headers. In a crowd, the longest silent is dropped."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_request()
        if self.limit_concurrency and len(self.connections) >= self.limit_concurrency:
            ours = (each for each in self.connections if isinstance(each, Connection))
            silent = (each for each in ours if not each._is_being_answered)
            min(silent, key=lambda each: each._silent_since)._drop()

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._expect_request()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        """A request that has not all arrived is not a call in flight."""
        if self._has_request and not self._is_being_answered:
            self._drop()
        else:
            super().shutdown()

    @property
    def _has_request(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    @property
    def _is_being_answered(self) -> bool:
        return self._has_request and not self.cycle.more_body

    def _expect_request(self) -> None:
        self._silent_since = time.monotonic()
        self._timer = self.loop.call_later(SECONDS_TO_ASK, self._close_if_silent)

    def _close_if_silent(self) -> None:
        if not self._has_request:
            self.transport.close()

    def _drop(self) -> None:
        self.connections.discard(self)
        self.transport.abort()


class Site:
    """An ASGI app on a thread of its own, under the server's TLS. It listens once it is made."""

    def __init__(
        self, app: ASGIApp, address: Address, option: str, settings: Settings, calls: int = 0
    ) -> None:
        tls = settings.security.tls
        config = uvicorn.Config(
            app,
            interface="asgi3",
            http=Connection,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            limit_concurrency=calls + _SPARE_CONNECTIONS,
            timeout_graceful_shutdown=settings.grace_seconds + _SECONDS_TO_REFUSE,
            ssl_certfile=tls.certificate if tls else None,
            ssl_keyfile=tls.key if tls else None,
        )
        config.load()
        listener = address.listen(option)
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


# --- Keeping other web sites away from the server, and other sites' content out of its page.

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class KnownOrigins:
    """A foreign `Host` is how a site whose name has been pointed at this machine shows itself.

    A proxy may change the `Host`, so a page at one of `names` is ours on any port. Browsers still
    keep other ports' pages from calling, since only `sites` are given leave to.
    """

    def __init__(
        self, app: ASGIApp, own_host: str, names: Sequence[str], sites: Sequence[str]
    ) -> None:
        self._own_host, self._sites = own_host.lower(), sites
        self._names = [name for name in map(_name_in, names) if name]
        self._app = CORSMiddleware(app, sites, ["POST"], ["*"]) if sites else app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: MutableMapping[str, Any]) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers, app = Headers(scope=scope), self._app
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_ours(_name_in(host), scope["server"][0]):
            app = PlainTextResponse("This server has another name: see --http-host.", 403)
        elif origin is not None and not self._may_call(origin, host):
            why = "This server answers only its own page: see --http-host and --http-origin."
            app = PlainTextResponse(why, 403)
        await app(scope, receive, send_with_headers)

    def _is_ours(self, name: str, reached_at: str) -> bool:
        with contextlib.suppress(ValueError):
            known = ("localhost", reached_at, self._own_host, *self._names)
            return name in known or ipaddress.ip_address(name).is_loopback
        return False

    def _may_call(self, origin: str, host: str) -> bool:
        known = (f"http://{host}", f"https://{host}", *self._sites)
        return origin in known or _name_in(origin) in self._names


def _name_in(address: str) -> str:
    """Without any scheme or port. It is empty if the address is malformed."""
    with contextlib.suppress(ValueError):
        return str(ipaddress.ip_address(address))
    with contextlib.suppress(ValueError):
        return urlsplit(address if "://" in address else f"//{address}").hostname or ""
    return ""


# --- The files and the routes.

_WEB = Path(__file__).parents[1] / "web"
_TYPES = {
    "html": "text/html",
    "js": "text/javascript",
    "css": "text/css",
    "svg": "image/svg+xml",
    "png": "image/png",
    "webmanifest": "application/manifest+json",
}
_SECONDS_TO_SEND, _SECONDS_TO_ANSWER = 30, 120
_SPARE_THREADS = 8  # beyond the gate's places, for turning callers away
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
        routes = [self._route(method) for method in methods if not method.is_stream]
        app = Starlette(routes=[*routes, Mount("/", StaticFiles(directory=_WEB, html=True))])
        guarded = KnownOrigins(app, address.host, settings.http_hosts, settings.http_origins)
        self._site = Site(guarded, address, "--http", settings, gate.capacity)
        self.address = self._site.address

    @contextlib.contextmanager
    def stopping(self) -> Iterator[None]:
        with self._site.stopping():
            yield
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
