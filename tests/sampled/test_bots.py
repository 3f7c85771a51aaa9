import pytest

from loveletter.policies.bots import counting, uniform
from loveletter.policies.position import Position
from loveletter.records import read_record
from loveletter.rules import Card, Game, Play
from tests.sampled.games import random_rounds


@pytest.mark.parametrize("bot", [counting, uniform], ids=["counting", "uniform"])
def test_a_bot_answers_alike_from_a_view_and_from_its_position(bot):
    game = Game(deck=(2, 1, 2, 1, 1, 1, 1, 1), face_up=0)
    for round in random_rounds(game, 600):
        view = round.view(round.to_move)
        position = Position.of(view)
        mix = bot.choose_at(position, view.hand)
        assert {position.move_in(view, m): p for m, p in mix.items()} == pytest.approx(
            bot.choose(view)
        )


def counting_moves(*lines, players="Ann, Bo, Cy"):
    return set(counting.choose(read_record("\n".join([f"players: {players}", *lines])).view("Ann")))


LOOK = ["Ann holds Priest", "Ann draws Guard", "Ann plays Priest on Bo"]


def test_counting_names_a_card_that_it_has_seen_and_that_is_still_held():
    lines = ["Bo shows King", "Bo plays Priest on Cy", "Cy plays Handmaid", "Ann draws Baron"]
    assert counting_moves(*LOOK, *lines) == {Play(Card.GUARD, 1, Card.KING)}


def test_counting_drops_a_princess_that_it_has_seen():
    lines = ["Bo shows Princess", "Bo plays Countess", "Cy plays Handmaid", "Ann draws Prince"]
    assert counting_moves(*LOOK, *lines) <= {
        Play(Card.PRINCE, 1),
        Play(Card.GUARD, 1, Card.PRINCESS),
    }


def test_counting_plays_a_baron_with_a_high_card_and_not_with_a_low_one():
    assert counting_moves("Ann holds Baron", "Ann draws Princess") == {
        Play(Card.BARON, 1),
        Play(Card.BARON, 2),
    }
    assert {move.card for move in counting_moves("Ann holds Baron", "Ann draws Guard")} == {"Guard"}
