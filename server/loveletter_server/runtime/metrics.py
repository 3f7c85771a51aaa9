"""Prometheus metrics, and the small HTTP server that shows them."""

import contextlib
import socketserver
import threading
from collections.abc import Iterator
from http import HTTPStatus

import prometheus_client as prometheus
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from loveletter.engines.solutions import Solutions
from loveletter_server.runtime.logs import log
from loveletter_server.runtime.settings import Address, Security

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600)


class Metrics:
    def __init__(self, solutions: Solutions) -> None:
        self.registry = registry = prometheus.CollectorRegistry()
        self.calls_in_flight = self._gauge("calls_in_flight", "Calls being answered.")
        self.slow_calls_in_flight = self._gauge("slow_calls_in_flight", "Those that are slow.")
        self.jobs_in_flight = self._gauge("jobs_in_flight", "Jobs running or queued.")
        self.damaged_tables = self._gauge("damaged_tables", "Files refused at the start.")
        self._calls = prometheus.Counter(
            "loveletter_calls", "Calls finished.", ["method", "code"], registry=registry
        )
        self._seconds = prometheus.Histogram(
            "loveletter_call_seconds",
            "Time spent on a call.",
            ["method"],
            buckets=_SECONDS,
            registry=registry,
        )
        registry.register(_CacheCollector(solutions))
        prometheus.ProcessCollector(registry=registry)

    def observe(self, method: str, code: str, seconds: float) -> None:
        self._calls.labels(method, code).inc()
        self._seconds.labels(method).observe(seconds)

    def _gauge(self, name: str, meaning: str) -> prometheus.Gauge:
        return prometheus.Gauge(f"loveletter_{name}", meaning, registry=self.registry)


class _CacheCollector(Collector):
    def __init__(self, solutions: Solutions) -> None:
        self._solutions = solutions

    def collect(self) -> Iterator[Metric]:
        cache = self._solutions.cache_stats()
        yield CounterMetricFamily("loveletter_cache_hits", "Tables found in memory.", cache.hits)
        yield CounterMetricFamily("loveletter_cache_misses", "Tables waited for.", cache.misses)
        yield CounterMetricFamily("loveletter_cache_loads", "Tables read from disk.", cache.loads)
        yield GaugeMetricFamily("loveletter_cache_bytes", "Size of the cache.", cache.bytes)


@contextlib.contextmanager
def serving_metrics(metrics: Metrics, address: Address, security: Security) -> Iterator[Address]:
    """Serves under the same TLS and token as the service, and yields the address that it got."""

    class Handler(prometheus.MetricsHandler):
        registry = metrics.registry
        timeout = 10

        def do_GET(self) -> None:
            if security.accepts(self.headers["Authorization"]):
                super().do_GET()
            else:
                self.send_error(HTTPStatus.UNAUTHORIZED)

    listener = address.listen("--metrics")
    if security.tls:
        # A slow handshake then holds up its own thread, and not the one that accepts.
        listener = security.tls.context().wrap_socket(
            listener, server_side=True, do_handshake_on_connect=False
        )
    with _Server(address, Handler, bind_and_activate=False) as server:
        server.socket.close()
        server.socket = listener
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield address._replace(port=listener.getsockname()[1])
        finally:
            server.shutdown()


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def handle_error(self, request: object, client_address: object) -> None:
        log.debug("a request for metrics failed", exc_info=True)
