"""The parts of the server put together, and its life from listening to draining."""

import contextlib
import time
from typing import Self

from loveletter.engines.solutions import DEFAULT_CACHE_BYTES, Solutions
from loveletter_server.coach.service import Coach
from loveletter_server.runtime.gate import Gate
from loveletter_server.runtime.logs import log
from loveletter_server.runtime.metrics import Metrics
from loveletter_server.runtime.settings import Address, Settings
from loveletter_server.solver.service import Service
from loveletter_server.transport.grpc_server import GrpcServer
from loveletter_server.transport.http_server import HttpServer, Site
from loveletter_server.transport.methods import COACH, SOLVER, methods_of


class Server:
    """It listens inside a `with` block, serves once `warm_up` returns, and drains on leaving."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        cache_bytes = settings.cache_mb * 10**6 if settings.cache_mb else DEFAULT_CACHE_BYTES
        self._solutions = Solutions(settings.tables, cache_bytes=cache_bytes)
        self._metrics = Metrics(self._solutions)
        self._service = Service(self._solutions, settings.tables, settings.limits)
        callable_at = filter(None, (settings.grpc, settings.http))
        is_shared = settings.http_hosts or settings.http_origins
        is_local = all(at.is_loopback for at in callable_at) and not is_shared
        coach = Coach(self._solutions, is_local=is_local)
        # The transports share one coach, and so its locks on the matches.
        self._methods = [*methods_of(SOLVER, self._service), *methods_of(COACH, coach)]
        self._gate = Gate(settings.security, settings.limits, self._metrics)
        self._http: HttpServer | None = None
        self.addresses: dict[str, Address] = {}
        """Where each transport listens, by the name of its option."""

    def __enter__(self) -> Self:
        settings, security = self._settings, self._settings.security
        with contextlib.ExitStack() as stack:
            if settings.metrics:
                site = Site(self._metrics.app(security), settings.metrics, "--metrics", settings)
                stack.callback(_stop, site)
                self.addresses["metrics"] = site.address
            self._grpc = GrpcServer(self._methods, self._gate, settings.grpc, security)
            stack.callback(self._stop_transports)
            self.addresses["grpc"] = self._grpc.address
            if settings.http:
                self._http = HttpServer(self._methods, self._gate, settings.http, settings)
                self.addresses["http"] = self._http.address
            self._listeners = stack.pop_all()
        log.info("listening", extra={name: str(at) for name, at in self.addresses.items()})
        for address in self.addresses.values():
            if not security.protects(address):
                log.warning("exposed without both TLS and a token", extra={"at": str(address)})
        return self

    @property
    def url(self) -> str | None:
        """Of the web app."""
        scheme = "https" if self._settings.security.tls else "http"
        address = self.addresses.get("http")
        return address and f"{scheme}://{address}/"

    def warm_up(self) -> None:
        """Verifies the tables and readies the kernels."""
        started = time.monotonic()
        catalogue = self._solutions.prepare(
            on_compile=lambda: log.info("compiling the kernels; later starts will be quick")
        )
        for damage in catalogue.damaged:
            log.error("a table cannot be used", extra={"cause": str(damage)})
        self._metrics.damaged_tables.set(len(catalogue.damaged))
        games = len(catalogue.exact) + len(catalogue.sampled)
        if not games:
            log.warning("there are no tables to serve: make some with `loveletter solve`")
        self._service.offer(catalogue)
        self._gate.is_open = True
        self._grpc.report_serving()
        log.info("serving", extra={"games": games, "seconds": round(time.monotonic() - started, 2)})

    def __exit__(self, *_: object) -> None:
        with self._listeners:
            self._grpc.report_stopping()
            if self._gate.is_open:
                log.info("draining")
                time.sleep(self._settings.drain_seconds)
        log.info("stopped")

    def _stop_transports(self) -> None:
        """Together, so that they share one period of grace."""
        self._gate.close_in(self._settings.grace_seconds)
        with self._http.stopping() if self._http else contextlib.nullcontext():
            self._grpc.stop(self._settings.grace_seconds)


def _stop(site: Site) -> None:
    with site.stopping():
        pass
