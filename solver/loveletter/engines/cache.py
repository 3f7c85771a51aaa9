"""A cache bounded in bytes, which threads share."""

from collections.abc import Callable, Hashable
from threading import Condition
from typing import Any, NamedTuple, TypeVar, cast

from cachetools import LRUCache, cached

Item = TypeVar("Item")


class CacheStats(NamedTuple):
    hits: int
    misses: int
    loads: int
    """Fewer than the misses when simultaneous ones share a load."""
    bytes: int


class Cache:
    """Drops what was used least recently, but always keeps the newest item."""

    def __init__(self, max_bytes: int) -> None:
        self._items = LRUCache[Hashable, Any](max_bytes, lambda entry: min(entry[1], max_bytes))
        self._lock = Condition()
        self._entry = cached(self._items, lambda key, _: key, condition=self._lock)(self._load)
        self._hits = self._misses = self._loads = self._newest_bytes = 0

    def get(self, key: Hashable, load: Callable[[], tuple[Item, int]]) -> Item:
        """`load` gives the item and its size. Whoever asks meanwhile waits for the same load.

        If that fails they try again, since its caller may only have been cancelled.
        """
        with self._lock:
            if entry := self._items.get(key):
                self._hits += 1
                return cast(Item, entry[0])
            self._misses += 1
        return cast(Item, self._entry(key, load)[0])

    def stats(self) -> CacheStats:
        size = max(int(self._items.currsize), self._newest_bytes)  # which may be over the limit
        return CacheStats(self._hits, self._misses, self._loads, size)

    def _load(self, _: Hashable, load: Callable[[], tuple[Any, int]]) -> tuple[Any, int]:
        item, size = load()
        with self._lock:
            self._loads, self._newest_bytes = self._loads + 1, size
        return item, size
