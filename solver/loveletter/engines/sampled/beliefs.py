"""What the rivals' choices say of their cards and their types, under a model of them."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter._cancelling import check_cancelled
from loveletter.engines.sampled.core.cards import KINDS, NONE, Numbers
from loveletter.engines.sampled.core.inference import OF_CARD, OF_MOVE, Inference, Sample
from loveletter.engines.sampled.core.lineup import Bot, Lineup, Player, line_up
from loveletter.engines.sampled.core.network import sharpened
from loveletter.engines.sampled.core.roles import FAMILIAR, role_of
from loveletter.kernels.rows import Floats
from loveletter.rules import Game, Seat, View

# --- Models of the rivals: which types of player each may be, and how closely they keep to type.

_LOOSER = 2 / 3  # a strong player's logits, as a share of the network's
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
    """A rival is of one type for a whole round. The `reader` keeps the ranges for later play."""

    def __init__(self, reader: Floats, *types: RivalType) -> None:
        self.types = types
        self.prior = np.array([each.prior for each in types]) / sum(each.prior for each in types)
        players = [each.player for each in types]
        # The careless player comes last, and is asked only once if it is also a type.
        players += [Bot.CARELESS] * (players[-1] is not Bot.CARELESS)
        self.lineup: Lineup = line_up(players, reader)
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


def people(network: Floats, game: Game) -> Model:
    """People guess and aim less predictably than any bot, so most of that is put down to whim."""
    roles = {role_of(game.action[card], game.trait[card]) for card in game.cards}
    more = 0.0 if roles <= FAMILIAR else _UNFAMILIAR_SLIP
    return Model(
        network,
        RivalType("a strong player", sharpened(network, _LOOSER), 0.37, slip=0.15 + more, whim=0.6),
        RivalType("a card counter", Bot.COUNTING, 0.2, slip=0.15 + more, whim=0.55),
        RivalType("a casual player", Bot.CASUAL, 0.38, slip=0.1 + more, whim=0.4),
        RivalType("a careless player", Bot.CARELESS, 0.05),
    )


def known(network: Floats, bot: Bot | None = None) -> Model:
    """Every rival is this bot, or else the network."""
    return Model(network, RivalType("the bot", network if bot is None else bot))


# --- Deals that fit a view, weighed by a model.

_PILOT = 250
_UNEVEN = 0.5  # the share of the pilot's deals that count in effect, below which it leans
_MOST_DEALS = 20_000  # about 60 MB
_LARGEST_BATCH = 1000
_MOST_LISTED = 2500
_DEALS_A_LESSON = 150
_MEMORY = 0.9  # of what one round shows of a type, how much still counts a round later
_OPEN_MIND = 0.05  # the share of the first prior that is always kept


class Reading(NamedTuple):
    """Deals that fit a view, weighted by the chance of all that the rivals have done."""

    states: NDArray[Any]
    weights: Numbers
    types: Numbers
    """By deal and seat, the chance of each type."""

    def beliefs(self, view: View) -> Numbers:
        """By seat and card.

        Cards that nobody has looked at or chosen by could as well lie in each other's places, so a
        hand among them has their mean. Before any rival has moved, that is exact.
        """
        shares, states = self.weights / self.weights.sum(), self.states

        def odds(cards: NDArray[Any]) -> Numbers:
            return np.array([np.bincount(place, shares, KINDS) for place in cards.T])

        beliefs = odds(states["hand"][:, : view.game.players])
        if seats := _untouched(view):
            first = states[0]
            slots = np.arange(first["top"], first["bottom"])
            deck = states["deck"][:, slots[first["deck_known_to"][slots] == NONE]]
            undealt = odds(np.column_stack([deck, states["face_down"]]))
            beliefs[seats] = np.concatenate([beliefs[seats], undealt]).mean(0)
        return beliefs

    def mean_types(self) -> Numbers:
        """By seat and type."""
        return np.asarray(np.average(self.types, 0, self.weights))


class Reader:
    """`priors` is by seat and type."""

    def __init__(self, view: View, model: Model, priors: Numbers, seed: int) -> None:
        self._model, self._priors = model, priors
        self._inference = Inference(view, model.lineup, seed, unread=view.seat)
        self._movers = self._inference.steps["seat"]

    @property
    def moves_played(self) -> int:
        return int(self._inference.work.moves)

    def read(self, count: int) -> Reading:
        check_cancelled()
        return self._weighed(self._inference.sample(count))

    def read_all(self) -> Reading | None:
        """`None` if the deals are too many to list."""
        sample = self._inference.every_deal(_MOST_LISTED)
        return None if sample is None else self._weighed(sample)

    def pilot(self) -> Reading:
        """A few deals, from which the dealer learns where to look if their weights are uneven."""
        sample = self._inference.sample(_PILOT)
        pilot = self._weighed(sample)
        if _effective_count(pilot.weights) >= _UNEVEN * len(pilot.weights):
            return pilot
        by_type = self._model.likelihoods(sample.chances)
        self._inference.lean(sample, (by_type * pilot.mean_types()[self._movers]).sum(-1))
        return self.read(_PILOT)

    def _weighed(self, sample: Sample) -> Reading:
        """A deal's weight has, for each rival, the sum over types of prior × likelihood."""
        by_step = self._model.likelihoods(sample.chances).astype(np.float64)
        types = np.tile(self._priors, (len(by_step), 1, 1))
        for step, seat in enumerate(self._movers):
            types[:, seat] *= by_step[:, step]
        by_seat = types.sum(-1)
        return Reading(sample.states, sample.weights * by_seat.prod(-1), types / by_seat[..., None])


