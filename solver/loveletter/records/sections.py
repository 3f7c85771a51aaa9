"""A record's lines sorted into rounds, each with its header lines and its event lines."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from loveletter._text import quoted
from loveletter.errors import LoveLetterError
from loveletter.records import line_kinds as kinds
from loveletter.records.errors import RecordError, at_line
from loveletter.records.lines import Line
from loveletter.records.mentions import is_about_a_card, is_about_a_turn
from loveletter.records.table_lines import TableLine, state_said, table_line
from loveletter.records.words import words_of
from loveletter.rules.game import MAX_PLAYERS
from loveletter.rules.snapshot import Part

Value = TypeVar("Value")

_MOST_LINES = 600
_MOST_HAND_LINES = MAX_PLAYERS + 1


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
    corrections: dict[str, Line] = field(default_factory=dict)
    """The last lines that set the score `before` the round and `after` it."""

    @property
    def has_a_turn(self) -> bool:
        """Whether the events tell more than what is in the players' hands."""
        return len(self.events) > _MOST_HAND_LINES or any(
            is_about_a_turn(line.text) for line in self.events
        )

    @property
    def is_at_the_table(self) -> bool:
        """Whether it has a snapshot, from which no turn has gone on yet."""
        return bool(self.table) and not self.has_a_turn

    def lists(self, name: str) -> bool:
        players = self.header.get("players")
        return players is not None and {*words_of(name)} <= {*words_of(players.text)}

    def read(self, key: str, parse: Callable[[str], Value]) -> Value | None:
        """The value of a header line, which is blamed for any refusal."""
        line = self.header.get(key)
        try:
            return parse(line.text) if line else None
        except LoveLetterError as error:
            raise at_line(self.header[key].number, error) from None


def sections_of(lines: list[Line]) -> list[Section]:
    first = Section(lines[0].number if lines else 1)
    sections = [first]
    for line in kinds.parted(lines, first.titles):
        section = sections[-1]
        so_far = len(first.titles) + len(section.table) + len(section.events) + len(section.scores)
        if so_far >= _MOST_LINES:
            raise RecordError(f"a round has at most {_MOST_LINES} lines", line.number)
        is_under_way = (
            section.events and section.header and not (section.table or section.corrections)
        )
        if is_under_way and _is_only_an_event(line.text):
            section.events.append(line)
            continue
        if not kinds.starts_a_round(line.text):
            _sort(line, section, first)
            continue
        if _is_above_the_header(section, first):
            _set_titles_apart(section)
        if section.events or section.table or "after" in section.corrections:
            sections.append(Section(line.number))
    return sections


@functools.lru_cache(maxsize=2048)
def _is_only_an_event(text: str) -> bool:
    """Whether a line can be nothing else, among the events of a round that has no snapshot."""
    line = Line(0, text)
    of_the_round = kinds.starts_a_round, kinds.header_line, kinds.starter_in, kinds.correction_line
    return not (
        any(is_kind(text) for is_kind in of_the_round) or kinds.score_line(line) or table_line(line)
    )


def _sort(line: Line, section: Section, first: Section) -> None:
    is_on_top, header = _is_above_the_header(section, first), kinds.header_line(line.text)
    of_the_table = None if header else _of_the_table(line, section, first)
    if is_on_top and (header or of_the_table):
        _set_titles_apart(section)
    is_begun = section is not first or bool(section.header and section.events)
    if correction := kinds.correction_line(line.text):
        section.corrections[correction[0]] = Line(line.number, correction[1])
    elif is_begun and (score := kinds.score_line(line)):
        section.scores.append(score)
    elif of_the_table:
        if section.has_a_turn:
            raise RecordError("the table belongs above the turns that follow it", line.number)
        section.table.append(of_the_table)
    elif header := header or _said_of_the_header(line.text, section):
        key, value = header
        _check_place(key, line, section, section is first)
        section.header[key] = Line(line.number, value)
    elif (
        not is_on_top and "starter" not in section.header and (name := kinds.starter_in(line.text))
    ):
        section.header["starter"] = Line(line.number, name)
    elif not is_begun and kinds.gives_a_setting(line.text):
        section.titles.append(line)
    else:
        if not section.events or not section.header:
            kinds.check_not_a_header(line)
        if "after" in section.corrections:
            raise RecordError("the round is over: its 'score after:' is given", line.number)
        section.events.append(line)


def _is_above_the_header(section: Section, first: Section) -> bool:
    return section is first and not (section.header or section.table)


def _of_the_table(line: Line, section: Section, first: Section) -> TableLine | None:
    if not (found := table_line(line)):
        return state_said(line) if section.is_at_the_table else None
    is_a_title = found.part is Part.BET and _is_above_the_header(section, first)
    return None if is_a_title or first.lists(line.text.partition(":")[0]) else found


def _said_of_the_header(text: str, section: Section) -> tuple[str, str] | None:
    """The key and the value of `Bo's turn` below the piles, or `I am Ann` below the players."""
    if section.is_at_the_table and (name := kinds.mover_in(text)):
        return "starter", name
    if not section.events and (name := kinds.own_name_in(text)) and section.lists(name):
        return "me", name
    return None


def _set_titles_apart(section: Section) -> None:
    """What comes above the header is a title, unless it is plainly part of the game."""
    if not any(is_about_a_card(line.text) for line in section.events):
        section.titles += section.events
        section.events.clear()


def _check_place(key: str, line: Line, section: Section, is_first: bool) -> None:
    if key in kinds.MATCH_KEYS and not is_first:
        raise RecordError(f"'{key}:' belongs at the top: a record holds one match", line.number)
    if section.events and not section.is_at_the_table:
        advice = ", or after a line 'round'" if key in kinds.ROUND_KEYS else ""
        first = section.events[0]
        if not is_about_a_card(first.text):
            raise RecordError(f"cannot read {quoted(first.text)} in the header", first.number)
        raise RecordError(f"'{key}:' belongs above the events{advice}", line.number)
    if key in section.header:
        earlier = section.header[key].number
        raise RecordError(f"'{key}:' was given already, in line {earlier}", line.number)
