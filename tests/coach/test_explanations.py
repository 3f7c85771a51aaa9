"""Each claim is checked by making the move in a round for each card that the rival can hold."""

import random
from itertools import islice

import pytest

from loveletter.coach.advice.advising import advice_from, advise
from loveletter.coach.advice.claims import claims_about
from loveletter.coach.advice.explanations import explain
from loveletter.coach.advice.themes import exposure
from loveletter.coach.wording import percent, spoken
from loveletter.engines.analysis import Analysis, MoveValue
from loveletter.engines.sampled.analysing import counting_odds
from loveletter.errors import LoveLetterError
from loveletter.records import parse_move
from loveletter.rules import Answer, Card, Game, Play, Return, sample_rounds
from loveletter.rules.facts import Out, Token
from tests.coach.games import (
    CLASSIC,
    EDITION_GAMES,
    HEADER,
    SEEN_KING,
    THREE,
    dealt,
    decisions,
    view_of,
)
from tests.rules.play import label


def evenly(view):
    """Beliefs that need no engine."""
    rivals = (seat for seat in view.board.survivors if seat != view.seat)
    options = {view.names[seat]: view.possible_cards(seat) for seat in rivals}
    return {name: dict.fromkeys(cards, 1 / len(cards)) for name, cards in options.items()}


def rounds_by_card(view):
    """By rival and by each card that they can hold, a round in which they do."""
    wanted = {(view.names.index(name), c) for name, cards in evenly(view).items() for c in cards}
    found = {}
    for round in islice(sample_rounds(view, 0), 5000):
        found |= {(seat, card): round for seat, card in wanted if round.hands[seat] == (card,)}
        if found.keys() == wanted:
            return found
    raise AssertionError(f"no round has {wanted - found.keys()}")


def comes_true(claim, before, me):
    after, value = before.apply(claim.move), before.game.value
    theirs = before.hands[claim.seat][0]
    turn = after.turns[len(before.turns) - (before.choice is not None)]
    out = {fact.seat for fact in turn.facts if isinstance(fact, Out)}
    match claim.topic:
        case "knock out":
            return claim.seat in out
        case "knocked out":
            return me in out
        case "tokens":
            return Token(me, claim.move.card) in turn.facts
        case "gives away":
            return not out and value[turn.kept] == value[theirs]
        case "trade":
            worth = {**value, Card.RING: 7}
            return worth[theirs] > worth[claim.card]
        case "showdown":
            if {claim.card, theirs} == {Card.BISHOP, Card.PRINCESS}:
                return claim.card is Card.PRINCESS
            worth = {**value, Card.RING: 7}
            counts = [pile.count(Card.COUNT) for pile in before.discards]
            counts[me] += getattr(claim.move, "card", None) is Card.COUNT
            return worth[claim.card] + counts[me] > worth[theirs] + counts[claim.seat]
    return theirs == claim.card


@pytest.mark.parametrize(
    ("game", "count"),
    [
        (CLASSIC, 12),
        (THREE, 4),
        (Game("premium", 3), 2),
        (Game("hobbit", 3), 8),
        *((Game(name, 3), 5) for name in ("batman", "kanai")),
    ],
    ids=str,
)
def test_every_chance_that_is_claimed_is_what_the_rules_give_under_the_beliefs(game, count):
    topics = set()
    for round in decisions(game, count):
        view = round.view(round.to_move)
        beliefs, worlds = evenly(view), rounds_by_card(view)
        for move in view.legal_moves:
            claims = claims_about(view, beliefs, move)
            assert claims
            for claim in claims:
                if claim.chance is not None and claim.seat is not None:
                    cards = beliefs[view.names[claim.seat]]
                    true = [c for c in cards if comes_true(claim, worlds[claim.seat, c], view.seat)]
                    assert claim.chance == pytest.approx(len(true) / len(cards), abs=2e-4), claim
                    assert "%" not in claim.text or percent(claim.chance) in claim.text
                    assert "certain" not in claim.text or len(true) == len(cards)
                    topics.add(claim.topic)
                elif claim.topic == "knocked out":
                    assert view.seat in round.apply(move).out
    assert topics >= {"knock out", "knocked out", "showdown", "gives away", "effect"}


