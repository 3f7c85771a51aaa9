"""The exact engine's re-solves, kept for the later turns of their rounds."""

from collections.abc import Callable, Hashable

from loveletter.exact import Array, Resolved, Searched, Served, search
from loveletter.policies.cache import Cache

_OVERHEAD_BYTES = 3_000  # an item's key and Python objects
_resolves = Cache(16_000_000)


def searched(table: Served, digest: str, steps: Array) -> Searched | None:
    """Dropping a re-solve from the cache costs only time, since it comes out the same again."""

    def remember(key: Hashable, solve: Callable[[], Resolved | None]) -> Resolved | None:
        def load() -> tuple[Resolved | None, int]:
            found = solve()
            return found, _OVERHEAD_BYTES + (found.served.size if found else 0)

        return _resolves.get((digest, table.measures.tobytes(), key), load)

    return search(table, steps, remember)
