"""The exact engine's tables as a policy."""

import functools
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from operator import mul
from threading import BoundedSemaphore
from typing import NamedTuple, Unpack

import numpy as np

from loveletter.engines.analysis import (
    Analysis,
    MoveValue,
    Options,
    Query,
    ranking_in_a_round,
    require_decision,
)
from loveletter.engines.cache import Cache
from loveletter.engines.deductions import is_fatal
from loveletter.engines.exact.core.answers import Lookup, answer, likely_guesses
from loveletter.engines.exact.core.codec import Encoded, decode
from loveletter.engines.exact.core.packing import Array
from loveletter.engines.exact.core.positions import GUESS
from loveletter.engines.exact.core.resolving import Resolved, Searched, search
from loveletter.engines.exact.core.rules import lane_cards
from loveletter.engines.exact.core.served import Outlook, Served, serve
from loveletter.engines.exact.files import find_exact_table, measures_of, starters_outlook
from loveletter.engines.exact.set_ups import SetUp, solved_game
from loveletter.engines.exact.views import history_of, moves_as_steps
from loveletter.engines.match_odds import Ending, MatchOdds, odds_from_chances
from loveletter.engines.sampled import stand_in
from loveletter.engines.store import Store
from loveletter.errors import LoveLetterError
from loveletter.rules import Card, Game, Move, Round, Ties, View

_OVERHEAD_BYTES = 3_000  # of a kept re-solve: its key and Python objects
_resolves = Cache(16_000_000)  # kept for the later turns of their rounds
# Loading takes several times the memory that is kept, so few may run at once.
_loading = BoundedSemaphore(2)
_ENDINGS = (
    Ending((0,), (1, 0)),
    Ending((0,), (2, 0)),
    Ending((1,), (0, 1)),
    Ending((1,), (0, 2)),
)
_SHARED, _NOBODYS = Ending((0, 1), (1, 1)), Ending((), (0, 0))


class _Loaded(NamedTuple):
    served: Served
    digest: str
    notes: tuple[str, ...]


class ExactSolution:
    """A `Solution` that loads each set-up when it is first asked about."""

    def __init__(self, game: Game, store: Store, cache: Cache) -> None:
        self.game = game
        self._store, self._cache = store, cache
        self._measures = measures_of(game)
        self._tables = solved_game(game), self._measures
        self._cards, self._ranked_by = lane_cards(game.edition), ranking_in_a_round(game)
        self._match_shares = functools.cache(self._match_shares_after)

    def choose(self, view: View) -> Mapping[Move, float]:
        if _is_beyond_the_tables(view):
            return stand_in(self.game).choose(view)
        found, _, _ = _ask(self._loaded(view).served, view, with_outlooks=False)
        shares = zip(view.legal_moves, found.probabilities, strict=True)
        return {move: share for move, share in shares if share}

    def analyse(self, view: View, **options: Unpack[Options]) -> Analysis:
        """With other rivals than `solver`, the figures are sampled."""
        if _is_beyond_the_tables(view):
            return stand_in(self.game).analyse(view, **options)
        query = Query.of(options, has_certificate=True)
        if query.rivals == "solver":
            exact = self._against_the_solver(view, query)
            return _without_certain_losses(view, exact) if query.search else exact
        exact = self._against_the_solver(view, query._replace(search=False))
        odds = self.match_odds or odds_from_chances(self.game, endings_for(self.game, Outlook(0)))
        sampler = stand_in(self.game).sampler
        found = sampler.analyse(view, query, self.choose, odds, exact.table_digest)
        return replace(
            found,
            off_path=exact.off_path,
            notes=self._loaded(view).notes + found.notes,
            certified=exact.certified and not query.search,
        )

    @property
    def match_odds(self) -> MatchOdds | None:
        """If every set-up has a table."""
        return _match_odds(self._store, self.game)

    def follow(self, view: View) -> tuple[Mapping[Move, float], Outlook]:
        """The table's mix, and what comes of it."""
        found, _, _ = _ask(self._loaded(view).served, view, with_outlooks=True)
        mix = dict(zip(view.legal_moves, found.probabilities, strict=True))
        return mix, Outlook.mean(found.outlooks, found.probabilities)

    def _against_the_solver(self, view: View, query: Query) -> Analysis:
        served, digest, about_files = self._loaded(view)
        found, steps, notes = _ask(served, view, with_outlooks=True)
        if resolved := query.search and searched(served, digest, steps):
            anew = answer(resolved.served, resolved.steps, _legal_steps(view), with_outlooks=True)
            assert anew is not None  # the same deals fit
            found = anew._replace(off_path=found.off_path)
        rival = 1 - view.seat
        return Analysis(
            self._values(view, found),
            {rival: self._by_card(found.belief)},
            {rival: self._by_card(found.counting_odds)},
            found.off_path,
            "exact",
            digest,
            about_files + notes,
            searched=bool(resolved),
            certified=not notes,
            ranked_by=self._ranked_by,
            effort=query.effort,
        )

    def _values(self, view: View, found: Lookup) -> tuple[MoveValue, ...]:
        game, pays, values = self.game, self.game.pays_in_mid_round, []
        after = self._match_shares(view.tokens[view.seat], view.tokens[1 - view.seat])
        for move, share, it in zip(
            view.legal_moves, found.probabilities, found.outlooks, strict=True
        ):
            match_win = sum(map(mul, after, _chances(it))) if after else None
            tokens = (it.second_token, it.rivals_second_token) if pays else (None, None)
            figures = share, share_of(game, it), 50 * it.tokens, None, None, match_win
            values.append(MoveValue(move, *figures, *tokens))
        return tuple(values)

    def _match_shares_after(self, mine: int, theirs: int) -> list[float]:
        """The player's share of the match after each of the round's endings, if it is known."""
        odds = self.match_odds
        return [
            odds.of(0, (mine + tokens[0], theirs + tokens[1]), winners or (0, 1))
            for winners, tokens in _endings(self.game)
            if odds
        ]

    def _by_card(self, chances: list[float]) -> dict[Card, float]:
        return {card: chance for card, chance in zip(self._cards, chances, strict=True) if chance}

    def _loaded(self, view: View) -> _Loaded:
        require_decision(view)
        if view.game != self.game:
            raise LoveLetterError("this view is of another game than the solution's")
        return self._cache.get((self._tables, view.face_up), lambda: self._load(view.face_up))

    def _load(self, face_up: tuple[Card, ...]) -> tuple[_Loaded, int]:
        set_up = SetUp(self.game, face_up)
        table = find_exact_table(self._store, set_up)
        with _loading:
            served = serve(table.strategy(set_up.positions()), self._measures)
        return _Loaded(served, table.contents.digest, table.notes), served.size


