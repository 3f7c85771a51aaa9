import ssl
import urllib.error

import grpc
import pytest
import trustme
from grpc import StatusCode
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from loveletter.errors import LoveLetterError
from loveletter_server.client import Client
from loveletter_server.runtime.settings import Address, Security, Settings, Tls
from loveletter_server.v1.coach_pb2 import GetRulesRequest
from tests.server.harness import (
    RECORD,
    SMALL,
    TOKEN,
    address_of,
    health_of,
    metric,
    refusal,
    serving,
)


@pytest.fixture(scope="module")
def pems(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
    issued = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(folder / "authority")
    issued.cert_chain_pems[0].write_to_path(folder / "certificate")
    issued.private_key_pem.write_to_path(folder / "key")
    trustme.CA().cert_pem.write_to_path(folder / "stranger")
    return folder


@pytest.fixture(scope="module")
def tls(pems):
    return Tls(pems / "certificate", pems / "key")


@pytest.fixture(scope="module")
def guarded(small_tables, tls):
    with serving(small_tables, security=Security(tls, TOKEN)) as server:
        yield server


def test_a_client_with_tls_and_the_token_is_served(guarded, pems):
    with Client(address_of(guarded), token=TOKEN, tls=pems / "authority") as client:
        assert client.recommend_move(RECORD).moves
        assert client.coach.GetRules(GetRulesRequest()).cards


@pytest.mark.parametrize("token", [None, "wrong", TOKEN + "x", TOKEN[:-1]])
def test_any_other_token_is_refused(guarded, pems, token):
    with Client(address_of(guarded), token=token, tls=pems / "authority") as client:
        assert refusal(client.recommend_move, RECORD).code == StatusCode.UNAUTHENTICATED
        assert refusal(client.list_solutions).code == StatusCode.UNAUTHENTICATED
        assert refusal(client.coach.GetRules, GetRulesRequest()).code == StatusCode.UNAUTHENTICATED
        job = client.compute_exploitability("table", SMALL)
        assert refusal(list, job).code == StatusCode.UNAUTHENTICATED


def test_plain_text_and_an_untrusted_certificate_do_not_connect(guarded, pems):
    for tls in (False, pems / "stranger"):
        with Client(address_of(guarded), token=TOKEN, tls=tls) as client:
            assert refusal(client.recommend_move, RECORD).code == StatusCode.UNAVAILABLE


def test_health_needs_no_token_and_reflection_does(guarded, pems):
    credentials = grpc.ssl_channel_credentials((pems / "authority").read_bytes())
    options = [("grpc.enable_http_proxy", 0)]
    with grpc.secure_channel(address_of(guarded), credentials, options) as channel:
        assert health_of(channel) == "SERVING"
        with pytest.raises(grpc.RpcError) as caught:
            ProtoReflectionDescriptorDatabase(channel).get_services()
    assert caught.value.code() == StatusCode.UNAUTHENTICATED


def test_metrics_are_under_the_same_tls_and_token(guarded, pems):
    context = ssl.create_default_context(cafile=pems / "authority")
    with Client(address_of(guarded), tls=pems / "authority") as client:
        refusal(client.get_solution)
    labels = {"method": "GetSolution", "code": "UNAUTHENTICATED"}
    assert metric(guarded, "loveletter_calls_total", token=TOKEN, context=context, **labels) == 1
    with pytest.raises(urllib.error.HTTPError, match="401"):
        metric(guarded, "loveletter_calls_total", token="wrong", context=context)


@pytest.mark.parametrize("option", ["grpc", "metrics"])
@pytest.mark.parametrize("text", ["0.0.0.0:1", "[::]:1", "localhost.example:1"])
def test_settings_beyond_loopback_need_tls_and_a_token_or_the_flag(tls, option, text):
    address = Address.parse(text)
    for security in (Security(), Security(tls), Security(token=TOKEN)):
        with pytest.raises(LoveLetterError, match="--allow-insecure"):
            Settings(security=security, **{option: address})
    for security in (Security(tls, TOKEN), Security(allow_insecure=True)):
        assert address in Settings(security=security, **{option: address}).addresses


def test_the_default_address_and_its_usual_spellings_are_loopback():
    assert Settings().grpc.is_loopback
    assert all(Address.parse(text).is_loopback for text in ("localhost:1", "[::1]:1"))


@pytest.mark.parametrize("token", ["", "short", "has a space in the middle", "é" * 20])
def test_a_weak_or_unsendable_token_is_not_accepted_as_a_setting(token):
    with pytest.raises(LoveLetterError, match="a token has"):
        Security(token=token)


def test_a_key_that_is_missing_or_does_not_fit_is_named(pems):
    with pytest.raises(LoveLetterError, match="its unencrypted key"):
        Tls(pems / "stranger", pems / "key")
    with pytest.raises(LoveLetterError, match="No such file"):
        Tls(pems / "certificate", pems / "nothing")
