from collections import Counter
from itertools import islice

import pytest

from loveletter.coach.advice.advising import advise
from loveletter.engines.analysis import NoDecisionError
from loveletter.engines.solutions import default_solutions
from loveletter.records import write_record
from loveletter.rules import sample_rounds
from tests.coach.games import CLASSIC, HEADER, SEEN_KING, THREE, decisions, view_of


@pytest.fixture(scope="module")
def views():
    table = default_solutions().for_game(CLASSIC)
    return [round.view(round.to_move) for round in decisions(CLASSIC, 30, table)]


def test_advice_covers_each_legal_move_and_each_possible_card(views):
    for view in views:
        advice, rival = advise(view), 1 - view.seat
        assert {each.move for each in advice.moves} == set(view.legal_moves)
        assert sum(each.probability for each in advice.moves) == pytest.approx(1, abs=1e-4)
        assert advice.recommended.probability > 0
        mix = sum(each.probability * each.win for each in advice.moves)
        for each in advice.moves:
            assert each.loss_pp == pytest.approx(max(0, 100 * (mix - each.win)), abs=0.01)
        for odds in (advice.beliefs, advice.counting_odds):
            assert tuple(odds[view.names[rival]]) == view.possible_cards(rival)
            assert sum(odds[view.names[rival]].values()) == pytest.approx(1, abs=1e-4)
        assert not advice.off_path


def test_the_move_is_drawn_from_the_mix_and_a_seed_fixes_it(views):
    view = min(views, key=lambda view: advise(view).moves[0].probability)
    assert advise(view, seed=7) == advise(view, seed=7)
    drawn = Counter(advise(view, seed=seed).recommended.move for seed in range(1000))
    for each in advise(view).moves:
        assert drawn[each.move] / 1000 == pytest.approx(each.probability, abs=0.06)
    assert len({advise(view).recommended for _ in range(100)}) > 1


@pytest.mark.parametrize("game", [CLASSIC, THREE], ids=["exact", "sampled"])
def test_rounds_that_differ_only_in_hidden_cards_get_the_same_advice(game):
    round = next(each for each in decisions(game, 20) if len(each.turns) == 3)
    name = round.names[round.to_move]
    texts = {write_record(each) for each in islice(sample_rounds(round.view(round.to_move), 0), 5)}
    first, *others = (advise(view_of(text, name), seed=1, seconds=0) for text in texts)
    assert others
    assert all(other == first for other in others)


def test_after_a_move_that_the_solution_never_makes_advice_is_still_given_and_says_so():
    advice = advise(
        view_of(SEEN_KING + "Ann plays Guard naming Prince\nBo plays Handmaid\nAnn draws Guard")
    )
    assert advice.off_path
    assert sum(advice.beliefs["Bo"].values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("Ann holds King", "yet to draw"),
        ("Ann holds King\nAnn draws Handmaid\nAnn plays Handmaid", "the turn is Bo's"),
        ("Ann holds King\nAnn draws Princess\nAnn plays Princess", "the round is over"),
    ],
)
def test_a_view_with_no_decision_is_refused(lines, cause):
    with pytest.raises(NoDecisionError, match=cause):
        advise(view_of(HEADER + lines))
