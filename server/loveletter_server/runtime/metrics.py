"""Prometheus metrics."""

import functools
from collections.abc import Iterator

import prometheus_client as prometheus
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from loveletter.engines.solutions import Solutions
from loveletter_server.runtime.settings import Security

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600)


class Metrics:
    def __init__(self, solutions: Solutions) -> None:
        self._registry = registry = prometheus.CollectorRegistry()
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
        # Finding a series by its labels takes longer than counting in it.
        self._calls_of = functools.cache(self._calls.labels)
        self._seconds_of = functools.cache(self._seconds.labels)
        registry.register(_CacheCollector(solutions))
        prometheus.ProcessCollector(registry=registry)

    def observe(self, method: str, code: str, seconds: float) -> None:
        self._calls_of(method, code).inc()
        self._seconds_of(method).observe(seconds)

    def app(self, security: Security) -> ASGIApp:
        """Shows them to those who have the service's token."""
        page = prometheus.make_asgi_app(self._registry)

        async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
            is_known = security.accepts(Headers(scope=scope).get("authorization"))
            await (page if is_known else Response(status_code=401))(scope, receive, send)

        return guarded

    def _gauge(self, name: str, meaning: str) -> prometheus.Gauge:
        return prometheus.Gauge(f"loveletter_{name}", meaning, registry=self._registry)


class _CacheCollector(Collector):
    def __init__(self, solutions: Solutions) -> None:
        self._solutions = solutions

    def collect(self) -> Iterator[Metric]:
        cache = self._solutions.cache_stats()
        yield CounterMetricFamily("loveletter_cache_hits", "Tables found in memory.", cache.hits)
        yield CounterMetricFamily("loveletter_cache_misses", "Tables waited for.", cache.misses)
        yield CounterMetricFamily("loveletter_cache_loads", "Tables read from disk.", cache.loads)
        yield GaugeMetricFamily("loveletter_cache_bytes", "Size of the cache.", cache.bytes)
