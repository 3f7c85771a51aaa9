"""Views, rounds and matches as records."""

import itertools
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from loveletter._text import quoted
from loveletter.records.errors import RecordError
from loveletter.records.grammar import clauses_in
from loveletter.records.header import listed_names
from loveletter.records.lines import Line, bare_line
from loveletter.records.meaning import plain_event
from loveletter.records.settings import lines_of_snapshot, snapshot_line
from loveletter.records.words import PRONOUNS, Cast
from loveletter.rules import (
    CLASSIC,
    Card,
    Discards,
    Draws,
    Event,
    Game,
    Gets,
    Holds,
    IsOut,
    Keeps,
    Match,
    Plays,
    Returns,
    Round,
    RoundLog,
    Shows,
    Snapshot,
    View,
    Wins,
)
from loveletter.rules.moves import GUESSERS
from loveletter.rules.wording import YOU

Written: TypeAlias = View | Round | RoundLog

_VERBS = {Holds: "hold", Draws: "draw", Shows: "show", Gets: "get", Discards: "discard"}


def write_record(source: Written | Match | Sequence[Written]) -> str:
    """The record of a round, of one player's view of it, or of successive rounds of a match.

    A match with a round in progress is `[*match.rounds, round]`.
    """
    if isinstance(source, Match):
        source = source.rounds
    rounds = [source] if isinstance(source, View | Round | RoundLog) else list(source)
    if not rounds:
        raise RecordError("there is no round to write")
    if not (edition := rounds[0].game.edition).is_published:
        raise RecordError(f"the edition {quoted(edition.name)} has rules that a record cannot give")
    _check_names(rounds[0].names)
    lines = [*_header(rounds[0]), *_round(rounds[0])]
    for previous, round in itertools.pairwise(rounds):
        lines += ["", "round"]
        if isinstance(previous, RoundLog) and previous.tokens_after != round.tokens:
            lines.append(f"score before: {score_text(round.names, round.tokens)}")
        lines += _round(round)
    return "\n".join(lines) + "\n"


def event_text(event: Event, names: Sequence[str]) -> str:
    """An event's line."""
    name = names[event.seat]
    s = "" if name == YOU else "s"
    match event:
        case Plays():
            forgotten = " naming ?" * (event.target is not None and event.move.named is None)
            spared = f"{forgotten}: miss" if event.card in GUESSERS else ": tie"
            outcome = spared if event.nobody_out else ": hit" if event.hit else ""
            return f"{name} play{s} {event.move.text(names)}{outcome}"
        case IsOut():
            shown = ", ".join(card for card in (event.card, event.other) if card)
            return f"{name} {'is' if s else 'are'} out" + (f" with {shown}" if shown else "")
        case Keeps():
            return f"{name} keep{s}"
        case Wins():
            return f"{name} win{s}"
        case Draws(cards=cards):
            return f"{name} draw{s} {', '.join(cards)}"
        case Returns(cards=cards):
            return f"{name} return{s} {', '.join(cards)}"
    return f"{name} {_VERBS[type(event)]}{s} {event.card}"


def score_text(names: Sequence[str], tokens: Sequence[int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in zip(names, tokens, strict=True))


def _header(first: Written) -> Iterator[str]:
    game, names = first.game, first.names
    yield f"edition: {game.edition.name}"
    yield f"players: {_listed(names)}"
    if isinstance(first, View):
        yield f"me: {first.name}"
    if any(first.tokens):
        yield f"tokens: {score_text(names, first.tokens)}"
    usual = Game(game.edition, game.players)
    if game.deck != usual.deck or game.face_up not in (0, usual.face_up):
        yield f"deck: {_deck_text(game)}"
    yield from (f"{name}: {rule}" for name, rule in game.house_rules.items())


def _listed(names: Sequence[str]) -> str:
    """`, and` keeps a last name such as `Mum & Dad` from reading as two."""
    text = ", ".join(names)
    is_plain = listed_names(text) == tuple(names)
    return text if is_plain else f"{', '.join(names[:-1])}, and {names[-1]}"


def _deck_text(game: Game) -> str:
    """By name where two cards have one value, as their order is then not plain."""
    if len(set(game.value.values())) == len(game.cards):
        return ",".join(map(str, game.deck))
    return ", ".join(f"{c} {n}" for c, n in zip(game.cards, game.deck, strict=True) if n)


def _round(round: Written) -> Iterator[str]:
    if len(round.face_up) < round.game.face_up:
        raise RecordError("a round cannot be written before its face-up cards are dealt")
    if round.face_up or Game(round.game.edition, round.game.players).face_up:
        yield f"face up: {', '.join(round.face_up) or 'none'}"
    if isinstance(round, RoundLog):
        events, starters = round.events, round.starters
        if round.face_down:
            yield f"face down: {round.face_down}"
    else:
        events, starters = round.events(), (round.starter,)
    if round.snapshot:
        yield from _snapshot(round, round.snapshot)
    if len(starters) == 1 and not any(isinstance(e, Draws | Plays | IsOut) for e in events):
        yield f"{'to move' if round.snapshot else 'starter'}: {round.names[starters[0]]}"
    yield ""
    for event in events:
        yield event_text(event, round.names)
    if isinstance(round, RoundLog) and round.final_score:
        yield f"score after: {score_text(round.names, round.final_score)}"


def _snapshot(round: Written, snapshot: Snapshot) -> Iterator[str]:
    if isinstance(round, Round):
        # Every card given with a snapshot would read back as known to all.
        raise RecordError("a round that starts from a snapshot is written as one player's view")
    for name in round.names:
        read = snapshot_line(Line(0, bare_line(f"pile {name}: none")))
        if not read or read.owner != name:
            raise RecordError(f"the name {quoted(name)} cannot be written in a snapshot")
    return lines_of_snapshot(snapshot, round.names)


def _check_names(names: tuple[str, ...]) -> None:
    """Refuse a name that would read back as something else, such as one with a comma or a `#`."""
    cast = Cast(names)
    for seat, name in enumerate(names):
        events = (Plays(seat, Card.GUARD, seat, Card.KING), IsOut(seat), Holds(seat, Card.KING))
        try:
            reads_back = (
                listed_names(bare_line(_listed(["x", name]))) == ("x", name)
                and (name == YOU or name.casefold() not in PRONOUNS)
                and all(_read_back(event, cast) == [event] for event in events)
            )
        except RecordError:
            reads_back = False
        if not reads_back:
            why = "means the writer" if name.casefold() in PRONOUNS else "would be misread"
            raise RecordError(
                f"the name {quoted(name)} cannot be written in a record, where it {why}: "
                "choose another, with no comma, semicolon or #"
            )


def _read_back(event: Event, cast: Cast) -> list[Event | None]:
    line = bare_line(event_text(event, cast.names))
    return [plain_event(clause, CLASSIC) for clause in clauses_in(line, cast, CLASSIC)]
