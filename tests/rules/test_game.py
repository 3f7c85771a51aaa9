import pickle
import subprocess
import sys

import pytest

from loveletter.rules import CLASSIC, SECOND, Card, Game, Round, RuleError


def test_the_booklets_decks_have_16_and_21_cards():
    assert [len(Game(edition).all_cards) for edition in (CLASSIC, SECOND)] == [16, 21]


def test_a_cards_value_depends_on_the_edition():
    assert [Game(edition).value[Card.KING] for edition in ("classic", "2019")] == [6, 7]


def test_only_two_players_set_cards_face_up():
    assert [Game("2019", players).face_up for players in range(2, 7)] == [3, 0, 0, 0, 0]


def test_equal_games_are_one_key_however_they_were_made():
    spelled_out = Game("classic", 2, [5, 2, 2, 2, 2, 1, 1, 1], 3)
    assert len({Game(), spelled_out, pickle.loads(pickle.dumps(Game()))}) == 1
    assert Game() != Game(face_up=0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"edition": "archer"}, "no edition 'archer'"),
        ({"players": 5}, "2 to 4 players, not 5"),
        ({"deck": (1, 1)}, "needs 8 counts"),
        ({"deck": (-1, 2, 2, 2, 2, 1, 1, 1)}, "from 0 to 9 copies"),
        ({"deck": (9,) * 8}, "at most 32 cards"),
        ({"deck": (2, 1, 1, 0, 1, 0, 0, 1)}, "need at least 7"),
        ({"face_up": -1}, "cannot be negative"),
    ],
)
def test_an_impossible_game_is_refused(arguments, cause):
    with pytest.raises(RuleError, match=cause):
        Game(**arguments)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"names": ["Ann"]}, "need 2 names"),
        ({"names": ["Ann", "ANN"]}, "same name"),
        ({"names": ["Ann", "B\x1b[31m"]}, "cannot be printed"),
        ({"names": ["Ann", "o" * 41]}, "1 to 40 characters"),
        ({"starter": 2}, "no seat 2"),
        ({"tokens": [7, 0]}, "match is over"),
        ({"face_up": [Card.KING] * 3}, "does not have"),
        ({"face_up": [Card.KING]}, "3 cards face up, not 1"),
    ],
)
def test_an_impossible_start_is_refused(arguments, cause):
    with pytest.raises(RuleError, match=cause):
        Round.shuffled(Game(), 0, **arguments)


def test_rules_and_records_load_no_array_library():
    script = "import sys, loveletter.records; sys.exit(bool({'numpy', 'numba'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
