"""The move to play, and what each of the others would cost."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from loveletter.policies.analysis import Analysis, Engine, Odds, require_decision
from loveletter.policies.solutions import Solutions, default_solutions
from loveletter.records import write_record
from loveletter.rules import Card, Move, View


class AdvisedMove(NamedTuple):
    move: Move
    text: str
    probability: float
    """With which the solution makes it."""
    win: float
    """The player's expected share of the round, if everyone follows the solution afterwards."""
    loss_pp: float
    """How far its value falls below that of the solution's own mix."""
    standard_error_pp: float | None
    """Of its value, where that is sampled."""


@dataclass(frozen=True)
class Advice:
    recommended: AdvisedMove
    """Drawn from the mix. Always playing the likeliest move would forfeit the certificate."""
    moves: tuple[AdvisedMove, ...]
    """Every legal move: the likeliest first, and then the best."""
    beliefs: Mapping[str, Mapping[Card, float]]
    """By rival, then by each card that they can hold. Rivals follow the solution, with slips."""
    counting_odds: Mapping[str, Mapping[Card, float]]
    """The same, assuming nothing but the rules."""
    off_path: bool
    """Someone has made a move that the solution never makes."""
    coarse: bool
    """The mix loses over 2 pp under these beliefs, so the position is a close or uncertain call."""
    engine: Engine
    table_digest: str
    notes: tuple[str, ...]


def advise(
    view: View,
    *,
    solutions: Solutions | None = None,
    seed: int | None = None,
    seconds: float | None = None,
) -> Advice:
    """With a `seed`, the same view always gets the same move. `seconds` limits sampling."""
    require_decision(view)
    # The view is part of the seed, so that one seed does not tie a player's choices together.
    chance = random if seed is None else random.Random(f"{seed} {write_record(view)}")
    solution = (solutions or default_solutions()).for_game(view.game)
    analysis = solution.analyse(view, seed=chance.getrandbits(62), seconds=seconds)
    return advice_from(analysis, view, chance.random())


def advice_from(analysis: Analysis, view: View, draw: float) -> Advice:
    """`draw`, from 0 to 1, picks the move to recommend."""
    mix, names = analysis.value_pp, view.names
    moves = tuple(
        AdvisedMove(move, move.text(names), probability, win, _loss(mix - value), error)
        for move, probability, win, value, error in sorted(
            analysis.moves, key=lambda each: (-each.probability, -each.value_pp)
        )
    )
    return Advice(
        _drawn(moves, draw),
        moves,
        _by_name(analysis.beliefs, view),
        _by_name(analysis.counting_odds, view),
        analysis.off_path,
        analysis.coarse,
        analysis.engine,
        analysis.table_digest,
        analysis.notes,
    )


def _loss(shortfall_pp: float) -> float:
    """Below a ten-thousandth of a point, a difference is rounding."""
    return shortfall_pp if shortfall_pp > 1e-4 else 0.0


def _drawn(moves: tuple[AdvisedMove, ...], draw: float) -> AdvisedMove:
    for move in moves:
        draw -= move.probability
        if draw < 0:
            return move
    return moves[0]


def _by_name(odds: Odds, view: View) -> dict[str, Mapping[Card, float]]:
    return {view.names[seat]: chances for seat, chances in odds.items()}
