"""What holds of the coach in every edition, with the bundled tables."""

import random

import pytest

from loveletter.cli.sessions.choosing import read_move
from loveletter.cli.show.advice import advice_text
from loveletter.cli.show.board import board
from loveletter.coach.advice.advising import advise
from loveletter.coach.advice.themes import themes_of
from loveletter.coach.advice.verdicts import judge
from loveletter.coach.book import shelf
from loveletter.coach.book.openings import opening_view
from loveletter.coach.play.bot_match import BotMatch
from loveletter.coach.play.story import ending_of
from loveletter.coach.wording import spoken
from loveletter.engines.solutions import default_solutions
from loveletter.rules import EDITIONS, Game
from loveletter_server.coach.scenes import write_decision

GAMES = [Game(edition, max(3, edition.usual_players)) for edition in EDITIONS.values()]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.edition.name)
def test_each_decision_of_a_round_is_shown_advised_typed_and_judged(game):
    rng, seeds = random.Random(0), iter(range(100))
    while (match := BotMatch.start(game, rivals="table", seed=next(seeds))).view.is_over:
        pass
    while not (view := match.view).is_over:
        advice, move = advise(view, seed=0, seconds=0), rng.choice(view.legal_moves)
        assert {each.move for each in advice.moves} == set(view.legal_moves)
        assert len([*board(view)]) == 3
        assert advice.recommended.text in str(next(advice_text(view, advice)))
        assert len(write_decision(view).players) == game.players
        assert all(theme.card in (None, *game.cards) for theme in themes_of(view))
        assert read_move(move.text(view.names), view) == move
        explained = judge(view, move, seconds=0).explanation.text
        assert f"{spoken(view, move)} (wins".casefold() in explained.casefold()
        match = match.play(move)
    assert "won the" in write_decision(view).result
    assert "got a token" in ending_of(view)


def test_each_stored_book_is_from_the_bundled_tables():
    """If this fails, run `python -m benchmarks.books`."""
    solutions = default_solutions()
    stored = [each for each in shelf.wanted(solutions) if shelf.path_of(*each, solutions).exists()]
    assert {game.edition for game, _ in stored} == set(EDITIONS.values())
    for game, face_up in stored:
        book = shelf.stored_book(game, face_up, solutions)
        assert book, shelf.path_of(game, face_up, solutions).name
        assert sum(opening.chance for opening in book.openings) == pytest.approx(1)
        rounds = [(end.winners, counts.sum()) for end, counts in book._endings.items()] or [(1, 1)]
        won = sum(count for winners, count in rounds if winners) / sum(c for _, c in rounds)
        assert sum(seat.win for seat in book.seats) == pytest.approx(won, abs=1e-5)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.edition.name)
def test_the_book_is_the_advice_whichever_card_was_drawn(game):
    book = shelf.stored_book(game, (), default_solutions())
    for opening in (each for each in book.openings if each.moves):
        advice = advise(opening_view(game, (), opening.hand[::-1]))
        assert advice.effort == book.effort > 1
        mix = {each.move: each.probability for each in advice.moves if each.probability}
        assert mix == pytest.approx({m.move: m.probability for m in opening.moves}, abs=1e-4)


@pytest.mark.parametrize("game", [Game("hobbit", 3), Game("kanai", 3)], ids=["hobbit", "kanai"])
def test_a_stored_book_agrees_with_a_fresh_sample(game):
    solution = default_solutions().for_game(game)
    for opening in shelf.stored_book(game, (), default_solutions()).openings[:21:10]:
        moves = solution.analyse(opening_view(game, (), opening.hand), seed=1).moves
        win = sum(each.probability * each.win for each in moves)
        error = sum(each.probability * each.standard_error_pp / 100 for each in moves)
        assert win == pytest.approx(opening.share.win, abs=4 * error)
