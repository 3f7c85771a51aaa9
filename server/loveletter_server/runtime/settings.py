"""All that an operator can set: addresses, who may connect, and the limits."""

import errno
import hmac
import ipaddress
import re
import socket
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from loveletter.errors import LoveLetterError

# --- The addresses that the server listens on.

DEFAULT_GRPC = "127.0.0.1:50051"
DEFAULT_HTTP = "127.0.0.1:8051"

_ADDRESS = re.compile(r"(?:\[([\da-fA-F:.]+)\]|([\w.-]+)):(\d{1,5})", re.ASCII)
_ORIGIN = re.compile(r"([a-z][a-z\d+.-]*)://(\[[\da-f:.]+\]|[\w.-]+)(:\d{1,5})?/?", re.ASCII)
_USUAL_PORTS = {"http": ":80", "https": ":443"}


class Address(NamedTuple):
    host: str
    port: int
    """0 asks for any free port."""

    @staticmethod
    def parse(text: str) -> "Address":
        match = _ADDRESS.fullmatch(text)
        if not match or int(match[3]) > 65535:
            raise LoveLetterError(f"an address is HOST:PORT, like {DEFAULT_GRPC}, not {text!r:.60}")
        return Address(match[1] or match[2], int(match[3]))

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host.lower() == "localhost"

    def listen(self, option: str) -> socket.socket:
        """A listening socket. A refusal names the `option` that chooses another address."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server(self, family=family)
        except OSError as error:
            in_use = error.errno == errno.EADDRINUSE
            cause = "the port is in use" if in_use else str(error.strerror).partition(" (")[0]
            raise LoveLetterError(
                f"cannot listen on {self}: {cause}; choose another address with {option}"
            ) from None
        # Connections inherit it. Without it, an answer's body waits until its head is acknowledged.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def read_origin(text: str) -> str:
    """A site's origin, as browsers write it."""
    if not (match := _ORIGIN.fullmatch(text.strip().lower())):
        raise LoveLetterError(
            "an origin is a scheme, a host and perhaps a port, like https://app.example or "
            f"http://localhost:5173, with no path or wildcard: not {text!r:.60}"
        )
    scheme, host, port = match.groups("")
    return f"{scheme}://{host}{'' if port == _USUAL_PORTS.get(scheme) else port}"


# --- Who may connect: TLS, the bearer token, and the rule for addresses beyond loopback.

_TOKEN = re.compile(r"[!-~]{16,1024}")


@dataclass(frozen=True)
class Tls:
    """The PEM files of a certificate chain and its private key, checked to belong together."""

    certificate: Path
    key: Path

    def __post_init__(self) -> None:
        self.context()

    def context(self) -> ssl.SSLContext:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            # The empty password stops OpenSSL from prompting for one.
            context.load_cert_chain(self.certificate, self.key, password="")
        except OSError as error:
            is_readable = isinstance(error, ssl.SSLError)
            cause = "they must be a PEM certificate and its unencrypted key"
            raise LoveLetterError(
                f"cannot use {self.certificate} and {self.key} for TLS: "
                f"{cause if is_readable else error.strerror}"
            ) from None
        return context


@dataclass(frozen=True)
class Security:
    tls: Tls | None = None
    token: str | None = field(default=None, repr=False)
    allow_insecure: bool = False

    def __post_init__(self) -> None:
        if self.token is not None and not _TOKEN.fullmatch(self.token):
            raise LoveLetterError("a token has 16 to 1024 ASCII characters, and no spaces")

    def protects(self, address: Address) -> bool:
        return address.is_loopback or bool(self.tls and self.token)

    def check(self, address: Address) -> None:
        """Refuses to listen unprotected, unless the risk has been accepted."""
        if not (self.protects(address) or self.allow_insecure):
            raise LoveLetterError(
                f"{address} can be reached from other machines, so it needs TLS (--tls-cert and "
                "--tls-key) and a token (--token-file or LOVELETTER_TOKEN); or accept the risk "
                "with --allow-insecure"
            )

    def accepts(self, authorization: str | None) -> bool:
        """Whether a caller with this `authorization` header may be served."""
        if self.token is None:
            return True
        scheme, _, token = (authorization or "").partition(" ")
        offered = token.strip().encode(errors="replace")
        return hmac.compare_digest(offered, self.token.encode()) and scheme.lower() == "bearer"


def read_token(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(4096).strip()
    except OSError as error:
        raise LoveLetterError(f"cannot read the token in {path}: {error.strerror}") from None


# --- The limits, and the settings as a whole.

MAX_REQUEST_BYTES = 1 << 20


@dataclass(frozen=True)
class Limits:
    calls: int = 64
    """In flight at once, not counting jobs."""
    batch: int = 100
    jobs: int = 1
    """Running at once."""
    queued_jobs: int = 4
    job_seconds: int = 3600
    slow_calls: int | None = None
    """Of the calls in flight, those that sample or search. By default a quarter."""
    slow_threads: int | None = None
    """Slow calls running at once. By default one for each processor but one."""


@dataclass(frozen=True)
class Settings:
    grpc: Address = Address.parse(DEFAULT_GRPC)  # noqa: RUF009 (immutable)
    metrics: Address | None = None
    tables: Path | None = None
    cache_mb: int | None = None
    security: Security = Security()
    limits: Limits = Limits()
    drain_seconds: int = 0
    grace_seconds: int = 20
    http: Address | None = None
    http_hosts: tuple[str, ...] = ()
    """Names by which the web app may be reached, besides its own address."""
    http_origins: tuple[str, ...] = ()
    """Other sites whose pages may call the JSON routes."""

    def __post_init__(self) -> None:
        for address in self.addresses:
            self.security.check(address)

    @property
    def addresses(self) -> tuple[Address, ...]:
        return tuple(address for address in (self.grpc, self.http, self.metrics) if address)
