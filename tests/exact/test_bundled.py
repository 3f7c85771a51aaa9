"""The solutions of the real games, as they ship."""

import random

import pytest

from loveletter import Solutions, advise, exploitability
from loveletter.engines.store import BUNDLED
from loveletter.rules import Card, Game, Round, sample_rounds
from tests.exact.cases import SET_UPS
from tests.rules.play import label, positions


@pytest.fixture(scope="module")
def solutions():
    return Solutions(BUNDLED)


@pytest.fixture(scope="module")
def entries(solutions):
    catalogue = solutions.catalogue()
    assert not catalogue.damaged
    return {entry.game: entry for entry in catalogue.exact}


@pytest.fixture(scope="module")
def shipped(entries):
    return entries[Game()]


OTHERS = [Game("batman"), Game("kanai"), Game(ties="all")]
NONE_FACE_UP = [Game(face_up=0), Game("kanai", face_up=0)]


@pytest.mark.parametrize("game", OTHERS + NONE_FACE_UP, ids=label)
def test_each_other_game_is_within_its_limits_and_is_advised_on_with_its_certificate(
    game, entries, solutions
):
    entry = entries[game]
    assert entry.certificate.exploitability_pp <= (0.6 if game.face_up else 2)
    assert max(each.certificate.exploitability_pp for each in entry.set_ups) <= 2
    assert entry.exact == bool(game.face_up)
    smallest = min(entry.set_ups, key=lambda each: each.nodes)
    rounds = (Round.shuffled(game, seed, face_up=smallest.face_up) for seed in range(9))
    advice = advise(next(r.view(0) for r in rounds if not r.is_over), solutions=solutions)
    assert (advice.engine, advice.certified, advice.notes) == ("exact", True, ())


def test_all_set_ups_are_solved_within_the_stated_limits(shipped):
    assert shipped.game == Game()
    assert len(shipped.set_ups) == 92
    assert sum(each.probability for each in shipped.set_ups) == pytest.approx(1)
    assert shipped.certificate.exploitability_pp <= 0.30
    assert max(each.certificate.exploitability_pp for each in shipped.set_ups) <= 0.9
    assert shipped.size <= 36e6


@pytest.mark.parametrize("case", SET_UPS, ids=lambda case: case["face_up"])
def test_the_bracket_overlaps_an_independent_one(case, shipped):
    (ours,) = (each for each in shipped.set_ups if ",".join(each.face_up) == case["face_up"])
    assert ours.probability == pytest.approx(float(case["probability"]), abs=1e-6)
    assert ours.certificate.lower <= float(case["upper"])
    assert float(case["lower"]) <= ours.certificate.upper


@pytest.mark.parametrize("game", [Game(), *OTHERS], ids=label)
def test_a_stated_certificate_is_what_the_best_response_finds(game, solutions, entries):
    stated = min(entries[game].set_ups, key=lambda each: each.nodes)
    found = exploitability("table", game, face_up=stated.face_up, solutions=solutions, leaks=0)
    assert (found.lower, found.upper) == pytest.approx(stated.certificate, abs=1e-6)


def wild_decisions(count):
    """Views after any moves at all, in three set-ups. Half are late, where ties are near."""
    rng, game = random.Random(0), Game()
    for number in range(count):
        face_up = [Card(name) for name in SET_UPS[number % 3 * 2]["face_up"].split(",")]
        rest = list(game.all_cards)
        for card in face_up:
            rest.remove(card)
        rng.shuffle(rest)
        for round in positions(Round.stacked(game, face_up + rest), rng):
            if not round.is_over and (number % 4 == 0 or len(round.turns) > 6):
                yield round, round.view(round.to_move)


def test_every_legal_position_gets_a_sound_answer(solutions):
    solution, strayed = solutions.for_game(Game()), 0
    for _, view in wild_decisions(400):
        analysis, rival = solution.analyse(view), 1 - view.seat
        assert tuple(value.move for value in analysis.moves) == view.legal_moves
        assert sum(value.probability for value in analysis.moves) == pytest.approx(1)
        assert all(0 <= value.win <= 1 for value in analysis.moves)
        for odds in (analysis.beliefs[rival], analysis.counting_odds[rival]):
            assert tuple(odds) == view.possible_cards(rival)
            assert sum(odds.values()) == pytest.approx(1)
        strayed += analysis.off_path
    assert strayed > 100


def test_no_certain_win_is_passed_up_and_no_needless_certain_loss_is_taken(solutions):
    solution, mattered = solutions.for_game(Game()), 0
    for _, view in wild_decisions(1200):
        if view.deck_size > 1 and len(view.possible_cards(1 - view.seat)) > 2:
            continue
        deals = sample_rounds(view, 0)
        rounds = [next(deals) for _ in range(40)]
        results = {
            move: {
                after.is_over and after.returns[view.seat]
                for after in (r.apply(move) for r in rounds)
            }
            for move in view.legal_moves
        }
        winning = {move for move, seen in results.items() if seen == {1}}
        safe = {move for move, seen in results.items() if seen != {-1}}
        allowed = winning or safe or set(results)
        assert set(solution.choose(view)) <= allowed
        mattered += allowed != set(results)
    assert mattered > 100
