"""Cards, games, moves and views, to and from their protobuf messages.

A reader is given the path of its message, so that a refusal can name the field to blame.
"""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, assert_never

from loveletter.records import RecordError
from loveletter.rules import (
    CLASSIC,
    SECOND,
    Card,
    Discards,
    Draws,
    Event,
    Game,
    Gets,
    Holds,
    IsOut,
    Move,
    Play,
    Plays,
    Return,
    Returns,
    RoundLog,
    RuleError,
    Shows,
    View,
    Wins,
)
from loveletter.rules.game import MAX_CARDS, checked_names, checked_seat, checked_tokens
from loveletter.rules.told.tracker import MAX_EVENTS
from loveletter_server.errors import invalid
from loveletter_server.v1 import solver_pb2 as pb

CARD_NUMBERS = {card: pb.Card.Value(f"CARD_{card.name}") for card in Card}

_CARDS = {number: card for card, number in CARD_NUMBERS.items()}
_EDITION_NUMBERS = {CLASSIC: pb.EDITION_CLASSIC, SECOND: pb.EDITION_2019}
_EDITIONS = {pb.EDITION_UNSPECIFIED: CLASSIC} | {n: e for e, n in _EDITION_NUMBERS.items()}

_game = functools.lru_cache(maxsize=64)(Game)


def read_cards(numbers: Sequence[pb.Card.ValueType], path: str) -> tuple[Card, ...]:
    if len(numbers) > MAX_CARDS:
        raise invalid(path, f"a deck has at most {MAX_CARDS} cards")
    return tuple([_read_card(number, path) for number in numbers])


def write_cards(cards: Iterable[Card]) -> list[pb.Card.ValueType]:
    return [CARD_NUMBERS[card] for card in cards]


def read_game(game: pb.Game, path: str) -> Game:
    if game.edition not in _EDITIONS:
        raise invalid(f"{path}.edition", f"there is no edition {game.edition}")
    face_up = game.face_up_count if game.HasField("face_up_count") else None
    try:
        return _game(_EDITIONS[game.edition], game.players or 2, tuple(game.deck) or None, face_up)
    except RuleError as error:
        raise invalid(path, str(error)) from None


def write_game(game: Game) -> pb.Game:
    return pb.Game(
        edition=_EDITION_NUMBERS[game.edition],
        players=game.players,
        deck=game.deck,
        face_up_count=game.face_up,
    )


def read_set_up(game: Game, numbers: Sequence[pb.Card.ValueType], path: str) -> tuple[Card, ...]:
    with blaming(path):
        return RoundLog(game, face_up=read_cards(numbers, path)).face_up


def read_policy(number: pb.Policy.ValueType, path: str) -> Literal["table", "uniform", "counting"]:
    match number:
        case pb.POLICY_UNSPECIFIED | pb.POLICY_TABLE:
            return "table"
        case pb.POLICY_UNIFORM:
            return "uniform"
        case pb.POLICY_COUNTING:
            return "counting"
        case pb.POLICY_ADVISOR:
            raise invalid(path, "the advisor plays in matches, and cannot be measured")
    raise invalid(path, f"there is no policy {number}")


def read_move(move: pb.Move, path: str) -> Move:
    if move.HasField("returns"):
        return Return(read_cards(move.returns.cards, f"{path}.returns.cards"))
    return Play(*_read_play(move.plays, f"{path}.plays"))


def write_move(move: Move) -> pb.Move:
    if isinstance(move, Return):
        return pb.Move(returns=pb.Cards(cards=write_cards(move.cards)))
    return pb.Move(plays=_write_play(move))


def read_log(view: pb.View, path: str) -> RoundLog:
    """The round that a view's events tell of, checked against the rules."""
    opening = _read_opening(view, path)
    events = read_events(view.events, f"{path}.events")
    try:
        return opening.then(*events).settled()
    except RuleError as error:
        raise invalid(event_path(path, error.index), str(error)) from None


def read_events(events: Sequence[pb.Event], path: str) -> list[Event]:
    if len(events) > MAX_EVENTS:
        raise invalid(path, f"a round has at most {MAX_EVENTS} events")
    return [_read_event(event, f"{path}[{index}]") for index, event in enumerate(events)]


def event_path(path: str, index: int | None) -> str:
    return f"{path}.events" if index is None else f"{path}.events[{index}]"


def write_view(view: View) -> pb.View:
    return pb.View(
        game=write_game(view.game),
        names=view.names,
        seat=view.seat,
        starter=view.starter,
        face_up=write_cards(view.face_up),
        tokens=view.tokens,
        events=map(write_event, view.events()),
        earlier=map(_write_earlier, view.earlier),
    )


