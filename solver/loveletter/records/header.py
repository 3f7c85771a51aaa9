"""What a record's header lines say: the players, the game and the score."""

import functools
import re
from collections.abc import Iterator
from typing import Any

from loveletter._text import quoted
from loveletter.records.cards import list_in_line
from loveletter.records.errors import Blaming, RecordError, RecordNote
from loveletter.records.lines import Line, unstarred
from loveletter.records.mentions import Mention, is_spoken, mentions_in, odd_names
from loveletter.records.sections import Section, other_header, starter_in
from loveletter.records.settings import (
    DIGITS,
    EDITION_NAMES,
    WrittenSnapshot,
    corrected,
    deck_in,
    edition_named,
    goal_in,
    name_of_edition,
    names_in_score,
    score_in,
    ties_in,
)
from loveletter.records.words import PRONOUNS, Cast, Phrase, hint, words_of
from loveletter.rules import CLASSIC, SECOND, Card, Edition, Game, RoundLog
from loveletter.rules.game import checked_name, checked_tokens
from loveletter.rules.snapshot import SnapshotError
from loveletter.rules.wording import YOU

# --- Who the players are: those that a record lists, or else those that it mentions.

_UNNAMED = ("Rival", "Other")
_SEPARATOR = re.compile(r"[,;]")
_AND = re.compile(r"(?:^|\s)(?:and|&)\s", re.IGNORECASE)
_VERSUS = re.compile(r" (?:vs\.?|versus|/|\|) ", re.IGNORECASE)

_cast = functools.lru_cache(maxsize=256)(Cast)


@functools.lru_cache(maxsize=256)
def listed_names(text: str) -> tuple[str, ...]:
    """The names in a `players:` line."""
    *names, last = _SEPARATOR.split(text.removesuffix("."))
    lasts = _AND.split(last)
    if names and not lasts[0].strip():  # After `, and` comes one name, such as `Mum & Dad`.
        lasts = _AND.split(last, maxsplit=1)
    names = [" ".join(name.split()) for name in (*names, *lasts) if name.strip()]
    if len(names) == 1:
        names = _VERSUS.split(names[0]) if _VERSUS.search(names[0]) else names[0].split()
    return tuple(unstarred(name) if name.startswith("*") else name for name in names)


def _cast_of(sections: list[Section], is_chat: bool) -> Cast:
    first = sections[0]
    me = first.read("me", _own_name)
    if "players" in first.header:
        listed = listed_names(first.header["players"].text)
        names = [me or YOU if name.casefold() in PRONOUNS else name for name in listed]
    else:
        names = _names_used(sections, me, is_chat)
    cast = first.read("players", lambda _: _checked_cast(tuple(names))) or Cast(names)
    return _cast(tuple(names), first.read("me", lambda _: cast.seat_of(me))) if me else cast


@functools.lru_cache(maxsize=256)
def _own_name(text: str) -> str:
    name = " ".join(text.removesuffix(".").split())
    if not words_of(name):
        raise RecordError("give your name, like 'me: Ann'")
    return YOU if name.casefold() in PRONOUNS else name


@functools.lru_cache(maxsize=256)
def _checked_cast(names: tuple[str, ...]) -> Cast:
    if len(names) < 2 or not all(map(words_of, names)):
        raise RecordError("list the players in seat order, like 'players: Ann, Bo'")
    return Cast([checked_name(name) for name in names])


def _names_used(sections: list[Section], me: str | None, is_chat: bool) -> list[str]:
    """The two players of a record that does not list them, with the starter first."""
    found: dict[tuple[str, ...], str] = {}
    starter = None
    mentions = sorted(_mentions(sections, me, is_chat), key=lambda each: not each[1].is_sure)
    for number, (used, takes_a_turn, is_sure) in mentions:
        name = me or YOU if used.casefold() in PRONOUNS else used
        key = tuple(words_of(name))
        if key and key not in found and (is_sure or len(found) < 2):
            if len(found) == 2:
                advice = hint(name, found.values()) or ": list the 'players:' in seat order"
                raise RecordError(f"{quoted(name)} would be a third player{advice}", number)
            with Blaming(number):
                found[key] = checked_name(name)
        if takes_a_turn and starter is None:
            starter = key
    names = [found[key] for key in sorted(found, key=lambda key: (key != starter, key))]
    return [*names, *(name for name in _UNNAMED if (name.casefold(),) not in found)][:2]


