"""All that an operator can set."""

from dataclasses import dataclass
from pathlib import Path

from loveletter_server.runtime.addresses import DEFAULT_GRPC, Address
from loveletter_server.runtime.security import Security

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
    security: Security = Security()  # noqa: RUF009 (immutable)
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
