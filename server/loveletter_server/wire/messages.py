"""Cards, games, moves, events and views, to and from their messages."""

import contextlib
import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from loveletter.records import RecordError
from loveletter.records.messages import (
    event_fields,
    game_fields,
    move_fields,
    snapshot_fields,
    view_fields,
)
from loveletter.rules import (
    CLASSIC,
    EDITIONS,
    Answer,
    Card,
    Choice,
    ChoiceKind,
    Discards,
    Draws,
    Event,
    Game,
    Gets,
    Holds,
    IncompleteError,
    IsOut,
    Keeps,
    Move,
    Play,
    Plays,
    Return,
    Returns,
    RoundLog,
    RuleError,
    Shows,
    Snapshot,
    Ties,
    View,
    Wins,
)
from loveletter.rules.board import completed
from loveletter.rules.facts import Backed, Token
from loveletter.rules.game import MAX_CARDS, checked_names, checked_seat, checked_tokens
from loveletter.rules.steps import Naming
from loveletter.rules.told.tracker import MAX_EVENTS
from loveletter.rules.wording import listed
from loveletter_server.errors import ServiceError, invalid
from loveletter_server.v1 import solver_pb2

# --- Naming the field of a request that broke a rule.


@contextlib.contextmanager
def blaming(path: str) -> Iterator[None]:
    """Blames a field for any rule that is broken inside the block."""
    try:
        yield
    except RuleError as error:
        raise invalid(path, str(error)) from None
    except RecordError as error:
        raise invalid(path, error.cause, error.line) from None


def event_path(path: str, index: int | None) -> str:
    return f"{path}.events" if index is None else f"{path}.events[{index}]"


# --- Cards.

CARD_NUMBERS = {card: solver_pb2.Card.Value(f"CARD_{card.name}") for card in Card}
_CARDS = {number: card for card, number in CARD_NUMBERS.items()}


def read_card(number: solver_pb2.Card.ValueType, path: str) -> Card:
    if number not in _CARDS:
        raise invalid(path, f"there is no card {number}" if number else "a card is needed")
    return _CARDS[number]


def read_optional(number: solver_pb2.Card.ValueType, path: str) -> Card | None:
    return read_card(number, path) if number else None


def read_cards(numbers: Sequence[solver_pb2.Card.ValueType], path: str) -> tuple[Card, ...]:
    if len(numbers) > MAX_CARDS:
        raise invalid(path, f"a deck has at most {MAX_CARDS} cards")
    return tuple([read_card(number, path) for number in numbers])


def write_cards(cards: Iterable[Card]) -> list[solver_pb2.Card.ValueType]:
    return [CARD_NUMBERS[card] for card in cards]


# --- Games, set-ups and policies.

_EDITIONS = {solver_pb2.EDITION_UNSPECIFIED: CLASSIC} | {
    solver_pb2.Edition.Value(f"EDITION_{name.upper()}"): each for name, each in EDITIONS.items()
}
_TIES = {solver_pb2.TIES_UNSPECIFIED: None} | {
    solver_pb2.Ties.Value(f"TIES_{ties.name}"): ties for ties in Ties
}
_game = functools.lru_cache(maxsize=64)(Game)


def read_game(game: solver_pb2.Game, path: str) -> Game:
    if game.edition not in _EDITIONS:
        raise invalid(f"{path}.edition", f"there is no edition {game.edition}")
    if game.ties not in _TIES:
        raise invalid(f"{path}.ties", f"there is no rule for ties {game.ties}")
    edition = _EDITIONS[game.edition]
    deck = _read_copies(game, f"{path}.copies") if game.copies else tuple(game.deck) or None
    face_up = game.face_up_count if game.HasField("face_up_count") else None
    goal = game.goal if game.HasField("goal") else None
    players = game.players or edition.usual_players
    try:
        return _game(edition, players, deck, face_up, _TIES[game.ties], goal)
    except RuleError as error:
        raise invalid(path, str(error)) from None


def write_game(game: Game) -> solver_pb2.Game:
    _check_served(game)
    return solver_pb2.Game(**game_fields(game))


def read_set_up(
    game: Game, numbers: Sequence[solver_pb2.Card.ValueType], path: str
) -> tuple[Card, ...]:
    with blaming(path):
        return RoundLog(game, face_up=read_cards(numbers, path)).face_up


