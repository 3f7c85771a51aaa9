"""The server as it is deployed: behind nginx, and called from other sites. All is on loopback."""

import contextlib
import http.client
import mimetypes
import os
import re
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import pytest
import trustme

from loveletter.errors import LoveLetterError
from loveletter_server.client import Client
from loveletter_server.runtime.settings import Security, read_origin
from tests.server.harness import PATIENCE, RECORD, TOKEN, Command, eventually, require_tool
from tests.web.harness import App, coach, fetch, post, web_server

MANUAL = (Path(__file__).parents[2] / "docs/operation.md").read_text()
(RECIPE,) = re.findall(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)
HOST = "proxy_set_header Host $host;"
RULES = "/loveletter.v1.CoachService/GetRules"
CALL = """([url, token]) => fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", Authorization: `Bearer ${token}` },
    body: "{}",
}).then((answer) => answer.status, () => "blocked")"""


@pytest.fixture(scope="module")
def named(small_tables):
    with web_server(small_tables, http_hosts=("coach.example", "localhost")) as server:
        yield server


@pytest.fixture
def nginx(tmp_path):
    """Runs a `server` block on a socket of the test's own, and gives the port."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    require_tool(program, "install nginx")

    def start(block):
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        port = listener.getsockname()[1]
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        block = block.replace("listen 443", f"listen 127.0.0.1:{port}")
        (settings := tmp_path / f"{port}.conf").write_text(
            f"daemon off; master_process off; pid {port}.pid; events {{}}\n"
            f"http {{ access_log off; {folders}\n{block} }}"
        )
        listener.close()
        command = [program, "-p", tmp_path, "-c", settings, "-e", "stderr"]
        process = stack.enter_context(subprocess.Popen(command))
        stack.callback(process.kill)
        assert eventually(lambda: process.poll() or (tmp_path / f"{port}.pid").exists())
        assert process.poll() is None
        return port

    with contextlib.ExitStack() as stack:
        yield start


@pytest.fixture
def proxy(nginx, named, tmp_path):
    """The manual's recipe in front of the server. Its authority is in `authority.pem`."""
    authority, pem = trustme.CA(), tmp_path / "coach.pem"
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    recipe = re.sub(r"/etc/ssl/coach\.\w+", str(pem), RECIPE)
    for name, usual in (("http", "127.0.0.1:8051"), ("grpc", "127.0.0.1:50051")):
        assert usual in recipe
        recipe = recipe.replace(usual, str(named.addresses[name]))
    assert HOST in recipe
    return lambda host=HOST: nginx(recipe.replace(HOST, host))


@pytest.mark.parametrize("host", [HOST, "", "proxy_set_header Host $http_host;"])
def test_the_proxy_recipe_serves_its_own_page_alone(proxy, tmp_path, host):
    port, context = proxy(host), ssl.create_default_context(cafile=tmp_path / "authority.pem")
    name = f"coach.example:{port}"

    def status(origin):
        connection = http.client.HTTPSConnection("127.0.0.1", port, context=context)
        with contextlib.closing(connection):
            headers = {"Host": name, "Origin": origin, "Content-Type": "application/json"}
            connection.request("POST", RULES, "{}", headers)
            return connection.getresponse().status

    assert status(f"https://{name}") == 200
    assert status("https://other.example") == status("https://coach.example.other.example") == 403


def test_the_proxy_recipe_carries_grpc(proxy, tmp_path):
    with Client(f"127.0.0.1:{proxy()}", tls=tmp_path / "authority.pem") as client:
        assert client.choose_move(RECORD).mix


def test_the_page_is_drawn_through_the_proxy(proxy, browser):
    with browser.new_context(ignore_https_errors=True) as context:
        app = App(context, f"https://localhost:{proxy('')}/", []).open("#play")
        assert "Deal" in app.text()
        assert not app.faults


def test_only_a_named_sites_pages_can_call(nginx, browser, small_tables):
    page = "server { listen 443; location / { default_type text/html; return 200 hello; } }"
    friend, neighbour = (f"http://127.0.0.1:{nginx(page)}" for _ in range(2))
    settings = {"http_origins": (friend,), "http_hosts": ("127.0.0.1",)}
    with (
        web_server(small_tables, security=Security(token=TOKEN), **settings) as server,
        browser.new_page() as tab,
    ):
        url = server.url + RULES[1:]
        tab.goto(friend)
        assert [tab.evaluate(CALL, [url, token]) for token in (TOKEN, "wrong")] == [200, 401]
        tab.goto(neighbour)
        assert tab.evaluate(CALL, [url, TOKEN]) == "blocked"
        assert fetch(server, "POST", RULES, "{}", Origin="https://other.example")[0] == 403


def test_an_origin_is_read_as_browsers_write_it():
    assert read_origin("HTTPS://App.Example:443/") == "https://app.example"
    assert read_origin("http://[::1]:5173") == "http://[::1]:5173"
    for text in ("*", "null", "app.example", "https://*.example", "https://app.example/game"):
        with pytest.raises(LoveLetterError, match="an origin is a scheme"):
            read_origin(text)
    with Command("--http-origin", "https://app.example", "--http-origin", "*") as command:
        assert "not '*'" in command.logged("cannot start")["cause"]


def test_an_answer_does_not_wait_for_its_head_to_be_acknowledged(named):
    connection = http.client.HTTPConnection(*named.addresses["http"], timeout=PATIENCE)
    with contextlib.closing(connection):
        connection.request("GET", "/")
        connection.getresponse().read()
        accepted = {
            each.client: each.transport.get_extra_info("socket")
            for each in list(named._http._site._server.server_state.connections)
        }[connection.sock.getsockname()]
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_another_sites_pages_do_not_get_the_owners_profiles(small_tables):
    with web_server(small_tables) as local:
        post(local, "CoachService/CreateProfile", {"name": "Owner"})
        assert "Owner" in str(coach(local, "ListProfiles"))
    with web_server(small_tables, http_origins=("https://app.example",)) as shared:
        assert "Owner" not in str(coach(shared, "ListProfiles"))


def test_a_script_is_served_as_one_whatever_the_system_calls_it(small_tables):
    mimetypes.add_type("text/plain", ".js")
    with web_server(small_tables) as server:
        connection = http.client.HTTPConnection(*server.addresses["http"], timeout=PATIENCE)
        with contextlib.closing(connection):
            connection.request("GET", "/main.js")
            assert connection.getresponse().headers.get_content_type() == "text/javascript"
