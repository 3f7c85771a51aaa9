"""The exact engine: games for two with eight kinds of card. docs/method.md has the mathematics.

`solution` answers a view from the tables, in the terms that `views` gives it. `solving` makes the
tables, as `planning` says, and `files` stores one for each of the `set_ups`. `core` is compiled.
Other packages import from here alone, and nothing here is public.
"""

from loveletter.engines.exact.core.graph import Graph, copy_rows
from loveletter.engines.exact.core.leaks import (
    LAST_TURN,
    ON_SELF,
    OTHERWISE,
    OWN_KNOWN,
    RIVAL_KNOWN,
    RIVAL_PROTECTED,
    find_leaks,
)
from loveletter.engines.exact.core.moves import BUST, NOBODY, RIVAL, SELF
from loveletter.engines.exact.core.packing import NO_CARD, Array
from loveletter.engines.exact.core.positions import first_position, list_positions, locate
from loveletter.engines.exact.core.response import Bracket, Stop, bracket_of
from loveletter.engines.exact.core.rules import lane_cards, obstacle, rules_of
from loveletter.engines.exact.core.served import Outlook
from loveletter.engines.exact.core.strategy import policy_of
from loveletter.engines.exact.core.training import Played, one_node_each, untrained
from loveletter.engines.exact.files import (
    ExactTable,
    SetUpEntry,
    find_exact_table,
    mean_bracket,
    read_exact_table,
    set_up_entry,
)
from loveletter.engines.exact.set_ups import (
    ENGINE,
    SetUp,
    is_certified_exactly,
    select,
    set_ups_of,
    solved_game,
)
from loveletter.engines.exact.solution import (
    ExactSolution,
    endings_for,
    share_of,
    warm_up_queries,
    warm_up_search,
)
from loveletter.engines.exact.solving import Solved, SolveProgress, solve_to_target
from loveletter.engines.exact.views import fields_at, fields_of, history_of

__all__ = [
    "BUST",
    "ENGINE",
    "LAST_TURN",
    "NOBODY",
    "NO_CARD",
    "ON_SELF",
    "OTHERWISE",
    "OWN_KNOWN",
    "RIVAL",
    "RIVAL_KNOWN",
    "RIVAL_PROTECTED",
    "SELF",
    "Array",
    "Bracket",
    "ExactSolution",
    "ExactTable",
    "Graph",
    "Outlook",
    "Played",
    "SetUp",
    "SetUpEntry",
    "SolveProgress",
    "Solved",
    "Stop",
    "bracket_of",
    "copy_rows",
    "endings_for",
    "fields_at",
    "fields_of",
    "find_exact_table",
    "find_leaks",
    "first_position",
    "history_of",
    "is_certified_exactly",
    "lane_cards",
    "list_positions",
    "locate",
    "mean_bracket",
    "obstacle",
    "one_node_each",
    "policy_of",
    "read_exact_table",
    "rules_of",
    "select",
    "set_up_entry",
    "set_ups_of",
    "share_of",
    "solve_to_target",
    "solved_game",
    "untrained",
    "warm_up_queries",
    "warm_up_search",
]
