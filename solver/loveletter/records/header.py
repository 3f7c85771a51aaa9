"""What a record's header lines say: the players, the game and the score."""

import functools
import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from loveletter.errors import LoveLetterError
from loveletter.records.errors import RecordError, at_line
from loveletter.records.sections import Section
from loveletter.records.sentences import names_in
from loveletter.records.words import PRONOUNS, YOU, Cast, hint, parse_cards, quoted, words_of
from loveletter.rules import CLASSIC, EDITIONS, SECOND, Card, Edition, Game, RoundLog, Seat
from loveletter.rules.game import checked_name, checked_tokens

Value = TypeVar("Value")

_EDITIONS = {**EDITIONS, "2012": CLASSIC, "second": SECOND}
_UNNAMED = ("Rival", "Other")
_SEPARATOR = re.compile(r"[,;]")
_AND = re.compile(r"(?:^|\s)(?:and|&)\s", re.IGNORECASE)
_SCORE = re.compile(r"(.+?)[\s:=]+(\d+)(?:\s*[,;]\s*(?:and\s+)?|\s+and\s+|\.?$)", re.IGNORECASE)

_game = functools.lru_cache(maxsize=64)(Game)


class Header:
    """The lines that hold for the whole record."""

    def __init__(self, sections: list[Section]) -> None:
        first = sections[0]
        self.edition = _read(first, "edition", _edition) or CLASSIC
        self.cast = _cast(sections)
        players = len(self.cast.names)
        _read(first, "players", lambda _: _game(self.edition, players))
        self.deck = _read(first, "deck", _deck)
        _read(first, "deck", lambda _: _game(self.edition, players, self.deck, 0))
        self.tokens = _read(first, "tokens", self._tokens)

    def opening(self, section: Section, previous: RoundLog | None) -> RoundLog:
        """The empty log of a section's round."""
        face_up = _read(section, "face up", self._face_up)
        face_down = _read(section, "face down", self._face_down)
        starter = _read(section, "starter", self.cast.seat_of)
        names = self.cast.names
        if face_up is None and (previous.game.face_up if previous else len(names) == 2):
            advice = "" if "players" in section.header or previous else ", or list the 'players:'"
            raise RecordError(
                f"say which cards are face up, in a line like 'face up: Guard, Priest, Baron' "
                f"or 'face up: none'{advice}",
                section.events[0].number if section.events else section.start,
            )
        cards = face_up or ()

        def start(face_down: Card | None = None, starter: Seat | None = None) -> RoundLog:
            if previous:
                return previous.next_round(face_up=cards, face_down=face_down, starter=starter)
            game = _game(self.edition, len(names), self.deck, len(cards))
            return RoundLog(
                game, names, face_up=cards, face_down=face_down, tokens=self.tokens, starter=starter
            )

        # The lines are added one by one, so that a refusal is blamed on the line that caused it.
        log = _read(section, "face up", lambda _: start()) or start()
        log = _read(section, "face down", lambda _: start(face_down)) or log
        return _read(section, "starter", lambda _: start(face_down, starter)) or log

    def _tokens(self, text: str) -> tuple[int, ...]:
        scores = [(self.cast.seat_of(name), count) for name, count in _scores(text)]
        if len(dict(scores)) < len(scores):
            raise RecordError("a player's tokens are given twice")
        players = len(self.cast.names)
        tokens = [dict(scores).get(seat, 0) for seat in range(players)]
        return checked_tokens(_game(self.edition, players), tokens)

    def _face_up(self, text: str) -> tuple[Card, ...]:
        if not words_of(text):
            raise RecordError("list the face-up cards, or write 'none'")
        cards = parse_cards(text, self.edition)
        usual = _game(self.edition, len(self.cast.names)).face_up
        if self.deck is None and len(cards) not in (0, usual):
            rule = "three cards are face up" if usual else "cards are face up only with two players"
            raise RecordError(f"{rule}, and this line has {len(cards)}")
        return cards

    def _face_down(self, text: str) -> Card | None:
        if words_of(text) in (["?"], ["unknown"]):
            return None
        cards = parse_cards(text, self.edition)
        if len(cards) != 1:
            raise RecordError(f"one card is face down, and this line has {len(cards)}")
        return cards[0]


