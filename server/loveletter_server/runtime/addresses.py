"""The addresses that the server listens on."""

import errno
import ipaddress
import re
import socket
from typing import NamedTuple

from loveletter.errors import LoveLetterError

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
