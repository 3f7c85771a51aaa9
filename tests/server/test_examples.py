"""The manual's examples, run word for word but for the address, on the bundled tables."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from loveletter import Game
from tests.server.harness import PATIENCE, address_of, require_tool

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/grpc.md").read_text()
ADVICE, SNAPSHOT, DEALER, REVIEW, MATCH, EXPLOITABILITY = re.findall(
    r"```python\n(.*?)```", MANUAL, re.DOTALL
)
AS_TEXT, AS_MESSAGES = re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture
def run(bundled_server):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(*command):
        words = [word.replace("127.0.0.1:50051", address_of(bundled_server)) for word in command]
        environment = os.environ | {"PATH": path}
        return subprocess.check_output(
            words, cwd=ROOT, env=environment, text=True, timeout=PATIENCE
        )

    return run


def test_the_python_example_prints_each_legal_move(run):
    first, *moves = run(sys.executable, "-c", ADVICE).splitlines()
    assert first in ("Play Baron", "Play King")
    assert sorted(line.partition(":")[0] for line in moves) == ["Baron", "King"]


def test_the_dealer_and_the_match_examples_play_a_round_to_its_end(run):
    assert re.search(r"Winners: (Ann|Bo|Cy)", run(sys.executable, "-c", DEALER))
    assert re.search(r" won the round\n$", run(sys.executable, "-c", MATCH))


def test_the_review_example_explains_the_blunder_first(run):
    told = run(sys.executable, "-c", REVIEW)
    assert told.startswith("Line 9 loses 100.0 pp. Baron on Bo (wins 0%) puts you out for certain")


def test_the_exploitability_example_ends_with_an_exact_figure(run):
    assert re.fullmatch(
        r"0%\n100%\n\d+\.\d\d pp exactly\n", run(sys.executable, "-c", EXPLOITABILITY)
    )


@pytest.mark.parametrize(
    ("example", "moves"), [(AS_TEXT, 8), (AS_MESSAGES, 2)], ids=["text", "view"]
)
def test_buf_curl_gets_advice_through_reflection(run, example, moves):
    advice = json.loads(run("sh", "-c", example))
    assert len(advice["moves"]) == moves
    assert advice["recommended"] in advice["moves"]
    assert sum(move.get("probability", 0) for move in advice["moves"]) == pytest.approx(1)
    assert sum(card["probability"] for card in advice["beliefs"][0]["cards"]) == pytest.approx(1)


def test_the_bot_plays_whole_rounds_and_beats_random_play(server):
    options = ["--address", address_of(server), "--deck", "2,1,1,0,1,0,0,1", "--rounds", "400"]
    command = [sys.executable, ROOT / "examples/service_bot.py", *options]
    told = subprocess.check_output(command, text=True, timeout=PATIENCE)
    assert float(re.fullmatch(r"The bot won (.+) of 400 rounds.\n", told)[1]) > 200


def test_a_typed_snapshot_gets_advice(run):
    assert run(sys.executable, "-c", SNAPSHOT) in ("Play Baron on Bo\n", "Play Countess\n")


@pytest.fixture(scope="module")
def node_example():
    folder = ROOT / "examples/node"
    require_tool((folder / "node_modules").exists(), "run `npm install` in examples/node")
    subprocess.run(["npm", "run", "--silent", "generate"], cwd=folder, check=True)
    return folder / "match.js"


@pytest.mark.parametrize(
    ("edition", "bots"), [("2019", "counting casual"), ("premium", "table uniform uniform")]
)
def test_the_node_example_plays_a_whole_match(run, node_example, edition, bots):
    options = "--address", "127.0.0.1:50051", "--edition", edition
    *lines, result, score = run("node", str(node_example), *options, *bots.split()).splitlines()
    assert "Round 2" in lines
    assert result.endswith(("won the match.", "go to a play-off."))
    goal = Game(edition, len(bots.split())).goal
    assert max(map(int, re.findall(r"\d+", score))) >= goal
