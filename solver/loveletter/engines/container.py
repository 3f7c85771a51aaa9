"""The envelope of every stored file: safetensors, with a kind, a version and a checksum.

Each named array is kept as its little-endian bytes under xz. The one metadata entry is JSON.
"""

import hashlib
import json
import lzma
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from loveletter.errors import LoveLetterError

MAX_FILE_BYTES = 1 << 30
MAX_ARRAY_BYTES = 1 << 30
_PEEKED_BYTES = 4096
_MAX_HEADER_BYTES = 1 << 20
_ENTRY = "loveletter"
_DTYPES = {"|u1", "|i1", "<u2", "<i2", "<u4", "<i4", "<u8", "<i8", "<f2", "<f4", "<f8"}


class TableError(LoveLetterError):
    """A stored file cannot be used. The message names it."""


@dataclass(frozen=True)
class Contents:
    """A file whose checksum is right. What its header and arrays say has yet to be checked."""

    name: str
    version: int
    header: dict[str, Any]
    digest: str
    size: int
    _layout: dict[str, Any]
    _compressed: Mapping[str, NDArray[Any]]

    def array(self, name: str, dtype: Any, wanted: tuple[int, ...] | None = None) -> NDArray[Any]:
        """Decompresses an array, which must have this type, and the shape `wanted` if any."""
        try:
            stored, shape = self._layout[name]
            if stored != np.dtype(dtype).str:
                raise ValueError
            if wanted not in (None, tuple(shape)):
                raise self.damaged(f"its array {name} has the wrong shape")
            expected = int(np.prod(shape, dtype=object)) * np.dtype(dtype).itemsize
            if not 0 <= expected <= MAX_ARRAY_BYTES:
                raise self.damaged(f"its array {name} is over the limit of 1 GiB")
            reader = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=1 << 28)
            raw = reader.decompress(self._compressed[name].tobytes(), max_length=expected + 1)
            return np.frombuffer(bytearray(raw), dtype).reshape(shape)
        except (KeyError, TypeError, ValueError, OverflowError, lzma.LZMAError):
            raise self.damaged(f"its array {name} cannot be read") from None

    def damaged(self, cause: str) -> TableError:
        return TableError(f"{self.name} is damaged: {cause}")


def pack(
    kind: str,
    version: int,
    header: Mapping[str, Any],
    arrays: Mapping[str, NDArray[Any]],
    *,
    preset: int = 6,
) -> bytes:
    """The same input always gives the same bytes. `preset` is xz's."""
    if unknown := {array.dtype.str for array in arrays.values()} - _DTYPES:
        raise ValueError(f"cannot store arrays of {unknown}")
    compressed = {name: _compress(array, preset) for name, array in arrays.items()}
    layout = {name: [array.dtype.str, array.shape] for name, array in arrays.items()}
    entry = {"kind": kind, "version": version, "header": header, "arrays": layout}
    entry["sha256"] = _checksum(entry, compressed)
    return safetensors.numpy.save(compressed, {_ENTRY: json.dumps(entry, sort_keys=True)})


def unpack(data: bytes, name: str, kind: str, newest: int) -> Contents:
    """Refuses a file that is foreign, damaged, of another `kind`, or newer than `newest`."""
    entry = _entry(data)
    if entry is None:
        raise TableError(f"{name} is not a Love Letter table, or its start is damaged")
    if entry["kind"] != kind:
        raise TableError(f"{name} holds a {entry['kind']!r:.40}, not a {kind!r}")
    if entry["version"] > newest:
        raise TableError(
            f"{name} has format version {entry['version']}, and this release reads up to "
            f"{newest}: upgrade loveletter-solver"
        )
    try:
        compressed = safetensors.numpy.load(data)
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError):
        raise TableError(f"{name} is damaged: it is cut short or malformed") from None
    digest = entry.pop("sha256")
    if digest != _checksum(entry, compressed):
        raise TableError(f"{name} is damaged: its checksum does not match")
    version, header, layout = entry["version"], entry["header"], entry["arrays"]
    return Contents(name, version, header, digest, len(data), layout, compressed)


def read(path: Path, kind: str, newest: int, most_bytes: int = MAX_FILE_BYTES) -> Contents:
    try:
        if not path.is_file():
            raise TableError(f"{path} is not a file")
        if path.stat().st_size > most_bytes:
            limit = f"{most_bytes >> 30} GiB" if most_bytes >> 30 else f"{most_bytes >> 20} MiB"
            raise TableError(f"{path} is over the limit of {limit} for a table")
        data = path.read_bytes()
    except OSError as error:
        raise TableError(f"cannot read {path}: {error.strerror}") from error
    return unpack(data, str(path), kind, newest)


def peek(path: Path) -> dict[str, Any]:
    """The header alone, quickly and with no check of the sum. It is empty if it cannot be read."""
    try:
        with path.open("rb") as file:
            entry = _entry(file.read(_PEEKED_BYTES))
    except OSError:
        return {}
    return dict(entry["header"]) if entry else {}


def _compress(array: NDArray[Any], preset: int) -> NDArray[np.uint8]:
    # xz's contexts should follow the width of an element, not its default of four bytes.
    alignment = min(array.itemsize.bit_length() - 1, 2)
    options = {"preset": preset, "pb": alignment, "lp": alignment, "lc": 4 - alignment}
    filters = [{"id": lzma.FILTER_LZMA2, **options}]
    return np.frombuffer(lzma.compress(array.tobytes(), filters=filters), np.uint8)


def _entry(data: bytes) -> dict[str, Any] | None:
    length = int.from_bytes(data[:8], "little")
    if length > _MAX_HEADER_BYTES:
        return None
    fields = {"kind": str, "version": int, "header": dict, "arrays": dict, "sha256": str}
    try:
        entry = json.loads(json.loads(data[8 : 8 + length])["__metadata__"][_ENTRY])
        return entry if all(isinstance(entry[key], kind) for key, kind in fields.items()) else None
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


def _checksum(entry: Mapping[str, Any], compressed: Mapping[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256(json.dumps(entry, sort_keys=True).encode())
    for name in sorted(compressed):
        digest.update(compressed[name].tobytes())
    return digest.hexdigest()
