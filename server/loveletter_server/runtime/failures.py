"""What a caller is told of each exception. Nothing about the server's insides gets through."""

import secrets

from grpc import StatusCode

from loveletter.errors import LoveLetterError
from loveletter.tables.container import TableError
from loveletter.tables.store import NoTableError
from loveletter_server.errors import ServiceError
from loveletter_server.runtime.logs import log


def refusal(error: Exception) -> ServiceError:
    """`error` as a caller may see it. Whatever is held back goes to the log."""
    if isinstance(error, ServiceError):
        return error
    if isinstance(error, NoTableError):
        return ServiceError(StatusCode.FAILED_PRECONDITION, str(error))
    if isinstance(error, TableError):
        log.error("a table cannot be used", extra={"cause": str(error)})
        return ServiceError(
            StatusCode.FAILED_PRECONDITION,
            "the server's table for this game cannot be used: its log names the file",
        )
    if isinstance(error, LoveLetterError):
        return ServiceError(StatusCode.INVALID_ARGUMENT, str(error))
    incident = secrets.token_hex(4)
    log.error("a call failed unexpectedly", exc_info=error, extra={"incident": incident})
    return ServiceError(
        StatusCode.INTERNAL, f"the server failed: its log has the details, as incident {incident}"
    )
