"""What is wrong with a record or was assumed in reading it, and where."""

from typing import NamedTuple

from loveletter.errors import LoveLetterError


class RecordError(LoveLetterError):
    """A record that cannot be read or cannot have happened. `line` counts from 1."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause, line)
        self.cause = cause
        self.line = line

    def __str__(self) -> str:
        return self.cause if self.line is None else f"line {self.line}: {self.cause}"


class RecordNote(NamedTuple):
    """Something assumed or forgotten that the writer should hear of."""

    line: int
    text: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.text}"


class Blaming(NamedTuple):
    """Turns each refusal inside it into a `RecordError` of `line`, unless that has a line."""

    line: int | None

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, RecordError):
            raise RecordError(error.cause, error.line or self.line) from None
        if isinstance(error, LoveLetterError):
            raise RecordError(str(error), self.line) from None
