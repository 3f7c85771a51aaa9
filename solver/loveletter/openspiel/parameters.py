"""A game to and from OpenSpiel's parameters, where a comma or bare digits would break a string."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from loveletter.records import RecordError, parse_cards
from loveletter.records.rule_lines import deck_in
from loveletter.rules import EDITIONS, SECOND, Card, Edition, Game, RuleError
from loveletter.rules.wording import listed

# In a game string OpenSpiel takes `2019` for a number, so that edition has a second name.
_EDITIONS = {"second": SECOND, **EDITIONS}
_STANDARD, _USUAL, _ANY_SET_UP = "standard", -1, "any"

DEFAULTS = {
    "players": _USUAL,
    "edition": "classic",
    "deck": _STANDARD,
    "face_up": _USUAL,
    "set_up": _ANY_SET_UP,
    "ties": _STANDARD,
    "goal": _USUAL,
}


def read_parameters(parameters: Mapping[str, Any]) -> tuple[Game, tuple[Card, ...]]:
    """The game, and its face-up cards if they are fixed."""
    given = {name: value for name, value in parameters.items() if value != DEFAULTS.get(name)}
    name = str(given.get("edition", DEFAULTS["edition"]))
    if name not in _EDITIONS:
        choices = f"{listed(EDITIONS, 'or')} (in a game string, `second` for 2019)"
        raise RuleError(f"the edition is {choices}, not {name!r:.40}")
    edition, face_up = _EDITIONS[name], given.get("face_up")
    deck = _deck(str(given["deck"]), edition) if "deck" in given else None
    cards: tuple[Card, ...] = ()
    if "set_up" in given:
        cards = _set_up(str(given["set_up"]), edition)
        if face_up not in (None, len(cards)):
            raise RuleError(f"face_up is {face_up}, and set_up has {len(cards)} cards")
        face_up = len(cards)
    players = given.get("players", edition.usual_players)
    game = Game(edition, players, deck, face_up, given.get("ties"), given.get("goal"))
    return game, game.sorted(cards)


def write_parameters(game: Game, set_up: Iterable[Card]) -> dict[str, Any]:
    if not game.edition.is_published:
        raise RuleError(f"OpenSpiel has only the editions {listed(EDITIONS, 'and')}")
    return {
        "players": game.players,
        "edition": next(name for name, edition in _EDITIONS.items() if edition == game.edition),
        "deck": "_".join(map(str, game.deck)),
        "face_up": game.face_up,
        "set_up": "_".join(map(_in_one_word, set_up)) or _ANY_SET_UP,
        **game.house_rules,
    }


def _deck(text: str, edition: Edition) -> tuple[int, ...]:
    try:
        return deck_in(re.sub(r"(?<=\D),", " ", _as_list(text, edition)), edition)
    except RecordError as error:
        raise RuleError(f"{error} (written here like 2_1_1_0_1_0_0_1 or Guard_2_King_1)") from None


def _set_up(text: str, edition: Edition) -> tuple[Card, ...]:
    try:
        return parse_cards(_as_list(text, edition), edition)
    except RecordError as error:
        raise RuleError(f"a set-up is like Guard_Priest_Handmaid: {error}") from None


def _as_list(text: str, edition: Edition) -> str:
    """`Guard,Dowager Queen`, of `Guard_DowagerQueen`."""
    names = {_in_one_word(row.card).lower(): str(row.card) for row in edition.table}
    return ",".join(names.get(word.lower(), word) for word in text.split("_"))


def _in_one_word(card: Card) -> str:
    return re.sub(r"\W", "", card)
