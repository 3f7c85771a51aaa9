"""Keeping other web sites away from the server, and other sites' content out of its page."""

import contextlib
import ipaddress
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@dataclass
class SameOrigin:
    """A foreign `Host` is how a site whose name has been pointed at this machine shows itself."""

    app: ASGIApp
    hosts: Iterable[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        headers, app = Headers(scope=scope), self.app
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_ours(host, scope["server"][0]):
            app = PlainTextResponse("This server has another name: see --http-host.", 403)
        elif origin not in (None, f"http://{host}", f"https://{host}"):
            app = PlainTextResponse("This server answers only its own page.", 403)
        await app(scope, receive, send_with_headers)

    def _is_ours(self, host: str, reached_at: str) -> bool:
        with contextlib.suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            known = ("localhost", reached_at, *map(str.lower, self.hosts))
            return name in known or ipaddress.ip_address(name).is_loopback
        return False
