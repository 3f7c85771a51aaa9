import pytest

from loveletter.bots import built_in
from loveletter.coach.advice.advising import advise
from loveletter.coach.advice.verdicts import Grade, judge, verdict_from
from loveletter.engines.analysis import Analysis, MoveValue
from loveletter.errors import LoveLetterError
from loveletter.records import parse_move
from loveletter.rules import Card, Play
from tests.coach.games import HEADER, SEEN_KING, THREE, decisions, view_of

VIEW = view_of(HEADER + "Ann holds Prince\nAnn draws Handmaid")


def verdict(*rows, error=None):
    """On the last of the view's three moves, given a probability and a value for each."""
    moves = tuple(
        MoveValue(move, probability, 0.5 + value / 100, value, error)
        for move, (probability, value) in zip(VIEW.legal_moves, rows, strict=True)
    )
    return verdict_from(Analysis(moves, {}, {}, False, "exact", ""), VIEW, moves[-1].move)


@pytest.mark.parametrize(
    ("loss", "grade"),
    [
        (0, Grade.GOOD),
        (1.9, Grade.GOOD),
        (2, Grade.INACCURACY),
        (3.9, Grade.INACCURACY),
        (4, Grade.MISTAKE),
        (7.9, Grade.MISTAKE),
        (8, Grade.BLUNDER),
    ],
)
def test_a_move_that_the_solution_never_plays_is_graded_by_value_lost(loss, grade):
    found = verdict((1, 0), (0, -30), (0, -loss))
    assert (found.grade, found.loss_pp) == (grade, pytest.approx(loss))
    assert found.recommended.move == VIEW.legal_moves[0]


def test_a_move_that_is_really_mixed_in_is_no_error_whatever_it_loses():
    found = verdict((0.9, 0), (0, 0), (0.1, -20))
    assert (found.grade, found.recommended) == (Grade.BEST, found.played)


def test_a_trace_left_by_training_does_not_excuse_a_move():
    assert verdict((0.99, 0), (0, 0), (0.01, -20)).grade is Grade.BLUNDER


def test_a_loss_within_sampling_noise_is_no_error():
    assert verdict((1, 0), (0, 0), (0, -5), error=2).grade is Grade.UNCLEAR
    assert verdict((1, 0), (0, 0), (0, -5), error=1).grade is Grade.MISTAKE


def test_a_loss_within_the_tables_coarseness_is_no_error():
    assert verdict((1, 0), (0, 6), (0, -5)).grade is Grade.UNCLEAR
    assert verdict((0.5, 6), (0.5, -6), (0, -5)).grade is Grade.UNCLEAR
    assert verdict((1, 0), (0, 6), (0, -9)).grade is Grade.BLUNDER


def test_a_forced_move_is_no_error():
    view = view_of(HEADER + "Ann holds King\nAnn draws Countess")
    assert judge(view, Play(Card.COUNTESS)).grade is Grade.FORCED


def test_a_sure_loss_in_place_of_a_sure_win_costs_the_whole_round():
    view = view_of(SEEN_KING)
    found = judge(view, parse_move("Baron", view))
    assert (found.grade, found.recommended.text) == (Grade.BLUNDER, "Guard on Bo naming King")
    assert found.loss_pp == pytest.approx(100, abs=0.01)


def test_an_illegal_move_is_refused():
    with pytest.raises(LoveLetterError, match="not one of Ann's legal moves"):
        judge(VIEW, Play(Card.COUNTESS))


def test_a_large_sure_loss_is_an_error_however_coarse_the_table_is():
    assert verdict((1, 0), (0, 60), (0, -20)).grade is Grade.BLUNDER
    assert verdict((0.5, 30), (0.5, -30), (0, -9)).grade is Grade.BLUNDER


def test_a_move_that_is_good_against_other_reasonable_rivals_is_no_blunder():
    excused = 0
    for round in decisions(THREE, 4, built_in.counting, seed=2)[:14]:
        view = round.view(round.to_move)
        move = advise(view, rivals="people").moves[0].move
        found = judge(view, move, rivals="solver")
        assert found.grade is not Grade.BLUNDER
        if found.sound_against:
            assert (found.grade, found.loss_pp >= 8) == (Grade.MISTAKE, True)
            assert found.explanation.text.endswith("would be sound.")
            excused += 1
    assert excused
