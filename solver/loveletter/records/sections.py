"""A record's lines sorted into rounds, each with its header lines and its event lines."""

import functools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from loveletter._text import quoted
from loveletter.errors import LoveLetterError
from loveletter.records.errors import Blaming, RecordError
from loveletter.records.lines import Line
from loveletter.records.mentions import is_about_a_card, is_about_a_turn, names_a_verb
from loveletter.records.settings import (
    EDITION_NAMES,
    EDITION_WORDS,
    SnapshotLine,
    name_of_edition,
    snapshot_line,
    state_said,
)
from loveletter.records.words import NICKNAME, nearest, words_of
from loveletter.rules.game import MAX_PLAYERS
from loveletter.rules.snapshot import Part

# --- What kind of line each is, as far as its own text tells.

_MATCH_KEYS = ("edition", "players", "me", "tokens", "deck", "goal", "ties")
_ROUND_KEYS = ("face up", "face down", "starter")
_KEYS = {key.replace(" ", ""): key for key in (*_MATCH_KEYS, *_ROUND_KEYS)}
_KEYS |= dict.fromkeys(("faceupcards", "setaside", "removed", "removedcards"), "face up")
_KEYS |= dict.fromkeys(("tomove", "toplay"), "starter")
# These also start titles, so they count only where what follows can be read.
_OTHER_KEYS = {
    **dict.fromkeys(("score", "scores", "points", "standings", "currentscore"), "tokens"),
    **dict.fromkeys(("version", "rules", "variant"), "edition"),
}
_SCORE_KEYS = {key: "tokens" for key, it in (_KEYS | _OTHER_KEYS).items() if it == "tokens"}
_SCORE_KEYS["finalscore"] = "tokens"
_CORRECTIONS = {
    f"{word}{when}": when for word in ("score", "tokens") for when in ("before", "after")
}
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_DIVIDER = re.compile(r"[-=_*~`–—─|:+ ]++")
_COUNT = r"\d++|one|two|three|four|five|six|seven|eight|nine|ten"
_NUMBER = re.compile(rf"\b(?:{_COUNT})\b", re.IGNORECASE)
_PLACE = r"next|new|first|second|third|fourth|fifth|last|final|\d++(?:st|nd|rd|th)"
_ROUND = re.compile(
    rf"[=_ ]*+(?:\d++\s++)?(?:(?:{_PLACE})\s++)?round\s*+(?:{_COUNT})?\s*+[.:]?[-=_*–— ]*+",
    re.IGNORECASE,
)
_ROUND_AND_MORE = re.compile(rf"round\s++(?:{_COUNT})\s*+[:,(–—-]\s*+(\w.*)", re.IGNORECASE)
_STARTER = re.compile(
    r"(.{1,40}?) (?:starts?|started|begins?|began|(?:goes|go|went|is|am|was) first)\.?",
    re.IGNORECASE,
)
_TURN = re.compile(
    r"(?:it(?:'s| is) )?(?:(my)|(.{1,40}?)'s) turn\.?|(.{1,40}?) to (?:move|play)\.?", re.IGNORECASE
)
_I_AM = re.compile(r"I(?: am|'m) (.{1,40}?)\.?", re.IGNORECASE)
_MY_HAND = re.compile(r"^(?:my )?hand: ", re.IGNORECASE)
_FACE_UP = re.compile(r"face[ -]?up(?: cards)?(?: (?:are|were|is|was))? (?=\S)", re.IGNORECASE)

_remembered = functools.lru_cache(maxsize=2048)  # A server is sent the same lines again and again.


class _Kinds(NamedTuple):
    """All that a line can be besides an event. Its place decides among them."""

    starts_a_round: bool
    header: tuple[str, str] | None = None
    correction: tuple[str, str] | None = None
    score: tuple[str, str] | None = None
    of_a_snapshot: SnapshotLine | None = None
    starter: str | None = None


@_remembered
def _kinds(text: str) -> _Kinds:
    if ":" not in text:
        return _Kinds(starts_a_round(text), starter=starter_in(text))
    score = _header(text, _SCORE_KEYS)
    return _Kinds(
        starts_a_round(text),
        _header(text, _KEYS),
        correction_line(text),
        score if score and not is_about_a_card(text) else None,
        snapshot_line(Line(0, text)),
        starter_in(text),
    )


def starts_a_round(text: str) -> bool:
    return bool(_ROUND.fullmatch(text))


def other_header(text: str) -> tuple[str, str] | None:
    """The key and the value of a line that has another word for its key, such as `score:`."""
    return _header(text, _OTHER_KEYS)


