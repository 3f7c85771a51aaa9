"""Games and records that the coach's tests share. None depends on a table's own numbers."""

import random
from pathlib import Path

from loveletter.bots import built_in
from loveletter.evaluation.rounds import self_play
from loveletter.records import read_record, write_record
from loveletter.rules import Card, Game, Round
from loveletter.rules.moves import without
from tests.rules.play import GAMES

SAMPLES = Path(__file__).parent / "samples"
CLASSIC = Game()
SET_UP = (Card.GUARD, Card.PRIEST, Card.HANDMAID)
SMALL = Game(deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=0)
THREE = Game("2019", 3)
EDITION_GAMES = [game for game in GAMES if game == Game(game.edition, game.players)]
HEADER = "players: Ann, Bo\nface up: Guard, Priest, Handmaid\n"

SEEN_KING = (
    HEADER
    + """Ann holds Priest
Ann draws Guard
Ann plays Priest on Bo
Bo shows King
Bo plays Guard on Ann naming Baron
Ann draws Baron
"""
)
"""Ann knows Bo's King. Naming it wins, and the Baron loses."""

THROWN_AWAY = SEEN_KING + "Ann plays Baron on Bo\nAnn is out\n"


def dealt(game, *cards, tokens=None):
    """A round whose hands and first draws are these cards, in order."""
    cards = [*map(Card, cards)]
    return Round.stacked(game, [*cards, *without(game.all_cards, *cards)], tokens=tokens)


def view_of(text, player=None):
    return read_record(text).view(player)


def steps(game, count, policy=built_in.uniform, seed=0):
    """Each of `count` rounds, as it stands before each move and at its end."""
    rng, face_up = random.Random(seed), SET_UP if game == CLASSIC else ()
    for _ in range(count):
        yield list(self_play(policy, Round.shuffled(game, rng, face_up=face_up), rng))


def decisions(game, count, policy=built_in.uniform, seed=0):
    """The rounds in which someone is to move."""
    return [step for round in steps(game, count, policy, seed) for step in round[:-1]]


def records(rounds):
    return {f"game {n}": read_record(write_record(round)) for n, round in enumerate(rounds)}