def write_event(event: Event) -> pb.Event:
    match event:
        case Holds(seat, card):
            return pb.Event(seat=seat, holds=CARD_NUMBERS[card])
        case Draws(seat, cards):
            return pb.Event(seat=seat, draws=pb.Cards(cards=write_cards(cards)))
        case Plays(seat, nobody_out=nobody_out):
            return pb.Event(seat=seat, plays=_write_play(event.move), nobody_out=nobody_out)
        case Shows(seat, card):
            return pb.Event(seat=seat, shows=CARD_NUMBERS[card])
        case Gets(seat, card):
            return pb.Event(seat=seat, gets=CARD_NUMBERS[card])
        case Discards(seat, card):
            return pb.Event(seat=seat, discards=CARD_NUMBERS[card])
        case IsOut(seat, revealed):
            return pb.Event(seat=seat, is_out=pb.Event.IsOut(card=_write_optional(revealed)))
        case Returns(seat, cards):
            return pb.Event(seat=seat, returns=pb.Cards(cards=write_cards(cards)))
        case Wins(seat):
            return pb.Event(seat=seat, wins=pb.Event.Wins())
    assert_never(event)


@contextlib.contextmanager
def blaming(path: str) -> Iterator[None]:
    """Blames a field for any rule that is broken inside the block."""
    try:
        yield
    except RuleError as error:
        raise invalid(path, str(error)) from None
    except RecordError as error:
        raise invalid(path, error.cause, error.line) from None


@functools.lru_cache(maxsize=64)
def _write_earlier(view: View) -> pb.View:
    """A review repeats it for every later decision, and a message copies what it is given."""
    written = write_view(replace(view, earlier=()))
    written.ClearField("game")
    written.ClearField("names")
    return written


def _read_opening(view: pb.View, path: str) -> RoundLog:
    game = read_game(view.game, f"{path}.game")
    starter = view.starter if view.HasField("starter") else None
    return _opening(game, tuple(view.names), tuple(view.tokens), starter, tuple(view.face_up), path)


@functools.lru_cache(maxsize=1024)
def _opening(
    game: Game,
    names: tuple[str, ...],
    tokens: tuple[int, ...],
    starter: int | None,
    face_up: tuple[pb.Card.ValueType, ...],
    path: str,
) -> RoundLog:
    """Every decision of a round has the same one."""
    with blaming(f"{path}.names"):
        names = checked_names(game, names or None)
    with blaming(f"{path}.tokens"):
        tokens = checked_tokens(game, tokens or None)
    with blaming(f"{path}.starter"):
        starter = None if starter is None else checked_seat(game, starter)
    with blaming(f"{path}.face_up"):
        cards = read_cards(face_up, f"{path}.face_up")
        return RoundLog(game, names, face_up=cards, tokens=tokens, starter=starter)


def _read_event(event: pb.Event, path: str) -> Event:
    seat = event.seat
    match event.WhichOneof("kind"):
        case "plays":
            return Plays(seat, *_read_play(event.plays, f"{path}.plays"), event.nobody_out)
        case _ if event.nobody_out:
            raise invalid(f"{path}.nobody_out", "only a Guard or Baron played can put nobody out")
        case "draws":
            return Draws(seat, read_cards(event.draws.cards, f"{path}.draws.cards"))
        case "holds":
            return Holds(seat, _read_card(event.holds, f"{path}.holds"))
        case "shows":
            return Shows(seat, _read_card(event.shows, f"{path}.shows"))
        case "gets":
            return Gets(seat, _read_card(event.gets, f"{path}.gets"))
        case "discards":
            return Discards(seat, _read_card(event.discards, f"{path}.discards"))
        case "is_out":
            return IsOut(seat, _read_optional(event.is_out.card, f"{path}.is_out.card"))
        case "returns":
            return Returns(seat, read_cards(event.returns.cards, f"{path}.returns.cards"))
        case "wins":
            return Wins(seat)
    raise invalid(path, "say what happened, such as `holds`, `draws` or `plays`")


def _read_play(play: pb.Play, path: str) -> tuple[Card, int | None, Card | None]:
    target = play.target if play.HasField("target") else None
    guess = _read_optional(play.guess, f"{path}.guess")
    return _read_card(play.card, f"{path}.card"), target, guess


def _write_play(play: Play) -> pb.Play:
    guess = _write_optional(play.guess)
    return pb.Play(card=CARD_NUMBERS[play.card], target=play.target, guess=guess)


def _read_card(number: pb.Card.ValueType, path: str) -> Card:
    if number not in _CARDS:
        raise invalid(path, f"there is no card {number}" if number else "a card is needed")
    return _CARDS[number]


def _read_optional(number: pb.Card.ValueType, path: str) -> Card | None:
    return _read_card(number, path) if number else None


def _write_optional(card: Card | None) -> pb.Card.ValueType:
    return CARD_NUMBERS[card] if card else pb.CARD_UNSPECIFIED