def correction_line(text: str) -> tuple[str, str] | None:
    """`before` or `after`, and the score, of a line such as `score after: Ann 2, Bo 1`."""
    return _header(text, _CORRECTIONS)


def starter_in(text: str) -> str | None:
    """The name in `Ann starts`."""
    if not (found := _STARTER.fullmatch(text)) or is_about_a_card(text):
        return None
    speaker, name = _speaker_and_rest(found[1])
    return speaker if name in ("", "I", "i") else name


@_remembered
def _gives_a_setting(text: str) -> bool:
    """Whether a line belongs with the titles even if it comes below a header line."""
    if other_header(text):
        return not is_about_a_card(text)
    first, *others = words_of(text) or [""]
    is_edition = first != "edition" and not EDITION_WORDS.isdisjoint(others)
    return is_edition and name_of_edition(text) in EDITION_NAMES


def _check_not_a_header(line: Line) -> None:
    """A misspelt header line must not pass for a title, or its default would be used."""
    if is_about_a_card(line.text):
        return
    label, colon, _ = line.text.partition(":")
    keys = [key for key in _KEYS.values() if key not in ("goal", "ties")]
    if colon and len(label) < 12 and (likely := nearest(label, keys, 0.75)):
        cause = f"{quoted(label)} is not a header line: did you mean '{likely}:'?"
        raise RecordError(cause, line.number)
    for key in () if colon else keys:
        if key != "me" and line.text.casefold().startswith((f"{key} ", f"{key}=")):
            raise RecordError(f"a colon is missing: did you mean '{key}:'?", line.number)


def _parted(lines: list[Line], titles: list[Line]) -> Iterator[Line]:
    """Without dividers, and with a line that says two things made into two.

    What comes before a header line's key, such as the name of who typed it, joins `titles`.
    """
    for line in lines:
        title, parts = _title_and_parts(line.text)
        if title:
            titles.append(Line(line.number, title))
        for part in parts:
            yield line if part == line.text else Line(line.number, part)


@_remembered
def _title_and_parts(text: str) -> tuple[str, tuple[str, ...]]:
    if _DIVIDER.fullmatch(text):
        return "", ()
    title, (speaker, said) = "", _speaker_and_rest(text)
    is_meant = said and (_header(said, _KEYS) or other_header(said) or starts_a_round(said))
    if is_meant and not (_header(text, _KEYS) or starts_a_round(speaker) or is_about_a_card(text)):
        title, text = f"{speaker}:", said
    if more := _ROUND_AND_MORE.fullmatch(text):
        text = more[1].removesuffix(")") if "(" not in more[1] else more[1]
        text = f"score: {text}" if re.fullmatch(r"[^,:]+ \d(?:, [^,:]+ \d)+", text) else text
    if (face_up := _FACE_UP.match(text)) and ":" not in text and not is_about_a_card(text):
        text = f"face up: {text[face_up.end() :]}"
    held = _MY_HAND.sub("I hold ", text)
    text = held if held != text and is_about_a_card(held) else text
    return title, ("round", text) if more else (text,)


def _speaker_and_rest(text: str) -> tuple[str, str]:
    if nickname := NICKNAME.match(text):
        return nickname[1], text[nickname.end() :]
    speaker, _, rest = text.partition(": ")
    return speaker, rest


def _header(text: str, keys: dict[str, str]) -> tuple[str, str] | None:
    label, colon, value = text.partition(":")
    key = keys.get(_NOT_LETTERS.sub("", label).casefold()) if colon else None
    is_no_rule = key == "goal" and not _NUMBER.search(value)  # `Goal: have fun` is a title.
    if not key or is_no_rule or (key in ("goal", "ties") and is_about_a_card(text)):
        return None
    return key, value.strip()


# --- What it is in its place.

Value = TypeVar("Value")

_MOST_LINES = 600
_MOST_HAND_LINES = MAX_PLAYERS + 1


@dataclass
class Section:
    """One round's lines. Each header line has only the text after its colon."""

    start: int
    titles: list[Line] = field(default_factory=list)
    header: dict[str, Line] = field(default_factory=dict)
    snapshot: list[SnapshotLine] = field(default_factory=list)
    events: list[Line] = field(default_factory=list)
    scores: list[Line] = field(default_factory=list)
    """Those that come after the first round's header, and so are to be checked."""
    corrections: dict[str, Line] = field(default_factory=dict)
    """The last lines that set the score `before` the round and `after` it."""

    @property
    def has_a_turn(self) -> bool:
        """Whether the events tell more than what is in the players' hands."""
        return len(self.events) > _MOST_HAND_LINES or any(
            is_about_a_turn(line.text) for line in self.events
        )

    @property
    def is_at_its_snapshot(self) -> bool:
        """Whether it has a snapshot, from which no turn has gone on yet."""
        return bool(self.snapshot) and not self.has_a_turn

    def lists(self, name: str) -> bool:
        players = self.header.get("players")
        return players is not None and {*words_of(name)} <= {*words_of(players.text)}

    def read(self, key: str, parse: Callable[[str], Value]) -> Value | None:
        """The value of a header line, which is blamed for any refusal."""
        try:
            return parse(self.header[key].text) if key in self.header else None
        except LoveLetterError:
            with Blaming(self.header[key].number):
                raise


