"""Small runs of the measurements that the manual reports."""

import math
import random

import pytest

from benchmarks.coach import arena_loss_pp, planted_blunders, review_of_bot
from loveletter.bots import built_in
from loveletter.coach.advice.verdicts import judge
from loveletter.coach.book.openings import measure_tells
from loveletter.coach.review.habits import predictability_of
from loveletter.engines.solutions import default_solutions
from loveletter.rules import Game
from tests.coach.games import CLASSIC, SET_UP, decisions


@pytest.fixture(scope="module")
def table():
    return default_solutions().for_game(CLASSIC)


@pytest.fixture(scope="module")
def reviewed(table):
    return {
        b: review_of_bot(CLASSIC, b, 250, SET_UP)
        for b in (table, built_in.counting, built_in.uniform)
    }


def test_the_solution_finds_almost_no_errors_in_its_own_play(table, reviewed):
    assert reviewed[table].errors < 0.01 * reviewed[table].decisions


def test_the_bots_rank_by_mean_loss(table, reviewed):
    losses = [
        reviewed[bot].decision_loss_pp.value for bot in (table, built_in.counting, built_in.uniform)
    ]
    assert losses == sorted(losses)


@pytest.mark.parametrize("bot", [built_in.counting, built_in.uniform], ids=["counting", "uniform"])
def test_a_bots_loss_by_review_is_its_loss_in_the_arena(reviewed, bot):
    ours, theirs = reviewed[bot].round_loss_pp, arena_loss_pp(CLASSIC, bot, 1500, SET_UP)
    noise = math.hypot(ours.standard_error, theirs.standard_error)
    assert ours.value == pytest.approx(theirs.value, abs=3.5 * noise)


def test_planted_blunders_are_found():
    planted = planted_blunders(400, SET_UP)
    grades = [grade for kind in planted.values() for grade in kind.elements()]
    assert len(planted) == 3
    assert sum(grade.is_error for grade in grades) > 0.8 * len(grades)


def test_always_making_the_likeliest_move_is_a_habit_and_mixing_is_not(table):
    rng, mixing, rigid = random.Random(0), [], []
    for round in decisions(CLASSIC, 150, table):
        mix = table.choose(view := round.view(round.to_move))
        mixing.append(judge(view, *rng.choices(list(mix), list(mix.values()))))
        rigid.append(judge(view, mixing[-1].advice.moves[0].move))
    assert predictability_of(rigid).likeliest.is_habit
    assert not predictability_of(mixing).likeliest.is_habit


def test_a_tell_is_certain_where_the_deck_leaves_no_other_card(monkeypatch):
    monkeypatch.setattr(default_solutions(), "for_game", lambda game: built_in.uniform)
    tells = measure_tells(Game(deck=(0, 0, 0, 0, 4, 0, 1, 0), face_up=0), 50)
    court = tells["Countess: keeps a Prince, King or Princess"]
    assert (court.holds, court.by_counting) == (1, 1)
    assert tells["Countess: keeps the Princess"][1:] == (0, 0, 0)


def test_both_famous_tells_beat_counting():
    tells = measure_tells(CLASSIC, 500, face_up=SET_UP)
    for words in ("Countess: keeps a Prince, King or Princess", "King: hands over the Princess"):
        assert tells[words].holds > tells[words].by_counting + 3 * tells[words].standard_error
