"""Bots in any language: the `cmd:` and `position:` policies."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import fields
from pathlib import Path

import pytest
from google.protobuf.json_format import ParseDict

from examples.my_bot import bot as example
from loveletter import Card, Game, Position, exploitability, read_record
from loveletter.bots.programs import PositionProgram, ViewProgram
from loveletter.bots.protocols import ask
from loveletter.engines.exact.core.packing import first_key
from loveletter.engines.exact.views import fields_at
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import write_view
from tests.evaluation.test_exploitability import Bot, minding_the_lead, record_in
from tests.exact.cases import small_game

SCRIPT = shlex.quote(str(Path(__file__).parents[2] / "examples/my_bot.js"))
SMALL = "--deck", "2,1,1,0,1,0,0,1", "--face-up", "none"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")


def program(kind, *arguments):
    words = [sys.executable, "-S", Path(__file__).with_name("program.py"), *arguments]
    return f"{kind}:{shlex.join(map(str, words))}"


def still_running(folder):
    """Of the programs that have noted their process ids there."""
    started = [int(note.name) for note in folder.iterdir()]
    assert started

    def is_running(pid):
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            return False
        return True

    return list(filter(is_running, started))


@needs_node
def test_the_javascript_example_is_exactly_as_exploitable_as_the_python_one(cli):
    game = "--deck", "3,1,2,1,1,0,0,1", "--face-up", "Guard"
    run = cli("exploitability", "--policy", f"position:node {SCRIPT}", *game, "--json")
    found = json.loads(run.out)
    in_python = exploitability(
        example, Game(deck=(3, 1, 2, 1, 1, 0, 0, 1), face_up=1), face_up=["Guard"]
    )
    assert found["exact"]
    assert (found["lower"], found["upper"]) == (in_python.lower, in_python.upper)


@needs_node
def test_the_javascript_example_beats_random_play_in_a_larger_game(cli):
    seats = f"cmd:node {SCRIPT}", "uniform", "uniform"
    options = "--edition", 2019, "--rounds", 240, "--seed", 1, "--workers", 1, "--json"
    score = json.loads(cli("arena", *seats, *options).out)["seats"][0]
    assert score["win"] > 1 / 3 + 3 * score["standard_error"]


@pytest.mark.parametrize(
    ("behaviour", "same", "deck"),
    [("lead", Bot(minding_the_lead), "0,2,1,2,1,0,0,0"), ("uniform", "uniform", "2,1,1,0,1,0,0,1")],
)
def test_a_program_may_mix_and_may_mind_the_lead(cli, behaviour, same, deck):
    game = "--deck", deck, "--face-up", "none"
    run = cli("exploitability", "--policy", program("position", behaviour), *game, "--json")
    expected = exploitability(same, small_game(deck)).exploitability_pp
    assert json.loads(run.out)["exploitability_pp"] == pytest.approx(expected, abs=1e-5)


def test_a_view_program_gets_only_a_lower_bound(cli):
    policy = "--policy", program("cmd", "uniform")
    run = cli("exploitability", *policy, *SMALL, "--effort", 0.002, "--seed", 1, "--json")
    assert json.loads(run.out)["exact"] is False


def test_each_kind_of_question_has_its_fields(cli):
    seats = program("cmd", "tell"), program("position", "tell")
    run = cli("arena", *seats, *SMALL, "--matches", 2)
    questions = [json.loads(line) for line in run.err.splitlines() if line.startswith("{")]
    views = [read_record(each["record"]).view() for each in questions if "view" in each]
    assert any(any(view.tokens) for view in views)
    for question, view in zip((each for each in questions if "view" in each), views, strict=True):
        assert question["legal"] == [move.text(view.names) for move in view.legal_moves]
        assert (question["player"], question["hand"]) == (view.name, list(view.hand))
        assert ParseDict(question["view"], solver_pb2.View()) == write_view(view)
    position = next(each["position"] for each in questions if "position" in each)
    assert set(position) == {field.name for field in fields(Position)} | {"deck_size"}
    assert position["game"] == next(each["view"]["game"] for each in questions if "view" in each)


@pytest.mark.parametrize("kind", ["cmd", "position"])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("crash", "exited with status 1"),
        ("hang", "gave no answer in 1 s"),
        (" ", "gave no answer in 1 s"),
        ("flood", "a line of over 65,536 bytes"),
        ("errors", "bytes of errors"),
        ("Handmaid", "not JSON"),
        ('["Handmaid"]', "an answer is"),
        ('{"move": "King"}', "not one of the legal moves"),
        ('{"moves": {}}', "add up to 0"),
        ('{"moves": {"King": NaN}}', "a number from 0 to 1"),
    ],
)
def test_a_faulty_program_is_ended_and_its_position_given(cli, tmp_path, kind, fault, cause):
    policy = program(kind, fault, tmp_path)
    use = ("arena", policy, "uniform") if kind == "cmd" else ("exploitability", "--policy", policy)
    run = cli(*use, *SMALL, "--timeout", 1 if "no answer" in cause else 60, "--workers", 1)
    assert run.code == 2
    assert cause in run.err
    assert "\x1b" not in run.err
    assert ("out of cheese" in run.err) == (fault == "crash")
    assert record_in(run.err).legal_moves
    assert still_running(tmp_path) == []


def test_the_manual_shows_real_questions():
    manual = (Path(__file__).parents[2] / "docs/bots.md").read_text()
    by_view, by_position = map(json.loads, re.findall(r"```json\n(\{\n.*?)```", manual, re.DOTALL))
    asked = []

    class Listener:
        def answers(self, questions):
            asked.extend(map(json.loads, questions))
            yield json.dumps({"move": asked[-1]["legal"][0]}).encode()

    ask(ViewProgram(Listener()), read_record(by_view["record"]).view())
    first = Position(*fields_at(Game(), first_key((3, 2, 2, 2, 2, 0, 1, 1)), 0))
    PositionProgram(Listener()).choose_at(first, (Card.PRIEST, Card.PRINCE))
    assert asked == [by_view, by_position]


def test_answers_that_nobody_asked_for_are_refused(cli):
    run = cli("arena", program("cmd", "lines"), "uniform", "--workers", 1)
    assert "more lines than it was asked" in run.err


def test_a_program_that_changes_its_mind_gets_no_exact_figure(cli):
    run = cli("exploitability", "--policy", program("position", "alternate"), *SMALL)
    assert "two different answers" in run.err


def test_a_killed_arena_leaves_no_program_of_any_worker(tmp_path):
    command = [Path(sys.executable).with_name("loveletter"), "arena", "--workers", "2"]
    seats = program("cmd", "hang", tmp_path), "uniform"
    with subprocess.Popen([*command, *seats, "--timeout", "600"]) as arena:
        while len(list(tmp_path.iterdir())) < 2 and arena.poll() is None:
            time.sleep(0.1)
        time.sleep(0.2)
        arena.terminate()
    assert arena.returncode == 128 + signal.SIGTERM
    assert still_running(tmp_path) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["cmd:"], "give a command"),
        (["cmd:./no-such-bot"], "cannot start `./no-such-bot`: No such file"),
        (["cmd:node 'bot"], "No closing quotation"),
        (["uniform", "--timeout", "0"], "above zero"),
        (
            [program("position", "uniform"), "uniform"],
            "it has 3 players, and the exact engine takes two",
        ),
    ],
)
def test_a_program_that_cannot_play_is_explained(cli, arguments, message):
    run = cli("arena", "uniform", *arguments, "--workers", 1)
    assert run.code == 2
    assert message in run.err
