"""A record's lines sorted into rounds, each with its header lines and its event lines."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from loveletter._text import quoted
from loveletter.errors import LoveLetterError
from loveletter.records.errors import RecordError, at_line
from loveletter.records.lines import Line
from loveletter.records.mentions import is_about_a_card, is_about_a_turn, names_a_verb
from loveletter.records.phrase import NICKNAME
from loveletter.records.rule_lines import EDITION_NAMES, EDITION_WORDS, name_of_edition
from loveletter.records.table_lines import TableLine, state_said, table_line
from loveletter.records.words import nearest, words_of
from loveletter.rules.game import MAX_PLAYERS
from loveletter.rules.snapshot import Part

Value = TypeVar("Value")

_MOST_LINES = 600
_MOST_HAND_LINES = MAX_PLAYERS + 1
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
_MY_HAND = re.compile(r"(?:my )?hand: ", re.IGNORECASE)
_FACE_UP = re.compile(r"face[ -]?up(?: cards)?(?: (?:are|were|is|was))? (?=\S)", re.IGNORECASE)


@dataclass
class Section:
    """One round's lines. Each header line has only the text after its colon."""

    start: int
    titles: list[Line] = field(default_factory=list)
    header: dict[str, Line] = field(default_factory=dict)
    table: list[TableLine] = field(default_factory=list)
    """The lines of a snapshot."""
    events: list[Line] = field(default_factory=list)
    scores: list[Line] = field(default_factory=list)
    """Those that come after the first round's header, and so are to be checked."""

    @property
    def has_a_turn(self) -> bool:
        """Whether the events tell more than what is in the players' hands."""
        return len(self.events) > _MOST_HAND_LINES or any(
            is_about_a_turn(line.text) for line in self.events
        )

    def read(self, key: str, parse: Callable[[str], Value]) -> Value | None:
        """The value of a header line, which is blamed for any refusal."""
        line = self.header.get(key)
        try:
            return parse(line.text) if line else None
        except LoveLetterError as error:
            raise at_line(self.header[key].number, error) from None


def sections_of(lines: list[Line]) -> list[Section]:
    sections = [Section(lines[0].number if lines else 1)]
    titles = sections[0].titles
    for line in _parted(lines, titles):
        section, is_first = sections[-1], len(sections) == 1
        if (
            len(section.events) + len(section.scores) + len(section.table) + len(titles)
            >= _MOST_LINES
        ):
            raise RecordError(f"a round has at most {_MOST_LINES} lines", line.number)
        is_above_header = is_first and not (section.header or section.table)
        key, value = _header(line.text, _KEYS) or ("", "")
        is_at_the_table = bool(section.table) and not section.has_a_turn
        of_the_table = (
            None if key else _of_the_table(line, section, is_above_header, is_at_the_table)
        )
        if not key and not of_the_table:
            key, value = _said_of_the_header(line.text, section, is_at_the_table) or ("", "")
        if is_above_header and (key or of_the_table or _ROUND.fullmatch(line.text)):
            _set_titles_apart(section)
        is_begun = not is_first or bool(section.header and section.events)
        if is_begun and (score := _score(line)):
            section.scores.append(score)
        elif key:
            _check_place(key, line, section, is_first, is_at_the_table)
            section.header[key] = Line(line.number, value)
        elif of_the_table:
            if section.has_a_turn:
                raise RecordError("the table belongs above the turns that follow it", line.number)
            section.table.append(of_the_table)
        elif _ROUND.fullmatch(line.text):
            if section.events or section.table:
                sections.append(Section(line.number))
        elif not is_above_header and "starter" not in section.header and starter_in(line.text):
            section.header["starter"] = Line(line.number, starter_in(line.text) or "")
        elif not is_begun and _gives_a_setting(line.text):
            section.titles.append(line)
        else:
            if not section.events or not section.header:
                _check_not_a_header(line)
            section.events.append(line)
    return sections


def other_header(text: str) -> tuple[str, str] | None:
    """The key and the value of a line that has another word for its key, such as `score:`."""
    return _header(text, _OTHER_KEYS)


def starter_in(text: str) -> str | None:
    """The name in `Ann starts`."""
    if not (found := _STARTER.fullmatch(text)) or is_about_a_card(text):
        return None
    speaker, name = _speaker_and_rest(found[1])
    return speaker if name in ("", "I", "i") else name