@pytest.mark.parametrize("game", EDITION_GAMES, ids=label)
def test_a_card_is_called_seen_only_if_those_rivals_can_be_sure_of_it(game):
    seen = 0
    for round in decisions(game, 60 // game.players):
        if (found := exposure(round.view(round.to_move))) and not round.is_returning:
            assert found.card in round.hands[round.to_move]
            for rival in found.rivals:
                cards = round.view(rival).possible_cards(round.to_move)
                assert {game.value[card] for card in cards} == {game.value[found.card]}
                assert found.was_named or cards == (found.card,)
                seen += 1
    assert seen


def said(round, move):
    view = round.view(round.to_move)
    return [claim.text for claim in claims_about(view, evenly(view), move)]


def premium(first, second, rival="Guard", **more):
    return dealt(Game("premium", 5), first, rival, "Guard", "Guard", "Guard", second, **more)


@pytest.mark.parametrize(
    ("hand", "move", "text"),
    [
        (("Guard", "King"), Play(Card.GUARD, 1, number=5), "puts you out through the Assassin"),
        (("Bishop", "King"), Play(Card.BISHOP, 1, number=5), "earns you a token 13% of the time"),
        (("Jester", "King"), Play(Card.JESTER, 2), "earns you a token if Cy wins the round"),
        (("Sycophant", "King"), Play(Card.SYCOPHANT, 2), "turns Bo's card on Cy"),
        (("Count", "King"), Play(Card.COUNT), "adds 1 to your card at the showdown"),
        (("Constable", "King"), Play(Card.CONSTABLE), "earns you a token if you are put out"),
        (("Count", "Assassin"), Play(Card.COUNT), "leaves the Assassin in wait for a Guard"),
        (("Baroness", "King"), Play(Card.BARONESS, 1, second=2), "the cards of Bo and Cy"),
        (("Cardinal", "King"), Play(Card.CARDINAL, 0, second=2), "hands Cy your King for a card"),
        (("Cardinal", "King"), Play(Card.CARDINAL, 1, second=2, look=2), "the card that Cy gets"),
    ],
)
def test_each_premium_card_is_explained(hand, move, text):
    assert text in "; ".join(said(premium(*hand), move))


def test_a_token_that_ends_the_match_is_said_to():
    round = premium("Bishop", "King", tokens=(3, 0, 0, 0, 0))
    assert said(round, Play(Card.BISHOP, 1, number=5))[0].startswith("wins you the match")


def test_the_answer_to_a_bishop_is_explained():
    hit = premium("Bishop", "King", "Count").apply(Play(Card.BISHOP, 1, number=5))
    assert said(hit, Answer(False))[0].startswith("leaves you with the Count whose number everyone")
    assert said(hit, Answer(True))[1] == "adds 1 to your card at the showdown"


def test_keeping_the_minister_risks_the_next_draw():
    round = dealt(Game("kanai", 3), "Minister", "Soldier", "Soldier", "Priestess")
    # 4 of the 14 unseen cards are too high, and each rival is as likely to hold any of 7 kinds.
    chance = percent((4 - 2 * 3 / 7) / 12)
    assert f"too high for your Minister ({chance})" in said(round, Play(Card.PRIESTESS))[1]


def test_an_explanation_quotes_the_advices_own_numbers():
    rng, readings = random.Random(0), 0
    for round in decisions(CLASSIC, 25):
        view = round.view(round.to_move)
        advice = advise(view, seed=0)
        played = rng.choice(advice.moves)
        text, claims, *_ = explain(view, advice, played.move)
        assert text.count(". ") <= 3
        for move in (played, advice.recommended):
            assert f"{spoken(view, move.move)} (wins {percent(move.win)})" in text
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
    values = (
        MoveValue(spy, 1, 0.32, 10, card_tokens=0.15, rivals_card_tokens=0.1),
        MoveValue(handmaid, 0, 0.3, 1, card_tokens=0.05, rivals_card_tokens=0.1),
    )
    odds = counting_odds(view)
    analysis = Analysis(values, odds, odds, False, "sampled", "", ranked_by="tokens")
    text = explain(view, advice_from(analysis, view, 0), handmaid).text
    assert "Spy (wins 32%, worth 43 pp) gives you the only claim to the Spy's token" in text
    assert text.startswith("The Spy's token decides it: you can expect 0.15 extra tokens after Spy")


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
        MoveValue(move, move == best, win, 100 * win, 0.5, out_soon=out)
        for move, (win, out) in zip(view.legal_moves, rows, strict=True)
    )
    odds = counting_odds(view)
    analysis = Analysis(values, odds, odds, False, "sampled", "")
    return explain(view, advice_from(analysis, view, 0), played).text


@pytest.mark.parametrize(
    ("countess", "reason"),
    [
        ((0.39, 0.1), "There is little between these two"),
        (
            (0.2, 0.55),
            "Safety decides it: you are knocked out before your next turn 10% of the time after",
        ),
        ((0.27, 0.1), "What you go on with decides it"),
    ],
)
def test_the_reason_given_is_the_one_that_accounts_for_the_gap(countess, reason):
    text = explained(("Priest", "Countess"), {"Priest on Bo": (0.4, 0.1), "Countess": countess})
    assert text.startswith(reason)
