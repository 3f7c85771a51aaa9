"""Naming the field of a request that broke a rule."""

import contextlib
from collections.abc import Iterator

from loveletter.records import RecordError
from loveletter.rules import (
    RuleError,
)
from loveletter_server.errors import invalid


@contextlib.contextmanager
def blaming(path: str) -> Iterator[None]:
    """Blames a field for any rule that is broken inside the block."""
    try:
        yield
    except RuleError as error:
        raise invalid(path, str(error)) from None
    except RecordError as error:
        raise invalid(path, error.cause, error.line) from None


def event_path(path: str, index: int | None) -> str:
    return f"{path}.events" if index is None else f"{path}.events[{index}]"
