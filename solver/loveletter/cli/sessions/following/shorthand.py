"""The lines of a record that a few typed words can stand for."""

import re
from collections.abc import Iterator
from dataclasses import replace

from loveletter.cli.sessions.choosing import read_move
from loveletter.records import RecordError, event_text, parse_cards
from loveletter.records.mentions import names_a_verb
from loveletter.records.words import YOU, Cast, words_of
from loveletter.rules import Answer, Discards, Keeps, Move, Play, Return, Returns, View

_FORGOTTEN = re.compile(
    r"(?:[ ,:]+(?:naming|guessing))?[ ,:]+"
    r"(?:\?|(?:i )?(?:(?:don.?t|do not|can.?t) (?:remember|know)|forgot(?:ten)?))$",
    re.IGNORECASE,
)


def readings(line: str, view: View | None) -> Iterator[str]:
    """What `line` may mean, the likeliest first. A move of the viewer's is asked for in full."""
    if view is None or ":" in line:
        yield _with_forgotten(line)
        return
    words = words_of(line)
    seat, rest = Cast(view.names, view.seat).leading(words)
    if seat is not None:
        yield line
        if _starts_with_a_card(" ".join(rest), view):
            yield _with_forgotten(_sentence(view.names[seat], "play", " ".join(rest)))
        else:
            yield _with_forgotten(line)
        return
    if _is_cards(line, view):
        yield _sentence(view.name, "draw", line)
    is_short = not names_a_verb(" ".join(words[1:]))
    if view.legal_moves and is_short:
        try:
            move = read_move(line, view)
        except RecordError:
            yield line
            raise
        yield line_of(move, view)
    elif view.to_move not in (None, view.seat) and is_short and _starts_with_a_card(line, view):
        yield _with_forgotten(_sentence(view.names[view.to_move or 0], "play", line))
    elif not _is_cards(line, view):
        yield line
        yield _with_forgotten(line)


def line_of(move: Move, view: View) -> str:
    match move:
        case Return(cards):
            return event_text(Returns(view.seat, cards), view.names)
        case Answer(discards):
            event = Discards(view.seat, view.hand[0]) if discards else Keeps(view.seat)
            return event_text(event, view.names)
    return _sentence(view.name, "play", _play_text(move, view))


def _play_text(play: Play, view: View) -> str:
    aim = view.game.action[play.card].aim
    if view.game.players > 2 or (aim and aim.includes_me):
        return play.text(view.names)
    # The only rival may have yet to be named.
    named = "" if play.named is None else f" naming {play.named}"
    return replace(play, target=None).text(view.names) + named


def _with_forgotten(line: str) -> str:
    return _FORGOTTEN.sub(" naming ?", line)


def _sentence(name: str, verb: str, rest: str) -> str:
    return f"{name} {verb}{'' if name == YOU else 's'} {rest}"


def _starts_with_a_card(text: str, view: View) -> bool:
    words = words_of(text)
    return any(_is_cards(" ".join(words[:count]), view) for count in (1, 2))


def _is_cards(text: str, view: View) -> bool:
    try:
        return bool(parse_cards(text, view.game.edition))
    except RecordError:
        return False
