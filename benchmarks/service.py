"""The service against its budgets. The server is one process, and the load is this one.

The empty call is a health check on the same server. Positions come from the solution playing
itself, over every set-up.
"""

import argparse
import contextlib
import http.client
import itertools
import random
import statistics
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import grpc
from google.protobuf import descriptor_pool
from google.protobuf.json_format import MessageToJson
from google.protobuf.message_factory import GetMessageClass

from benchmarks.manual import against_target
from benchmarks.servers import Server, running
from loveletter import policy
from loveletter.bots import built_in
from loveletter.engines.exact.set_ups import set_ups_of
from loveletter.evaluation import rounds
from loveletter.records import write_record
from loveletter.rules import Card, Game, Round, View
from loveletter_server.client import Client
from loveletter_server.solver.review import MAX_MOVES
from loveletter_server.v1 import coach_pb2, solver_pb2
from loveletter_server.v1.solver_pb2_grpc import SolverServiceStub
from loveletter_server.wire.messages import write_game, write_view

CLIENTS = 16
PASSES = 5
CROWD = 32
PAUSE, GRACE = 0.5, 1  # seconds
SIX = Game("2019", 6)
CHOOSE = "/loveletter.v1.SolverService/ChooseMove"
JSON = {"Content-Type": "application/json"}
OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]


class Load(NamedTuple):
    """Requests are serialised beforehand, so that the client costs the same for each kind."""

    method: str
    requests: Sequence[bytes]


EMPTY = Load("/grpc.health.v1.Health/Check", [b""])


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
    typed = [solver_pb2.RecommendMoveRequest(view=write_view(view)) for view in views]
    texts = [solver_pb2.RecommendMoveRequest(record_text=write_record(view)) for view in views]
    return {
        form: Load(
            "/loveletter.v1.SolverService/RecommendMove", [r.SerializeToString() for r in rs]
        )
        for form, rs in (("typed view", typed), ("record text", texts))
    }


def row(measure: str, found: str, budget: str) -> None:
    against_target("service", measure, found, budget)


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
    row(f"Warm median, {form}", found, "at most 2.4 × an empty call, or 3 as text")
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
    row(f"Memory over {calls:,} calls", f"{found} MB", "at most 805 MB, and flat")


def measure_quick_calls(server: Server, client: Client, options: argparse.Namespace) -> None:
    game, rng = Game(), random.Random(0)
    deals = [Round.shuffled(game, rng, face_up=each.face_up) for each in set_ups_of(game) * 5]
    row("Start to serving", f"{server.seconds_to_serve:.1f} s", "about 3 s")
    measure_first_queries(server, client, deals[: len(set_ups_of(game))])
    loads = advice_loads([view for deal in deals for view in self_play(client, deal)])
    for form, load in loads.items():
        measure_warm_calls(server, form, load, options.calls)
    measure_memory(server, list(loads.values()), options.memory_calls)


def random_rounds(game: Game, face_up: Sequence[Card] = ()) -> Iterator[list[Round]]:
    """Each as it stands before every move, and at its end."""
    rng = random.Random(0)
    while True:
        yield list(
            rounds.self_play(built_in.uniform, Round.shuffled(game, rng, face_up=face_up), rng)
        )


def typed_advice(game: Game, face_up: Sequence[Card] = ()) -> Load:
    steps = itertools.chain.from_iterable(itertools.islice(random_rounds(game, face_up), 10))
    views = [step.view(step.to_move) for step in steps if step.to_move is not None]
    return advice_loads(views)["typed view"]


