"""From a file's bytes to its numbered lines, without comments, times, bullets or blank lines."""

import math
import re
import unicodedata
from typing import NamedTuple

import charset_normalizer

from loveletter.records.errors import RecordError

MAX_RECORD_BYTES = 256 * 1024
MAX_LINE_LENGTH = 500

# Given every encoding, the library takes short Western files for Eastern ones. It would also take
# some short UTF-8 for UTF-16 without a mark, in which a record always has NULs.
_ENCODINGS, _UNMARKED = ["utf_8", "utf_16", "cp1252"], ["utf_16_le", "utf_16_be"]
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a"))
_PLAIN = _INVISIBLE | str.maketrans("\uff1a\uff0c\u3001\uff1b\u3002\uff1f\u2019", ":,,;.?'")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_BULLET = re.compile(r"(?:(?:[-*+>•·‣▪◦–—]|\(?\d{1,4}[.):])\s*)+")
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4},? "
_CLOCK = r"\d{1,2}:[0-5]\d(?::[0-5]\d)?(?:\s?[ap]\.?m\b\.?)?"
TIME = rf"(?i:[\[(](?:{_DATE})?{_CLOCK}(?:, [\d/.-]{{6,10}})?[\])]|(?:{_DATE})?{_CLOCK})"
"""A message's time, as chat programs put it in a copied line."""
_TIME_FIRST = re.compile(rf"{TIME}(?:\s++|$|(?<=\]))")
_BARE = re.compile(r"[A-Za-z]++(?:[,:]? [A-Za-z0-9]++)*+")  # as most lines are
_EDITION_ALONE = re.compile(r"\(?2019[.):]")  # It would pass for a line's number.
_STARRED = re.compile(r"(?<![^\s>])(\*{1,3}+)([^\s*][^*]*+)\1")


class Line(NamedTuple):
    number: int
    text: str


class Decoded(NamedTuple):
    text: str
    note: str
    """What had to be assumed. It is empty for Unicode."""


def lines_of(text: str) -> list[Line]:
    _check_size(text[: MAX_RECORD_BYTES + 1].encode(errors="surrogatepass"))
    lines = []
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line and (bare := bare_line(line, number)):
            lines.append(Line(number, bare))
    return lines


def _check_size(data: bytes) -> None:
    if len(data) > MAX_RECORD_BYTES:
        raise RecordError(f"a record is at most {MAX_RECORD_BYTES // 1024} KiB")


def bare_line(line: str, number: int | None = None) -> str:
    """A line's own words: empty if it has none."""
    if len(line) <= MAX_LINE_LENGTH and _BARE.fullmatch(line):
        return line
    line = line.partition("#")[0].strip()
    if "\0" in line:
        raise RecordError("this is not text: it has a NUL character", number)
    if "\x1b" in line:
        line = _COLOUR_CODE.sub("", line)
    if len(line) > MAX_LINE_LENGTH:
        raise RecordError(f"a line has at most {MAX_LINE_LENGTH} characters", number)
    line = " ".join(plain(line).split()).strip(" ,;")
    if line[:1].isalpha() or _EDITION_ALONE.fullmatch(line):
        return line
    if line.startswith('"') and line.endswith('"'):
        line = line[1:-1].strip()
    if time := _TIME_FIRST.match(line):
        line = line[time.end() :]
    # The stars that open an emphasis pass for a bullet, so those that close it must go too.
    if (bullet := _BULLET.match(line)) and bullet[0].endswith("*"):
        line = unstarred(line)
        bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else line


def unstarred(text: str) -> str:
    """`text` without the stars around its first bold or italic words."""
    return _STARRED.sub(r"\2", text, count=1)


def plain(text: str) -> str:
    """`text` with one spelling for each accented letter and each mark of punctuation."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_PLAIN).strip()


def decoded(data: bytes) -> Decoded:
    """The one place where the bytes of a file, a pipe or an upload become text."""
    _check_size(data)
    among = _ENCODINGS + _UNMARKED * (0 in data)
    fits = charset_normalizer.from_bytes(data, threshold=math.inf, cp_isolation=among)
    # Nearly any bytes fit Windows-1252, so it counts only where no Unicode does.
    if (best := min(fits, key=lambda fit: fit.encoding == "cp1252", default=None)) is None:
        raise RecordError("this is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8")
    note = (
        "this is not Unicode, so it is read as Windows-1252: if a name is wrong, save it as UTF-8"
    )
    return Decoded(str(best), note if best.encoding == "cp1252" else "")
