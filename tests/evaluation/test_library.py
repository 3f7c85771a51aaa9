"""The bots and `solve`, from Python, and what a paper needs beside them."""

import gc
import os
import pickle
import re
import tomllib
from pathlib import Path

import pyspiel
import pytest

import loveletter
import loveletter.openspiel
from loveletter import Game, LoveLetterError, Round, ViewPolicy
from loveletter.bots.protocols import ask
from tests.evaluation.test_programs import program

ROOT = Path(__file__).parents[2]
SMALL = Game(deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=0)
NAMES = ["table", "advisor", "counting", "casual", "uniform", "ismcts", "examples.my_bot:bot"]


@pytest.mark.parametrize(
    "name", [*NAMES, program("cmd", "uniform"), program("position", "uniform")]
)
def test_every_name_gives_a_view_policy(name, small_tables):
    bot, view = loveletter.policy(name, tables=small_tables), Round.shuffled(SMALL, 0).view(0)
    assert isinstance(bot, ViewPolicy)
    assert sum(ask(bot, view).values()) == pytest.approx(1)


def test_one_table_policy_plays_each_game_by_its_own_table():
    bot = loveletter.policy("table")
    for game in (Game("2019", 3), Game("hobbit", 4)):
        view = Round.shuffled(game, 0).view(0)
        assert bot.choose(view) == loveletter.Solutions().for_game(game).choose(view)


@pytest.mark.parametrize("name", ["table", "counting", "examples.my_bot:bot"])
def test_a_named_bot_keeps_its_exact_figure(name, small_tables):
    assert loveletter.exploitability(loveletter.policy(name, tables=small_tables), SMALL).exact


def test_a_program_ends_with_its_policy():
    bot = loveletter.policy(program("cmd", "uniform"))
    os.kill(pid := bot.process._process.pid, 0)
    del bot
    gc.collect()
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: loveletter.policy("clever"), "no policy 'clever'"),
        (lambda: loveletter.arena("table"), "give a list"),
        (lambda: loveletter.arena(["uniform", 3]), "is not a bot"),
        (lambda: loveletter.arena(["uniform"] * 2, rounds=0), "at least one"),
        (lambda: loveletter.arena(["uniform"] * 2, Game(players=3)), "3 seats need"),
        (lambda: loveletter.solve(Game(players=3), target=1), "trained by sampling"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(LoveLetterError, match=message):
        call()


def test_solve_makes_tables_for_either_engine(tmp_path):
    solved = loveletter.solve(SMALL, target=0.1, out=str(tmp_path))
    found = loveletter.exploitability(loveletter.policy("table", tables=tmp_path), SMALL)
    assert found.exploitability_pp == pytest.approx(solved.certificate.exploitability_pp, abs=1e-3)
    trained = loveletter.solve(game := Game(players=3), rounds=100, out=tmp_path)
    assert loveletter.Solutions(tmp_path).for_game(game).table.rounds == trained.rounds >= 100


def test_openspiel_takes_the_2019_edition_by_that_name():
    game = pyspiel.load_game("python_love_letter", {"edition": "2019", "players": 3})
    assert game.rules == pickle.loads(pickle.dumps(game)).rules == Game("2019", 3)


def test_the_citation_is_of_this_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    cited = dict(re.findall(r"^(\w+): (.+)", (ROOT / "CITATION.cff").read_text(), re.MULTILINE))
    assert (cited["version"], cited["license"]) == (project["version"], project["license"])
