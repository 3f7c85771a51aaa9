"""`DescribeRound`, from its request to its response."""

import contextlib

from loveletter.coach.play.story import Narrator, Story
from loveletter.records import Record, RecordError, read_record
from loveletter.rules import Card, Draws, IncompleteError, RoundLog, Seat, View
from loveletter.rules.told.next_events import is_in_mid_step, next_events, next_steps
from loveletter_server.errors import invalid
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import (
    blaming,
    write_awards,
    write_bets,
    write_cards,
    write_game,
    write_move,
    write_view,
)
from loveletter_server.wire.requests import NO_HISTORY, as_record, notes_on, opening_of, seat_of

_Response = solver_pb2.DescribeRoundResponse


def describe(request: solver_pb2.DescribeRoundRequest) -> solver_pb2.DescribeRoundResponse:
    record, notes = _read(request)
    log, view = record.rounds[-1], None
    seat = seat_of(request.player, record.names) if request.player else None
    with contextlib.suppress(RecordError):
        view = record.view(seat)
    draw, narrator = _draw(log, view), Narrator(log)
    story = narrator.story()
    return _Response(
        game=write_game(log.game),
        players=[
            _write_player(log, view, each, narrator.story(each)) for each in range(log.game.players)
        ],
        face_up=write_cards(log.face_up),
        deck_size=log.deck_size,
        to_move=log.to_move,
        draw=draw,
        legal_moves=[
            _Response.LegalMove(move=write_move(move), text=move.text(log.names))
            for move in (() if draw else log.legal_moves)
        ],
        winners=log.winners,
        match_winners=log.match_winners,
        view=write_view(view) if view else None,
        notes=notes,
        has_result=log.has_result,
        awards=write_awards(log.awards),
        marked=log.marked,
        bets=write_bets(log.bets),
        goal=log.game.goal,
        story=story.sentences,
        prompt=story.prompt,
    )


def _read(request: solver_pb2.DescribeRoundRequest) -> tuple[Record, tuple[str, ...]]:
    match request.WhichOneof("history"):
        case "record_text":
            with blaming("record_text"):
                record = read_record(request.record_text)
            return record, tuple(map(str, record.notes))
        case "view":
            record = as_record(request.view, "view")
            return record, notes_on(record.rounds[-1])
    raise invalid("record_text", NO_HISTORY)


def _draw(log: RoundLog, view: View | None) -> _Response.Draw | None:
    """It is asked for even if only one card can come, so that a dealer's own deck keeps in step."""
    unsettled = opening_of(log).then(*log.events)
    # After a snapshot, a rival's `holds` is one card that the viewer knows, not all their cards.
    followed = {view.seat} if view and log.snapshot else log.followed
    waiting = [seat for seat in followed if is_in_mid_step(unsettled, seat)]
    coming = [event for seat in waiting for event in next(next_steps(unsettled, seat))]
    if log.to_move is not None and log.to_move in followed:
        coming += next_events(log.settled(), log.to_move)[:1]
    for event in coming:
        if isinstance(event, Draws):
            return _Response.Draw(seat=event.seat, count=len(event.cards))
    return None


def _write_player(log: RoundLog, view: View | None, seat: Seat, story: Story) -> _Response.Player:
    return _Response.Player(
        name=log.names[seat],
        tokens=log.tokens_after[seat],
        discards=write_cards(log.discards[seat]),
        hand=write_cards(_hand(log, view, seat)),
        is_out=seat in log.out,
        is_protected=seat in log.protected and not log.is_over,
        story=story.sentences,
        prompt=story.prompt,
    )


def _hand(log: RoundLog, view: View | None, seat: Seat) -> tuple[Card, ...]:
    with contextlib.suppress(IncompleteError):
        return log.view(seat).hand
    cards = view.possible_cards(seat) if view else ()
    return cards if len(cards) == 1 else ()