def read_enough(
    readers: Sequence[Reader],
    deals: float,
    moves: float,
    may_go_on: Callable[[], bool] = lambda: True,
    each: Callable[[Callable[[Reader], Reading], Sequence[Reader]], Iterable[Reading]] = map,
) -> Reading:
    """In batches, until there are so many deals in effect, or so many moves have been played.

    2,000 deals make the beliefs good to about 1 pp. `each` may set the readers to work at once.
    """
    batches, count = [*each(Reader.pilot, readers)], _PILOT
    while (
        _effective_count(weights := np.concatenate([batch.weights for batch in batches])) < deals
        and len(weights) < _MOST_DEALS
        and sum(reader.moves_played for reader in readers) < moves
        and may_go_on()
    ):
        count = min(_LARGEST_BATCH, 2 * count)
        batches += each(functools.partial(Reader.read, count=count), readers)
    states, weights, types = zip(*batches, strict=True)
    # As bytes, since NumPy joins records field by field, which takes longer than dealing them.
    joined = np.concatenate([some.view(np.uint8) for some in states]).view(states[0].dtype)
    return Reading(joined, np.concatenate(weights), np.concatenate(types))


def _untouched(view: View) -> list[Seat]:
    """The rivals who have had no turn, and whom no card has chosen."""
    touched = {seat for turn in view.turns for seat in (turn.seat, *turn.play.targets)}
    touched |= {view.seat, *(seat for seat, _ in view.known_at_start)}
    return [seat for seat in view.board.survivors if seat not in touched]


def _effective_count(weights: Numbers) -> float:
    return float(weights.sum() ** 2 / (weights**2).sum())


def lesson_of(view: View, model: Model) -> Numbers:
    """By seat and type: the logarithm of how far an earlier round has moved its chance."""
    priors = np.tile(model.prior, (view.game.players, 1))
    found = Reader(view, model, priors, 0).read(_DEALS_A_LESSON).mean_types()
    return np.asarray(np.log(found / priors))


def priors_after(lessons: Sequence[Numbers], model: Model, players: int) -> Numbers:
    """By seat and type, from the lessons of earlier rounds, oldest first."""
    evidence = np.zeros((players, len(model.prior)))
    for lesson in lessons:
        evidence = _MEMORY * evidence + lesson
    chances = model.prior * np.exp(evidence - evidence.max(-1, keepdims=True))
    chances /= chances.sum(-1, keepdims=True)
    return np.asarray(chances + _OPEN_MIND * (model.prior - chances))


def is_off_path(view: View, network: Floats) -> bool:
    """Whether some move was made as the network would make it in none of a sample of deals."""
    chances = Inference(view, line_up([network]), 0).sample(_PILOT).chances
    return bool((chances[..., OF_MOVE].max(0) == 0).any())
