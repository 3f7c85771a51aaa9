"""Each claim is checked by making the move in a round for each card that the rival can hold."""

import random
from itertools import islice

import pytest

from loveletter.coach.advice.advising import advice_from, advise
from loveletter.coach.advice.claims import claims_about
from loveletter.coach.advice.explanations import explain
from loveletter.coach.advice.exposure import exposure
from loveletter.coach.wording import percent
from loveletter.errors import LoveLetterError
from loveletter.policies.analysis import Analysis, MoveValue, Prospect
from loveletter.policies.sampler import counting_odds
from loveletter.records import parse_move
from loveletter.rules import Card, Game, Return, sample_rounds
from tests.coach.games import CLASSIC, HEADER, SEEN_KING, THREE, decisions, view_of


def rounds_by_card(view, seat, cards):
    found = {}
    for round in islice(sample_rounds(view, 0), 5000):
        found.setdefault(round.hands[seat][0], round)
        if found.keys() == cards.keys():
            return found
    raise AssertionError(f"{seat} can hold {list(found)}, not {list(cards)}")


def comes_true(claim, before, me):
    after, value = before.apply(claim.move), before.game.value
    theirs = before.hands[claim.seat][0]
    match claim.topic:
        case "knock out":
            return claim.seat in after.out
        case "knocked out":
            return me in after.out
        case "gives away":
            return not after.out - before.out and after.turns[-1].kept == theirs
        case "trade":
            return value[after.hands[me][0]] > value[claim.card]
        case "showdown":
            assert me in after.out or after.hands[me][0] == claim.card
            return value[claim.card] > value[theirs]
    return theirs == claim.card


@pytest.mark.parametrize(("game", "count"), [(CLASSIC, 15), (THREE, 2)], ids=["exact", "sampled"])
def test_every_chance_that_is_claimed_is_what_the_rules_give_under_the_beliefs(game, count):
    topics = set()
    for round in decisions(game, count):
        view = round.view(round.to_move)
        beliefs = advise(view, seed=0, seconds=0).beliefs
        by_seat = {view.names.index(name): belief for name, belief in beliefs.items()}
        worlds = {seat: rounds_by_card(view, seat, belief) for seat, belief in by_seat.items()}
        for move in view.legal_moves:
            claims = claims_about(view, beliefs, move)
            assert claims
            for claim in claims:
                if claim.chance is not None and claim.seat is not None:
                    true = [
                        c for c, r in worlds[claim.seat].items() if comes_true(claim, r, view.seat)
                    ]
                    chance = sum(by_seat[claim.seat][card] for card in true)
                    assert claim.chance == pytest.approx(chance, abs=2e-4), claim
                    assert "%" not in claim.text or percent(claim.chance) in claim.text
                    assert "certain" not in claim.text or len(true) == len(by_seat[claim.seat])
                    topics.add(claim.topic)
                elif claim.topic == "knocked out":
                    assert view.seat in round.apply(move).out
    assert topics >= {"knock out", "knocked out", "showdown", "gives away", "effect"}


@pytest.mark.parametrize("game", [CLASSIC, Game("2019", 4)], ids=["two", "four"])
def test_a_card_is_called_seen_only_if_those_rivals_can_be_sure_of_it(game):
    seen = 0
    for round in decisions(game, 60):
        if (found := exposure(round.view(round.to_move))) and not round.is_returning:
            for rival in found.rivals:
                assert round.view(rival).possible_cards(round.to_move) == (found.card,)
                seen += 1
    assert seen > 10


def test_an_explanation_quotes_the_advices_own_numbers():
    rng, readings = random.Random(0), 0
    for round in decisions(CLASSIC, 25):
        view = round.view(round.to_move)
        advice = advise(view, seed=0)
        played = rng.choice(advice.moves)
        text, claims = explain(view, advice, played.move)
        assert text.count(". ") <= 2
        for move in (played, advice.recommended):
            assert f"{move.text} (wins {percent(move.win)})" in text
        for claim in claims:
            assert claim.text in text
            if claim.topic == "reading" and claim.chance < 1:
                name, readings = view.names[claim.seat], readings + 1
                belief, odds = advice.beliefs[name], advice.counting_odds[name]
                assert claim.text.endswith(
                    f"{percent(belief[claim.card])}, "
                    f"where counting alone gives {percent(odds[claim.card])}"
                )
                lean = sum(CLASSIC.value[card] * (belief[card] - odds[card]) for card in belief)
                assert ("lower card" if lean > 0 else "higher card") not in claim.text
    assert readings > 10


