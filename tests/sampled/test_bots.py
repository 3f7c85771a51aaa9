from itertools import cycle

import numpy as np
import pytest

from loveletter.bots.built_in import counting, uniform
from loveletter.bots.protocols import Position
from loveletter.engines.sampled.core.inference import Inference
from loveletter.engines.sampled.core.lineup import Bot, line_up
from loveletter.engines.sampled.core.playout import play_rounds
from loveletter.records import read_record
from loveletter.rules import Card, Game, Play
from loveletter.rules.moves import DISCARD, KEEP
from tests.rules.play import GAMES, label
from tests.sampled.games import CROWDED, random_rounds


@pytest.mark.parametrize("bot", [counting, uniform], ids=["counting", "uniform"])
def test_a_bot_answers_alike_from_a_view_and_from_its_position(bot):
    game = Game(deck=(2, 1, 2, 1, 1, 1, 1, 1), face_up=0)
    for round in random_rounds(game, 300):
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


@pytest.mark.parametrize("game", [g for g in GAMES if g.players > 2], ids=label)
def test_in_every_edition_each_bot_earns_more_than_a_careless_player(game):
    def tokens(bot):
        seeds = np.arange(1200)
        lineup = [bot, *[Bot.CARELESS] * (game.players - 1)]
        gained = play_rounds(game, lineup, seeds, seeds % game.players)[1]
        return gained[:, 0].mean() / gained[:, 1:].mean()

    assert min(map(tokens, (Bot.CASUAL, Bot.NOVICE, Bot.ATTACKER))) > 1
    assert tokens(Bot.COUNTING) > 1.3


@pytest.mark.parametrize("game", CROWDED, ids=label)
def test_no_bot_goes_by_a_hidden_card(game):
    for round, bot in zip(random_rounds(game, 15), cycle(Bot), strict=False):
        view, policies = round.view(round.to_move), set()
        for seed in range(3):
            inference = Inference(view, line_up([bot] * game.players), seed)
            options = inference.decide()
            policies.add(inference.work.decision.policy[options].tobytes())
            assert inference.work.decision.policy[options].sum() == pytest.approx(1, abs=1e-5)
        assert len(policies) == 1


def test_counting_plays_the_dowager_queen_with_a_low_card_and_not_with_a_high_one():
    def cards(other):
        lines = "edition: premium", "Ann holds Dowager Queen", f"Ann draws {other}"
        return {move.card for move in counting_moves(*lines)}

    assert cards("Assassin") == {"Dowager Queen"}
    assert cards("Count") == {"Count"}


@pytest.mark.parametrize(
    ("held", "number", "move"), [("Princess", 8, KEEP), ("Priest", 2, DISCARD)]
)
def test_after_a_bishops_hit_counting_gives_up_a_poor_card_but_never_the_princess(
    held, number, move
):
    lines = "edition: premium", f"Ann holds {held}", f"Bo plays Bishop on Ann naming {number}: hit"
    assert counting_moves(*lines, players="Bo, Cy, Ann") == {move}
