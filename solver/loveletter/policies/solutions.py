"""The solution of each game that has tables."""

import functools
import os
from collections.abc import Callable

from loveletter.policies import exact
from loveletter.policies.analysis import Solution
from loveletter.policies.cache import Cache, CacheStats
from loveletter.policies.coverage import coverage
from loveletter.policies.sampled import SampledSolution
from loveletter.policies.warming import warm_up
from loveletter.rules import Game
from loveletter.tables.catalogue import Catalogue, read_catalogue
from loveletter.tables.store import Store

DEFAULT_CACHE_BYTES = 700_000_000
"""More than enough for all the bundled tables of any one game."""


class Solutions:
    """Loads tables when they are first needed. Threads may share it.

    It reads `folder` alone if one is given, and otherwise the user's own and the bundled tables.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        cache_bytes: int = DEFAULT_CACHE_BYTES,
    ) -> None:
        self.store = Store.at(folder)
        self._cache = Cache(cache_bytes)
        self.coverage = functools.lru_cache(256)(lambda game: coverage(game, self.store))

    def for_game(self, game: Game) -> Solution:
        """An exact game's tables are read later, a set-up at a time, as views ask for them.

        Under house rules a network is the edition's, and its figures follow the house rules.
        """
        if self.coverage(game).engine == "exact":
            return exact.ExactSolution(game, self.store, self._cache)
        return self._cache.get(game, lambda: self._load_sampled(game))

    def catalogue(self) -> Catalogue:
        """Checks every table's checksum."""
        return read_catalogue(self.store)

    def prepare(self, on_compile: Callable[[], None] = lambda: None) -> Catalogue:
        """Does at once what the first queries would wait for, and returns the catalogue.

        `on_compile` is called if code has to be compiled, which is so only on first use.
        """
        warm_up(on_compile)
        return self.catalogue()

    def cache_stats(self) -> CacheStats:
        return self._cache.stats()

    def _load_sampled(self, game: Game) -> tuple[Solution, int]:
        solution = SampledSolution.load(game, self.store)
        return solution, solution.table.weights.nbytes


@functools.cache
def default_solutions() -> Solutions:
    return Solutions()
