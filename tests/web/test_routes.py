"""The JSON routes, without a browser."""

import copy
import json
import random
import re
import ssl
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import trustme

from loveletter.coach.play.bot_match import BotMatch
from loveletter.coach.profiles import games
from loveletter.coach.profiles.games import SavedGames
from loveletter.rules import Card, Game
from loveletter_server.runtime.settings import MAX_REQUEST_BYTES, Limits, Security, Tls
from tests.server.harness import RECORD, TOKEN, Command, metric
from tests.web.harness import coach, fetch, post, web_server

ADVISE = "SolverService/RecommendMove"
OPENING = "face up: Guard, Priest, Handmaid\nI hold Handmaid\nI draw Princess"
PRINCESS, HANDMAID = ({"plays": {"card": f"CARD_{card}"}} for card in ("PRINCESS", "HANDMAID"))


def first_action(match):
    choice = match["scene"].get("question", {}).get("choices", [None])[0]
    while choice and "next" in choice:
        choice = choice["next"]["choices"][0]
    action = {"move": choice["move"]} if choice else {"nextRound": {}}
    return {"id": match["id"], "step": match["step"], **action}


def test_the_manuals_example_gets_advice(web):
    manual = (Path(__file__).parents[2] / "docs/web.md").read_text()
    body, path = re.search(r"--json '(.*)' \\\n +http://127.0.0.1:8051(\S+)", manual).groups()
    status, text = fetch(web, "POST", path, body)
    advice = json.loads(text)
    assert status == 200
    assert advice["recommended"]["text"] in advice["explanation"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:8051", "Origin": "http://localhost:8051"}, 200),
        ({"Host": "[::1]:8051"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "192.0.2.7:8051"}, 403),
        ({"Host": "[oops"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Host": "localhost:8051", "Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused(web, headers, status):
    assert fetch(web, "GET", "/", **headers)[0] == status
    assert fetch(web, "POST", "/loveletter.v1.CoachService/GetRules", "{}", **headers)[0] == status


@pytest.mark.parametrize(
    ("body", "headers", "status", "cause"),
    [
        ("{}", {"Content-Type": "text/plain"}, 400, "application/json"),
        ("{", {}, 400, "not a RecommendMoveRequest"),
        (b"\xff\xfe", {}, 400, "not a RecommendMoveRequest"),
        ("[" * 100_000, {}, 400, "not a RecommendMoveRequest"),
        ('{"record": ""}', {}, 400, 'no field named \\"record\\"'),
        ('{"recordText": "face up: none\\nI hold Kong"}', {}, 400, '"line": 2'),
        (" " * (MAX_REQUEST_BYTES + 1), {}, 429, "at most 1 MiB"),
    ],
    ids=["type", "json", "bytes", "depth", "field", "record", "size"],
)
def test_a_bad_request_is_told_its_cause(web, body, headers, status, cause):
    answer = fetch(web, "POST", f"/loveletter.v1.{ADVISE}", body, **headers)
    assert answer[0] == status
    assert cause in answer[1]


def test_the_routes_share_the_token_tls_limits_and_metrics(small_tables, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(context)
    issued = authority.issue_cert("127.0.0.1", "coach.example")
    issued.private_key_and_cert_chain_pem.write_to_path(pem := tmp_path / "server.pem")
    settings = {"limits": Limits(batch=1), "http_hosts": ("Coach.example",)}
    with web_server(small_tables, security=Security(Tls(pem, pem), TOKEN), **settings) as server:
        request, known = {"recordText": RECORD}, {"Authorization": f"Bearer {TOKEN}"}
        assert post(server, ADVISE, request, context=context)[0] == 401
        assert (
            post(server, ADVISE, request, context=context, Host="coach.example", **known)[0] == 200
        )
        batch = "SolverService/BatchRecommendMove", {"requests": [request] * 2}
        assert post(server, *batch, context=context, **known)[1]["field"] == "requests"
        assert metric(server, "loveletter_calls_total", token=TOKEN, context=context) == 3


def test_the_command_prints_the_address_and_refuses_an_unprotected_one(small_tables, capfd):
    with Command("--tables", small_tables) as command:
        address = command.logged("listening")["http"]
        command.logged("serving")
        with Command("--tables", small_tables, "--http", address) as second:
            assert "choose another address with --http" in second.logged("cannot start")["cause"]
    assert f"The coach is at http://{address}/" in capfd.readouterr().out
    with Command("--http", "0.0.0.0:0") as command:
        assert "needs TLS" in command.logged("cannot start")["cause"]
    with Command("--tables", small_tables, "--http", "off") as command:
        assert "http" not in command.logged("listening")


def test_matches_that_differ_only_in_hidden_cards_look_the_same(web):
    by_view = {}
    for seed in range(300):
        match = BotMatch.start(Game("2019", 4), rivals="uniform", seed=seed)
        if not match.view.turns:
            by_view.setdefault(match.view, []).append(match)
    twins = max(by_view.values(), key=len)
    assert len({match._round.hands for match in twins}) > 1
    answers = []
    for match in twins:
        SavedGames().delete("twin")
        SavedGames().save("twin", match)
        answers.append(coach(web, "GetMatch", id="twin"))
    assert all(answer == answers[0] for answer in answers)


def test_of_simultaneous_moves_only_one_is_made(web):
    match = coach(web, "StartMatch", game={"players": 3})["match"]
    with ThreadPoolExecutor(6) as tabs:
        answers = tabs.map(
            post, [web] * 6, ["CoachService/AdvanceMatch"] * 6, [first_action(match)] * 6
        )
    assert sorted(status for status, _ in answers) == [200] + [409] * 5


@pytest.mark.parametrize("name", ["", "nobody", "../drills", "a" * 5000])
def test_an_unknown_match_is_not_found(web, name):
    assert post(web, "CoachService/GetMatch", {"id": name})[0] == 404


def test_a_failing_file_is_reported_without_its_path_and_the_folder_has_a_limit(
    web, home, monkeypatch
):
    name = coach(web, "StartMatch", game={"players": 3})["match"]["id"]
    (home / "games" / f"{name}.json").write_text("{")
    (home / "drills.json").write_text("{")
    for method, request in (("GetMatch", {"id": name}), ("PoseDrill", {})):
        _, error = post(web, f"CoachService/{method}", request)
        assert error["message"].endswith("cannot be read: the server's log has the cause")
    monkeypatch.setattr(games, "MAX_GAMES", 1)
    assert post(web, "CoachService/StartMatch", {})[0] == 429


def test_a_missed_drill_comes_back(web):
    coach(web, "AnswerDrill", recordText=OPENING, move=PRINCESS)
    for _ in range(3):
        coach(web, "AnswerDrill", recordText=OPENING.replace("Princess", "King"), move=HANDMAID)
    drill = coach(web, "PoseDrill", theme="princess")
    assert drill["missedBefore"]
    assert drill["scene"]["players"][0]["hand"] == [
        f"CARD_{c.name}" for c in (Card.HANDMAID, Card.PRINCESS)
    ]


def test_mangled_requests_are_answered_or_refused_and_never_fail(web):
    match = coach(web, "StartMatch", game={"players": 3}, rivals="POLICY_UNIFORM")["match"]
    set_up = ["CARD_GUARD", "CARD_PRIEST", "CARD_HANDMAID"]
    view = json.loads((Path(__file__).parents[2] / "examples/view.json").read_text())["view"]
    plays = {"seat": 0, "plays": {"card": "CARD_HANDMAID"}}
    requests = {
        "GetRules": [{"game": {"edition": 2, "players": 3, "deck": [1] * 10, "faceUpCount": 1}}],
        "FollowGame": [
            {"newRound": {"game": {}, "names": ["Ann", "Bo"], "faceUp": set_up, "starter": 1}},
            {"recordText": OPENING, "tell": {"events": [plays, {"seat": 1, "wins": {}}]}},
            {
                "recordText": OPENING + "\nI play Princess",
                "newRound": {"faceUp": set_up, "starter": 1},
            },
            {"view": view, "undo": {}},
        ],
        "JudgeMove": [{"recordText": OPENING, "move": PRINCESS}],
        "AnswerDrill": [{"recordText": OPENING, "move": {"returns": {"cards": set_up}}}],
        "StartMatch": [{"game": {"players": 3}, "name": "Ann", "rivals": 2}],
        "AdvanceMatch": [first_action(match) | {"tutor": 7}],
        "PoseDrill": [{"game": {"deck": [1] * 8}, "theme": "baron"}],
        "GetRanges": [{"recordText": OPENING, "player": "me"}],
        "GetCribSheet": [{"game": {"edition": 2, "players": 3, "goal": 2}}],
        "GetBook": [{"game": {"faceUpCount": 3}, "faceUp": set_up}],
    }
    rng, statuses = random.Random(0), set()
    for method, seeds in requests.items():
        for request in seeds * 25:
            status, answer = post(web, f"CoachService/{method}", _mangled(request, rng))
            assert status < 500, (method, answer)
            statuses.add(status)
    assert statuses >= {200, 400}


def _mangled(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        value = copy.copy(value)
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if rng.random() < 0.25:
            del value[key]
        else:
            value[key] = _mangled(value[key], rng)
        return value
    if isinstance(value, str) and "\n" in value:
        return value[: rng.randrange(len(value))]
    return rng.choice([0, 1, 7, 99, -1, 2**32 - 1, None, "", "me", "#,\ud800", "CARD_SPY", [], {}])
