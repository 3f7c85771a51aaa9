"""What a caller is told when one of the coach's files fails."""

import contextlib
from collections.abc import Iterator

from grpc import StatusCode

from loveletter._files import FileError
from loveletter.coach.profiles.folders import FullError, NoProfileError
from loveletter_server.errors import ServiceError
from loveletter_server.runtime.logs import log


@contextlib.contextmanager
def keeping(failure: str) -> Iterator[None]:
    """The cause names a path on the server, so it goes to the log alone."""
    try:
        yield
    except NoProfileError as error:
        raise ServiceError(StatusCode.NOT_FOUND, str(error), "profile") from None
    except FullError as error:
        raise ServiceError(StatusCode.RESOURCE_EXHAUSTED, str(error)) from None
    except FileError as error:
        log.error(failure, extra={"cause": str(error)})
        message = f"{failure}: the server's log has the cause"
        raise ServiceError(StatusCode.FAILED_PRECONDITION, message) from None
