"""What a caller is told when one of the coach's files fails."""

import contextlib
from collections.abc import Iterator

from grpc import StatusCode

from loveletter.errors import LoveLetterError
from loveletter_server.errors import ServiceError
from loveletter_server.runtime.logs import log


@contextlib.contextmanager
def keeping(failure: str) -> Iterator[None]:
    """The cause names a path on the server, so it goes to the log alone."""
    try:
        yield
    except LoveLetterError as error:
        log.error(failure, extra={"cause": str(error)})
        message = f"{failure}: the server's log has the cause"
        raise ServiceError(StatusCode.FAILED_PRECONDITION, message) from None
