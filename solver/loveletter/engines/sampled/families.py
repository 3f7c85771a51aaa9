"""The games that share a network, and so a file: an edition at one table size, and its variants."""

import functools

from loveletter.rules import CLASSIC, Game, Ties

_OTHER_DECKS = {"2019": ((0, 5, 2, 2, 2, 2, 0, 1, 1, 1), (2, 3, 4))}  # with their table sizes
_MORE_TURNS = 4  # in training, for the game that a file is named for


def head_of(game: Game) -> Game:
    """The game under whose name this one's network is kept."""
    return _family_of(game.without_house_rules)[0]


def syllabus(game: Game) -> list[Game]:
    """The games that take turns in training: each rule for ties, and a head's variants."""
    head, *variants = _family_of(game)
    ties = [Game(game.edition, game.players, game.deck, game.face_up, each) for each in Ties]
    return [*[game] * _MORE_TURNS, *ties, *variants * (game == head)]


@functools.lru_cache(maxsize=256)
def _family_of(game: Game) -> tuple[Game, ...]:
    edition, players = game.edition, game.players
    other, sizes = _OTHER_DECKS.get(edition.name, (None, ()))
    decks = (None, other) if players in sizes and edition.is_published else (None,)
    # Classic's network is named for the game with no cards face up.
    set_ups = (0, None) if edition == CLASSIC else (None, 0)
    family = dict.fromkeys(Game(edition, players, deck, up) for deck in decks for up in set_ups)
    return tuple(family) if game in family else (game,)