def sections_of(lines: list[Line]) -> list[Section]:
    first = Section(lines[0].number if lines else 1)
    sections = [first]
    for line in _parted(lines, first.titles):
        section, kinds = sections[-1], _kinds(line.text)
        so_far = len(section.snapshot) + len(section.events) + len(section.scores)
        if len(first.titles) + so_far >= _MOST_LINES:
            raise RecordError(f"a round has at most {_MOST_LINES} lines", line.number)
        is_among_events = section.events and section.header and not any(kinds)
        if is_among_events and not (section.snapshot or section.corrections):
            section.events.append(line)
        elif not kinds.starts_a_round:
            _sort(line, kinds, section, first)
        else:
            if not (first.header or first.snapshot or len(sections) > 1):
                _set_titles_apart(section)
            if section.events or section.snapshot or "after" in section.corrections:
                sections.append(Section(line.number))
    return sections


def _sort(line: Line, kinds: _Kinds, section: Section, first: Section) -> None:
    number, text = line
    is_on_top = section is first and not (section.header or section.snapshot)
    if kinds.header:
        of_a_snapshot = None
    elif of_a_snapshot := kinds.of_a_snapshot:
        is_a_title = of_a_snapshot.part is Part.BET and is_on_top
        of_a_snapshot = None if is_a_title or first.lists(text.partition(":")[0]) else of_a_snapshot
    elif section.is_at_its_snapshot:
        of_a_snapshot = state_said(line)
    if is_on_top and (kinds.header or of_a_snapshot):
        _set_titles_apart(section)
    is_begun = section is not first or bool(section.header and section.events)
    if kinds.correction:
        section.corrections[kinds.correction[0]] = Line(number, kinds.correction[1])
    elif is_begun and kinds.score:
        section.scores.append(Line(number, kinds.score[1]))
    elif of_a_snapshot:
        if section.has_a_turn:
            raise RecordError("the table belongs above the turns that follow it", number)
        section.snapshot.append(of_a_snapshot._replace(number=number))
    elif header := kinds.header or _said_of_the_header(text, section):
        _check_place(header[0], line, section, section is first)
        section.header[header[0]] = Line(number, header[1])
    elif kinds.starter and not is_on_top and "starter" not in section.header:
        section.header["starter"] = Line(number, kinds.starter)
    elif not is_begun and _gives_a_setting(text):
        section.titles.append(line)
    else:
        if not section.events or not section.header:
            _check_not_a_header(line)
        if "after" in section.corrections:
            raise RecordError("the round is over: its 'score after:' is given", number)
        section.events.append(line)


def _said_of_the_header(text: str, section: Section) -> tuple[str, str] | None:
    """The key and the value of `Bo's turn` below the piles, or `I am Ann` below the players."""
    if section.is_at_its_snapshot and (turn := _TURN.fullmatch(text)):
        return "starter", "me" if turn[1] else turn[2] or turn[3]
    if not section.events and (me := _I_AM.fullmatch(text)) and not names_a_verb(me[1]):
        return ("me", me[1]) if section.lists(me[1]) else None
    return None


def _set_titles_apart(section: Section) -> None:
    """What comes above the header is a title, unless it is plainly part of the game."""
    if not any(is_about_a_card(line.text) for line in section.events):
        section.titles += section.events
        section.events.clear()


def _check_place(key: str, line: Line, section: Section, is_first: bool) -> None:
    if key in _MATCH_KEYS and not is_first:
        raise RecordError(f"'{key}:' belongs at the top: a record holds one match", line.number)
    if section.events and not section.is_at_its_snapshot:
        advice = ", or after a line 'round'" if key in _ROUND_KEYS else ""
        first = section.events[0]
        if not is_about_a_card(first.text):
            raise RecordError(f"cannot read {quoted(first.text)} in the header", first.number)
        raise RecordError(f"'{key}:' belongs above the events{advice}", line.number)
    if key in section.header:
        earlier = section.header[key].number
        raise RecordError(f"'{key}:' was given already, in line {earlier}", line.number)
