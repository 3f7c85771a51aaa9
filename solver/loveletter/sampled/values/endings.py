"""How a round ends for the viewer, as one number in kernels and as arrays outside them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter.kernels.compact import inline
from loveletter.sampled.beliefs.models import Numbers
from loveletter.sampled.game.cards import SEATS, Ints
from loveletter.sampled.game.state import State

_TOKEN_BITS = 6
_OUT_SOON = SEATS
_TOKENS = _OUT_SOON + 1


class Endings(NamedTuple):
    won: NDArray[np.bool_]
    """By ending and seat."""
    tokens: Ints
    """By ending and seat: all that the round has paid."""
    is_out_soon: NDArray[np.bool_]
    """Whether the viewer was knocked out before their next turn."""

    @staticmethod
    def of(codes: Ints, players: int) -> "Endings":
        seats, column = np.arange(players), codes[:, None]
        tokens = column >> (_TOKENS + _TOKEN_BITS * seats) & (1 << _TOKEN_BITS) - 1
        return Endings(column >> seats & 1 == 1, tokens, codes >> _OUT_SOON & 1 == 1)


Worth = Callable[[Endings], Numbers]
"""By measure and ending. The first measure is the one to play for."""


@inline
def ending_of(state: State, out_soon: bool) -> int:
    code = state.winners | out_soon << _OUT_SOON
    for seat in range(state.rules.players):
        code |= state.tokens[seat] << (_TOKENS + _TOKEN_BITS * seat)
    return code
