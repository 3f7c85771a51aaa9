import random

import pytest

from loveletter.engines.analysis import NoDecisionError
from loveletter.engines.deductions import mended
from loveletter.engines.sampled.solution import SampledSolution
from loveletter.errors import LoveLetterError
from loveletter.records import read_record
from loveletter.rules import Card, Game, Play, Round, sample_rounds
from tests.sampled.games import GAMES, erratic, name_of, random_rounds


@pytest.mark.parametrize("game", GAMES, ids=name_of)
def test_just_the_possible_cards_are_believed_even_with_no_time(game):
    for round in random_rounds(game, 4):
        view = round.view(round.to_move)
        analysis = erratic(game).analyse(view, seconds=0)
        assert [each.move for each in analysis.moves] == list(view.legal_moves)
        assert sum(each.probability for each in analysis.moves) == pytest.approx(1)
        for odds in (analysis.beliefs, analysis.counting_odds):
            for seat, cards in odds.items():
                assert tuple(cards) == view.possible_cards(seat)
                assert min(cards.values()) > 0
                assert sum(cards.values()) == pytest.approx(1)


def analysed(text, name="Ann", **options):
    view = read_record(text).view(name)
    return erratic(view.game).analyse(view, **options)


def test_a_seen_card_is_followed_through_a_trade_between_others():
    analysis = analysed("""
        players: Ann, Bo, Cy
        Ann holds Priest
        Ann draws Guard
        Ann plays Priest on Bo
        Bo shows Princess
        Bo plays Guard on Ann naming Baron
        Cy plays King on Bo
        Ann draws Handmaid
    """)
    assert analysis.beliefs[2] == {Card.PRINCESS: 1}
    assert Card.PRINCESS not in analysis.beliefs[1]
    (hit,) = [each for each in analysis.moves if each.move == Play(Card.GUARD, 2, Card.PRINCESS)]
    assert hit.win > 0.3


def test_a_baron_between_others_bounds_the_winners_card():
    analysis = analysed("""
        players: Ann, Bo, Cy
        Ann holds Guard
        Ann draws Handmaid
        Ann plays Handmaid
        Bo plays Baron on Cy
        Cy is out with King
        Ann draws Guard
    """)
    assert analysis.counting_odds == {1: {Card.COUNTESS: 0.5, Card.PRINCESS: 0.5}}
    assert analysis.beliefs[1].keys() == {Card.COUNTESS, Card.PRINCESS}


def test_a_card_returned_under_the_deck_is_in_nobodys_hand():
    analysis = analysed("""
        edition: 2019
        players: Ann, Bo, Cy
        Ann holds Chancellor
        Ann draws Guard
        Ann plays Chancellor
        Ann draws Prince, Princess
        Ann returns Princess, Prince
        Bo plays Spy
        Cy plays Spy
        Ann draws Guard
    """)
    odds = analysis.counting_odds[1]
    assert Card.PRINCESS not in analysis.beliefs[1]
    assert odds[Card.PRINCE] == odds[Card.KING] == odds[Card.BARON] / 2


def test_people_are_read_cautiously_where_their_habits_with_the_cards_are_unknown():
    view = read_record("""
        edition: premium
        players: Ann, Bo, Cy, Di, Ed
        Ann holds Priest
        Bo plays Countess
        Cy plays Handmaid
        Di plays Handmaid
        Ed plays Count
        Ann draws Guard
    """).view("Ann")
    analysis = SampledSolution.load(view.game).analyse(view)
    shifts = {card: p / analysis.counting_odds[1][card] for card, p in analysis.beliefs[1].items()}
    assert shifts["King"] > 1.5
    assert min(shifts.values()) > 0.4


def test_a_forgotten_guess_is_pointed_out():
    analysis = analysed("""
        players: Ann, Bo, Cy
        Ann holds Guard
        Ann draws Handmaid
        Ann plays Handmaid
        Bo plays Guard on Cy naming ?: miss
        Cy plays Handmaid
        Ann draws Guard
    """)
    assert len(analysis.notes) == 1
    assert "Bo's forgotten guess" in analysis.notes[0]


