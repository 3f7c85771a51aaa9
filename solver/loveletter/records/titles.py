"""The lines above a record's header. One that bears on the game is read or refused."""

import re

from loveletter._text import quoted
from loveletter.records.errors import RecordError, at_line
from loveletter.records.line_kinds import other_header, starter_in
from loveletter.records.lines import Line
from loveletter.records.phrase import Phrase
from loveletter.records.record import RecordNote
from loveletter.records.rule_lines import (
    DIGITS,
    EDITION_NAMES,
    edition_named,
    goal_in,
    name_of_edition,
    ties_in,
)
from loveletter.records.scores import score_in
from loveletter.records.sections import Section
from loveletter.records.words import Cast
from loveletter.rules import CLASSIC, SECOND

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


def read_titles(section: Section, cast: Cast) -> list[RecordNote]:
    """Adds to the header what the titles give, and tells of what is left out or guessed."""
    notes = []
    for line in section.titles:
        try:
            if note := _read(line, section, cast):
                notes.append(RecordNote(line.number, f"{quoted(line.text)} {note}"))
        except RecordError as error:
            raise at_line(line.number, error) from None
    return notes


def _read(line: Line, section: Section, cast: Cast) -> str | None:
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
