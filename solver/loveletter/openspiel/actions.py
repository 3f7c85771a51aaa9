"""Moves as OpenSpiel's action numbers."""

import functools
from itertools import product

from loveletter.rules import Card, Effect, Game, Move, Play, Return

_ONE_TARGET = (Effect.LOOK, Effect.COMPARE, Effect.REDRAW, Effect.TRADE)


class Actions:
    """Every move of an edition and table size: the plays, lowest card first, then the returns."""

    def __init__(self, game: Game) -> None:
        moves: list[Move] = [play for card in game.cards for play in _plays(game, card)]
        if Effect.EXCHANGE in game.effect.values():
            moves += [Return(cards) for n in (1, 2) for cards in product(game.cards, repeat=n)]
        self.moves = tuple(moves)
        self.numbers = {move: number for number, move in enumerate(moves)}


actions_of = functools.lru_cache(maxsize=64)(Actions)


def _plays(game: Game, card: Card) -> list[Play]:
    seats, effect = range(game.players), game.effect[card]
    plays = [] if effect is Effect.REDRAW else [Play(card)]
    if effect is Effect.GUESS:
        plays += [
            Play(card, seat, guess) for seat in seats for guess in game.cards if guess != card
        ]
    elif effect in _ONE_TARGET:
        plays += [Play(card, seat) for seat in seats]
    return plays
