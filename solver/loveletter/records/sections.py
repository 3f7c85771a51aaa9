"""A record's lines sorted into rounds, each with its header lines and its event lines."""

import re
from dataclasses import dataclass, field

from loveletter.records.errors import RecordError
from loveletter.records.lines import Line
from loveletter.records.sentences import is_about_a_card
from loveletter.records.words import nearest, quoted
from loveletter.rules import SECOND

_MATCH_KEYS = ("edition", "players", "me", "tokens", "deck")
_ROUND_KEYS = ("face up", "face down", "starter")
_KEYS = {key.replace(" ", ""): key for key in (*_MATCH_KEYS, *_ROUND_KEYS)}
_KEYS |= dict.fromkeys(("faceupcards", "setaside", "removed", "removedcards"), "face up")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_ROUND = re.compile(r"(?:\d+\s+)?(?:(?:next|new)\s+)?round\s*\d*\s*[.:]?", re.IGNORECASE)


@dataclass
class Section:
    """One round's lines. Each header line has only the text after its colon."""

    start: int
    header: dict[str, Line] = field(default_factory=dict)
    events: list[Line] = field(default_factory=list)


def sections_of(lines: list[Line]) -> list[Section]:
    sections = [Section(lines[0].number if lines else 1)]
    section = sections[0]
    for line in lines:
        label, colon, value = line.text.partition(":")
        key = _KEYS.get(_NOT_LETTERS.sub("", label).casefold()) if colon else None
        if key:
            if section.events and len(sections) == 1 and not section.header:
                _drop_title(section)
            _check_place(key, line, section, is_first=len(sections) == 1)
            section.header[key] = Line(line.number, value.strip())
        elif _ROUND.fullmatch(line.text):
            if len(sections) == 1 and not section.header:
                _drop_title(section)
            if section.events:
                sections.append(section := Section(line.number))
        else:
            if not section.events or not section.header:
                _check_not_a_header(line, label if colon else None)
            section.events.append(line)
    return sections


def _drop_title(section: Section) -> None:
    """What comes above the header is a title, unless it is plainly part of the game."""
    if not any(is_about_a_card(line.text, SECOND) for line in section.events):
        section.events.clear()


def _check_place(key: str, line: Line, section: Section, is_first: bool) -> None:
    if key in _MATCH_KEYS and not is_first:
        raise RecordError(f"'{key}:' belongs at the top: a record holds one match", line.number)
    if section.events:
        advice = ", or after a line 'round'" if key in _ROUND_KEYS else ""
        first = section.events[0]
        if not is_about_a_card(first.text, SECOND):
            raise RecordError(f"cannot read {quoted(first.text)} in the header", first.number)
        raise RecordError(f"'{key}:' belongs above the events{advice}", line.number)
    if key in section.header:
        earlier = section.header[key].number
        raise RecordError(f"'{key}:' was given already, in line {earlier}", line.number)


def _check_not_a_header(line: Line, label: str | None) -> None:
    """A misspelt header line must not pass for a title, or its default would be used."""
    if label is not None:
        if len(label) < 12 and (likely := nearest(label, _KEYS.values(), 0.75)):
            cause = f"{quoted(label)} is not a header line: did you mean '{likely}:'?"
            raise RecordError(cause, line.number)
        return
    for key in _KEYS.values():
        starts_with_key = key != "me" and line.text.casefold().startswith((f"{key} ", f"{key}="))
        if starts_with_key and not is_about_a_card(line.text, SECOND):
            raise RecordError(f"a colon is missing: did you mean '{key}:'?", line.number)
