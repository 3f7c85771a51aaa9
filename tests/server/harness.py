"""Real servers on loopback sockets: in this process, or as the command."""

import contextlib
import functools
import json
import os
import subprocess
import sys
import time
import urllib.request

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from loveletter.coach.play.bot_match import BotMatch
from loveletter.rules import Card, Game, Play, Round
from loveletter_server.client import ServiceError
from loveletter_server.runtime.settings import Address, Settings
from loveletter_server.server import Server

ANY_PORT = Address("127.0.0.1", 0)
PORTS = ("LOVELETTER_GRPC", "LOVELETTER_HTTP")
SMALL = Game(deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=0)
HEADER = "players: Ann, Bo\ndeck: 2,1,1,0,1,0,0,1\nface up: none\n"
RECORD = HEADER + "Ann holds Baron\nAnn draws Guard\n"
TOKEN = "correct-horse-battery"
PATIENCE = 300
"""In seconds: long enough to compile the kernels on a busy machine."""


@contextlib.contextmanager
def serving(tables, warm=True, **settings):
    with Server(Settings(ANY_PORT, ANY_PORT, tables, **settings)) as server:
        if warm:
            server.warm_up()
        yield server


def address_of(server):
    return str(server.addresses["grpc"])


def channel_to(address):
    return grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])


def health_of(channel, service=""):
    request = health_pb2.HealthCheckRequest(service=service)
    status = health_pb2_grpc.HealthStub(channel).Check(request, timeout=PATIENCE).status
    return health_pb2.HealthCheckResponse.ServingStatus.Name(status)


def metric(server, name, *, token=None, context=None, **labels):
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
    )
    opener.addheaders = [("Authorization", f"Bearer {token}")] if token else []
    url = f"{'https' if context else 'http'}://{server.addresses['metrics']}/metrics"
    with opener.open(url, timeout=PATIENCE) as page:
        families = text_string_to_metric_families(page.read().decode())
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def refusal(call, *arguments, **options):
    with pytest.raises(ServiceError) as caught:
        call(*arguments, **options)
    return caught.value


def require_tool(is_there, remedy):
    if not is_there:
        (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(remedy)


def eventually(condition):
    for _ in range(PATIENCE * 20):
        if condition():
            return True
        time.sleep(0.05)
    return False


def random_views(game, rng, rounds):
    """The mover's view at each decision of rounds played at random."""
    for number in range(rounds):
        round = Round.shuffled(game, rng, starter=number % game.players)
        while round.to_move is not None:
            yield round.view(round.to_move)
            round = round.apply(rng.choice(round.legal_moves))


@functools.cache
def later_round(game):
    """A match against card counters, at a first move in round 3 or later that can be a blunder."""
    for seed in range(100):
        match = BotMatch.start(game, rivals="counting", seed=seed)
        while not match.is_over:
            view = match.view
            is_first = view.turns and all(turn.seat != view.seat for turn in view.turns)
            if len(match.views) > 2 and is_first and Play(Card.PRINCESS) in view.legal_moves:
                return match
            match = match.play(view.legal_moves[0]) if view.legal_moves else match.next_round()
    raise AssertionError("no match has such a move")


class Command:
    """`loveletter-server` in a process of its own."""

    def __init__(self, *arguments, **environment):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "loveletter_server", *map(str, arguments)],
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | dict.fromkeys(PORTS, str(ANY_PORT)) | environment,
        )

    def logged(self, start):
        """The next entry whose message starts so. Every line before it must be JSON too."""
        entries = map(json.loads, self.process.stderr)
        return next(entry for entry in entries if entry["message"].startswith(start))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.kill()
