"""A way for whoever waits on long work to end it, however deep in the library it has gone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_CHECK: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


@contextmanager
def cancelled_by(check: Callable[[], None]) -> Iterator[None]:
    """Within this, long work on this thread calls `check` often, and ends if that raises."""
    token = _CHECK.set(check)
    try:
        yield
    finally:
        _CHECK.reset(token)


def check_cancelled() -> None:
    """Long work calls this as it starts, and between steps of a few hundredths of a second.

    Quick work never does: the first check is how a server knows a slow call, which it may refuse,
    or keep waiting here for its turn. So hold no lock that quick work needs.
    """
    _CHECK.get()()
