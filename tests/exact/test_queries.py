"""What a table says about a position, against sums over the whole tree of `rules`."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from loveletter import Solutions
from loveletter.coach.book.openings import opening_book
from loveletter.rules import Round
from tests.exact.cases import small_game, write_table

GAMES = {
    "classic": small_game("2,1,1,0,1,1,0,1"),
    "ties": small_game("1,1,2,2,0,0,0,0"),
    "ties to nobody": small_game("2,2,0,2,0,0,0,0", ties="nobody"),
    "2019": small_game("0,2,0,1,2,1,0,0,0,0", "2019"),
    "batman": small_game("2,1,0,1,1,0,0,1", "batman"),
    "kanai": small_game("2,0,0,2,1,0,1,1", "kanai"),
}


@pytest.fixture(scope="module", params=GAMES)
def solved(request, tmp_path_factory):
    folder, game = tmp_path_factory.mktemp("tables"), GAMES[request.param]
    write_table(folder, game, effort=0)
    return game, Solutions(folder).for_game(game)


def by_view(game, solution):
    """The rounds behind each view that the solution reaches, with the probability of each."""
    found = defaultdict(list)

    def walk(round, chance):
        if round.awaits_card:
            for card, copies in round.chances.items():
                walk(round.deal(card), chance * copies / sum(round.chances.values()))
        elif not round.is_over:
            view = round.view(round.to_move)
            found[view].append((round, chance))
            for move, share in solution.choose(view).items():
                walk(round.apply(move), chance * share)

    walk(Round.undealt(game), 1.0)
    return found


def expected(round, seat, solution):
    """The seat's share of the round, its return in pp, and its share of the match."""
    if round.is_over:
        match = solution.match_odds.of(seat, tuple(round.tokens_won), round.winners or (0, 1))
        return np.array([round.win_shares[seat], 50 * round.returns[seat], match])
    if round.awaits_card:
        chances = round.chances
        shares = (n * expected(round.deal(card), seat, solution) for card, n in chances.items())
        return sum(shares) / sum(chances.values())
    mix = solution.choose(round.view(round.to_move))
    return sum(p * expected(round.apply(move), seat, solution) for move, p in mix.items())


def test_beliefs_and_values_are_those_of_the_whole_tree(solved):
    game, solution = solved
    views = by_view(game, solution)
    likely = [view for view, rounds in views.items() if sum(c for _, c in rounds) > 1e-3]
    for view in random.Random(0).sample(likely, 25):
        analysis, rival = solution.analyse(view), 1 - view.seat
        total, held = sum(chance for _, chance in views[view]), Counter()
        for round, chance in views[view]:
            held[round.view(rival).hand[0]] += chance / total
        assert not analysis.off_path
        # Beliefs allow for slips, which the sum over the tree does not.
        belief = analysis.beliefs[rival]
        assert belief == pytest.approx({card: held[card] for card in belief}, abs=0.03)
        if len(held) < len(belief) and view.turns:
            continue
        for value in analysis.moves:
            win, pp, match = sum(
                chance / total * expected(round.apply(value.move), view.seat, solution)
                for round, chance in views[view]
            )
            assert value.win == pytest.approx(win, abs=0.003)
            assert value.value_pp == pytest.approx(pp, abs=0.4)
            assert value.match_win == pytest.approx(match, abs=0.003)


def test_the_book_and_the_match_odds_follow_from_how_rounds_end(solved):
    game, solution = solved
    book = opening_book(game, solutions=Solutions(solution._store.folders[0]))
    for seat in (0, 1):
        win, _, match = expected(Round.undealt(game), seat, solution)
        assert book.seats[seat].win == pytest.approx(win, abs=0.001)
        assert book.match_odds.shares[0, 0][seat] == pytest.approx(match, abs=0.001)