def _read(section: Section, key: str, parse: Callable[[str], Value]) -> Value | None:
    line = section.header.get(key)
    try:
        return parse(line.text) if line else None
    except LoveLetterError as error:
        raise at_line(section.header[key].number, error) from None


def _edition(text: str) -> Edition:
    name = " ".join(word for word in words_of(text) if word not in ("the", "edition"))
    if name not in _EDITIONS:
        advice = hint(name, EDITIONS) or f": the editions are {' and '.join(EDITIONS)}"
        raise RecordError(f"there is no edition {quoted(text)}{advice}")
    return _EDITIONS[name]


def _deck(text: str) -> tuple[int, ...]:
    counts = [word for word in words_of(text.replace("_", " ")) if word != "and"]
    if not counts or not all(count.isdecimal() for count in counts):
        raise RecordError("a deck is the copies of each card, lowest first, like 2,1,1,1,1,1,1,1")
    return tuple(map(int, counts))


def _scores(text: str) -> Iterator[tuple[str, int]]:
    while text:
        score = _SCORE.match(text)
        if not score:
            raise RecordError("tokens are written like 'tokens: Ann 3, Bo 5'")
        yield score[1], int(score[2])
        text = text[score.end() :]


def listed_names(text: str) -> list[str]:
    """The names in a `players:` line."""
    *names, last = _SEPARATOR.split(text.removesuffix("."))
    names = [" ".join(name.split()) for name in (*names, *_AND.split(last)) if name.strip()]
    return names[0].split() if len(names) == 1 else names


def _cast(sections: list[Section]) -> Cast:
    first = sections[0]
    me = _read(first, "me", _own_name)
    if "players" in first.header:
        listed = listed_names(first.header["players"].text)
        names = [me or YOU if name.casefold() in PRONOUNS else name for name in listed]
    else:
        names = _names_used(sections, me)
    cast = _read(first, "players", lambda _: _checked_cast(names)) or Cast(names)
    return Cast(names, _read(first, "me", lambda _: cast.seat_of(me))) if me else cast


def _own_name(text: str) -> str:
    name = " ".join(text.removesuffix(".").split())
    if not words_of(name):
        raise RecordError("give your name, like 'me: Ann'")
    return YOU if name.casefold() in PRONOUNS else name


def _checked_cast(names: list[str]) -> Cast:
    if len(names) < 2 or not all(map(words_of, names)):
        raise RecordError("list the players in seat order, like 'players: Ann, Bo'")
    return Cast([checked_name(name) for name in names])


def _names_used(sections: list[Section], me: str | None) -> list[str]:
    """The two players of a record that does not list them, with the starter first."""
    found: dict[tuple[str, ...], str] = {}
    starter = None
    for number, used, takes_a_turn in _mentions(sections, me):
        name = me or YOU if used.casefold() in PRONOUNS else used
        key = tuple(words_of(name))
        if key and key not in found:
            if len(found) == 2:
                advice = hint(name, found.values()) or ": list the 'players:' in seat order"
                raise RecordError(f"{quoted(name)} would be a third player{advice}", number)
            try:
                found[key] = checked_name(name)
            except LoveLetterError as error:
                raise at_line(number, error) from None
        if takes_a_turn and starter is None:
            starter = key
    names = [found[key] for key in sorted(found, key=lambda key: (key != starter, key))]
    return [*names, *(name for name in _UNNAMED if (name.casefold(),) not in found)][:2]


def _mentions(sections: list[Section], me: str | None) -> Iterator[tuple[int, str, bool]]:
    first = sections[0]
    if me:
        yield first.header["me"].number, me, False
    for name, _ in _read(first, "tokens", lambda text: list(_scores(text))) or ():
        yield first.header["tokens"].number, name, False
    if starter := first.header.get("starter"):
        yield starter.number, starter.text.removesuffix("."), True
    for section in sections:
        for line in section.events:
            for name, takes_a_turn in names_in(line.text):
                yield line.number, name, takes_a_turn
