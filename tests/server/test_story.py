"""The stories of `DescribeRound`."""

import random

import pytest

from loveletter.records import write_record
from loveletter.rules import EDITIONS, Game, Round
from loveletter_server.solver.describing import describe
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import write_view

RECORD = """
players: Ann, Bo, Cy
Ann holds Priest
Bo holds King
Cy holds Guard
Ann draws Baron
Ann plays Priest on Bo
Bo draws Handmaid
Bo plays King on Cy
Cy draws Handmaid
Cy plays Handmaid
Ann draws Prince
"""


def told(text):
    return describe(solver_pb2.DescribeRoundRequest(record_text=text))


def test_each_listener_is_told_what_they_saw():
    now = told(RECORD)
    assert now.story == [
        "Ann played the Priest on Bo.",
        "Ann saw Bo's card.",
        "Bo played the King on Cy.",
        "Bo and Cy traded cards.",
        "Cy played the Handmaid.",
        "Nobody can affect Cy until their next turn.",
    ]
    assert now.players[1].story[:7] == [
        "You were dealt the King.",
        "Ann played the Priest on you.",
        "Ann saw your King.",
        "You drew the Handmaid.",
        "You played the King on Cy.",
        "You and Cy traded cards.",
        "You got the Guard.",
    ]
    assert now.prompt == now.players[1].prompt == "It is Ann's turn."
    assert now.players[0].prompt == "It is your turn, and you hold the Baron and the Prince."


def test_a_story_ends_with_the_result_and_the_score():
    now = told(
        RECORD + "Ann plays Baron on Bo\nCy draws Guard\nCy plays Guard on Ann naming Prince"
    )
    assert now.story[-2:] == ["Cy won the round.", "The score is now Ann 0, Bo 0, Cy 1."]
    assert now.players[2].story[-2] == "You won the round."
    assert not now.prompt


def test_a_history_with_nobodys_cards_has_a_story():
    now = told("players: Ann, Bo, Cy\nAnn plays Prince on Bo\nBo discards Guard")
    assert now.story[1:] == ["Bo discarded the Guard.", "Bo drew a new card."]
    assert now.players[1].story[1:] == ["You discarded the Guard.", "You drew a new card."]


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_story_only_grows_and_needs_no_card_but_its_listeners(edition):
    """What can be told from one player's view alone holds no secret of another's."""
    rng = random.Random(0)
    for players in (2, 3, 4, 4):
        round, before = Round.shuffled(Game(edition, players), rng), [[]] * (players + 1)
        while True:
            now = told(write_record(round))
            stories = [list(each.story) for each in (*now.players, now)]
            assert [new[: len(old)] for old, new in zip(before, stories, strict=True)] == before
            seat, before = rng.randrange(players), stories
            alone = describe(solver_pb2.DescribeRoundRequest(view=write_view(round.view(seat))))
            assert (alone.story, alone.players[seat].story) == (now.story, stories[seat])
            if round.is_over:
                break
            round = round.apply(rng.choice(round.legal_moves))
