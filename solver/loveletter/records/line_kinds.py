"""What kind of line each is, as far as its own text tells."""

import functools
import re
from collections.abc import Iterator

from loveletter._text import quoted
from loveletter.records.errors import RecordError
from loveletter.records.lines import Line
from loveletter.records.mentions import is_about_a_card, names_a_verb
from loveletter.records.phrase import NICKNAME
from loveletter.records.rule_lines import EDITION_NAMES, EDITION_WORDS, name_of_edition
from loveletter.records.words import nearest, words_of

MATCH_KEYS = ("edition", "players", "me", "tokens", "deck", "goal", "ties")
ROUND_KEYS = ("face up", "face down", "starter")
_KEYS = {key.replace(" ", ""): key for key in (*MATCH_KEYS, *ROUND_KEYS)}
_KEYS |= dict.fromkeys(("faceupcards", "setaside", "removed", "removedcards"), "face up")
_KEYS |= dict.fromkeys(("tomove", "toplay"), "starter")
# These also start titles, so they count only where what follows can be read.
_OTHER_KEYS = {
    **dict.fromkeys(("score", "scores", "points", "standings", "currentscore"), "tokens"),
    **dict.fromkeys(("version", "rules", "variant"), "edition"),
}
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


@_remembered
def header_line(text: str) -> tuple[str, str] | None:
    """The key and the value of a line such as `edition: 2019`."""
    return _header(text, _KEYS)


@_remembered
def starts_a_round(text: str) -> bool:
    return bool(_ROUND.fullmatch(text))


def mover_in(text: str) -> str | None:
    """The name in `Bo's turn` or `Bo to move`."""
    if not (turn := _TURN.fullmatch(text)):
        return None
    return "me" if turn[1] else turn[2] or turn[3]


def own_name_in(text: str) -> str | None:
    """The name in `I am Ann`."""
    named = _I_AM.fullmatch(text)
    return named[1] if named and not names_a_verb(named[1]) else None


def other_header(text: str) -> tuple[str, str] | None:
    """The key and the value of a line that has another word for its key, such as `score:`."""
    return _header(text, _OTHER_KEYS)


@_remembered
def starter_in(text: str) -> str | None:
    """The name in `Ann starts`."""
    if not (found := _STARTER.fullmatch(text)) or is_about_a_card(text):
        return None
    speaker, name = _speaker_and_rest(found[1])
    return speaker if name in ("", "I", "i") else name


def score_line(line: Line) -> Line | None:
    key, value = _header(line.text, _KEYS | _OTHER_KEYS | {"finalscore": "tokens"}) or ("", "")
    return Line(line.number, value) if key == "tokens" and not is_about_a_card(line.text) else None


@_remembered
def correction_line(text: str) -> tuple[str, str] | None:
    """`before` or `after`, and the score, of a line such as `score after: Ann 2, Bo 1`."""
    return _header(text, _CORRECTIONS)


@_remembered
def gives_a_setting(text: str) -> bool:
    """Whether a line belongs with the titles even if it comes below a header line."""
    if other_header(text):
        return not is_about_a_card(text)
    first, *others = words_of(text) or [""]
    is_edition = first != "edition" and not EDITION_WORDS.isdisjoint(others)
    return is_edition and name_of_edition(text) in EDITION_NAMES


def check_not_a_header(line: Line) -> None:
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


def parted(lines: list[Line], titles: list[Line]) -> Iterator[Line]:
    """Without dividers, and with a line that says two things made into two.

    What comes before a header line's key, such as the name of who typed it, joins `titles`.
    """
    for number, text in lines:
        title, parts = _title_and_parts(text)
        if title:
            titles.append(Line(number, title))
        for part in parts:
            yield Line(number, part)


@_remembered
def _title_and_parts(text: str) -> tuple[str, tuple[str, ...]]:
    if _DIVIDER.fullmatch(text):
        return "", ()
    title, (speaker, said) = "", _speaker_and_rest(text)
    is_for_the_header = _header(said, _KEYS | _OTHER_KEYS) or _ROUND.fullmatch(said)
    is_plain = _header(text, _KEYS) or _ROUND.fullmatch(speaker)
    if is_for_the_header and not is_plain and not is_about_a_card(text):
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
