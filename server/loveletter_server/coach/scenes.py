"""A round as one player sees it, and the question put to them, as messages."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from loveletter.coach.play.questions import Question, move_question
from loveletter.coach.play.story import asides, ending_in, known_hand, result_of, states_of
from loveletter.engines.sampled import known_in_deck
from loveletter.records import event_text
from loveletter.rules import Plays, RoundLog, Seat, View
from loveletter_server.v1 import coach_pb2
from loveletter_server.v1.solver_pb2 import CARD_UNSPECIFIED
from loveletter_server.wire.messages import (
    CARD_NUMBERS,
    write_cards,
    write_event,
    write_game,
    write_move,
)


def write_decision(view: View, round: int = 1) -> coach_pb2.Scene:
    """It is made from the view alone, so it cannot hold a hidden card."""
    return write_scene(RoundLog.of(view), view.seat, round, move_question(view))


def write_scene(
    log: RoundLog, seat: Seat, round: int, question: Question | None
) -> coach_pb2.Scene:
    """`log` has only what `seat` saw."""
    game, view = log.game, log.view(seat) if seat in log.followed else None
    told = [*asides(log)]
    events = [event for event, _ in told]
    plays = [n for n, event in enumerate(events) if isinstance(event, Plays) and event.seat == seat]
    unseen = Counter(game.all_cards) - Counter(chain(log.face_up, *log.discards))
    if view:
        unseen = Counter(dict(zip(game.cards, view.unseen, strict=True)))
    return coach_pb2.Scene(
        game=write_game(game),
        players=[_write_player(log, view, each, seat) for each in range(game.players)],
        seat=seat,
        round=round,
        face_up=write_cards(log.face_up),
        deck_size=(view or log).deck_size,
        unseen=[
            coach_pb2.Scene.Count(card=CARD_NUMBERS[c], copies=n) for c, n in unseen.items() if n
        ],
        story=[event_text(event, log.names) for event in events],
        asides=[aside for _, aside in told],
        news_from=max(plays, default=0),
        question=question and _write_question(question, log.names),
        is_decision=bool(view and view.legal_moves),
        result=result_of(log, seat),
        ending=ending_in(log, view),
        under_deck=write_cards(known_in_deck(view) if view else ()),
    )


def _write_player(
    log: RoundLog, view: View | None, seat: Seat, viewer: Seat
) -> coach_pb2.Scene.Player:
    return coach_pb2.Scene.Player(
        name=log.names[seat],
        tokens=log.tokens_after[seat],
        discards=write_cards(log.discards[seat]),
        hand=write_cards(known_hand(view, seat) if view else ()),
        is_out=seat in log.out,
        is_protected=seat in log.protected and not log.is_over,
        is_to_move=seat == log.to_move and len(log.starters) == 1,
        won_round=seat in log.winners,
        won_match=seat in log.match_winners,
        states=states_of(log, seat, viewer),
        backs=[bet.other for bet in log.bets if bet.seat == seat],
    )


def _write_question(question: Question, names: Sequence[str]) -> coach_pb2.Question:
    choices = [
        coach_pb2.Question.Choice(
            label=choice.label,
            card=CARD_NUMBERS[choice.card] if choice.card else CARD_UNSPECIFIED,
            group=choice.group,
            move=write_move(choice.move) if choice.move else None,
            move_text=choice.move.text(names) if choice.move else "",
            next=choice.next and _write_question(choice.next, names),
            events=map(write_event, choice.events),
        )
        for choice in question.choices
    ]
    return coach_pb2.Question(text=question.text, choices=choices)
