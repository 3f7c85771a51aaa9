"""Seeded random play, for the tests of rules, records and the OpenSpiel game."""

import random

from loveletter.rules import EDITIONS, Card, Game, Play, Round, RoundLog
from loveletter.rules.steps import Fatal


def _sizes(edition):
    """Every table size, or the ends and the middle of a long range."""
    sizes = list(edition.tokens_to_win)
    return (
        sizes
        if edition.name in ("classic", "2019")
        else sizes[:: len(sizes) // 2 + (len(sizes) < 4)]
    )


GAMES = [
    *(Game(edition, players) for edition in EDITIONS.values() for players in _sizes(edition)),
    Game("classic", 2, face_up=0),
    Game("classic", 2, (2, 1, 1, 0, 1, 0, 0, 1), 1),
    Game("2019", 3, (1, 1, 1, 3, 0, 2, 3, 1, 1, 0)),
]


def label(game):
    return f"{game.edition.name}-{game.players}p-{sum(game.deck)}cards-{game.face_up}up"


def played(game, *steps, tokens=None):
    """The round after these cards are dealt and these moves are made."""
    round = Round.undealt(game, tokens=tokens)
    for step in steps:
        round = round.deal(step) if isinstance(step, Card) else round.apply(step)
    return round


def positions(round, rng):
    """`round` and each later position of it. The Princess is seldom played, so rounds last."""
    yield round
    while not round.is_over:
        move = rng.choice(round.legal_moves)
        if isinstance(move, Play) and round.game.trait[move.card] == Fatal() and rng.random() < 0.8:
            continue
        round = round.apply(move)
        yield round


def random_rounds(game, count):
    """The positions of each of `count` rounds."""
    for seed in range(count):
        rng = random.Random(seed)
        round = Round.shuffled(game, rng, starter=rng.randrange(game.players))
        yield list(positions(round, rng))


def empty_log(source):
    """The log that a round or a view starts from."""
    return RoundLog(
        source.game,
        source.names,
        face_up=source.face_up,
        tokens=source.tokens,
        starter=source.starter,
        snapshot=source.snapshot,
    )