def _of_the_table(
    line: Line, section: Section, is_above_header: bool, is_at_the_table: bool
) -> TableLine | None:
    if found := table_line(line):
        is_a_title = is_above_header and found.part is Part.BET
        return None if is_a_title or _is_listed(line.text.partition(":")[0], section) else found
    return state_said(line) if is_at_the_table else None


def _is_listed(name: str, section: Section) -> bool:
    players = section.header.get("players")
    return players is not None and {*words_of(name)} <= {*words_of(players.text)}


def _said_of_the_header(
    text: str, section: Section, is_at_the_table: bool
) -> tuple[str, str] | None:
    """The key and the value of `I am Ann` below the players, or `Bo's turn` below the piles."""
    if is_at_the_table and (turn := _TURN.fullmatch(text)):
        return "starter", "me" if turn[1] else turn[2] or turn[3]
    if not section.events and (named := _I_AM.fullmatch(text)) and not names_a_verb(named[1]):
        return ("me", named[1]) if _is_listed(named[1], section) else None
    return None


def _parted(lines: list[Line], titles: list[Line]) -> Iterator[Line]:
    """Without dividers, and with a line that says two things made into two.

    What comes before a header line's key, such as the name of who typed it, joins `titles`.
    """
    for number, text in lines:
        if _DIVIDER.fullmatch(text):
            continue
        speaker, said = _speaker_and_rest(text)
        is_for_the_header = _header(said, _KEYS | _OTHER_KEYS) or _ROUND.fullmatch(said)
        is_plain = _header(text, _KEYS) or _ROUND.fullmatch(speaker)
        if is_for_the_header and not is_plain and not is_about_a_card(text):
            titles.append(Line(number, f"{speaker}:"))
            text = said
        if more := _ROUND_AND_MORE.fullmatch(text):
            yield Line(number, "round")
            text = more[1].removesuffix(")") if "(" not in more[1] else more[1]
            text = f"score: {text}" if re.fullmatch(r"[^,:]+ \d(?:, [^,:]+ \d)+", text) else text
        if (face_up := _FACE_UP.match(text)) and ":" not in text and not is_about_a_card(text):
            text = f"face up: {text[face_up.end() :]}"
        if (hand := _MY_HAND.match(text)) and is_about_a_card(
            held := f"I hold {text[hand.end() :]}"
        ):
            text = held
        yield Line(number, text)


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


def _score(line: Line) -> Line | None:
    key, value = _header(line.text, _KEYS | _OTHER_KEYS | {"finalscore": "tokens"}) or ("", "")
    return Line(line.number, value) if key == "tokens" and not is_about_a_card(line.text) else None


def _gives_a_setting(text: str) -> bool:
    """Whether a line belongs with the titles even if it comes below a header line."""
    if other_header(text):
        return not is_about_a_card(text)
    first, *others = words_of(text) or [""]
    is_edition = first != "edition" and not EDITION_WORDS.isdisjoint(others)
    return is_edition and name_of_edition(text) in EDITION_NAMES


def _set_titles_apart(section: Section) -> None:
    """What comes above the header is a title, unless it is plainly part of the game."""
    if not any(is_about_a_card(line.text) for line in section.events):
        section.titles += section.events
        section.events.clear()


def _check_place(
    key: str, line: Line, section: Section, is_first: bool, is_at_the_table: bool
) -> None:
    if key in _MATCH_KEYS and not is_first:
        raise RecordError(f"'{key}:' belongs at the top: a record holds one match", line.number)
    if section.events and not is_at_the_table:
        advice = ", or after a line 'round'" if key in _ROUND_KEYS else ""
        first = section.events[0]
        if not is_about_a_card(first.text):
            raise RecordError(f"cannot read {quoted(first.text)} in the header", first.number)
        raise RecordError(f"'{key}:' belongs above the events{advice}", line.number)
    if key in section.header:
        earlier = section.header[key].number
        raise RecordError(f"'{key}:' was given already, in line {earlier}", line.number)


def _check_not_a_header(line: Line) -> None:
    """A misspelt header line must not pass for a title, or its default would be used."""
    if is_about_a_card(line.text):
        return
    label, colon, _ = line.text.partition(":")
    keys = [key for key in _KEYS.values() if key not in ("goal", "ties")]
    if colon:
        if len(label) < 12 and (likely := nearest(label, keys, 0.75)):
            cause = f"{quoted(label)} is not a header line: did you mean '{likely}:'?"
            raise RecordError(cause, line.number)
        return
    for key in keys:
        if key != "me" and line.text.casefold().startswith((f"{key} ", f"{key}=")):
            raise RecordError(f"a colon is missing: did you mean '{key}:'?", line.number)