def _mentions(
    sections: list[Section], me: str | None, is_chat: bool
) -> Iterator[tuple[int, Mention]]:
    first = sections[0]
    if me:
        yield first.header["me"].number, Mention(me)
    for name in first.read("tokens", names_in_score) or ():
        yield first.header["tokens"].number, Mention(name)
    if starter := first.header.get("starter"):
        yield starter.number, Mention(starter.text.removesuffix("."), takes_a_turn=True)
    for section in sections:
        yield from ((line.number, Mention(line.owner)) for line in section.snapshot if line.owner)
    lines = [line for section in sections for line in section.events]
    names = odd_names([line.text for line in lines])
    for key in first.header.keys() & {"me", "tokens", "starter"}:
        names.update(words_of(first.header[key].text))
    for line in lines:
        for mention in mentions_in(line.text, names, is_chat):
            yield line.number, mention


# --- The lines above a record's header. One that bears on the game is read or refused.

# These are matched against a title's outline: its words in lower case, and @ for each player.
_NAME = "|".join(EDITION_NAMES)
_OWN_RULES = "|".join(name for name, it in EDITION_NAMES.items() if it not in (CLASSIC, SECOND))
_EDITION = re.compile(
    rf"\b(?:edition|version|rules|variant) ({_NAME})\b"
    rf"|\b({_NAME}) (?:edition|ed|version|rules|deck|printing|variant)\b"
)
_LIKELY_EDITION = re.compile(
    rf"\b({_OWN_RULES})\b|\b(?:love letter|game) (2019)\b|\b(2019) love letter\b"
)
_UNCLEAR_EDITION = re.compile(
    r"\b(?:new|newer|latest|revised|z-?man|\d{4}) (?:edition|version|rules)\b|\b21 cards?\b"
    r"|\bwith (?:the )?(?:spy|spies|chancellors?)\b"
)
_GOAL = re.compile(
    r"\b(?:first|first 1|first player|play|playing|played|game|match|race) to (\d{1,2})\b"
    r"|\b(?:goal|goal is|win at|to win|target|target score) (\d{1,2})\b"
    r"|\b(\d{1,2}) (?:tokens?|points?|hearts?|rounds?) (?:to )?wins?\b|\bto (\d) tokens\b"
)
_TIES = re.compile(
    r"\bties? (?:(?:go|goes|to|by|are|is|scores?|for) ){0,3}(nobody|no 1|all|shared|discards)\b"
)
_RULE = re.compile(
    r"(?<!no )\bhouse[ -]?rules?\b|\bbest of \d\b|\btie[ -]?break|\bties (?:go|are|score|count)\b"
    r"|\b(?:no|without|without the) (?:princess|countess|spy|spies|chancellors?)\b"
    r"|\b(?:2|double) decks?\b|^rule\b|^(?:tie|draws?) (?:nobody|all|discards)\b"
)
_ONLY_A_LABEL = re.compile(r"(?:house[ -]?rules?|rules?|we|and|tokens|\s)*+")
_RESULT = re.compile(r"\b(?:final|result|ended|won|beat|beats|lost)\b")
_SCORE = re.compile(
    r"^@ \d$|@ \d\b[^@]*+@ \d\b|\b(?:scores?|tokens|leads|leading|ahead)\b[^\d]{0,40}\b\d\b"
    r"|@ (?:[a-z]++ ){0,2}\d (?:tokens?|points?)\b"
    r"|(?:^|@ (?:[a-z]++ ){0,2})(?<!rounds )(?<!games )\d ?[-–] ?\d(?: |$)"
)


