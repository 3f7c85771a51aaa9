"""The exact engine: games for two with eight kinds of card. docs/method.md has the mathematics.

`game` lists what can be public and the moves between; `graph` gives like histories one node;
`train` grows a graph and trains it; `codec` stores the result; `certify` finds its best response;
`query` reads it, and `resolving` improves on it at the table. Other packages import from here
alone, and nothing here is public.
"""

from loveletter.exact.certify.leaks import (
    LAST_TURN,
    ON_SELF,
    OTHERWISE,
    OWN_KNOWN,
    RIVAL_KNOWN,
    RIVAL_PROTECTED,
    find_leaks,
)
from loveletter.exact.certify.response import MOST_FOR_EXACT, Bracket, Stop, bracket_of
from loveletter.exact.codec.strategy_code import MAX_NODES, Encoded, MalformedError, decode, encode
from loveletter.exact.game.cards import (
    NO_CARD,
    Array,
    Deck,
)
from loveletter.exact.game.keys import first_key, unpack
from loveletter.exact.game.locating import GUESS, NOT_FOUND, Step, locate
from loveletter.exact.game.moves import BUST, NOBODY, RIVAL, SELF
from loveletter.exact.game.positions import Positions, first_position, list_positions
from loveletter.exact.game.rules import COMPARE, Rules, lane_cards, obstacle, rules_of
from loveletter.exact.graph.nodes import Graph, copy_rows
from loveletter.exact.graph.strategy import Strategy, policy_of
from loveletter.exact.query.answers import Answer, answer, likely_guesses
from loveletter.exact.query.outlook import DEAD_TIE, OTHERS_SECOND, STARTERS_SECOND, TOKENS, Outlook
from loveletter.exact.query.served import Served, outlook_of, serve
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
    "BUST",
    "BYTES_PER_NODE",
    "COMPARE",
    "DEAD_TIE",
    "GUESS",
    "LAST_TURN",
    "MAX_NODES",
    "MOST_FOR_EXACT",
    "NOBODY",
    "NOT_FOUND",
    "NO_CARD",
    "ON_SELF",
    "OTHERS_SECOND",
    "OTHERWISE",
    "OWN_KNOWN",
    "RIVAL",
    "RIVAL_KNOWN",
    "RIVAL_PROTECTED",
    "SELF",
    "STARTERS_SECOND",
    "TOKENS",
    "Answer",
    "Array",
    "Bracket",
    "Deck",
    "Encoded",
    "Graph",
    "MalformedError",
    "Outlook",
    "Played",
    "Positions",
    "Resolved",
    "Rules",
    "Searched",
    "Served",
    "Step",
    "Stop",
    "Strategy",
    "TooManyNodesError",
    "Trainer",
    "answer",
    "bracket_of",
    "copy_rows",
    "decode",
    "encode",
    "find_leaks",
    "first_key",
    "first_position",
    "lane_cards",
    "likely_guesses",
    "list_positions",
    "locate",
    "obstacle",
    "one_node_each",
    "outlook_of",
    "policy_of",
    "rounded",
    "rules_of",
    "search",
    "serve",
    "unpack",
    "untrained",
]
