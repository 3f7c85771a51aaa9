"""The exact engine: two-player classic, on arrays. docs/method.md explains the mathematics.

`game` lists what can be public and the moves between; `graph` gives like histories one node;
`train` grows a graph and trains it; `codec` stores the result; `certify` finds its best response;
`query` reads it, and `resolving` improves on it at the table. Other packages import from here
alone, and nothing here is public.
"""

from loveletter.exact.certify.leaks import (
    LAST_TURN,
    OTHERWISE,
    OWN_KNOWN,
    PRINCE_ON_SELF,
    RIVAL_KNOWN,
    RIVAL_PROTECTED,
    find_leaks,
)
from loveletter.exact.certify.response import Bracket, Stop, bracket_of
from loveletter.exact.codec.strategy_code import MAX_NODES, Encoded, MalformedError, decode, encode
from loveletter.exact.game.cards import (
    BARON,
    GUARD,
    MAX_UNSEEN,
    NO_CARD,
    PRINCE,
    PRINCESS,
    Array,
    Deck,
)
from loveletter.exact.game.keys import unpack
from loveletter.exact.game.locating import GUESS, NOT_FOUND, Step, locate
from loveletter.exact.game.moves import NOBODY, RIVAL, SELF
from loveletter.exact.game.positions import Positions, first_position, list_positions
from loveletter.exact.graph.nodes import Graph, copy_rows
from loveletter.exact.graph.strategy import Strategy, policy_of
from loveletter.exact.query.answers import Answer, answer, likely_guesses
from loveletter.exact.query.values import Values, evaluate, memory_of
from loveletter.exact.resolving.nesting import Searched, search
from loveletter.exact.resolving.subgame import Resolved
from loveletter.exact.train.refine import TooManyNodesError
from loveletter.exact.train.selfplay import Played
from loveletter.exact.train.stages import (
    BYTES_PER_NODE,
    Trainer,
    one_node_each,
    rounded,
    untrained,
)

__all__ = [
    "BARON",
    "BYTES_PER_NODE",
    "GUARD",
    "GUESS",
    "LAST_TURN",
    "MAX_NODES",
    "MAX_UNSEEN",
    "NOBODY",
    "NOT_FOUND",
    "NO_CARD",
    "OTHERWISE",
    "OWN_KNOWN",
    "PRINCE",
    "PRINCESS",
    "PRINCE_ON_SELF",
    "RIVAL",
    "RIVAL_KNOWN",
    "RIVAL_PROTECTED",
    "SELF",
    "Answer",
    "Array",
    "Bracket",
    "Deck",
    "Encoded",
    "Graph",
    "MalformedError",
    "Played",
    "Positions",
    "Resolved",
    "Searched",
    "Step",
    "Stop",
    "Strategy",
    "TooManyNodesError",
    "Trainer",
    "Values",
    "answer",
    "bracket_of",
    "copy_rows",
    "decode",
    "encode",
    "evaluate",
    "find_leaks",
    "first_position",
    "likely_guesses",
    "list_positions",
    "locate",
    "memory_of",
    "one_node_each",
    "policy_of",
    "rounded",
    "search",
    "unpack",
    "untrained",
]
