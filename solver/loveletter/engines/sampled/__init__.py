"""The sampled engine: a simulator, a network trained on sampled regrets, beliefs and rollouts.

`solution` answers a view from a table, by `analysing` it against a model of the rivals. `training`
makes a table, and `files` stores it. `core` is compiled. Other packages import from here alone,
and nothing here is public.
"""

from loveletter.engines.sampled.analysing import CLEAR_TYPE, counting_odds, known_in_deck
from loveletter.engines.sampled.core.cards import Ints
from loveletter.engines.sampled.core.deviations import SLIP, Deals, Rollouts, Search
from loveletter.engines.sampled.core.imitation import Examples
from loveletter.engines.sampled.core.learning import Learner, practise
from loveletter.engines.sampled.core.lineup import Bot, Player
from loveletter.engines.sampled.core.playout import Shadow, count_cards_at, play_rounds
from loveletter.engines.sampled.files import (
    SampledTable,
    find_sampled_table,
    has_sampled_table,
    network_file,
    read_sampled_table,
    training_of,
)
from loveletter.engines.sampled.onlooker import Holding, in_public, sampled_holdings
from loveletter.engines.sampled.solution import (
    CompiledPolicy,
    SampledSolution,
    house_rule_notes,
    stand_in,
    warm_up_sampling,
)
from loveletter.engines.sampled.training import TrainingProgress, train
from loveletter.engines.sampled.tryouts import Tryouts

__all__ = [
    "CLEAR_TYPE",
    "SLIP",
    "Bot",
    "CompiledPolicy",
    "Deals",
    "Examples",
    "Holding",
    "Ints",
    "Learner",
    "Player",
    "Rollouts",
    "SampledSolution",
    "SampledTable",
    "Search",
    "Shadow",
    "TrainingProgress",
    "Tryouts",
    "count_cards_at",
    "counting_odds",
    "find_sampled_table",
    "has_sampled_table",
    "house_rule_notes",
    "in_public",
    "known_in_deck",
    "network_file",
    "play_rounds",
    "practise",
    "read_sampled_table",
    "sampled_holdings",
    "stand_in",
    "train",
    "training_of",
    "warm_up_sampling",
]
