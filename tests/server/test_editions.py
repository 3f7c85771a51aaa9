"""What editions, house rules and snapshots add to the messages."""

from dataclasses import replace

import pytest
from google.protobuf.json_format import ParseDict
from grpc import StatusCode

from loveletter.records.messages import as_json, view_fields
from loveletter.rules import CLASSIC, Card, Game, Play, Round, RuleError
from loveletter_server.solver.describing import describe
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import read_game, read_move, write_game, write_move, write_view
from loveletter_server.wire.requests import from_view
from tests.server.harness import refusal

PREMIUM = {"edition": "EDITION_PREMIUM"}
BISHOP = {"plays": {"card": "CARD_BISHOP", "target": 2, "number": 5}, "hit": True}
DISCARD = {"seat": 2, "answers": {"discards": True}}
COUNT = {"seat": 2, "holds": "CARD_COUNT"}


def cards(*names):
    return {"cards": [f"CARD_{name}" for name in names]}


def view_of(**fields):
    return ParseDict({"game": PREMIUM} | fields, solver_pb2.View())


def described(**fields):
    return describe(solver_pb2.DescribeRoundRequest(view=view_of(**fields)))


def test_premium_is_for_five_and_a_deck_can_be_given_by_name():
    assert read_game(view_of().game, "game") == Game("premium", 5)
    copies = [{"card": "CARD_KING", "count": 1}, {"card": "CARD_GUARD", "count": 6}]
    found = read_game(solver_pb2.Game(copies=copies, ties=solver_pb2.TIES_ALL, goal=2), "game")
    assert found == Game(deck={"Guard": 6, "King": 1}, ties="all", goal=2)


def test_only_house_rules_are_written_and_a_changed_edition_is_refused():
    assert write_game(Game(ties="discards", goal=7)) == write_game(Game())
    assert not write_game(Game()).HasField("goal")
    with pytest.raises(RuleError, match="only the editions"):
        write_game(Game(replace(CLASSIC, face_up_for_two=1)))


def test_a_guess_by_number_has_a_card_too_and_is_read_from_either():
    game, hand = Game("premium", 2), (Card.GUARD, Card.KING, Card.CARDINAL)
    round = Round.undealt(game).deal(hand[0]).deal(hand[1]).deal(hand[2])
    view, guess = round.view(0), Play(Card.GUARD, 1, number=5)
    assert write_move(guess).plays == solver_pb2.Play(
        card="CARD_GUARD", target=1, guess=6, number=5
    )
    for named in ({"number": 5}, {"guess": "CARD_COUNT"}, {"number": 5, "guess": "CARD_COUNT"}):
        move = solver_pb2.Move(plays=solver_pb2.Play(card="CARD_GUARD", target=1, **named))
        assert read_move(move, "move", view) == guess
    backwards = solver_pb2.Move(plays=solver_pb2.Play(card="CARD_CARDINAL", target=1, second=0))
    assert read_move(backwards, "move", view) == Play(Card.CARDINAL, 0, second=1)


def test_a_hit_pays_at_once_and_waits_for_its_target():
    found = described(events=[BISHOP])
    assert (found.to_move, [move.text for move in found.legal_moves]) == (2, ["keep", "discard"])
    assert found.awards == [solver_pb2.Award(seat=0, card=solver_pb2.CARD_BISHOP)]
    assert (found.players[0].tokens, found.has_result, found.goal) == (1, False, 4)
    after = described(seat=2, events=[COUNT, BISHOP, DISCARD])
    assert (after.players[2].discards, after.draw.seat) == ([solver_pb2.CARD_COUNT], 2)


def test_a_token_that_ends_the_match_leaves_the_round_without_a_winner():
    found = described(tokens=[3, 0, 0, 0, 0], events=[BISHOP])
    assert (found.has_result, found.winners, found.match_winners) == (True, [], [0])


def test_a_snapshot_comes_back_whole_and_asks_only_for_the_viewers_draws():
    piles = [cards("HANDMAID"), cards("JESTER"), cards("GUARD"), cards(), cards("SYCOPHANT")]
    table = {"piles": piles, "out": [2], "protected": [0], "marked": 1}
    table["bets"] = [{"seat": 1, "backs": 3}]
    events = [{"seat": 3, "holds": "CARD_KING"}, {"seat": 1, "holds": "CARD_BARON"}]
    given = view_of(seat=3, starter=1, snapshot=table, events=events)
    view = from_view(given).view
    assert (view.possible_cards(1), view.marked, view.deck_size) == ((Card.BARON,), 1, 22)
    written = write_view(view)
    assert (written.snapshot, written.events) == (given.snapshot, given.events)
    assert from_view(written).view == view
    assert ParseDict(as_json(view_fields(view)), solver_pb2.View()) == written
    found = describe(solver_pb2.DescribeRoundRequest(view=given))
    assert (found.marked, found.bets, found.HasField("draw")) == (1, given.snapshot.bets, False)
    given.starter = 3
    assert describe(solver_pb2.DescribeRoundRequest(view=given)).draw.seat == 3


@pytest.mark.parametrize(
    ("fields", "path", "cause"),
    [
        ({"game": {"ties": 9}}, "game.ties", "no rule for ties 9"),
        ({"game": {"goal": 0}}, "game", "goal is from 1"),
        ({"game": {"deck": [1], "copies": [{"card": 2}]}}, "game.copies", "not both"),
        ({"game": {"copies": [{"card": 2}] * 2}}, "game.copies[1].card", "twice"),
        ({"game": {"copies": [{"card": "CARD_SPY"}]}}, "game.copies", "has no 'Spy'"),
        ({"snapshot": {}}, "snapshot", "5 players need as many piles"),
        ({"snapshot": {"piles": [cards("KING")] * 5}}, "snapshot", "5 of the King"),
        ({"snapshot": {"piles": [{}] * 5, "out": [9]}}, "snapshot", "no seat 9"),
        ({"snapshot": {"bets": [{}] * 99}}, "snapshot.bets", "at most 32"),
        ({"events": [COUNT | {"hit": True}]}, "events[0].hit", "only a guess"),
        ({"events": [BISHOP, DISCARD]}, "events[1]", "name it in `discards`"),
        ({"events": [COUNT, DISCARD]}, "events[1]", "only the target of a hit"),
        (
            {"events": [{"plays": BISHOP["plays"] | {"guess": "CARD_KING"}}]},
            "events[0].plays.guess",
            "King is no 5",
        ),
    ],
)
def test_a_bad_field_is_refused_by_name(fields, path, cause):
    error = refusal(described, **fields)
    assert (error.code, error.field) == (StatusCode.INVALID_ARGUMENT, f"view.{path}")
    assert cause in error.message


def test_house_rules_are_served_by_their_editions_table(bundled_client):
    game = Game("2019", 6, ties="nobody", goal=20)
    view = Round.shuffled(game, 0, tokens=(19, 3, 0, 7, 1, 2)).view(0)
    advice, served = bundled_client.recommend_move(view), bundled_client.get_solution(game)
    assert served.solution.game == write_game(Game("2019", 6))
    assert advice.table_digest == served.tables[0].digest
    assert "the house rule that the match goes to 20" in advice.notes[0]
    assert advice.recommended.match_win > 0.9