def measure_choices(server: Server, calls: int) -> None:
    """Positions come from the table's own play. The calls take turns with two-player advice."""
    face_up = set_ups_of(Game())[0].face_up

    def views_of(game: Game) -> list[View]:
        rng, table = random.Random(0), policy("table")
        deals = (Round.shuffled(game, rng, face_up=face_up * (game == Game())) for _ in range(30))
        steps = (step for deal in deals for step in rounds.self_play(table, deal, rng))
        return [step.view(step.to_move) for step in steps if step.to_move is not None]

    advice = advice_loads(views_of(Game()))["typed view"]
    for game in (Game(), Game("classic", 4), SIX, Game("premium", 8)):
        views, found = [*map(write_view, views_of(game))], []
        for bot in ("TABLE", "COUNTING", "CASUAL", "UNIFORM"):
            requests = [solver_pb2.ChooseMoveRequest(view=v, policy=f"POLICY_{bot}") for v in views]
            load = Load(CHOOSE, [request.SerializeToString() for request in requests])
            pairs = [
                [latencies(server, x, calls // 200) for x in (load, advice)] for _ in range(10)
            ]
            ours, usual = (
                statistics.median(itertools.chain(*it)) for it in zip(*pairs, strict=True)
            )
            found.append(f"{bot.lower()} {ours / usual:.2f}")
        name = f"ChooseMove, {game.edition.name} for {game.players}"
        row(name, ", ".join(found), f"at most 1.5 × advice ({1000 * usual:.2f} ms)")


def longest_review() -> solver_pb2.ReviewGameRequest:
    request, moves = solver_pb2.ReviewGameRequest(), 0
    for *_, round in random_rounds(SIX):
        if (moves := moves + len(round.moves)) > MAX_MOVES:
            break
        request.records.add(text=write_record(round))
    return request


@contextlib.contextmanager
def crowded(server: Server, load: Load) -> Iterator[list[float]]:
    """Callers keep making this call, with a pause after a refusal. Gives the refusals' times."""
    is_over, refusals = threading.Event(), list[float]()

    def keep_calling() -> None:
        with grpc.insecure_channel(server.grpc, OPTIONS) as channel:
            call: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(load.method)
            while not is_over.is_set():
                started, answer = time.perf_counter(), call.future(random.choice(load.requests))
                while not (answer.done() or is_over.is_set()):
                    with contextlib.suppress(grpc.FutureTimeoutError):
                        answer.exception(PAUSE)
                if not answer.cancel() and answer.code() is grpc.StatusCode.RESOURCE_EXHAUSTED:
                    refusals.append(time.perf_counter() - started)
                    is_over.wait(PAUSE)
                elif not answer.cancelled():
                    answer.result()

    with ThreadPoolExecutor(CROWD) as pool:
        callers = [pool.submit(keep_calling) for _ in range(CROWD)]
        try:
            time.sleep(1)
            yield refusals
        finally:
            is_over.set()
    for caller in callers:
        caller.result()
    seconds_until_idle(server)


def seconds_until_idle(server: Server) -> float:
    started = time.perf_counter()
    while server.metric("loveletter_calls_in_flight"):
        time.sleep(0.005)
    return time.perf_counter() - started


def measure_crowd(server: Server, name: str, slow: Load, calls: int) -> None:
    quick = typed_advice(Game(), set_ups_of(Game())[0].face_up)
    quiet, busy, refusals = [], [], []
    for _ in range(3):
        quiet += latencies(server, quick, calls // 12)
        with crowded(server, slow) as refused:
            busy += latencies(server, quick, calls // 12)
        refusals += refused
    ours, usual = statistics.median(busy), statistics.median(quiet)
    found = f"{ours / usual:.2f} × ({1000 * ours:.2f} ms, worst {1000 * max(busy):.0f})"
    row(f"Quick median beside {CROWD} {name}", found, "at most 5 × when quiet")
    row(
        f"A refusal among {CROWD} {name}",
        f"median {1000 * statistics.median(refusals):.0f} ms",
        "at once",
    )


def post(server: Server, load: Load) -> http.client.HTTPConnection:
    """Sends the load's first request as JSON, and leaves its answer unread."""
    service, _, name = load.method.lstrip("/").partition("/")
    method = descriptor_pool.Default().FindServiceByName(service).methods_by_name[name]
    request = GetMessageClass(method.input_type).FromString(load.requests[0])
    connection = http.client.HTTPConnection(server.http)
    connection.request("POST", load.method, MessageToJson(request), JSON)
    return connection


def measure_cancelling(server: Server, name: str, load: Load, after: float) -> None:
    """The caller leaves at several moments, up to `after` seconds into the call."""
    seconds = []
    with grpc.insecure_channel(server.grpc, OPTIONS) as channel:
        call: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(load.method)
        for step in range(1, 9):
            leave = call.future(load.requests[0]).cancel if step % 2 else post(server, load).close
            time.sleep(after * step / 8)
            leave()
            seconds.append(seconds_until_idle(server))
    found = f"median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s"
    row(f"Work after its caller left: {name}", found, "about 0.1 s")


def measure_deadlines(server: Server, request: solver_pb2.ReviewGameRequest) -> None:
    with grpc.insecure_channel(server.grpc, OPTIONS) as channel:
        for deadline in (1, 3, 10):
            started = time.perf_counter()
            try:
                review = SolverServiceStub(channel).ReviewGame(request, timeout=deadline)
                found = f"{len(review.decisions):,} decisions"
            except grpc.RpcError as error:
                found = error.code().name
            found += f" in {time.perf_counter() - started:.1f} s"
            row(f"The longest review, in {deadline} s", found, "the part done")


def measure_stopping(server: Server, load: Load) -> None:
    with contextlib.closing(post(server, load)) as connection:
        time.sleep(1)
        started = time.perf_counter()
        server.process.terminate()
        found = (
            f"status {connection.getresponse().status} after {time.perf_counter() - started:.2f} s"
        )
    server.process.wait()
    found += f", exit after {time.perf_counter() - started:.2f} s"
    row(f"A review at SIGTERM, with {GRACE} s of grace", found, "503, 0.1 s after the grace")


def measure_slow_calls(server: Server, calls: int) -> None:
    """It ends the server."""
    request, advice = longest_review(), typed_advice(SIX)
    review = Load("/loveletter.v1.SolverService/ReviewGame", [request.SerializeToString()])
    opening = coach_pb2.GetBookRequest(game=write_game(SIX))
    book = Load("/loveletter.v1.CoachService/GetBook", [opening.SerializeToString()])
    latencies(server, advice, 1)
    measure_crowd(server, "six-player calls", advice, calls)
    measure_crowd(server, "long reviews", review, calls)
    measure_cancelling(server, "advice", advice, 0.25)
    measure_cancelling(server, "a review", review, 2)
    measure_cancelling(server, "a book", book, 2)
    measure_deadlines(server, request)
    measure_stopping(server, review)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", metavar="DIR", help="in place of the bundled ones")
    parser.add_argument("--calls", type=int, default=4000, help="for each warm figure")
    parser.add_argument("--memory-calls", type=int, default=100_000)
    parser.add_argument("--only", choices=["quick", "choose", "slow"], help="one kind of call")
    options = parser.parse_args()
    settings = [
        f"--grace-seconds={GRACE}",
        *(["--tables", options.tables] if options.tables else []),
    ]

    with running(*settings):
        pass  # This start fills the cache of compiled code.
    with running(*settings) as server, Client(server.grpc) as client:
        if options.only in (None, "quick"):
            measure_quick_calls(server, client, options)
        if options.only in (None, "choose"):
            measure_choices(server, options.calls)
        if options.only in (None, "slow"):
            measure_slow_calls(server, options.calls)


if __name__ == "__main__":
    main()
