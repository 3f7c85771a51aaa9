"""The few maxims that matter most in a game, in order, with what it costs to break each.

Rounds are played, and every move at every decision is valued. Maxims are then added one by one,
each at the place in the list where it gains most.
"""

import functools
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import msgspec
import numpy as np
from numpy.typing import NDArray

from loveletter._cancelling import check_cancelled
from loveletter.coach.crib.maxims import LAST_TURN, OTHERWISE, Glance, Maxim, maxims_of
from loveletter.coach.play.rulebook import caveat, title_of
from loveletter.engines.analysis import Solution, require_decision
from loveletter.engines.sampled import SampledSolution, Tryouts
from loveletter.engines.solutions import Solutions, default_solutions
from loveletter.engines.store import game_options
from loveletter.errors import LoveLetterError
from loveletter.evaluation.rounds import deals, self_play
from loveletter.rules import Game, Move, Round, View

BUNDLED = Path(__file__).with_name("sheets.json")
"""Written by `python -m benchmarks.crib make`: a `Measured` for each edition and table size."""

_MOST_LINES = 11  # besides any essential topics that have not earned a place among them
_HAIR = 0.25  # of a standard error
_SURE = 3  # standard errors by which a maxim must gain to be taken

_Numbers = NDArray[np.float64]


class NoSheetError(LoveLetterError):
    """The game has no bundled sheet. The message gives the command that works one out."""


class Priced(NamedTuple):
    topic: str
    variant: str
    cost_pp: float
    """Of breaking this line once and following the others, where that changes the move."""
    standard_error_pp: float
    per_round: float
    """How often that is, for each player."""

    @property
    def is_clear(self) -> bool:
        return self.cost_pp > 2 * self.standard_error_pp


class Measured(NamedTuple):
    rounds: int
    is_against_the_solver: bool
    lines: tuple[Priced, ...]


class Rule(NamedTuple):
    """A `Priced` maxim as it is read."""

    text: str
    cost_pp: float
    standard_error_pp: float
    per_round: float
    cost: str
    """Those three figures in words."""


@dataclass(frozen=True)
class CribSheet:
    """It is also a bot that knows nothing else, and leaves to chance what the sheet leaves open."""

    game: Game
    measured: Measured

    @property
    def title(self) -> str:
        return title_of(self.game)

    @property
    def rules(self) -> tuple[Rule, ...]:
        """Where two disagree, the earlier one decides."""
        lines = zip(self._maxims, self.measured.lines, strict=True)
        return tuple(Rule(maxim.text, *line[2:], _in_words(line)) for maxim, line in lines)

    @property
    def notes(self) -> tuple[str, ...]:
        whom = "among casual, card-counting and expert bots"
        whom = "of the solver against itself" if self.measured.is_against_the_solver else whom
        return (
            *filter(None, [caveat(self.game)]),
            "Read from the top: where two rules disagree, the earlier one decides.",
            *[LAST_TURN] * any("last turn" in maxim.text for maxim in self._maxims),
            "A cost is for breaking the rule once. 100 points are a token, or a round won.",
            f"Costs are from {self.measured.rounds:,} rounds {whom}, at no score. "
            "± is one standard error.",
        )

    def html(self) -> str:
        """One page to print, which loads nothing."""
        template = Path(__file__).with_name("sheet.html").read_text(encoding="utf-8")
        page: str = jinja2.Template(template, autoescape=True).render(sheet=self)
        return page

    def choose(self, view: View) -> dict[Move, float]:
        require_decision(view)
        glance, moves = Glance(view), set(range(len(view.legal_moves)))
        for maxim in self._maxims:
            moves = moves - {at for at, out in enumerate(maxim.verdicts(glance)) if out} or moves
        return {view.legal_moves[at]: 1 / len(moves) for at in sorted(moves)}

    @functools.cached_property
    def _maxims(self) -> list[Maxim]:
        known = {(each.topic, each.variant): each for each in maxims_of(self.game)}
        return [known[line.topic, line.variant] for line in self.measured.lines]


def _in_words(line: Priced) -> str:
    figure = f"{line.cost_pp:.1f} ± {line.standard_error_pp:.1f} points"
    cost = f"costs {figure}" if line.is_clear else f"costs too little to be sure of: {figure}"
    rounds = round(1 / line.per_round)
    often = "about once a round" if rounds <= 1 else f"once in {rounds} rounds"
    return f"Breaking it {cost}. It decides your move {often}."


