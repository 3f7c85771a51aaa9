"""Moves, to and from their messages."""

import contextlib
from dataclasses import replace

from loveletter.rules import (
    EDITIONS,
    Answer,
    Move,
    Play,
    Return,
    RuleError,
    View,
)
from loveletter.rules.aiming import completed
from loveletter.rules.steps import Naming
from loveletter_server.errors import invalid
from loveletter_server.v1 import solver_pb2 as pb
from loveletter_server.wire.cards import (
    CARD_NUMBERS,
    read_card,
    read_cards,
    read_optional,
    write_cards,
    write_optional,
)

_NUMBERED = {
    (row.card, row.value)
    for edition in EDITIONS.values()
    if any(row.action.aim and row.action.aim.names is Naming.NUMBER for row in edition.table)
    for row in edition.table
}


def read_move(move: pb.Move, path: str, view: View | None = None) -> Move:
    """With the `view` in which it is made, a play may be given in any way that an event takes."""
    if move.HasField("returns"):
        return Return(read_cards(move.returns.cards, f"{path}.returns.cards"))
    if move.HasField("answers"):
        return Answer(move.answers.discards)
    play = read_play(move.plays, f"{path}.plays")
    if view and view.legal_moves and not view.choice:
        with contextlib.suppress(RuleError):  # Whoever makes the move says why it is illegal.
            return completed(view._board, view.seat, play, view.names)
    return play


def write_move(move: Move) -> pb.Move:
    if isinstance(move, Return):
        return pb.Move(returns=pb.Cards(cards=write_cards(move.cards)))
    if isinstance(move, Answer):
        return pb.Move(answers=pb.Answer(discards=move.discards))
    return pb.Move(plays=write_play(move))


def read_play(play: pb.Play, path: str) -> Play:
    """It is as it was given, which `rules.aiming.completed` checks and makes regular."""
    given = Play(
        read_card(play.card, f"{path}.card"),
        play.target if play.HasField("target") else None,
        read_optional(play.guess, f"{path}.guess"),
        play.number if play.HasField("number") else None,
        play.second if play.HasField("second") else None,
        play.look if play.HasField("look") else None,
    )
    if given.number is None or given.guess is None:
        return given
    if (given.guess, given.number) not in _NUMBERED:
        raise invalid(f"{path}.guess", f"the {given.guess} is no {given.number}: give one of them")
    return replace(given, guess=None)


def write_play(play: Play) -> pb.Play:
    return pb.Play(
        card=CARD_NUMBERS[play.card],
        target=play.target,
        guess=write_optional(play.guess_as_card),
        number=play.number,
        second=play.second,
        look=play.look,
    )
