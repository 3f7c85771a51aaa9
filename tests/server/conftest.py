import pytest

from loveletter_server.client import Client
from loveletter_server.v1.solver_pb2_grpc import SolverServiceStub
from tests.server.harness import address_of, channel_to, serving


@pytest.fixture(scope="session")
def server(small_tables):
    with serving(small_tables) as server:
        yield server


@pytest.fixture(scope="session")
def bundled_server():
    with serving(None) as server:
        yield server


@pytest.fixture
def client(server):
    with Client(address_of(server)) as client:
        yield client


@pytest.fixture
def channel(server):
    with channel_to(address_of(server)) as channel:
        yield channel


@pytest.fixture
def stub(channel):
    return SolverServiceStub(channel)


@pytest.fixture
def bundled_client(bundled_server):
    with Client(address_of(bundled_server), timeout=None) as client:
        yield client
