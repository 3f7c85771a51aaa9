import re
from html.parser import HTMLParser

import pytest

from loveletter.coach.advice.themes import Theme
from loveletter.coach.advice.verdicts import Grade
from loveletter.coach.review.report import html_report
from loveletter.coach.review.reviewing import review
from loveletter.errors import LoveLetterError
from loveletter.records import read_record, write_record
from loveletter.rules import Card
from tests.coach.games import CLASSIC, HEADER, THREE, THROWN_AWAY, records, steps


@pytest.fixture(scope="module")
def rounds():
    return [round[-1] for round in steps(CLASSIC, 30)]


@pytest.fixture(scope="module")
def found(rounds):
    return review(records(rounds))


def test_a_blunder_is_found_with_its_line_and_its_cure():
    worst = review(read_record(THROWN_AWAY)).mistakes[0]
    assert (worst.line, worst.player, worst.verdict.grade) == (9, "Ann", Grade.BLUNDER)
    assert worst.verdict.recommended.text == "Guard on Bo naming King"


def test_the_biggest_mistakes_come_first(found):
    losses = [each.verdict.loss_pp for each in found.mistakes]
    assert len(losses) > 20
    assert losses == sorted(losses, reverse=True)


def test_a_player_is_judged_on_what_they_knew_and_not_on_the_hidden_cards(rounds, found):
    own = review(records(round.view(0) for round in rounds))
    assert [each.verdict for each in own.decisions] == [
        each.verdict for each in found.decisions if each.player == "Ann"
    ]


def test_the_result_is_the_sum_of_skill_gifts_and_luck(rounds, found):
    ann, bo = found.players
    assert ann.split.result_pp == 50 * sum(round.returns[0] for round in rounds)
    assert ann.split.result_pp == pytest.approx(sum(ann.split[1:]))
    assert ann.split.gifts_pp == pytest.approx(-bo.split.skill_pp)
    assert ann.split.luck_pp == pytest.approx(-bo.split.luck_pp)
    assert ann.split.skill_pp < -100


def test_the_mean_loss_leaves_out_forced_moves():
    text = (
        HEADER + "Ann holds Princess\nAnn draws Countess\nAnn plays Countess\nBo plays Handmaid\n"
    )
    text += "Ann draws Guard\nAnn plays Princess\nround\nface up: Guard, Priest, Handmaid\n"
    text += "Ann holds King\nBo plays Handmaid\nAnn draws Countess\nAnn plays Countess\n"
    found = review(read_record(text))
    (ann,) = found.players
    assert (ann.decisions, ann.grades[Grade.FORCED], ann.rounds) == (2, 1, 1)
    assert 2 * ann.mean_loss_pp == pytest.approx(sum(d.verdict.loss_pp for d in found.decisions))


def test_an_error_that_recurs_is_a_leak_by_card_and_situation():
    record = read_record(THROWN_AWAY)
    assert not review(record).players[0].leaks
    leak = review(dict.fromkeys("abc", record)).players[0].leaks[0]
    assert leak[:4] == (Card.BARON, Theme.INFORMED, 3, 3)
    assert "300 pp in all; the Guard was better in 3 of them" in leak.text


def test_one_player_can_be_chosen_in_any_letter_case(rounds):
    stranger = read_record(THROWN_AWAY.replace("Bo", "Cy"))
    found = review({**records(rounds[:5]), "other": stranger}, player="BO")
    assert {each.player for each in found.decisions} == {"Bo"}
    assert found.notes == ("other: left out, as BO is not in it",)
    with pytest.raises(LoveLetterError, match="'Di' is not a player"):
        review(stranger, player="Di")


def test_a_move_whose_cards_are_missing_is_noted_and_not_judged():
    text = HEADER + "Ann holds Guard\nAnn draws Guard\nAnn plays Guard on Bo naming King\n"
    found = review(read_record(text + "Bo plays Handmaid\nAnn plays Guard\n"))
    assert [each.line for each in found.decisions] == [5]
    assert found.notes == ("line 7: not judged, as Ann's cards are not all given",)


def test_a_record_with_no_move_is_refused():
    with pytest.raises(LoveLetterError, match="no move to review"):
        review(read_record(HEADER + "Ann holds Guard"))


def test_a_sampled_game_is_reviewed_with_its_errors():
    rounds = (round[-1] for round in steps(THREE, 50))
    round = next(each for each in rounds if any(turn.returned for turn in each.turns))
    found = review(read_record(write_record(round)), seconds=0)
    assert [each.verdict.played.move for each in found.decisions] == list(round.moves)
    assert all(player.standard_error_pp > 0 for player in found.players if player.decisions)
    assert sum(player.split.luck_pp for player in found.players) == pytest.approx(0)


def test_the_report_loads_nothing_and_keeps_names_as_text():
    name = "<img src=x>"
    page = html_report(review({"<b>": read_record(THROWN_AWAY.replace("Ann", name))}))
    tags, text = set(), []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.add(tag)

        def handle_data(self, data):
            text.append(data)

    Reader().feed(page)
    assert "meter" in tags
    assert not tags & {"img", "b", "script", "link"}
    assert name in text
    assert not re.search(r"https?:|url\(", page)
