"""Rows written as they come, to a file that appears only when it is whole."""

import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

from loveletter._files import writing_atomically
from loveletter.errors import LoveLetterError

Row: TypeAlias = dict[str, Any]

_ROW_GROUP = 4096
_encoded = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


def write_rows(path: Path, columns: Mapping[str, Any], rows: Iterable[Row]) -> int:
    """In the format that the file's name ends with. Returns how many there were."""
    write = _writer_for(path)
    with writing_atomically(path) as file:
        return sum(write(file, columns, iter(rows)))


def _writer_for(
    path: Path,
) -> Callable[[BinaryIO, Mapping[str, Any], Iterator[Row]], Iterator[int]]:
    if path.is_dir():
        raise LoveLetterError(f"{path} is a folder, and the export is one file")
    if path.suffix.lower() not in (".jsonl", ".parquet"):
        raise LoveLetterError(f"the file's name must end in .jsonl or .parquet, not {path}")
    return _json_lines if path.suffix.lower() == ".jsonl" else _parquet


def _json_lines(file: BinaryIO, _: Mapping[str, Any], rows: Iterator[Row]) -> Iterator[int]:
    for row in rows:
        file.write(f"{_encoded(row)}\n".encode())
        yield 1


def _parquet(file: BinaryIO, columns: Mapping[str, Any], rows: Iterator[Row]) -> Iterator[int]:
    try:
        import pyarrow as arrow
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise LoveLetterError(
            "Parquet needs pyarrow: install this package's `parquet` extra, or write .jsonl"
        ) from None

    def type_of(kind: Any) -> Any:
        if isinstance(kind, list):
            return arrow.list_(type_of(kind[0]))
        if isinstance(kind, dict):
            return arrow.struct({name: type_of(inner) for name, inner in kind.items()})
        plain = {int: arrow.int64(), float: arrow.float64(), bool: arrow.bool_()}
        return plain.get(kind, arrow.string())

    schema = arrow.schema({name: type_of(kind) for name, kind in columns.items()})
    as_text = [name for name, kind in columns.items() if kind is dict]
    flat = (row | {name: _encoded(row[name]) for name in as_text} for row in rows)
    with ParquetWriter(file, schema, compression="zstd") as writer:
        while group := list(itertools.islice(flat, _ROW_GROUP)):
            writer.write_table(arrow.Table.from_pylist(group, schema))
            yield len(group)
