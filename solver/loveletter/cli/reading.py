"""The RECORD argument that commands share."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from loveletter.errors import LoveLetterError
from loveletter.records import MAX_RECORD_BYTES, Record, read_record

RecordArgument = Annotated[
    str, typer.Argument(metavar="RECORD", help="A record's path, or - for standard input.")
]


def load_record(argument: str | Path) -> Record:
    return read_record(record_bytes(argument))


def record_bytes(argument: str | Path) -> bytes:
    """At most one byte past the limit, so that an endless input is refused and not read."""
    try:
        if argument == "-":
            return sys.stdin.buffer.read(MAX_RECORD_BYTES + 1)
        with Path(argument).open("rb") as file:
            return file.read(MAX_RECORD_BYTES + 1)
    except OSError as error:
        raise LoveLetterError(f"cannot read {argument}: {error.strerror}") from error
