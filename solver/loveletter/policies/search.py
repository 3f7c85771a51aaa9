"""The mix to advise, from the moves' values: the best, unless the table's own is nearly as good."""

import numpy as np

from loveletter.policies.deductions import is_fatal
from loveletter.policies.stakes import BONUS, WIN, score_matters
from loveletter.rules import Move, View
from loveletter.sampled import Numbers, Valuation

# The values rest on a model of the rivals, and the table does not. So a move that it never makes
# must beat one that it always makes by _ANCHOR × ln(1 + 1 / _UNHEARD_OF), which is just under 2 pp.
_ANCHOR, _UNHEARD_OF = 0.005, 0.02
_SURE_ANCHOR = 0.25  # the share of that which is left where nothing is sampled
_WIDEST_TIE = 0.01
_ROUNDING = 1e-7
_FOR_THE_MATCH = 0.02  # a round is given up only if that gains so much in the match


def anchors(view: View, table: dict[Move, float]) -> Numbers:
    """By legal move, what is added to its value in choosing among them."""
    shares = np.array([table.get(move, 0.0) for move in view.legal_moves])
    return np.asarray(_ANCHOR * np.log(shares + _UNHEARD_OF))


def penalties(view: View) -> Numbers:
    """By legal move, what is taken off for going out of the round for certain."""
    return np.array([_price_of_giving_up(view) * is_fatal(view, m) for m in view.legal_moves])


def searched_mix(view: View, table: dict[Move, float], found: Valuation) -> dict[Move, float]:
    """The best move, and those that cannot be told from it, in the table's proportions."""
    is_hopeless = found.first_means[WIN] + found.first_means[BONUS] == 0
    values = found.first_means[0] - penalties(view) - _price_of_giving_up(view) * is_hopeless
    anchor = anchors(view, table) * (1 if found.errors.any() else _SURE_ANCHOR)
    best = int((values + anchor).argmax())
    is_equal = values >= values[best] - np.clip(found.gap_errors, _ROUNDING, _WIDEST_TIE)
    equals = [move for move, equal in zip(view.legal_moves, is_equal, strict=True) if equal]
    mix = {move: table[move] for move in equals if move in table} or dict.fromkeys(equals, 1.0)
    return {move: share / sum(mix.values()) for move, share in mix.items()}


def _price_of_giving_up(view: View) -> float:
    return _FOR_THE_MATCH if score_matters(view) else 10.0
