"""Ranges, crib sheets and longer thought in `CoachService`."""

import pytest
from grpc import StatusCode

from loveletter import Game, Solutions, crib_sheet, ranges, read_record
from loveletter_server.v1 import coach_pb2, solver_pb2
from loveletter_server.wire.messages import write_cards, write_game, write_view
from tests.server.harness import RECORD, SMALL, refusal


def test_a_range_is_the_librarys_from_a_record_or_a_view(client, small_tables):
    view = read_record(RECORD).view()
    expected = ranges(view, solutions=Solutions(small_tables))
    found = client.coach.GetRanges(coach_pb2.GetRangesRequest(record_text=RECORD))
    assert found == client.coach.GetRanges(coach_pb2.GetRangesRequest(view=write_view(view)))
    assert found.engine == solver_pb2.ENGINE_EXACT
    assert [(it.hand, it.chance, [m.text for m in it.moves]) for it in found.hands] == [
        ([*write_cards(it.hand)], it.chance, [m.text for m in it.moves]) for it in expected.hands
    ]
    assert [[b.probability for b in it.belief] for it in found.moves] == [
        [*it.belief.values()] for it in expected.moves
    ]


@pytest.mark.parametrize("text", [None, RECORD + "Ann plays Guard on Bo naming Prince"])
def test_a_range_needs_a_decision(client, text):
    error = refusal(client.coach.GetRanges, coach_pb2.GetRangesRequest(record_text=text))
    assert (error.code, error.field) == (StatusCode.INVALID_ARGUMENT, "record_text")


def test_house_rules_have_their_editions_sheet_and_another_deck_has_none(client):
    def sheet_of(game):
        return client.coach.GetCribSheet(coach_pb2.GetCribSheetRequest(game=write_game(game)))

    rules = crib_sheet(Game("2019", 4)).rules
    assert [it.text for it in sheet_of(Game("2019", 4, goal=2)).rules] == [it.text for it in rules]
    assert refusal(sheet_of, SMALL).code == StatusCode.NOT_FOUND


def test_a_move_is_judged_with_more_effort_and_a_cap_is_told(bundled_client):
    record = "players: me, Bo, Cy\nstarter: Cy\nI hold Priest\nCy plays Countess\nI draw Handmaid"
    move = {"plays": {"card": solver_pb2.CARD_HANDMAID}}
    usual, longer = (
        bundled_client.coach.JudgeMove(
            coach_pb2.JudgeMoveRequest(record_text=record, move=move, effort=effort)
        ).decision
        for effort in (None, 99)
    )
    assert (usual.effort, longer.effort) == (1, 16)
    assert longer.played.standard_error_pp < usual.played.standard_error_pp / 2
    assert "caps the effort at 16" in longer.advice.notes[0]


def test_a_book_takes_an_effort(client):
    def book(effort):
        return client.coach.GetBook(coach_pb2.GetBookRequest(game=write_game(SMALL), effort=effort))

    assert (book(99).notes, book(16).notes) == (["this server caps the effort at 16"], [])
    assert refusal(book, -1).field == "effort"
