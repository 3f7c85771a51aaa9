"""The move to play, and what each of the others would cost."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from loveletter.engines.analysis import (
    Analysis,
    Engine,
    MoveValue,
    Odds,
    RankedBy,
    Reputations,
    Rivals,
    require_decision,
)
from loveletter.engines.solutions import Solutions, default_solutions
from loveletter.rules import Card, Move, Play, Ties, View

MIXED_IN = 0.05
"""The advice really makes a move if it does so this often. Less may be a trace of training."""
CLOSE_PP = 2.0
"""A move that loses less than this will do."""

_ROUNDING_PP = 1e-4
_STEPS = 100  # in which progress is told


@dataclass(frozen=True)
class AdvisedMove:
    """A legal move. Its figures take the player to follow the table afterwards."""

    move: Move
    text: str
    probability: float
    """In the advised mix."""
    win: float
    """The player's expected share of the round."""
    loss_pp: float
    """The value of the advised mix less its own. Never negative."""
    standard_error_pp: float | None
    """Of its value, where that is sampled."""
    value_pp: float = 0.0
    """What moves are ranked by. Winning the round is worth 100, and losing it 0."""
    loss_error_pp: float | None = None
    """The standard error of its loss. Moves meet the same luck, so it is often the smaller."""
    match_win: float | None = None
    """The player's expected share of the match, if later rounds are between equals."""
    card_tokens: float | None = None
    """The tokens that the player can still expect from cards, in a game where those earn any."""
    rivals_card_tokens: float | None = None
    """The same of all their rivals together."""
    out_soon: float | None = None
    """The chance of being knocked out before the player's next turn, where values are sampled."""

    @property
    def is_within_noise(self) -> bool:
        """Whether the luck of the sample could account for its loss."""
        return self.loss_pp <= 2 * (self.loss_error_pp or 0)

    @property
    def will_do(self) -> bool:
        """It loses little, or no more than the standard error of its loss."""
        return self.loss_pp < max(CLOSE_PP, self.loss_error_pp or 0)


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
    ranked_by: RankedBy = "round"
    """What the moves' `value_pp` counts."""
    ranking: str = ""
    """That in a sentence, with its scale."""
    effort: float = 1.0
    """That of the figures. It is more than was asked for if they come from the book."""

    @property
    def value_pp(self) -> float:
        """Of the mix."""
        return sum(move.probability * move.value_pp for move in self.moves)

    @property
    def equals(self) -> list[AdvisedMove]:
        """The moves of the mix that the figures cannot fault, likeliest first."""
        return [move for move in self.moves if move.probability and move.will_do]

    @property
    def toss_up(self) -> bool:
        """The mix spreads over several moves, and any of them will do."""
        return sum(move.probability for move in self.equals[1:]) >= MIXED_IN


def advise(
    view: View,
    *,
    solutions: Solutions | None = None,
    seed: int | None = None,
    seconds: float | None = None,
    rivals: str | None = None,
    search: bool | None = None,
    reputations: Reputations | None = None,
    effort: float = 1.0,
    progress: Callable[[int, int], None] | None = None,
) -> Advice:
    """A position always gets the same figures, and with a `seed` the same move, unless `seconds`
    cuts sampling short.

    `rivals` is `people`, `solver`, `counting` or `uniform`: by default `solver` in a game with a
    certificate, and `people` in the rest. `search` lets the mix depart from the table, and is on
    by default unless the rivals are `solver` in a game with a certificate. `people` starts from
    any `reputations` that the rivals have.

    `effort` scales the work of sampling, and above 1 that is shared among the cores. `progress` is
    given the steps done and their number, and may raise to cancel.
    """
    require_decision(view)
    solution = (solutions or default_solutions()).for_game(view.game)
    analysis = solution.analyse(
        view,
        seconds=seconds,
        rivals=rivals,
        search=search,
        reputations=reputations,
        effort=effort,
        progress=progress and (lambda share: progress(int(share * (_STEPS - 1)), _STEPS)),
    )
    if progress:
        progress(_STEPS, _STEPS)
    return advice_from(analysis, view, _draw(seed, view))