def _read_title(line: Line, section: Section, cast: Cast) -> str | None:
    """Adds to the header what a title gives, and tells of what is left out or guessed."""
    outline = _outline(line.text, cast)
    if outline == "@" and line.text.endswith(":"):
        return None  # Who typed a header line into a chat.
    ties, goal = _first_group(_TIES.search(outline)), _first_group(_GOAL.search(outline))
    unread = _GOAL.sub("", _TIES.sub("", outline))
    if _RULE.search(unread) and not ((ties or goal) and _ONLY_A_LABEL.fullmatch(unread)):
        raise RecordError(
            f"cannot follow the house rule in {quoted(line.text)}: "
            "those supported are set by 'ties:', 'goal:', 'deck:' and 'face up: none'"
        )
    edition = _stated_edition(outline, section)
    guessed = None if edition or "edition" in section.header else _likely_edition(outline)
    starter = starter_in(line.text)
    given = {
        "edition": edition or guessed,
        "goal": goal,
        "ties": ties and ties.replace("no 1", "nobody"),
        "tokens": _score(line.text, outline, section, cast),
        "starter": starter if starter and _outline(starter, cast) == "@" else None,
    }
    for key, parse in (("goal", goal_in), ("ties", ties_in)):
        if (value := given[key]) and section.read(key, parse) not in (None, parse(value)):
            raise RecordError(f"line {section.header[key].number} gives another '{key}:'")
    if given["edition"] == "premium" and "edition" not in section.header and len(cast.names) < 5:
        raise RecordError(
            "the Premium box plays as classic with up to four players: "
            "write 'edition: classic', or 'edition: premium' for all 32 cards"
        )
    for key, value in given.items():
        if value:
            section.header.setdefault(key, Line(line.number, value))
    if guessed:
        return f"is read as 'edition: {guessed}'"
    return None if any(given.values()) else "is left out, as a title"


def _outline(text: str, cast: Cast) -> str:
    """A player may be called Batman, so names are taken out before an edition is looked for."""
    words, rest = [], Phrase(text, cast.words).words
    while rest:
        seat, after = cast.leading(rest)
        words.append(DIGITS.get(rest[0], rest[0]) if seat is None else "@")
        rest = rest[1:] if seat is None else list(after)
    return " ".join(words)


def _first_group(match: re.Match[str] | None) -> str | None:
    return next(filter(None, match.groups())) if match else None


def _stated_edition(outline: str, section: Section) -> str | None:
    name = _first_group(_EDITION.search(outline))
    declared = section.read("edition", edition_named)
    is_a_box = name and EDITION_NAMES[name] not in (CLASSIC, SECOND)
    if name and is_a_box and declared in (CLASSIC, SECOND):
        return None  # Such a box may hold the cards of the edition that is declared.
    if name and declared and EDITION_NAMES[name] not in (None, declared):
        raise RecordError(f"line {section.header['edition'].number} gives another edition")
    return name


def _likely_edition(outline: str) -> str | None:
    if name_of_edition(outline) == "2019":
        return "2019"
    name = _first_group(_LIKELY_EDITION.search(outline))
    if not name and _UNCLEAR_EDITION.search(outline):
        raise RecordError("say which edition this is, in a line like 'edition: 2019'")
    return name


def _score(text: str, outline: str, section: Section, cast: Cast) -> str | None:
    """The score before the record. How a match ended is none."""
    key, score = other_header(text) or ("", text)
    if _RESULT.search(outline) or not (key == "tokens" or _SCORE.search(outline)):
        return None
    try:
        tokens = score_in(score, cast)
    except RecordError:
        if "tokens" in section.header or not _SCORE.search(_GOAL.sub("", outline)):
            return None
        raise RecordError("write the score on a line like 'tokens: Ann 3, Bo 5'") from None
    if section.read("tokens", lambda given: score_in(given, cast)) not in (None, tokens):
        raise RecordError(f"line {section.header['tokens'].number} gives another score")
    return score


# --- The game, and how each round of it starts.

_game = functools.lru_cache(maxsize=64)(Game)
_log = functools.lru_cache(maxsize=1024)(RoundLog)  # Every decision of a round has the same one.


@functools.lru_cache(maxsize=1024)
def _face_up_in(
    text: str, edition: Edition, usual: int | None
) -> tuple[tuple[Card, ...], tuple[str, ...]]:
    """The cards and any notes. A deck of one's own has no `usual` number of them."""
    if not words_of(text):
        raise RecordError("list the face-up cards, or write 'none'")
    listed = list_in_line(text, edition)
    cards = listed.cards(usual)
    if usual is not None and len(cards) not in (0, usual):
        rule = "three cards are face up" if usual else "cards are face up only with two players"
        if not edition.face_up_for_two:
            rule = f"the {edition.name} edition has no cards face up"
        raise RecordError(f"{rule}, and this line has {len(cards)}")
    return cards, tuple(listed.notes(cards))


