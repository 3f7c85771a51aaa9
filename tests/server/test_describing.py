"""`DescribeRound`, as a client with no rules of its own would use it."""

import random

import pytest
from grpc import StatusCode

from loveletter.rules import EDITIONS, Draws, Game, Round
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import (
    read_move,
    write_awards,
    write_bets,
    write_cards,
    write_event,
    write_game,
    write_view,
)
from tests.rules.play import label
from tests.server.harness import HEADER, RECORD, refusal


@pytest.mark.parametrize(
    "game",
    [Game(), *(Game(e, max(e.tokens_to_win)) for e in EDITIONS.values()), Game("batman", goal=1)],
    ids=label,
)
def test_a_dealer_who_only_deals_and_picks_moves_plays_the_librarys_round(client, game):
    rng = random.Random(0)
    for _ in range(3):
        round = Round.shuffled(game, rng, starter=rng.randrange(game.players))
        told = solver_pb2.View(game=write_game(game), starter=round.starter)
        told.face_up.extend(write_cards(round.face_up))
        for seat in range(game.players):
            told.events.add(seat=seat, holds=write_view(round.view(seat)).events[0].holds)
        while True:
            told.seat = rng.randrange(game.players)
            found = client.describe_round(told)
            if found.HasField("draw"):
                assert not found.legal_moves
                told.events.append(_next_draw(round, told))
                assert told.events[-1].seat == found.draw.seat
                assert len(told.events[-1].draws.cards) == found.draw.count
                continue
            _check(found, round, told.seat)
            if round.is_over:
                break
            move = rng.choice(found.legal_moves).move
            kind = move.WhichOneof("kind")
            told.events.add(seat=found.to_move, **{kind: getattr(move, kind)})
            round = round.apply(read_move(move, ""))


def _next_draw(round, told):
    draws = [write_event(event) for event in round.events() if isinstance(event, Draws)]
    return draws[sum(event.HasField("draws") for event in told.events)]


def _check(found, round, viewer):
    views = [round.view(seat) for seat in range(round.game.players)]
    assert tuple(read_move(each.move, "") for each in found.legal_moves) == round.legal_moves
    assert (found.to_move if found.HasField("to_move") else None) == round.to_move
    assert tuple(found.winners) == round.winners
    assert found.has_result == round.is_over
    assert (found.awards, found.bets) == (write_awards(round.awards), write_bets(round.bets))
    assert (found.marked if found.HasField("marked") else None) == round.marked
    assert found.deck_size == views[round.to_move or 0].deck_size
    assert found.view == write_view(views[viewer])
    for player, view in zip(found.players, views, strict=True):
        assert player.hand == write_cards(view.hand)
        assert player.discards == write_cards(view.discards[view.seat])
        assert player.is_out == (view.seat in view.out)
        assert player.is_protected == (view.seat in round.protected and not round.is_over)
        assert player.tokens == sum(token.seat == view.seat for token in round.awards)


def test_one_players_record_gives_what_that_player_knows(client):
    record = "players: Ann, Bo, Cy\nAnn holds Priest\n"
    assert client.describe_round(record).draw == solver_pb2.DescribeRoundResponse.Draw(
        seat=0, count=1
    )
    record += "Ann draws Guard\nAnn plays Priest on Cy\nCy shows King\n"
    found = client.describe_round(record)
    assert [player.hand for player in found.players] == [
        [solver_pb2.CARD_GUARD],
        [],
        [solver_pb2.CARD_KING],
    ]
    assert (found.to_move, found.legal_moves, found.HasField("draw")) == (1, [], False)
    assert client.describe_round(found.view) == found
    assert not client.describe_round(record, player="Bo").HasField("view")


def test_an_onlookers_record_gives_the_table_and_the_matchs_result(client):
    record = "players: Ann, Bo, Cy\ntokens: Ann 4, Bo 0, Cy 0\nBo plays Handmaid\n"
    found = client.describe_round(record)
    assert [player.is_protected for player in found.players] == [False, True, False]
    assert (found.to_move, found.deck_size, found.HasField("view")) == (2, 10, False)
    found = client.describe_round(record + "Ann wins\n")
    assert (found.winners, found.match_winners, found.players[0].tokens) == ([0], [0], 5)
    assert not found.HasField("to_move")


@pytest.mark.parametrize(
    ("history", "player", "field", "cause"),
    [
        (HEADER + "Ann holds Baron\nAnn draws Baron", None, "record_text", "a second Baron"),
        (RECORD, "Cy", "player", "no player 'Cy'"),
        (solver_pb2.View(game={"players": 3}, seat=3), None, "view.seat", "no seat 3"),
        (
            solver_pb2.View(game={"players": 3}, events=[{}]),
            None,
            "view.events[0]",
            "say what happened",
        ),
    ],
    ids=["record", "player", "seat", "event"],
)
def test_a_bad_history_is_refused_with_its_field(client, history, player, field, cause):
    error = refusal(client.describe_round, history, player=player)
    assert (error.code, error.field) == (StatusCode.INVALID_ARGUMENT, field)
    assert cause in error.message
