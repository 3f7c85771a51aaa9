"""`--phone` and the home screen. Every server here listens on loopback."""

import json
import socket
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest
import segno

from loveletter.coach.profiles.games import SavedGames
from loveletter.errors import LoveLetterError
from loveletter_server import phone
from loveletter_server.runtime.settings import Security
from tests.coach.games import SEEN_KING
from tests.server.harness import TOKEN, Command, eventually
from tests.web.harness import fetch, web_server


def interfaces(monkeypatch, down=(), **hosts):
    addresses = {
        name: [SimpleNamespace(family=socket.AF_INET, address=host)] for name, host in hosts.items()
    }
    states = {name: SimpleNamespace(isup=name not in down) for name in hosts}
    monkeypatch.setattr(phone.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(phone.psutil, "net_if_stats", lambda: states)


def link_in(output):
    return next((line for line in output.splitlines() if "token=" in line), None)


def test_the_address_is_that_of_a_real_private_network(monkeypatch):
    others = {"lo": "127.0.0.1", "virbr0": "192.168.122.1", "eth0": "203.0.113.5"}
    interfaces(monkeypatch, ["eth1"], **others, eth1="192.168.0.9", wlan0="10.0.0.7")
    assert phone.local_host() == "10.0.0.7"
    interfaces(monkeypatch, lo="127.0.0.1", eth0="203.0.113.5")
    with pytest.raises(LoveLetterError, match="no private network"):
        phone.local_host()


def test_the_code_is_of_the_link_which_names_an_address_that_a_phone_can_use(monkeypatch, capsys):
    interfaces(monkeypatch, wlan0="192.168.1.20")
    phone.invite("http://0.0.0.0:8051/", TOKEN)
    link = link_in(shown := capsys.readouterr().out)
    assert link.startswith("http://192.168.1.20:8051/#")
    segno.make_qr(link).terminal(compact=True)
    assert capsys.readouterr().out in shown
    assert "Without TLS" in shown


def test_the_command_makes_a_token_that_the_server_insists_on(small_tables, capfd):
    with Command("--phone", "--tables", small_tables) as command:
        host, port = command.logged("listening")["http"].split(":")
        command.logged("serving")
        output = []
        assert eventually(lambda: output.append(capfd.readouterr().out) or link_in("".join(output)))
        (token,) = parse_qs(urlsplit(link_in("".join(output))).fragment)["token"]
        server = SimpleNamespace(addresses={"http": (host, int(port))})
        call = server, "POST", "/loveletter.v1.CoachService/GetRules", "{}"
        assert fetch(*call)[0] == 401
        assert fetch(*call, Authorization=f"Bearer {token}")[0] == 200
    assert len(token) == 24
    assert token != phone.fresh_token()
    with Command("--phone", "--http", "off") as command:
        assert "--http off" in command.logged("cannot start")["cause"]


def test_the_link_signs_a_phone_in_when_it_is_opened_or_pasted(visit, small_tables, capsys):
    SavedGames().save_record("monday", SEEN_KING)
    with web_server(small_tables, security=Security(token=TOKEN)) as server:
        phone.invite(server.url, TOKEN)
        link = link_in(capsys.readouterr().out)
        scanned, installed = visit(link.removeprefix(server.url), server), visit("", server)
        installed.type("Token", link)
        installed.tap("Open")
        for app in (scanned, installed):
            assert app.has(".saved li")
            assert app.page.url == f"{server.url}#advisor"
        assert scanned.reload().has(".saved li")


def test_the_browser_finds_the_app_fit_for_a_home_screen(visit, web):
    page = visit().page
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    manifest = json.loads(found["data"])
    assert (found["errors"], manifest["display"]) == ([], "standalone")
    size = """async (src) => {
        const { width, height } = await createImageBitmap(await (await fetch(src)).blob());
        return `${width}x${height}`;
    }"""
    sizes = [page.evaluate(size, icon["src"]) for icon in manifest["icons"]]
    assert sizes == [icon["sizes"] for icon in manifest["icons"]] == ["192x192", "512x512"]