def test_a_blunder_is_set_against_the_better_move():
    view = view_of(SEEN_KING)
    assert explain(view, advise(view), parse_move("Baron", view)).text == (
        "Baron on Bo (wins 0%) puts you out for certain; Guard on Bo naming King (wins 100%) "
        "knocks Bo out for certain. Bo must hold the King."
    )


def test_keeping_a_card_that_was_seen_is_said_to_give_it_away():
    view = view_of(HEADER + "Ann holds King\nBo plays Priest on Ann\nAnn draws Guard")
    text = explain(view, advise(view), parse_move("Guard naming Baron", view)).text
    assert "leaves you with the King that Bo saw (3 Guards among the 10 unseen cards)" in text


def test_a_chancellors_card_is_placed_under_those_left_to_draw():
    view = view_of(
        "edition: 2019\nplayers: Ann, Bo, Cy\nAnn holds King\nAnn draws Chancellor\n"
        "Ann plays Chancellor\nAnn draws Guard, Spy"
    )
    move = Return((Card.SPY, Card.GUARD))
    claims = claims_about(view, advise(view, seconds=0).beliefs, move)
    assert claims[0].text == "puts the Spy under 14 cards"


def test_a_loss_that_the_win_chance_does_not_show_is_put_down_to_the_spys_token():
    view = view_of("edition: 2019\nplayers: Ann, Bo, Cy\nAnn holds Spy\nAnn draws Handmaid")
    spy, handmaid = view.legal_moves
    values = (MoveValue(spy, 1, 0.32, 10), MoveValue(handmaid, 0, 0.3, 1))
    odds = counting_odds(view)
    advice = advice_from(Analysis(values, odds, odds, False, "sampled", ""), view, 0)
    text = explain(view, advice, handmaid).text
    assert "Spy (wins 32%) gives you the only claim to the Spy's token" in text
    assert text.endswith("makes up 7 of the 9 pp between them.")


def test_advice_for_another_view_is_refused():
    with pytest.raises(LoveLetterError, match="another view"):
        explain(view_of(SEEN_KING), advise(view_of(HEADER + "Ann holds King\nAnn draws Baron")))


def explained(hand, rows, lines="Bo plays Priest on Ann\nCy plays Handmaid\n"):
    """The second move against the first, given each one's win and its chance of an early exit."""
    view = view_of(f"players: Ann, Bo, Cy\nAnn holds {hand[0]}\n{lines}Ann draws {hand[1]}")
    found = {parse_move(text, view): row for text, row in rows.items()}
    best, played = found
    rows = [found.get(move, (0.01, 0.9)) for move in view.legal_moves]
    values = tuple(
        MoveValue(move, move == best, win, 100 * win, 0.5)
        for move, (win, _) in zip(view.legal_moves, rows, strict=True)
    )
    odds, prospects = counting_odds(view), tuple(Prospect(out_soon=out) for _, out in rows)
    analysis = Analysis(values, odds, odds, False, "sampled", "", prospects=prospects)
    return explain(view, advice_from(analysis, view, 0), played).text


@pytest.mark.parametrize(
    ("countess", "reason"),
    [
        ((0.39, 0.1), "The two are close."),
        (
            (0.2, 0.55),
            "You are knocked out before your next turn 10% of the time after Priest on Bo",
        ),
        ((0.27, 0.1), "Priest on Bo gains later, with the Countess and a sight of Bo's card"),
    ],
)
def test_the_reason_given_is_the_one_that_accounts_for_the_gap(countess, reason):
    text = explained(("Priest", "Countess"), {"Priest on Bo": (0.4, 0.1), "Countess": countess})
    assert reason in text