def test_a_sure_win_has_no_error_and_a_move_that_is_never_made_is_off_the_path():
    analysis = analysed("""
        players: Ann, Bo, Cy
        Ann holds Priest
        Bo plays Princess
        Bo is out with Guard
        Cy plays Baron on Ann: tie
        Ann draws Guard
    """)
    (hit,) = [each for each in analysis.moves if each.move == Play(Card.GUARD, 2, Card.PRIEST)]
    assert (hit.win, hit.value_pp) == pytest.approx((1, 200 / 3))
    assert hit.standard_error_pp == pytest.approx(0, abs=1e-4)
    assert analysis.off_path


def test_a_win_that_takes_a_longer_argument_to_see_is_not_passed_up():
    view = read_record("""
        players: Ann, Bo, Cy, Di
        Ann holds Guard
        Ann draws Guard
        Ann plays Guard on Bo naming Handmaid
        Bo plays Handmaid
        Cy plays Priest on Di
        Di plays King on Cy
        Ann draws Guard
        Ann plays Guard on Cy naming Princess
        Cy is out
        Bo plays Baron on Di: tie
        Di plays Guard on Bo naming Prince
        Bo is out
        Ann draws Priest
    """).view()
    assert SampledSolution.load(view.game).choose(view) == {Play(Card.GUARD, 3, Card.PRINCE): 1}


def test_a_guess_that_cannot_hit_gives_way_to_one_that_can():
    view = read_record("""
        players: Ann, Bo, Cy
        Ann holds Priest
        Ann draws Guard
        Ann plays Priest on Bo
        Bo shows King
        Bo plays Handmaid
        Cy plays Guard on Ann naming Baron
        Ann draws Guard
        Ann plays Guard on Cy naming Baron
        Bo plays Priest on Ann
        Cy plays Countess
        Ann draws Handmaid
    """).view()
    handmaid, wrong = Play(Card.HANDMAID), Play(Card.GUARD, 1, Card.PRINCE)
    mix = mended(view, {handmaid: 0.25, wrong: 0.75})
    assert mix == {handmaid: 0.25, Play(Card.GUARD, 1, Card.KING): 0.75}


def test_standard_errors_are_the_spread_between_seeds():
    game = Game("2019", 4)
    round = next(round for round in random_rounds(game, 9) if len(round.turns) == 6)
    runs = [
        erratic(game).analyse(round.view(round.to_move), seed=n, effort=0.05) for n in range(40)
    ]
    scores = []
    for values in zip(*(run.moves for run in runs), strict=True):
        mean = sum(each.value_pp for each in values) / len(values)
        scores += [((each.value_pp - mean) / each.standard_error_pp) ** 2 for each in values]
    assert 0.6 < sum(scores) / len(scores) < 1.6


def test_the_same_view_and_seed_give_the_same_advice():
    game = Game("classic", 4)
    round = next(round for round in random_rounds(game, 9) if len(round.turns) == 5)
    view = round.view(round.to_move)
    twin = next(r for r in sample_rounds(view, random.Random(0)) if r.hands != round.hands)
    assert erratic(game).analyse(view, seed=3) == erratic(game).analyse(
        twin.view(view.seat), seed=3
    )


def test_a_run_of_unlikely_ties_still_gets_advice():
    ties = "Bo plays Baron on Cy: tie\nCy plays Baron on Di: tie\nDi plays Baron on Bo: tie"
    record = f"""
        players: Ann, Bo, Cy, Di
        deck: 1,3,3,3,3,2,2,1
        Ann holds Guard
        {ties}
        Ann draws Princess
    """
    analysis = analysed(record, effort=4)
    assert analysis.beliefs[1] == pytest.approx(analysis.beliefs[3])
    assert max(each.standard_error_pp for each in analysis.moves if each.probability) < 1


def test_a_table_refuses_a_view_of_another_game():
    with pytest.raises(LoveLetterError, match="another game"):
        erratic(Game("classic", 3)).analyse(Round.shuffled(Game("classic", 4), 0).view(0))


def test_a_player_who_is_not_to_move_gets_no_advice():
    game = Game("classic", 3)
    with pytest.raises(NoDecisionError, match="Ann's, not Bo's"):
        erratic(game).analyse(Round.shuffled(game, 0).view(1))