def searched(table: Served, digest: str, steps: Array) -> Searched | None:
    """Dropping a re-solve from the cache costs only time, since it comes out the same again."""

    def remember(key: Hashable, solve: Callable[[], Resolved | None]) -> Resolved | None:
        def load() -> tuple[Resolved | None, int]:
            found = solve()
            return found, _OVERHEAD_BYTES + (found.served.size if found else 0)

        return _resolves.get((digest, table.measures.tobytes(), key), load)

    return search(table, steps, remember)


def share_of(game: Game, outlook: Outlook) -> float:
    """The player's expected share of the round."""
    return outlook.won if game.ties is Ties.NOBODY else outlook.won + outlook.dead_tie / 2


def endings_for(game: Game, outlook: Outlook) -> dict[Ending, float]:
    """The chance of each way for a round to end, with the outlook's player as seat 0."""
    return {end: p for end, p in zip(_endings(game), _chances(outlook), strict=True) if p > 0}


def _endings(game: Game) -> tuple[Ending, ...]:
    return *_ENDINGS, _NOBODYS if game.ties is Ties.NOBODY else _SHARED


def _chances(outlook: Outlook) -> tuple[float, ...]:
    won, (_, dead_tie, mine, theirs) = outlook.won, outlook
    return won - mine, mine, 1 - won - dead_tie - theirs, theirs, dead_tie


def _is_beyond_the_tables(view: View) -> bool:
    """A snapshot lacks the history by which a position is reached. And tables play for tokens,
    which is wrong once a second token is of no use to someone.
    """
    game = view.game
    return bool(view.snapshot) or (game.pays_in_mid_round and max(view.tokens) + 1 == game.goal)


def warm_up_queries() -> None:
    """Compiles or loads every kernel that a query runs without search."""
    served, view = _one_forced_move()
    _ask(served, view, with_outlooks=True)
    likely_guesses(served, _legal_steps(view), viewer=0)


def warm_up_search() -> None:
    served, view = _one_forced_move()
    searched(served, "", history_of(view))


def _one_forced_move() -> tuple[Served, View]:
    game = Game(deck=(0, 0, 0, 4, 0, 0, 0, 0), face_up=0)
    served = serve(decode(SetUp(game, ()).positions(), 0, Encoded(1, np.zeros(4, np.uint8))))
    return served, Round.shuffled(game, 0).view(0)


@functools.lru_cache(maxsize=64)
def _match_odds(store: Store, game: Game) -> MatchOdds | None:
    outlook = starters_outlook(store, game)
    return outlook and odds_from_chances(game, endings_for(game, outlook))


def _without_certain_losses(view: View, analysis: Analysis) -> Analysis:
    """No rival can gain if a move that loses to every card gives way, so the certificate holds.

    That is not so where staying in can cost a second token.
    """
    lost = [m for m in analysis.moves if m.probability and is_fatal(view, m.move)]
    others = [m for m in analysis.moves if lost and not is_fatal(view, m.move)]
    if not others or view.game.pays_in_mid_round:
        return analysis
    best = max(others, key=lambda each: (each.value_pp, each.probability))
    shares = dict.fromkeys(lost, 0.0)
    shares[best] = best.probability + sum(each.probability for each in lost)
    moves = [
        each._replace(probability=shares.get(each, each.probability)) for each in analysis.moves
    ]
    return replace(analysis, moves=tuple(moves), searched=True)


def _ask(
    served: Served, view: View, *, with_outlooks: bool
) -> tuple[Lookup, Array, tuple[str, ...]]:
    """The answer, the history that it rests on, and what had to be assumed in that."""
    moves = _legal_steps(view)
    forgotten = [index for index, turn in enumerate(view.turns) if turn.is_forgotten]
    for steps in _recall(served, history_of(view), forgotten):
        if found := answer(served, steps, moves, with_outlooks=with_outlooks):
            if not forgotten:
                return found, steps, ()
            cards = lane_cards(view.game.edition)
            notes = tuple(
                f"{view.names[view.turns[index].seat]}'s forgotten guess on turn {index + 1} is "
                f"taken to be {cards[steps[index, GUESS]]}, the likeliest under the solution"
                for index in forgotten
            )
            return found, steps, notes
    raise LoveLetterError("no deal fits this view")


def _legal_steps(view: View) -> Array:
    return moves_as_steps(view.game.edition, view.legal_moves, view.seat, view.hand)


def _recall(served: Served, steps: Array, forgotten: list[int]) -> Iterator[Array]:
    """`steps` with each way to fill in the forgotten guesses, likeliest first."""
    if not forgotten:
        yield steps
        return
    index, *later = forgotten
    for guess in likely_guesses(served, steps[: index + 1], viewer=len(steps) % 2):
        steps[index, GUESS] = guess
        yield from _recall(served, steps, later)
