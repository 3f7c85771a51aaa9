"""Moves as OpenSpiel's action numbers."""

import functools
from collections.abc import Iterator
from itertools import combinations, product

from loveletter.rules import Card, Game, Move, Play, Return
from loveletter.rules.moves import ANSWERS, plays_at
from loveletter.rules.steps import Exchange, Guess


class Actions:
    """Every move of an edition and table size: the plays, lowest card first, then the rest.

    Last are the guesses that are wasted on a protected player, and so name nothing.
    """

    def __init__(self, game: Game) -> None:
        moves: list[Move] = [play for card in game.cards for play in _plays(game, card)]
        if any(action.has(Exchange) for action in game.action.values()):
            moves += [Return(cards) for n in (1, 2) for cards in product(game.cards, repeat=n)]
        if game.has_answers:
            moves += ANSWERS
        if game.edition.may_choose_protected and game.players > 2:
            guessers = (card for card in game.cards if game.action[card].has(Guess))
            moves += [Play(card, seat) for card in guessers for seat in range(game.players)]
        self.moves = tuple(moves)
        self.numbers = {move: number for number, move in enumerate(moves)}


actions_of = functools.lru_cache(maxsize=64)(Actions)


def _plays(game: Game, card: Card) -> Iterator[Play]:
    seats, aim = range(game.players), game.action[card].aim
    if not (aim and aim.includes_me and 1 in aim.sizes):  # Such a card always has a target.
        yield Play(card)
    for size in aim.sizes if aim else ():
        for chosen in combinations(seats, size):
            # A player who is one of a pair has no look to choose, so each mover is tried.
            movers = (*chosen, *seats)
            yield from dict.fromkeys(p for me in movers for p in plays_at(game, me, card, chosen))
