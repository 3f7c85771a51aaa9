"""Who the players are: those that a record lists, or else those that it mentions."""

import functools
import re
from collections.abc import Iterator

from loveletter._text import quoted
from loveletter.errors import LoveLetterError
from loveletter.records.errors import RecordError, at_line
from loveletter.records.lines import unstarred
from loveletter.records.mentions import Mention, mentions_in, odd_names
from loveletter.records.scores import names_in_score
from loveletter.records.sections import Section
from loveletter.records.words import PRONOUNS, YOU, Cast, hint, words_of
from loveletter.rules.game import checked_name

_UNNAMED = ("Rival", "Other")
_SEPARATOR = re.compile(r"[,;]")
_AND = re.compile(r"(?:^|\s)(?:and|&)\s", re.IGNORECASE)
_VERSUS = re.compile(r" (?:vs\.?|versus|/|\|) ", re.IGNORECASE)

_cast = functools.lru_cache(maxsize=256)(Cast)


def listed_names(text: str) -> list[str]:
    """The names in a `players:` line."""
    *names, last = _SEPARATOR.split(text.removesuffix("."))
    lasts = _AND.split(last)
    if names and not lasts[0].strip():  # After `, and` comes one name, such as `Mum & Dad`.
        lasts = _AND.split(last, maxsplit=1)
    names = [" ".join(name.split()) for name in (*names, *lasts) if name.strip()]
    if len(names) == 1:
        names = _VERSUS.split(names[0]) if _VERSUS.search(names[0]) else names[0].split()
    return [unstarred(name) if name.startswith("*") else name for name in names]


_listed_names = functools.lru_cache(maxsize=256)(listed_names)


def cast_of(sections: list[Section], is_chat: bool) -> Cast:
    first = sections[0]
    me = first.read("me", _own_name)
    if "players" in first.header:
        listed = _listed_names(first.header["players"].text)
        names = [me or YOU if name.casefold() in PRONOUNS else name for name in listed]
    else:
        names = _names_used(sections, me, is_chat)
    cast = first.read("players", lambda _: _checked_cast(tuple(names))) or Cast(names)
    return _cast(tuple(names), first.read("me", lambda _: cast.seat_of(me))) if me else cast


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
            try:
                found[key] = checked_name(name)
            except LoveLetterError as error:
                raise at_line(number, error) from None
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
        yield from ((line.number, Mention(line.owner)) for line in section.table if line.owner)
    lines = [line for section in sections for line in section.events]
    names = odd_names([line.text for line in lines])
    for key in first.header.keys() & {"me", "tokens", "starter"}:
        names.update(words_of(first.header[key].text))
    for line in lines:
        for mention in mentions_in(line.text, names, is_chat):
            yield line.number, mention
