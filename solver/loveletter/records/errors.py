"""What is wrong with a record, and where."""

from loveletter.errors import LoveLetterError


class RecordError(LoveLetterError):
    """A record that cannot be read or cannot have happened. `line` counts from 1."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause, line)
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        return self.cause if self.line is None else f"line {self.line}: {self.cause}"


def at_line(line: int | None, error: LoveLetterError) -> RecordError:
    """`error`, blamed on `line` unless it has one already."""
    if isinstance(error, RecordError):
        return RecordError(error.cause, error.line or line)
    return RecordError(str(error), line)
