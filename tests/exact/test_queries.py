"""What a table says about a position, against sums over the whole tree of `rules`."""

import random
from collections import Counter, defaultdict

import pytest

from loveletter import Solutions
from loveletter.rules import Round
from tests.exact.cases import small_game, write_table


@pytest.fixture(scope="module", params=["2,1,1,0,1,1,0,1", "1,1,2,2,0,0,0,0"])
def solved(request, tmp_path_factory):
    folder, game = tmp_path_factory.mktemp("tables"), small_game(request.param)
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


def share_of(round, seat, solution):
    if round.is_over:
        return round.win_shares[seat]
    if round.awaits_card:
        chances = round.chances
        shares = (n * share_of(round.deal(card), seat, solution) for card, n in chances.items())
        return sum(shares) / sum(chances.values())
    mix = solution.choose(round.view(round.to_move))
    return sum(p * share_of(round.apply(move), seat, solution) for move, p in mix.items())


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
            win = sum(
                chance / total * share_of(round.apply(value.move), view.seat, solution)
                for round, chance in views[view]
            )
            assert value.win == pytest.approx(win, abs=0.003)
