"""Keeping other web sites away from the server, and other sites' content out of its page."""

import contextlib
import ipaddress
from collections.abc import Sequence
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.cors import CORSMiddleware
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
        async def send_with_headers(message: Message) -> None:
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