def advice_from(analysis: Analysis, view: View, draw: float) -> Advice:
    """`draw`, from 0 to 1, picks the move to recommend."""
    mix, lost, names = analysis.value_pp, _lost_pp(analysis, view), view.names
    mix_error = sum(each.probability * _gap_error(each) for each in analysis.moves)

    def advised(it: MoveValue) -> AdvisedMove:
        loss, own = mix - it.value_pp, it.probability * _gap_error(it)
        error = math.hypot(_gap_error(it) - own, mix_error - own)
        return AdvisedMove(
            it.move,
            it.move.text(names),
            it.probability,
            it.win,
            loss if loss > _ROUNDING_PP else 0.0,
            it.standard_error_pp,
            it.value_pp - lost,
            None if it.standard_error_pp is None else error,
            it.match_win,
            it.card_tokens,
            it.rivals_card_tokens,
            it.out_soon,
        )

    def rank(it: MoveValue) -> tuple[float, float, list[int]]:
        return -it.probability, -it.value_pp, _aim(view, it.move)

    moves = tuple(map(advised, sorted(analysis.moves, key=rank)))
    assumed = view.snapshot.assumptions(view.game, names, view.starter) if view.snapshot else ()
    return Advice(
        _drawn(moves, draw),
        moves,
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
        analysis.ranked_by,
        _ranking(analysis, view),
        analysis.effort,
    )


def warnings_of(advice: Advice, notes: Iterable[str] = ()) -> Iterator[str]:
    """What to know before trusting the advice, in sentences. `notes` are those of its record."""
    if advice.off_path and advice.rivals == "solver":
        yield "Someone has made a move that the solver never makes, so the beliefs are less sure."
    if advice.coarse:
        yield "This is a close or uncertain call."
    if any(move.standard_error_pp for move in advice.moves):
        effort = "" if advice.effort == 1 else f", at {advice.effort:g} times the usual effort"
        yield f"Figures are sampled{effort}; ± is one standard error."
    yield from (f"Note: {note}." for note in (*notes, *advice.notes))


def _draw(seed: int | None, view: View) -> float:
    """The position is part of the seed, so that one seed does not tie a player's choices together.

    Names and seats are not, so that equal positions get the same move.
    """
    if seed is None:
        return random.random()
    score = view.tokens[view.seat :] + view.tokens[: view.seat]
    cards = [*view.face_up, *view.hand, *(turn.play.card for turn in view.turns)]
    return random.Random(f"{seed} {score} {len(view.hand)} {' '.join(cards)}").random()


def _aim(view: View, move: Move) -> list[int]:
    """Whom a move chooses, counted from its player."""
    if not isinstance(move, Play) or move.target is None:
        return []
    if move.second is None:
        return [(move.target - view.seat) % view.game.players]
    seats = sorted((seat - view.seat) % view.game.players for seat in move.targets)
    return seats if move.look is None else [*seats, (move.look - view.seat) % view.game.players]


def _gap_error(move: MoveValue) -> float:
    return (move.standard_error_pp if move.gap_error_pp is None else move.gap_error_pp) or 0.0


def _lost_pp(analysis: Analysis, view: View) -> float:
    """What an engine, for which an even share is 0, makes of losing with no more tokens paid."""
    earners = [token.seat for token in view.awards] if analysis.ranked_by == "tokens" else []
    return 100 * (earners.count(view.seat) - (len(earners) + 1) / view.game.players)


def _ranking(analysis: Analysis, view: View) -> str:
    if analysis.match_range:
        lost, won = analysis.match_range
        words = (
            f"the match: a value of 100 is the {won:.1%} chance of it that winning this round "
            f"gives you, and 0 is the {lost:.1%} that losing it leaves"
        )
    elif analysis.ranked_by == "tokens":
        words = "tokens gained on the rivals: a value of 100 is winning the round, and 0 losing it"
    else:
        words = "the chance of winning the round"
    sharing = " A shared round counts as part of a win." if view.game.ties is Ties.ALL else ""
    return f"Moves are ranked by {words}.{sharing}"


def _drawn(moves: tuple[AdvisedMove, ...], draw: float) -> AdvisedMove:
    for move in moves:
        draw -= move.probability
        if draw < 0:
            return move
    return moves[0]


def _by_name(odds: Odds, view: View) -> dict[str, Mapping[Card, float]]:
    return {view.names[seat]: chances for seat, chances in odds.items()}
