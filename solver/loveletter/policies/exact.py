"""The exact engine's tables as a policy."""

import functools
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from threading import BoundedSemaphore
from typing import NamedTuple

import numpy as np

from loveletter.errors import LoveLetterError
from loveletter.exact import (
    GUESS,
    Answer,
    Array,
    Encoded,
    Values,
    answer,
    decode,
    evaluate,
    likely_guesses,
    list_positions,
    memory_of,
)
from loveletter.policies.analysis import (
    Analysis,
    MoveValue,
    Prospect,
    Query,
    Reputations,
    require_decision,
)
from loveletter.policies.cache import Cache
from loveletter.policies.coverage import coverage
from loveletter.policies.deductions import is_fatal
from loveletter.policies.exact_search import searched
from loveletter.policies.exact_terms import (
    CARDS,
    has_listed_positions,
    history_of,
    is_forgotten,
    moves_as_steps,
    positions_of,
)
from loveletter.policies.match_odds import MatchOdds, odds_from_share
from loveletter.policies.rivals import chosen_rivals
from loveletter.policies.sampled import SampledSolution, stand_in
from loveletter.policies.stakes import match_after
from loveletter.rules import Card, Game, Move, Round, View
from loveletter.tables.exact import find, starters_share
from loveletter.tables.set_ups import SetUp
from loveletter.tables.store import Store

# Loading takes several times the memory that is kept, so few may run at once.
_loading = BoundedSemaphore(2)
_STAND_IN = (
    "with this rule for ties, a trained network stands in for the solver, so the figures can be "
    "far from those against the table itself"
)


class _Loaded(NamedTuple):
    values: Values
    digest: str


class ExactSolution:
    """A `Solution` that loads each set-up when it is first asked about."""

    def __init__(self, game: Game, store: Store, cache: Cache) -> None:
        self.game = game
        self._store, self._cache = store, cache
        self._coverage = coverage(game)

    def choose(self, view: View) -> Mapping[Move, float]:
        if view.snapshot:
            return self._without_history.choose(view)
        found, _, _ = _ask(self._loaded(view).values, view, with_returns=False)
        shares = zip(view.legal_moves, found.probabilities, strict=True)
        return {move: share for move, share in shares if share}

    def analyse(
        self,
        view: View,
        *,
        seed: int = 0,
        seconds: float | None = None,
        rivals: str | None = None,
        search: bool | None = None,
        also: Collection[Move] = (),
        effort: float = 1.0,
        reputations: Reputations | None = None,
    ) -> Analysis:
        """With other rivals than `solver`, or another rule for ties, the figures are sampled."""
        if view.snapshot:
            return self._without_history.analyse(
                view,
                seed=seed,
                seconds=seconds,
                rivals=rivals,
                search=search,
                also=also,
                effort=effort,
                reputations=reputations,
            )
        has_certificate = self._coverage.has_certificate
        model = chosen_rivals(rivals, has_certificate=has_certificate)
        if model == "solver" and has_certificate:
            exact = self._against_the_solver(view, bool(search))
            return _without_certain_losses(view, exact) if search else exact
        exact = self._against_the_solver(view, search=False)
        query = Query(model, search is not False, seed, seconds, also, effort, reputations)
        table = {each.move: each.probability for each in exact.moves if each.probability}
        odds = self._match_odds() or odds_from_share(self.game, 0.5)
        found = stand_in().sampler.analyse(view, query, table, odds, exact.table_digest)
        if model == "solver":
            found = replace(found, notes=(*found.notes, _STAND_IN))
        return replace(
            found, off_path=exact.off_path, certified=exact.certified and not query.search
        )

    @property
    def _without_history(self) -> SampledSolution:
        """A position in the tables is reached by its history, which a snapshot lacks."""
        return _stand_in_for(self.game)

    def _against_the_solver(self, view: View, search: bool) -> Analysis:
        values, digest = self._loaded(view)
        found, steps, notes = _ask(values, view, with_returns=True)
        if resolved := search and searched(values, digest, steps):
            moves_asked = moves_as_steps(view.legal_moves, view.seat, view.hand)
            anew = answer(resolved.values, resolved.steps, moves_asked, with_returns=True)
            assert anew is not None  # the same deals fit
            found = anew._replace(off_path=found.off_path)
        rows = zip(view.legal_moves, found.probabilities, found.returns, strict=True)
        moves = tuple([MoveValue(move, share, (1 + r) / 2, 50 * r) for move, share, r in rows])
        prospects: list[Prospect] = []
        if odds := self._match_odds():
            won, lost = (match_after(view, odds, [seat]) for seat in (view.seat, 1 - view.seat))
            prospects = [Prospect(lost + each.win * (won - lost)) for each in moves]
        return Analysis(
            moves,
            {1 - view.seat: _by_card(found.belief)},
            {1 - view.seat: _by_card(found.counting_odds)},
            found.off_path,
            "exact",
            digest,
            notes,
            searched=bool(resolved),
            certified=self._coverage.has_certificate and not notes,
            prospects=tuple(prospects),
        )

    def _match_odds(self) -> MatchOdds | None:
        return _match_odds(self._store, self.game)

    def _loaded(self, view: View) -> _Loaded:
        require_decision(view)
        if view.game != self.game:
            raise LoveLetterError("this view is of another game than the solution's")
        return self._cache.get(
            (self._coverage.solved, view.face_up), lambda: self._load(view.face_up)
        )

    def _load(self, face_up: tuple[Card, ...]) -> tuple[_Loaded, int]:
        table = find(self._store, SetUp(self.game, face_up))
        # A command that asks about one set-up should not wait for the positions of them all.
        alone = self._cache.stats().misses == 1 and not has_listed_positions()
        with _loading:
            positions = list_positions([table.set_up.deck]) if alone else positions_of(self.game)
            values = evaluate(table.strategy(positions))
        return _Loaded(values, table.contents.digest), memory_of(values)


