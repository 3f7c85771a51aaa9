"""Models of the rivals: which types of player each may be, and how closely they keep to type."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter.kernels.rows import Floats
from loveletter.rules import Game
from loveletter.sampled.beliefs.likelihoods import OF_CARD, OF_MOVE
from loveletter.sampled.game.roles import FAMILIAR, role_of
from loveletter.sampled.players.lineup import Bot, Lineup, Player, line_up
from loveletter.sampled.players.network import sharpened

Numbers = NDArray[np.float64]

_LOOSER = 2 / 3  # a strong player's logits, as a share of the table's
_UNFAMILIAR_SLIP = 0.3  # is added where people's habits with some of the cards are anyone's guess


class RivalType(NamedTuple):
    name: str
    player: Player
    prior: float = 1.0
    slip: float = 0.01
    """The share of cards that are taken to be chosen carelessly, in reading what a rival holds."""
    whim: float = 0.01
    """The same for targets and guesses."""


class Model:
    """A rival is of one type for a whole round."""

    def __init__(self, *types: RivalType) -> None:
        self.types = types
        self.prior = np.array([each.prior for each in types]) / sum(each.prior for each in types)
        players = [each.player for each in types]
        # The careless player comes last, and is asked only once if it is also a type.
        self.lineup: Lineup = line_up(players + [Bot.CARELESS] * (players[-1] is not Bot.CARELESS))
        self._slip = np.array([each.slip for each in types], np.float32)
        self._whim = np.array([each.whim for each in types], np.float32)

    def likelihoods(self, chances: Floats) -> Floats:
        """By deal, step and type, from the `chances` that `lineup` gives."""
        card, move = chances[..., OF_CARD], chances[..., OF_MOVE]
        careless = move[..., -1:] / card[..., -1:]
        way = np.where(card > 1e-4, move / np.maximum(card, 1e-4), careless)
        count = len(self.types)
        of_card = card[..., :count] + self._slip * (card[..., -1:] - card[..., :count])
        of_way = way[..., :count] + self._whim * (careless - way[..., :count])
        return np.asarray(of_card * of_way)


def people(table: Floats, game: Game) -> Model:
    """People guess and aim less predictably than any bot, so most of that is put down to whim."""
    roles = {role_of(game.action[card], game.trait[card]) for card in game.cards}
    more = 0.0 if roles <= FAMILIAR else _UNFAMILIAR_SLIP
    return Model(
        RivalType("a strong player", sharpened(table, _LOOSER), 0.37, slip=0.15 + more, whim=0.6),
        RivalType("a card counter", Bot.COUNTING, 0.2, slip=0.15 + more, whim=0.55),
        RivalType("a casual player", Bot.CASUAL, 0.38, slip=0.1 + more, whim=0.4),
        RivalType("a careless player", Bot.CARELESS, 0.05),
    )


def known(player: Player) -> Model:
    return Model(RivalType("the bot", player))