def read_policy(
    number: solver_pb2.Policy.ValueType, path: str
) -> Literal["table", "uniform", "counting"]:
    match number:
        case solver_pb2.POLICY_UNSPECIFIED | solver_pb2.POLICY_TABLE:
            return "table"
        case solver_pb2.POLICY_UNIFORM:
            return "uniform"
        case solver_pb2.POLICY_COUNTING:
            return "counting"
        case solver_pb2.POLICY_ADVISOR | solver_pb2.POLICY_CASUAL:
            raise invalid(path, "that bot plays in matches, and cannot be measured")
    raise invalid(path, f"there is no policy {number}")


def _check_served(game: Game) -> None:
    if not game.edition.is_published:
        raise RuleError(f"the service has only the editions {listed(EDITIONS, 'and')}")


def _read_copies(game: solver_pb2.Game, path: str) -> tuple[int, ...]:
    if game.deck:
        raise invalid(path, "give either `deck` or `copies`, not both")
    edition, copies = _EDITIONS[game.edition], dict[Card, int]()
    for index, each in enumerate(game.copies):
        card = read_card(each.card, f"{path}[{index}].card")
        if card in copies:
            raise invalid(f"{path}[{index}].card", f"the {card} is listed twice")
        copies[card] = each.count
    with blaming(path):
        return Game(edition, deck=copies, face_up=0).deck


# --- Moves.

_NUMBERED = {
    (row.card, row.value)
    for edition in EDITIONS.values()
    if any(row.action.aim and row.action.aim.names is Naming.NUMBER for row in edition.table)
    for row in edition.table
}


def read_move(move: solver_pb2.Move, path: str, view: View | None = None) -> Move:
    """With the `view` in which it is made, a play may be given in any way that an event takes."""
    if move.HasField("returns"):
        return Return(read_cards(move.returns.cards, f"{path}.returns.cards"))
    if move.HasField("answers"):
        return Answer(move.answers.discards)
    play = _read_play(move.plays, f"{path}.plays")
    if view and view.legal_moves and not view.choice:
        with contextlib.suppress(RuleError):  # Whoever makes the move says why it is illegal.
            return completed(view.board, view.seat, play, view.names)
    return play


def write_move(move: Move) -> solver_pb2.Move:
    return solver_pb2.Move(**move_fields(move))


def _read_play(play: solver_pb2.Play, path: str) -> Play:
    """It is as it was given, which `rules.board.completed` checks and makes regular."""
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


# --- Events.

_EVENT_BYTES = 32  # Only padding makes an event longer, and that is not worth remembering.


def read_events(
    events: Sequence[solver_pb2.Event], path: str, log: RoundLog | None = None
) -> list[Event]:
    """`log`, the round before these events, tells which card an answer discards."""
    if len(events) > MAX_EVENTS:
        raise invalid(path, f"a round has at most {MAX_EVENTS} events")
    read: list[Event] = []
    for index, event in enumerate(events):
        if len(data := event.SerializeToString()) <= _EVENT_BYTES and (known := _event_of(data)):
            read.append(known)
        elif event.answers.discards:
            read.append(_read_discard(event.seat, log and log.then(*read), f"{path}[{index}]"))
        else:
            read.append(_read_event(event, f"{path}[{index}]"))
    return read


def write_event(event: Event) -> solver_pb2.Event:
    return solver_pb2.Event(**event_fields(event))


@functools.lru_cache(maxsize=8192)
def _event_of(data: bytes) -> Event | None:
    """A game has few events in all. `None` for one that is refused, or that needs its round."""
    event = solver_pb2.Event.FromString(data)
    with contextlib.suppress(ServiceError):
        return None if event.answers.discards else _read_event(event, "")
    return None


def _read_event(event: solver_pb2.Event, path: str) -> Event:
    seat = event.seat
    match event.WhichOneof("kind"):
        case "plays":
            play = _read_play(event.plays, f"{path}.plays")
            return Plays.of(seat, play, nobody_out=event.nobody_out, hit=event.hit)
        case _ if event.hit:
            raise invalid(f"{path}.hit", "only a guess played can hit")
        case _ if event.nobody_out:
            raise invalid(f"{path}.nobody_out", "only a Guard or Baron played can put nobody out")
        case "draws":
            return Draws(seat, read_cards(event.draws.cards, f"{path}.draws.cards"))
        case "holds":
            return Holds(seat, read_card(event.holds, f"{path}.holds"))
        case "shows":
            return Shows(seat, read_card(event.shows, f"{path}.shows"))
        case "gets":
            return Gets(seat, read_card(event.gets, f"{path}.gets"))
        case "discards":
            return Discards(seat, read_card(event.discards, f"{path}.discards"))
        case "is_out":
            card = read_optional(event.is_out.card, f"{path}.is_out.card")
            return IsOut(seat, card, read_optional(event.is_out.other, f"{path}.is_out.other"))
        case "answers":
            return Keeps(seat)
        case "returns":
            return Returns(seat, read_cards(event.returns.cards, f"{path}.returns.cards"))
        case "wins":
            return Wins(seat)
    raise invalid(path, "say what happened, such as `holds`, `draws` or `plays`")


