"""Model-written games in many styles. Each file has one, a line `---`, and its plain record."""

from pathlib import Path

import pytest

from loveletter.records import read_record, write_record

GAMES = sorted((Path(__file__).parent / "games").glob("*.txt"))


def test_the_games_are_found():
    assert len(GAMES) >= 20


@pytest.mark.parametrize("game", GAMES, ids=lambda path: path.stem)
def test_a_game_reads_as_its_plain_record(game):
    styled, plain = map(read_record, game.read_text("utf-8").split("\n---\n"))
    assert write_record(styled.rounds) == write_record(plain.rounds)
    assert styled.me == plain.me


@pytest.mark.parametrize("game", GAMES, ids=lambda path: path.stem)
def test_the_kind_of_space_means_nothing(game):
    text = game.read_text("utf-8").split("\n---\n")[0]
    spaced = read_record(text.replace(" ", "\u00a0 "))
    assert write_record(spaced.rounds) == write_record(read_record(text).rounds)
