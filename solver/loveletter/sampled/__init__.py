"""The sampled engine: a simulator, a policy trained on sampled regrets, beliefs and rollouts.

`game` is the simulator and `players` choose its moves; `play` plays rounds out; `beliefs` deals
the hidden cards, `values` weighs each move in those deals, and `train` trains the network.
Other packages import from here alone, and nothing here is public.

Cards are numbered as their edition lists them, and seats from 0. Kernels never allocate: their
callers hand them structs to work in.
"""

from loveletter.sampled.beliefs.inference import Inference
from loveletter.sampled.beliefs.models import Model, Numbers, known, people
from loveletter.sampled.beliefs.posterior import is_off_path, lesson_of, priors_after
from loveletter.sampled.game.cards import SEATS, Ints
from loveletter.sampled.play.playout import play_rounds
from loveletter.sampled.play.positions import count_cards_at
from loveletter.sampled.play.shadow import Shadow
from loveletter.sampled.players.layout import NETWORK, Layout, Shapes
from loveletter.sampled.players.lineup import Bot, Lineup, Player, line_up
from loveletter.sampled.players.network import bluffs
from loveletter.sampled.train.critic import CRITIC
from loveletter.sampled.train.imitation import Examples
from loveletter.sampled.train.learning import Learner, moments_in, practise, rounds_per_step
from loveletter.sampled.values.deviations import SLIP, Deals, Rollouts, Search
from loveletter.sampled.values.endings import Endings
from loveletter.sampled.values.valuation import Question, Valuation, value_moves

__all__ = [
    "CRITIC",
    "NETWORK",
    "SEATS",
    "SLIP",
    "Bot",
    "Deals",
    "Endings",
    "Examples",
    "Inference",
    "Ints",
    "Layout",
    "Learner",
    "Lineup",
    "Model",
    "Numbers",
    "Player",
    "Question",
    "Rollouts",
    "Search",
    "Shadow",
    "Shapes",
    "Valuation",
    "bluffs",
    "count_cards_at",
    "is_off_path",
    "known",
    "lesson_of",
    "line_up",
    "moments_in",
    "people",
    "play_rounds",
    "practise",
    "priors_after",
    "rounds_per_step",
    "value_moves",
]