def warm_up() -> None:
    """Compiles or loads every kernel that a query runs without search."""
    values, view = _one_forced_move()
    _ask(values, view, with_returns=True)
    likely_guesses(values, moves_as_steps(view.legal_moves, 0, view.hand), viewer=0)


def warm_up_search() -> None:
    values, view = _one_forced_move()
    searched(values, "", history_of(view))


def _one_forced_move() -> tuple[Values, View]:
    game = Game(deck=(0, 0, 0, 4, 0, 0, 0, 0), face_up=0)
    values = evaluate(decode(list_positions([game.deck]), 0, Encoded(1, np.zeros(4, np.uint8))))
    return values, Round.shuffled(game, 0).view(0)


@functools.lru_cache(maxsize=16)
def _stand_in_for(game: Game) -> SampledSolution:
    return SampledSolution(replace(stand_in().table, game=game))


@functools.lru_cache(maxsize=64)
def _match_odds(store: Store, game: Game) -> MatchOdds | None:
    share = starters_share(store, game)
    return None if share is None else odds_from_share(game, share)


def _without_certain_losses(view: View, analysis: Analysis) -> Analysis:
    """No rival can gain if a move that loses to every card gives way, so the certificate holds."""
    lost = [m for m in analysis.moves if m.probability and is_fatal(view, m.move)]
    others = [m for m in analysis.moves if not is_fatal(view, m.move)]
    if not lost or not others:
        return analysis
    best = max(others, key=lambda each: (each.value_pp, each.probability))
    shares = dict.fromkeys(lost, 0.0)
    shares[best] = best.probability + sum(each.probability for each in lost)
    moves = [
        each._replace(probability=shares.get(each, each.probability)) for each in analysis.moves
    ]
    return replace(analysis, moves=tuple(moves), searched=True)


def _ask(
    values: Values, view: View, *, with_returns: bool
) -> tuple[Answer, Array, tuple[str, ...]]:
    """The answer, the history that it rests on, and what had to be assumed in that."""
    moves = moves_as_steps(view.legal_moves, view.seat, view.hand)
    forgotten = [index for index, turn in enumerate(view.turns) if is_forgotten(turn.play)]
    for steps in _recall(values, history_of(view), forgotten):
        if found := answer(values, steps, moves, with_returns=with_returns):
            notes = tuple(
                f"{view.names[view.turns[index].seat]}'s forgotten guess on turn {index + 1} is "
                f"taken to be {CARDS[steps[index, GUESS]]}, the likeliest under the solution"
                for index in forgotten
            )
            return found, steps, notes
    raise LoveLetterError("no deal fits this view")


def _recall(values: Values, steps: Array, forgotten: list[int]) -> Iterator[Array]:
    """`steps` with each way to fill in the forgotten guesses, likeliest first."""
    if not forgotten:
        yield steps
        return
    index, *later = forgotten
    for guess in likely_guesses(values, steps[: index + 1], viewer=len(steps) % 2):
        steps[index, GUESS] = guess
        yield from _recall(values, steps, later)


def _by_card(chances: list[float]) -> dict[Card, float]:
    return {card: chance for card, chance in zip(CARDS, chances, strict=True) if chance}