@functools.lru_cache(maxsize=64)
def crib_sheet(game: Game) -> CribSheet:
    """The bundled sheet. House rules have their edition's."""
    game = game.without_house_rules
    if not (measured := _bundled().get(key_of(game))):
        command = f"loveletter crib {game_options(game)} --rounds 2000"
        raise NoSheetError(f"this game has no crib sheet: work one out with `{command}`")
    return CribSheet(game, measured)


def key_of(game: Game) -> str:
    is_usual = game.edition.is_published and game == Game(game.edition, game.players)
    return f"{game.edition.name} {game.players}" if is_usual else ""


@functools.cache
def _bundled() -> dict[str, Measured]:
    return msgspec.json.decode(BUNDLED.read_bytes(), type=dict[str, Measured])


def work_out_sheet(
    game: Game,
    rounds: int,
    *,
    solutions: Solutions | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> CribSheet:
    """From so many rounds. A few thousand find the rules that matter."""
    if rounds < 1:
        raise LoveLetterError("a crib sheet needs at least one round")
    solution, rng = (solutions or default_solutions()).for_game(game), random.Random(seed)
    valued: Callable[[Round], Iterator[tuple[View, list[float]]]]
    if is_sampled := isinstance(solution, SampledSolution):
        valued = Tryouts(game, solution.table.weights, rng).of
    else:
        valued = functools.partial(_looked_up, solution, rng)
    sample = _Sample(maxims_of(game))
    for number, round in enumerate(deals(game, rounds, rng)):
        check_cancelled()
        for view, values in valued(round):
            sample.add(number, view, values)
        if progress:
            progress(number + 1, rounds)
    return CribSheet(
        game, Measured(rounds, not is_sampled, _Chooser(sample, rounds, game.players).lines())
    )


def _looked_up(
    solution: Solution, rng: random.Random, dealt: Round
) -> Iterator[tuple[View, list[float]]]:
    """As `Tryouts.of`, but exactly, with the solver in both seats."""
    for round in self_play(solution, dealt, rng):
        if round.to_move is not None and len(round.legal_moves) > 1:
            view = round.view(round.to_move)
            yield view, [each.value_pp for each in solution.analyse(view, search=False).moves]


# --- Choosing the maxims.


class _Sample:
    """Every decision's moves end to end, and for each maxim the decisions that it bears on."""

    def __init__(self, maxims: Sequence[Maxim]) -> None:
        self.values: list[float] = []
        self.heard = {maxim: list[tuple[int, int, list[bool | None]]]() for maxim in maxims}
        self._about = functools.cache(
            lambda hand: [item for item in self.heard.items() if {*item[0].cards} <= {*hand}]
        )

    def add(self, round: int, view: View, values: Sequence[float]) -> None:
        glance = Glance(view)
        for maxim, decisions in self._about(view.hand):
            if verdicts := maxim.verdicts(glance):
                decisions.append((round, len(self.values), verdicts))
        self.values += values


class _Bearing(NamedTuple):
    """The decisions that one maxim bears on."""

    rounds: NDArray[Any]  # by decision, as are the next two
    starts: NDArray[Any]
    lengths: NDArray[Any]
    moves: NDArray[Any]  # places in the sample, as long as the next two
    against: NDArray[Any]
    in_favour: NDArray[Any]

    @staticmethod
    def of(decisions: list[tuple[int, int, list[bool | None]]]) -> "_Bearing":
        rounds, firsts, verdicts = zip(*decisions, strict=True)
        lengths, flat = np.array([*map(len, verdicts)]), [it for each in verdicts for it in each]
        starts = lengths.cumsum() - lengths
        moves = np.arange(len(flat)) + np.repeat(np.array(firsts) - starts, lengths)
        against, in_favour = (np.array([it is way for it in flat]) for way in (True, False))
        return _Bearing(np.array(rounds), starts, lengths, moves, against, in_favour)


class _Chooser:
    """A move's *marks* have a bit for each maxim that rules it out, the first maxim's highest.

    So the sheet leaves just those moves of a decision whose marks are least.
    """

    def __init__(self, sample: _Sample, rounds: int, players: int) -> None:
        self._values, self._rounds, self._players = np.array(sample.values), rounds, players
        self._bearings = {it: _Bearing.of(heard) for it, heard in sample.heard.items() if heard}

    def lines(self) -> tuple[Priced, ...]:
        if OTHERWISE not in self._bearings:
            raise LoveLetterError("those rounds had no choice between two cards: play more")
        chosen = [OTHERWISE]
        while len(chosen) < _MOST_LINES and (better := self._with_one_of(self._bearings, chosen)):
            chosen = better
        # What came later may have changed which variant of a topic is best, or where it belongs.
        essential = (each.topic for each in self._bearings if each.is_essential)
        for topic in dict.fromkeys([*(each.topic for each in chosen[:-1]), *essential]):
            others = [each for each in chosen if each.topic != topic]
            variants = [each for each in self._bearings if each.topic == topic]
            chosen = self._with_one_of(variants, others, variants[0].is_essential) or others
        # A line's price depends on the others and on their order, so it is looked at last.
        while True:
            chosen = sorted(self._costliest_first(chosen), key=lambda each: not each.is_first)
            if not (idle := [each for each in chosen[:-1] if self._is_idle(chosen, each)]):
                return tuple(line for maxim in chosen if (line := self._priced(chosen, maxim)))
            chosen.remove(idle[-1])

    def _is_idle(self, chosen: list[Maxim], maxim: Maxim) -> bool:
        line = self._priced(chosen, maxim)
        return not (line and (line.is_clear or maxim.is_essential))

    def _with_one_of(
        self, offered: Iterable[Maxim], chosen: list[Maxim], is_needed: bool = False
    ) -> list[Maxim] | None:
        """The one that gains most, at its best place. Unless `is_needed`, it must surely gain."""
        marks, topics = self._marks(chosen), {each.topic for each in chosen}
        best, most, later = None, -np.inf, np.arange(len(chosen), 0, -1)[:, None]
        for maxim in (each for each in offered if each.topic not in topics):
            check_cancelled()
            bearing = self._bearings[maxim]
            old = marks[bearing.moves]
            new = (old >> later << 1 | bearing.against) << later | old & (1 << later) - 1
            gains = self._worth(bearing, new) - self._worth(bearing, old)
            at = int(gains.sum(1).argmax())
            gain, error = gains[at].sum(), np.linalg.norm(gains[at] - gains[at].mean())
            # Later variants are less plain, so they have to be better by more than a hair.
            if gain > most + _HAIR * error and (is_needed or gain > _SURE * error > 0):
                best, most = [*chosen[:at], maxim, *chosen[at:]], gain
        return best

    def _costliest_first(self, chosen: list[Maxim]) -> list[Maxim]:
        """As far as that changes no move."""
        cost = {it: line.cost_pp if (line := self._priced(chosen, it)) else 0 for it in chosen}
        for at in [*range(len(chosen) - 2)] * len(chosen):
            if cost[chosen[at]] < cost[chosen[at + 1]]:
                swapped = [*chosen[:at], chosen[at + 1], chosen[at], *chosen[at + 2 :]]
                bearing = self._bearings[chosen[at]]
                old, new = (self._marks(each)[bearing.moves] for each in (chosen, swapped))
                chosen = swapped if (_left(bearing, old) == _left(bearing, new)).all() else chosen
        return chosen

    def _priced(self, chosen: list[Maxim], maxim: Maxim) -> Priced | None:
        """`None` if the others always overrule it."""
        bearing, bit = self._bearings[maxim], len(chosen) - 1 - chosen.index(maxim)
        kept = self._marks(chosen)[bearing.moves]
        broken = kept ^ (bearing.against | bearing.in_favour).astype(np.int64) << bit
        differs = np.logical_or.reduceat(
            _left(bearing, kept) != _left(bearing, broken), bearing.starts
        )
        if not (count := int(differs.sum())):
            return None
        costs = (self._worth(bearing, kept) - self._worth(bearing, broken))[differs]
        # The decisions of one round hang together, so the error is from the rounds.
        error = np.linalg.norm(np.bincount(bearing.rounds[differs], costs - costs.mean())) / count
        figures = costs.mean(), error, count / self._rounds / self._players
        return Priced(maxim.topic, maxim.variant, *(float(f"{figure:.3g}") for figure in figures))

    def _marks(self, chosen: list[Maxim]) -> NDArray[Any]:
        marks = np.zeros(len(self._values), np.int64)
        for bearing in map(self._bearings.__getitem__, chosen):
            marks <<= 1
            marks[bearing.moves] |= bearing.against
        return marks

    def _worth(self, bearing: _Bearing, marks: NDArray[Any]) -> _Numbers:
        """By decision, the mean value of the moves that are left."""
        left, starts = _left(bearing, marks), bearing.starts
        totals = np.add.reduceat(left * self._values[bearing.moves], starts, -1)
        return np.asarray(totals / np.add.reduceat(left, starts, -1, np.int64))


def _left(bearing: _Bearing, marks: NDArray[Any]) -> NDArray[Any]:
    least = np.minimum.reduceat(marks, bearing.starts, -1)
    return np.asarray(marks == np.repeat(least, bearing.lengths, -1))
