"""The service against its budgets. The server is one process, and the load is this one.

The empty call is a health check on the same server. Positions come from the solution playing
itself, over every set-up.
"""

import argparse
import contextlib
import itertools
import json
import random
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import grpc
from prometheus_client.parser import text_string_to_metric_families

from loveletter.records import write_record
from loveletter.rules import Game, Round, View
from loveletter.tables.exact import set_ups
from loveletter_server.client import Client
from loveletter_server.v1 import solver_pb2 as pb
from loveletter_server.wire.messages import write_view

CLIENTS = 16
PASSES = 5
OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]


class Server(NamedTuple):
    grpc: str
    metrics: str
    seconds_to_serve: float

    def metric(self, name: str) -> float:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://{self.metrics}/metrics") as page:
            families = text_string_to_metric_families(page.read().decode())
        samples = (sample for family in families for sample in family.samples)
        return next((sample.value for sample in samples if sample.name == name), float("nan"))


class Load(NamedTuple):
    """Requests are serialised beforehand, so that the client costs the same for each kind."""

    method: str
    requests: Sequence[bytes]


EMPTY = Load("/grpc.health.v1.Health/Check", [b""])


@contextlib.contextmanager
def running(tables: str | None) -> Iterator[Server]:
    command = [sys.executable, "-m", "loveletter_server", "--log-format=json"]
    command += ["--grpc=127.0.0.1:0", "--http=127.0.0.1:0", "--metrics=127.0.0.1:0"]
    command += ["--tables", tables] if tables else []
    started = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            told: dict[str, str] = {}
            for line in process.stderr or ():
                told |= json.loads(line) if line.startswith("{") else {}
                if told.get("message") == "serving":
                    break
            else:
                sys.exit(f"the server did not start: {told}")
            yield Server(told["grpc"], told["metrics"], time.perf_counter() - started)
        finally:
            process.terminate()


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def latencies(server: Server, load: Load, calls: int) -> list[float]:
    """Of calls made one after another, on a new connection. Any error ends the benchmark."""
    with grpc.insecure_channel(server.grpc, OPTIONS) as channel:
        call: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(load.method)
        return [seconds_of(call, request) for request in random.choices(load.requests, k=calls)]


def throughput(server: Server, load: Load, calls: int) -> float:
    each = max(1, calls // CLIENTS)
    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(lambda _: latencies(server, load, each), range(CLIENTS)))
    return each * CLIENTS / (time.perf_counter() - started)


def self_play(client: Client, round: Round) -> Iterator[View]:
    while round.to_move is not None:
        yield (view := round.view(round.to_move))
        round = round.apply(client.choose(view))


def advice_loads(views: list[View]) -> dict[str, Load]:
    typed = [pb.RecommendMoveRequest(view=write_view(view)) for view in views]
    texts = [pb.RecommendMoveRequest(record_text=write_record(view)) for view in views]
    return {
        form: Load(
            "/loveletter.v1.SolverService/RecommendMove", [r.SerializeToString() for r in rs]
        )
        for form, rs in (("typed view", typed), ("record text", texts))
    }


def row(measure: str, found: str, budget: str) -> None:
    print(f"{measure:48}{found:46}{budget}", flush=True)


def measure_first_queries(server: Server, client: Client, deals: list[Round]) -> None:
    shared, *others = [deal.view(deal.starter) for deal in deals]
    loads = server.metric("loveletter_cache_loads_total")
    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(client.recommend_move, [shared] * CLIENTS))
    loads = server.metric("loveletter_cache_loads_total") - loads
    row(f"Loads for {CLIENTS} simultaneous first queries", f"{loads:.0f}", "1")
    seconds = [seconds_of(client.recommend_move, view) for view in others]
    found = f"median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s"
    row("First query of a set-up", found, "about 0.3 s")


def measure_warm_calls(server: Server, form: str, load: Load, calls: int) -> None:
    """The two kinds of call take turns, so that a noisy machine slows both alike."""
    pair, each = (load, EMPTY), calls // PASSES
    times = [[statistics.median(latencies(server, x, each)) for x in pair] for _ in range(PASSES)]
    ours, empty = map(statistics.median, zip(*times, strict=True))
    found = f"{ours / empty:.2f} × ({1000 * ours:.2f} ms against {1000 * empty:.2f})"
    row(f"Warm median, {form}", found, "at most 4 × an empty call")
    rates = [[throughput(server, x, each) for x in pair] for _ in range(PASSES)]
    ours, empty = map(statistics.median, zip(*rates, strict=True))
    found = f"{ours / empty:.2f} × ({ours:,.0f} a second against {empty:,.0f})"
    row(f"Throughput of {CLIENTS} clients, {form}", found, "at least 0.25 × empty calls")


def measure_memory(server: Server, loads: list[Load], calls: int) -> None:
    megabytes = [server.metric("process_resident_memory_bytes") / 1e6]
    for load in itertools.islice(itertools.cycle(loads), 4):
        throughput(server, load, calls // 4)
        megabytes.append(server.metric("process_resident_memory_bytes") / 1e6)
    found = ", ".join(f"{size:,.0f}" for size in megabytes)
    row(f"Memory over {calls:,} calls", f"{found} MB", "under 2,000 MB, and flat")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", metavar="DIR", help="in place of the bundled ones")
    parser.add_argument("--calls", type=int, default=4000, help="for each warm figure")
    parser.add_argument("--memory-calls", type=int, default=100_000)
    options = parser.parse_args()
    game, rng = Game(), random.Random(0)
    deals = [Round.shuffled(game, rng, face_up=each.face_up) for each in set_ups(game) * 5]

    with running(options.tables):
        pass  # This start fills the cache of compiled code.
    with running(options.tables) as server, Client(server.grpc) as client:
        row("Start to serving", f"{server.seconds_to_serve:.1f} s", "about 3 s")
        measure_first_queries(server, client, deals[: len(set_ups(game))])
        loads = advice_loads([view for deal in deals for view in self_play(client, deal)])
        for form, load in loads.items():
            measure_warm_calls(server, form, load, options.calls)
        measure_memory(server, list(loads.values()), options.memory_calls)


if __name__ == "__main__":
    main()
