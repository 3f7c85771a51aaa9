"""A refused call, as the server raises it and as the client gets it."""

from grpc import StatusCode

from loveletter.errors import LoveLetterError
from loveletter_server.v1 import solver_pb2

# A status carries its message three times, once percent-encoded, and must stay under 4 KB.
_MAX_MESSAGE_BYTES = 400
_CODES = {code.value[0]: code for code in StatusCode}


class ServiceError(LoveLetterError):
    """`field` is the path of the request's field to blame, and `line` that of a record."""

    def __init__(
        self, code: StatusCode, message: str, field: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(code, message, field, line)
        self.code = code
        self.message = message.encode(errors="replace")[:_MAX_MESSAGE_BYTES].decode(errors="ignore")
        self.field = field
        self.line = line

    def __str__(self) -> str:
        place = f"line {self.line}" if self.line else self.field
        return f"{place}: {self.message}" if place else self.message


def invalid(field: str, message: str, line: int | None = None) -> ServiceError:
    return ServiceError(StatusCode.INVALID_ARGUMENT, message, field, line)


def write_error(error: ServiceError) -> solver_pb2.Error:
    return solver_pb2.Error(
        code=error.code.value[0],
        message=error.message,
        field=error.field or "",
        line=error.line or 0,
    )


def read_error(error: solver_pb2.Error) -> ServiceError:
    code = _CODES.get(error.code, StatusCode.UNKNOWN)
    return ServiceError(code, error.message, error.field or None, error.line or None)
