"""A cache bounded in bytes, which threads share."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from threading import Lock
from typing import Any, NamedTuple, TypeVar, cast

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
        self._max_bytes = max_bytes
        self._items: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._loading: dict[Hashable, Future[Any]] = {}
        self._lock = Lock()
        self._hits = self._misses = self._loads = self._bytes = 0

    def get(self, key: Hashable, load: Callable[[], tuple[Item, int]]) -> Item:
        """`load` gives the item and its size. Whoever asks meanwhile waits for the same load.

        If that fails they try again, since its caller may only have been cancelled.
        """
        with self._lock:
            if key in self._items:
                self._hits += 1
                self._items.move_to_end(key)
                return cast(Item, self._items[key][0])
            self._misses += 1
            first = key not in self._loading
            pending: Future[Item] = self._loading.setdefault(key, Future())
        if not first:
            return self.get(key, load) if pending.exception() else pending.result()
        try:
            try:
                item, size = load()
                self._keep(key, item, size)
            finally:
                with self._lock:
                    del self._loading[key]
        except BaseException as error:
            pending.set_exception(error)
            raise
        pending.set_result(item)
        return item

    def stats(self) -> CacheStats:
        return CacheStats(self._hits, self._misses, self._loads, self._bytes)

    def _keep(self, key: Hashable, item: object, size: int) -> None:
        with self._lock:
            self._items[key] = item, size
            self._loads += 1
            self._bytes += size
            while self._bytes > self._max_bytes and len(self._items) > 1:
                self._bytes -= self._items.popitem(last=False)[1][1]
