import random

import pytest

from loveletter.records import RecordError, parse_move, read_record, write_record
from loveletter.rules import Game, Match, Round, RoundLog
from tests.rules.play import GAMES, label, positions, random_rounds


def finished_match(game, names=None):
    rng, match = random.Random(1), Match.start(game, names=names)
    while not match.is_over:
        *_, round = positions(match.deal(rng), rng)
        match = match.after(round)
    return match


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_every_view_written_and_read_back_is_the_same_view(game):
    for rounds in random_rounds(game, 3 if game.players < 5 else 1):
        for turn, round in enumerate(rounds):
            full = read_record(write_record(round))
            for seat in {turn % game.players, round.to_move or 0}:
                view = round.view(seat)
                assert read_record(write_record(view)).view() == full.view(seat) == view


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_a_match_reads_back_with_its_score_and_every_decision(game):
    match = finished_match(Game(game.edition, game.players, game.deck, game.face_up, goal=2))
    record = read_record(write_record(match))
    assert record.rounds[-1].tokens_after == match.tokens
    assert [d.move for d in record.decisions] == [m for r in match.rounds for m in r.moves]
    assert all(parse_move(d.move.text(match.names), d.view) == d.move for d in record.decisions)
    assert write_record(record.rounds) == write_record(match)


def test_one_players_match_reads_back_with_its_score():
    match = finished_match(Game("2019", 4))
    record = read_record(write_record([round.view(2) for round in match.rounds]))
    assert record.rounds[-1].match_winners == match.winners
    assert all((d.view is not None) == (d.seat == 2) for d in record.decisions)


@pytest.mark.parametrize("name", ["You", "Bo Jr", "7", "Out", "[red]Bo", "Zoë 🙂", "A", "The King"])
def test_an_unusual_name_reads_back(name):
    match = finished_match(Game(), ("Ann", name))
    views = [round.view(1) for round in match.rounds]
    assert read_record(write_record(views)).view() == views[-1]


@pytest.mark.parametrize("name", ["Bo, Cy", "No #1", "I", "- Bo", "...", " Bo"])
def test_a_name_that_would_read_back_as_something_else_is_refused(name):
    with pytest.raises(RecordError, match="cannot be written"):
        write_record(Round.shuffled(Game(), 0, names=("Ann", name)))


@pytest.mark.parametrize("names", [("Ann", "Mum & Dad"), ("Bo and Cy", "Ann", "Di and Ed")])
def test_a_name_for_two_people_reads_back_as_one(names):
    log = RoundLog(Game("classic", len(names), face_up=0), names)
    assert read_record(write_record(log)).names == names
