"""The solution of each game. Which engine and tables serve a game is decided only here."""

import contextlib
import functools
import os
import subprocess
import sys
from collections.abc import Callable
from typing import NamedTuple

from loveletter.engines.analysis import Engine, Rivals, Solution, default_rivals
from loveletter.engines.cache import Cache, CacheStats
from loveletter.engines.catalogue import Catalogue, read_catalogue
from loveletter.engines.exact import (
    ExactSolution,
    obstacle,
    set_ups_of,
    solved_game,
    warm_up_queries,
    warm_up_search,
)
from loveletter.engines.sampled import (
    SampledSolution,
    has_sampled_table,
    house_rule_notes,
    warm_up_sampling,
)
from loveletter.engines.store import Store
from loveletter.kernels.cache import announcing_compilation
from loveletter.rules import Game

# --- Which engine and tables serve a game, and what follows from that. It is decided only here.


class Coverage(NamedTuple):
    engine: Engine
    """Whose tables give the moves."""
    solved: Game
    """The game of those tables."""
    notes: tuple[str, ...] = ()
    """What to tell someone who uses the tables under house rules."""

    @property
    def has_certificate(self) -> bool:
        return self.engine == "exact"

    @property
    def default_rivals(self) -> Rivals:
        return default_rivals(self.has_certificate)


def coverage(game: Game, store: Store | None = None) -> Coverage:
    """The exact engine serves every game that it can take, unless a network is all there is."""
    # With a goal of one, a second token is never worth the risk that exact tables take for it.
    if not (obstacle(game) or (game.pays_in_mid_round and game.goal == 1)):
        store = store or Store.at(None)
        has_network = has_sampled_table(store, game)
        if not has_network or all(store.find(each.file_name) for each in set_ups_of(game)):
            return Coverage("exact", solved_game(game))
    return Coverage("sampled", game.without_house_rules, house_rule_notes(game))


# --- Readying both engines' compiled code. Numba compiles on one core, so two processes share it.

_HELPER = f"import {__name__} as warming; warming.warm_up_the_rest()"


def warm_up(on_compile: Callable[[], None]) -> None:
    """Compiles or loads every kernel that advice runs."""
    helpers: list[subprocess.Popen[bytes]] = []

    def start_helper() -> None:
        # It only fills the cache. What it fails to leave there is compiled here.
        with contextlib.suppress(OSError):
            command, quiet = [sys.executable, "-P", "-c", _HELPER], subprocess.DEVNULL
            helpers.append(subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet))

    with announcing_compilation(on_compile):
        try:
            with announcing_compilation(start_helper):
                warm_up_queries()
            for helper in helpers:
                helper.wait()
        finally:
            for helper in helpers:
                helper.kill()
                helper.wait()
        warm_up_the_rest()


def warm_up_the_rest() -> None:
    """About half of the work. Search comes last, when what it shares with queries is cached."""
    warm_up_sampling()
    warm_up_search()


# --- The solution of each game that has tables.

DEFAULT_CACHE_BYTES = 700_000_000
"""Enough for all the bundled tables of any one game but Batman."""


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
        self._exact = functools.lru_cache(256)(
            lambda game: ExactSolution(game, self.store, self._cache)
        )
        self.coverage = functools.lru_cache(256)(lambda game: coverage(game, self.store))

    def for_game(self, game: Game) -> Solution:
        """An exact game's tables are read later, a set-up at a time, as views ask for them.

        Under house rules a network is the edition's, and its figures follow the house rules.
        """
        if self.coverage(game).engine == "exact":
            return self._exact(game)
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
