"""Who may connect: TLS, the bearer token, and the rule for addresses beyond loopback."""

import hmac
import re
import ssl
from dataclasses import dataclass, field
from pathlib import Path

from loveletter.errors import LoveLetterError
from loveletter_server.runtime.addresses import Address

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
