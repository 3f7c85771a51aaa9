import random

import pytest

from loveletter.coach.following.history import Following
from loveletter.coach.following.steps import SetUp
from loveletter.coach.play.questions import move_question, step_question
from loveletter.records import read_record
from loveletter.rules import (
    Answer,
    Card,
    Game,
    Holds,
    IsOut,
    Keeps,
    Play,
    Plays,
    Round,
    RoundLog,
)
from tests.coach.games import EDITION_GAMES, dealt
from tests.rules.play import label

GAMES = [Game(), Game(players=4), Game("2019", 2), Game("2019", 3), Game("2019", 6)]


def paths(question):
    for choice in question.choices:
        yield from ((choice, *rest) for rest in (paths(choice.next) if choice.next else [()]))


def following(text):
    return Following.of(read_record(text))


def labels(question):
    return [choice.label for choice in question.choices]


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_taps_can_tell_any_real_round_and_a_rivals_turn_takes_at_most_four(game):
    rng = random.Random(1)
    for _ in range(8 // game.players):
        round = Round.shuffled(game, rng, starter=rng.randrange(game.players))
        while not round.is_over:
            round = round.apply(rng.choice(round.legal_moves))
        truth = round.view(0)
        told = Following.start(game, truth.names, SetUp(truth.face_up, truth.starter))
        while question := step_question(told.log, 0):
            options = [*paths(question)]
            assert max(map(len, options)) <= 4
            steps = (path[-1].events for path in options if not any(tap.group for tap in path))
            events = next(step for step in steps if _fits(told.log.then(*step), truth))
            told = following(told.then(*events).record)
        assert told.log.view(0).turns == truth.turns
        assert told.log.winners == truth.winners


def _fits(log, truth):
    """Whether the log tells the start of the truth. A drawn card is told before it is played."""
    view = log.view(0)
    if view.is_returning:
        return view.events() == truth.events()[: len(view.events())]
    shown = zip(view.showdown, truth.showdown, strict=False)
    later = truth.turns[len(view.turns) :]
    return (
        view.dealt == truth.dealt
        and view.turns == truth.turns[: len(view.turns)]
        and all(seen in (None, real) for seen, real in shown)
        and view.drawn in (None, later and later[0].drew)
    )


def test_only_possible_cards_and_targets_are_offered():
    told = following(
        "players: me, Bo, Cy\nI hold King\nI draw Handmaid\nI play Handmaid\n"
        "Bo plays Priest on Cy\nCy plays Priest on Bo\nI draw Handmaid\nI play Handmaid"
    )
    question = step_question(told.log, told.seat)
    assert question.text == "What did Bo play?"
    assert labels(question) == ["Guard", "Baron", "Prince", "Countess", "Princess"]
    guard, _, prince, *_ = question.choices
    assert guard.next.text == "Naming which card?"
    assert labels(prince.next) == ["Bo", "Cy"]
    spent = next(choice for choice in guard.next.choices if choice.card is Card.PRIEST)
    assert spent.events == (Plays(1, Card.GUARD, 2, Card.PRIEST, nobody_out=True),)


def test_an_unknown_starter_is_asked_for():
    told = following("players: Ann, Bo, Cy\nme: Bo\nBo holds King")
    assert "starter" not in told.record
    assert labels(step_question(told.log, told.seat)) == ["Ann", "Bo (you)", "Cy"]


def test_a_record_of_every_hand_is_cut_down_to_one_players():
    told = following(
        "players: Ann, Bo, Cy\nme: Ann\nAnn holds King\nBo holds Princess\nAnn draws Guard"
    )
    assert "Princess" not in told.record


@pytest.mark.parametrize("game", EDITION_GAMES, ids=label)
def test_every_legal_move_can_be_tapped(game):
    rng = random.Random(3)
    for _ in range(3):
        round = Round.shuffled(game, rng)
        while not round.is_over:
            view = round.view(round.to_move)
            assert {path[-1].move for path in paths(move_question(view))} == {*view.legal_moves}
            round = round.apply(rng.choice(view.legal_moves))


def premium(*cards, players=5):
    return dealt(Game("premium", players), *cards)


def tapped(question, *taps):
    for tap in taps:
        choice = next(each for each in question.choices if each.label == tap)
        question = choice.next
    assert question is None
    return choice


def test_two_targets_are_tapped_in_either_order_and_then_the_look():
    question = move_question(premium("Cardinal", *["Guard"] * 4, "Baroness").view(0))
    trade = Play(Card.CARDINAL, 1, second=3, look=3)
    assert tapped(question, "Cardinal", "Bo", "Di", "Di").move == trade
    assert tapped(question, "Cardinal", "Di", "Bo", "Di").move == trade
    assert tapped(question, "Cardinal", "Di", "Ann (you)").move == Play(Card.CARDINAL, 0, second=3)
    assert tapped(question, "Baroness", "Cy", "Nobody else").move == Play(Card.BARONESS, 2)


def test_the_only_pair_is_not_asked_for():
    question = move_question(premium("Cardinal", "Guard", "King", players=2).view(0))
    assert tapped(question, "Cardinal").move == Play(Card.CARDINAL, 0, second=1)


def test_the_target_of_a_bishops_hit_is_asked_whether_to_keep_the_card():
    hit = premium("Bishop", "Count", "Guard", players=2).apply(Play(Card.BISHOP, 1, number=5))
    question = step_question(RoundLog.of(hit.view(1)), 1)
    assert (
        question.text == move_question(hit.view(1)).text == "Your Count was named. Do you keep it?"
    )
    assert tapped(question, "Keep it").events == (Keeps(1),)
    assert question.choices[1].move == Answer(discards=True)


def test_a_rival_can_be_told_to_be_out_with_the_minister():
    log = RoundLog(Game("kanai", 3), starter=1).then(Holds(0, Card.PRINCESS))
    choice = tapped(step_question(log, 0), "Bo is out with the Minister", "Wizard")
    assert choice.events == (IsOut(1, Card.MINISTER, Card.WIZARD),)
