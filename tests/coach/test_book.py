import numpy as np
import pytest

from loveletter.coach.advice.advising import advise
from loveletter.coach.book import shelf
from loveletter.coach.book.openings import opening_book
from loveletter.engines.match_odds import Ending, match_odds
from loveletter.rules import Game
from tests.coach.games import CLASSIC, HEADER, SET_UP, SMALL, view_of


def test_a_set_ups_book_is_the_advice_for_each_first_hand():
    book = opening_book(CLASSIC, SET_UP)
    assert book.match_odds is None
    assert sum(opening.chance for opening in book.openings) == pytest.approx(1)
    for opening in book.openings:
        advice = advise(view_of(HEADER + "Ann holds {}\nAnn draws {}".format(*opening.hand)))
        assert {each.move: each.probability for each in opening.moves} == pytest.approx(
            {each.move: each.probability for each in advice.moves if each.probability}
        )


def test_the_worth_of_moving_first_is_within_the_certificate_and_the_mean_of_the_cards(small):
    game = Game(deck=SMALL.deck, face_up=1)
    book = opening_book(game, solutions=small)
    (lower, upper) = next(e.certificate for e in small.catalogue().exact if e.game == game)
    assert lower - 1e-4 <= book.seats[0].win <= upper + 1e-4
    mean = sum(book.cards[card].win for card in game.all_cards) / len(game.all_cards)
    assert mean == pytest.approx(book.seats[0].win)


@pytest.fixture
def empty_shelf(tmp_path, monkeypatch):
    monkeypatch.setattr(shelf, "SHELF", tmp_path)


def test_a_stored_book_is_used_only_with_its_own_tables_and_options(small, empty_shelf):
    book = opening_book(SMALL, solutions=small)
    path = shelf.store(book, small)
    stored = shelf.stored_book(SMALL, (), small)
    assert [each.hand for each in stored.openings] == [each.hand for each in book.openings]
    assert stored.match_odds.of(0, (3, 1), [0]) == pytest.approx(
        book.match_odds.of(0, (3, 1), [0]), abs=1e-5
    )
    assert shelf.stored_book(SMALL, (), small, rivals="uniform") is None
    short = Game(deck=SMALL.deck, face_up=0, goal=3)
    assert shelf.stored_book(short, (), small).match_odds.of(0, (2, 1), [1]) == pytest.approx(
        opening_book(short, solutions=small).match_odds.of(0, (2, 1), [1]), abs=1e-5
    )
    whole = path.read_text()
    for text in (whole.replace('"tables": "', '"tables": "0'), whole[:-50]):
        path.write_text(text)
        assert shelf.stored_book(SMALL, (), small) is None
        assert shelf.book_for(SMALL, solutions=small) == book


def test_with_even_rounds_a_match_is_a_race_of_coin_tosses():
    even = {Ending((0,), (1, 0)): np.array([0.5]), Ending((1,), (0, 1)): np.array([0.5])}
    shares = match_odds(CLASSIC, even).shares
    assert (shares[0, 0], shares[6, 5], shares[4, 6]) == ((0.5, 0.5), (0.75, 0.25), (0.125, 0.875))


def test_the_winner_of_a_round_gets_the_starters_edge_in_the_next():
    edge = {Ending((0,), (1, 0)): np.array([0.6]), Ending((1,), (0, 1)): np.array([0.4])}
    shares = match_odds(CLASSIC, edge).shares
    assert shares[6, 5][0] == pytest.approx(0.6 + 0.4 * 0.4)
    assert shares[5, 6][0] == pytest.approx(0.6 * 0.6)


def test_a_sampled_book_carries_errors_and_its_two_estimates_agree():
    game = Game(players=3)
    book = opening_book(game, rivals="solver", search=False)
    first, error = book.seats[0]
    by_hand = sum(each.chance * each.share.win for each in book.openings)
    noise = np.hypot.reduce([each.chance * each.share.standard_error for each in book.openings])
    assert by_hand == pytest.approx(first, abs=4 * np.hypot(error, noise))
    assert all(0 < share.standard_error < 0.02 for share in book.cards.values())
    assert book.match_odds.shares[4, 4, 4][0] == pytest.approx(first, abs=1e-9)
    assert 0 < book.match_odds.standard_error < 0.01