class Header:
    """The lines that hold for the whole record."""

    def __init__(self, sections: list[Section]) -> None:
        first = sections[0]
        self.is_chat = any(is_spoken(line.text) for each in sections for line in each.events)
        self.cast = _cast_of(sections, self.is_chat)
        self.notes: list[RecordNote] = []
        for line in first.titles:
            with Blaming(line.number):
                if note := _read_title(line, first, self.cast):
                    self.notes.append(RecordNote(line.number, f"{quoted(line.text)} {note}"))
        self.edition = first.read("edition", edition_named) or CLASSIC
        players = len(self.cast.names)
        first.read("players", lambda _: _game(self.edition, players))
        self.deck = first.read("deck", lambda text: deck_in(text, self.edition))
        first.read("deck", lambda _: _game(self.edition, players, self.deck, 0))
        self.ties, self.goal = first.read("ties", ties_in), first.read("goal", goal_in)
        first.read("goal", lambda _: self._game_with(0))
        self.tokens = first.read("tokens", self._tokens)

    def opening(self, section: Section, previous: RoundLog | None, is_open: bool) -> RoundLog:
        """The empty log of a section's round. While it `is_open`, a table may lack some lines."""
        face_up = section.read("face up", lambda _: self._face_up(section.header["face up"]))
        face_down = section.read("face down", self._face_down)
        starter = section.read("starter", self.cast.seat_of)
        if face_up is None and (previous.game if previous else self._usual).face_up:
            advice = "" if "players" in section.header or previous else ", or list the 'players:'"
            example = ", ".join([row.card for row in self.edition.table if row.value][:3])
            raise RecordError(
                "say which cards are face up, in a line like "
                f"'face up: {example}' or 'face up: none'{advice}",
                section.events[0].number if section.events else section.start,
            )
        cards, tokens = face_up or (), self._score_before(section, previous)
        begin = previous.next_round if previous else self._first_round
        start = functools.partial(begin, face_up=cards, tokens=tokens)
        # The lines are added one by one, so that a refusal is blamed on the line that caused it.
        log = section.read("face up", lambda _: start()) or start()
        if section.snapshot:
            written = WrittenSnapshot(section.snapshot, self.cast, self.edition)
            self.notes += written.notes
            if is_open:
                return log
            try:
                log = (start := functools.partial(start, snapshot=written.snapshot))()
            except SnapshotError as error:
                raise written.refusal(error) from None
        log = section.read("face down", lambda _: start(face_down=face_down)) or log
        return section.read("starter", lambda _: start(face_down=face_down, starter=starter)) or log

    @property
    def _usual(self) -> Game:
        return _game(self.edition, len(self.cast.names))

    def _game_with(self, face_up: int) -> Game:
        return _game(self.edition, len(self.cast.names), self.deck, face_up, self.ties, self.goal)

    def _first_round(self, face_up: tuple[Card, ...], **more: Any) -> RoundLog:
        return _log(self._game_with(len(face_up)), self.cast.names, face_up=face_up, **more)

    def _score_before(self, section: Section, previous: RoundLog | None) -> tuple[int, ...]:
        tokens = previous.tokens_after if previous else self.tokens or (0,) * len(self.cast.names)
        if not (line := section.corrections.get("before")):
            return tokens
        with Blaming(line.number):
            return checked_tokens(self._game_with(0), corrected(line.text, tokens, self.cast))

    def _tokens(self, text: str) -> tuple[int, ...]:
        return checked_tokens(self._game_with(0), score_in(text, self.cast))

    def _face_up(self, line: Line) -> tuple[Card, ...]:
        usual = self._usual.face_up if self.deck is None else None
        cards, notes = _face_up_in(line.text, self.edition, usual)
        self.notes += [RecordNote(line.number, note) for note in notes]
        return cards

    def _face_down(self, text: str) -> Card | None:
        if words_of(text) in (["?"], ["unknown"]):
            return None
        cards = list_in_line(text, self.edition).cards(1)
        if len(cards) != 1:
            raise RecordError(f"one card is face down, and this line has {len(cards)}")
        return cards[0]