def _read_discard(seat: int, log: RoundLog | None, path: str) -> Discards:
    if log and log.choice != Choice(seat, ChoiceKind.ANSWER):
        raise invalid(path, "only the target of a hit that is still to be answered can discard")
    with contextlib.suppress(IncompleteError):
        for card in log.view(seat).hand if log else ():
            return Discards(seat, card)
    raise invalid(path, "that player's card is not given: name it in `discards` instead")


# --- What lies on the table: snapshots, bets and tokens.


def read_snapshot(snapshot: solver_pb2.Snapshot, path: str) -> Snapshot:
    """The `RoundLog` that it is given to checks it against the game."""
    for name in ("piles", "out", "protected", "bets"):
        if len(getattr(snapshot, name)) > MAX_CARDS:
            raise invalid(f"{path}.{name}", f"it has at most {MAX_CARDS} entries")
    piles = enumerate(snapshot.piles)
    return Snapshot(
        tuple(read_cards(pile.cards, f"{path}.piles[{seat}].cards") for seat, pile in piles),
        frozenset(snapshot.out),
        frozenset(snapshot.protected),
        snapshot.marked if snapshot.HasField("marked") else None,
        tuple((bet.seat, bet.backs) for bet in snapshot.bets),
    )


def write_snapshot(snapshot: Snapshot) -> solver_pb2.Snapshot:
    return solver_pb2.Snapshot(**snapshot_fields(snapshot))


def write_bets(bets: Iterable[Backed]) -> list[solver_pb2.Bet]:
    return [solver_pb2.Bet(seat=bet.seat, backs=bet.other) for bet in bets]


def write_awards(awards: Iterable[Token]) -> list[solver_pb2.Award]:
    none = solver_pb2.CARD_UNSPECIFIED
    return [
        solver_pb2.Award(seat=it.seat, card=CARD_NUMBERS[it.card] if it.card else none)
        for it in awards
    ]


# --- A player's view.


def read_log(view: solver_pb2.View, path: str) -> RoundLog:
    """The round that a view's events tell of, checked against the rules."""
    opening = _read_opening(view, path)
    try:
        return opening.then(*read_events(view.events, f"{path}.events", opening)).settled()
    except RuleError as error:
        raise invalid(event_path(path, error.index), str(error)) from None


def write_view(view: View) -> solver_pb2.View:
    _check_served(view.game)
    return solver_pb2.View(**view_fields(view), earlier=map(_write_earlier, view.earlier))


@functools.lru_cache(maxsize=64)
def _write_earlier(view: View) -> solver_pb2.View:
    """A review repeats it for every later decision, and a message copies what it is given."""
    written = write_view(replace(view, earlier=()))
    written.ClearField("game")
    written.ClearField("names")
    return written


def _read_opening(view: solver_pb2.View, path: str) -> RoundLog:
    game = read_game(view.game, f"{path}.game")
    starter = view.starter if view.HasField("starter") else None
    table = read_snapshot(view.snapshot, f"{path}.snapshot") if view.HasField("snapshot") else None
    names, tokens, face_up = tuple(view.names), tuple(view.tokens), tuple(view.face_up)
    return _opening(game, names, tokens, starter, face_up, table, path)


@functools.lru_cache(maxsize=1024)
def _opening(
    game: Game,
    names: tuple[str, ...],
    tokens: tuple[int, ...],
    starter: int | None,
    face_up: tuple[solver_pb2.Card.ValueType, ...],
    snapshot: Snapshot | None,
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
        log = RoundLog(game, names, face_up=cards, tokens=tokens, starter=starter)
    if snapshot is None:
        return log
    with blaming(f"{path}.snapshot"):
        return RoundLog(
            game, names, face_up=cards, tokens=tokens, starter=starter, snapshot=snapshot
        )
