"""The move to play, and what each of the others would cost."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    pass
import random
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

from loveletter.engines.analysis import (
    Analysis,
    Engine,
    MoveValue,
    Odds,
    Prospect,
    Reputations,
    Rivals,
    require_decision,
)
from loveletter.engines.solutions import Solutions, default_solutions
from loveletter.records import write_record
from loveletter.rules import Card, Move, View

# --- What a player should know before trusting a piece of advice.


def warnings_of(advice: "Advice", notes: Iterable[str] = ()) -> Iterator[str]:
    """Each is a sentence. `notes` are those of the record that the advice is about."""
    if advice.off_path and advice.rivals == "solver":
        yield "Someone has made a move that the solver never makes, so the beliefs are less sure."
    if advice.coarse:
        yield "This is a close or uncertain call."
    if any(move.standard_error_pp for move in advice.moves):
        yield "Figures are sampled; ± is one standard error."
    yield from (f"Note: {note}." for note in (*notes, *advice.notes))


# --- The move to play, and what each of the others would cost.

_ROUNDING_PP = 1e-4


class _AdvisedMove(NamedTuple):
    move: Move
    text: str
    probability: float
    """In the advised mix."""
    win: float
    """The player's expected share of the round, if they follow the table afterwards."""
    loss_pp: float
    """How far its value falls below that of the advised mix."""
    standard_error_pp: float | None
    """Of its value, where that is sampled."""


class AdvisedMove(_AdvisedMove):
    """It unpacks into six fields, as programs expect. The rest are attributes alone."""

    _prospect = Prospect()
    _gain_pp = 0.0  # its value less that of the mix

    @property
    def match_win(self) -> float | None:
        """The player's expected share of the match, if later rounds are between equals."""
        return self._prospect.match_win


@dataclass(frozen=True)
class Advice:
    recommended: AdvisedMove
    """Drawn from the mix. Always playing the likeliest move would forfeit the certificate."""
    moves: tuple[AdvisedMove, ...]
    """Every legal move: the likeliest first, and then the best."""
    beliefs: Mapping[str, Mapping[Card, float]]
    """By rival, then by each card that they can hold."""
    counting_odds: Mapping[str, Mapping[Card, float]]
    """The same, assuming nothing but the rules."""
    off_path: bool
    """Someone has made a move that the table never makes."""
    coarse: bool
    """The mix loses over 2 pp under these beliefs, so the position is a close or uncertain call."""
    engine: Engine
    table_digest: str
    notes: tuple[str, ...]
    rivals: Rivals = "solver"
    """Whom the beliefs and values assume."""
    searched: bool = False
    """The values chose the mix, which may then differ from the table's."""
    certified: bool = False
    """The table's certificate covers the mix."""
    cut_short: bool = False
    """Sampling stopped at the deadline, so the same question may get another answer."""


def advise(
    view: View,
    *,
    solutions: Solutions | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    rivals: str | None = None,
    search: bool | None = None,
    reputations: Reputations | None = None,
) -> Advice:
    """A view always gets the same figures, and with a `seed` the same move, unless `seconds` cuts
    sampling short.

    `rivals` is `people`, `solver`, `counting` or `uniform`: by default `solver` in a game with a
    certificate, and `people` in the rest. `search` lets the mix depart from the table, and is on
    by default unless the rivals are `solver` in a game with a certificate. `people` starts from
    any `reputations` that the rivals have.
    """
    require_decision(view)
    # The view is part of the seed, so that one seed does not tie a player's choices together.
    chance = random if seed is None else random.Random(f"{seed} {write_record(view)}")
    chance.getrandbits(62)  # The move is the seed's second draw, as programs have recorded.
    solution = (solutions or default_solutions()).for_game(view.game)
    analysis = solution.analyse(
        view, seconds=seconds, rivals=rivals, search=search, reputations=reputations
    )
    return advice_from(analysis, view, chance.random())


def advice_from(analysis: Analysis, view: View, draw: float) -> Advice:
    """`draw`, from 0 to 1, picks the move to recommend."""
    mix, names = analysis.value_pp, view.names
    rows = zip(analysis.moves, analysis.prospects or repeat(Prospect()), strict=False)
    moves = []
    for (move, share, win, value, error), prospect in sorted(rows, key=_rank):
        loss = mix - value if mix - value > _ROUNDING_PP else 0.0
        advised = AdvisedMove(move, move.text(names), share, win, loss, error)
        advised._prospect, advised._gain_pp = prospect, value - mix
        moves.append(advised)
    assumed = view.snapshot.assumptions(view.game, names, view.starter) if view.snapshot else ()
    return Advice(
        _drawn(moves, draw),
        tuple(moves),
        _by_name(analysis.beliefs, view),
        _by_name(analysis.counting_odds, view),
        analysis.off_path,
        analysis.coarse,
        analysis.engine,
        analysis.table_digest,
        assumed + analysis.notes,
        analysis.rivals,
        analysis.searched,
        analysis.certified and not view.snapshot,
        analysis.cut_short,
    )


def _rank(row: tuple[MoveValue, Prospect]) -> tuple[float, float]:
    return -row[0].probability, -row[0].value_pp


def _drawn(moves: list[AdvisedMove], draw: float) -> AdvisedMove:
    for move in moves:
        draw -= move.probability
        if draw < 0:
            return move
    return moves[0]


def _by_name(odds: Odds, view: View) -> dict[str, Mapping[Card, float]]:
    return {view.names[seat]: chances for seat, chances in odds.items()}
