"""From a file's bytes to its numbered lines, without comments, times, bullets or blank lines."""

import codecs
import re
import unicodedata
from typing import NamedTuple

from loveletter.records.errors import RecordError

MAX_RECORD_BYTES = 256 * 1024
MAX_LINE_LENGTH = 500

# The mark of little-endian UTF-32 begins with that of UTF-16, so it is tried first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a"))
_PLAIN = _INVISIBLE | str.maketrans("\uff1a\uff0c\u3001\uff1b\u3002\uff1f\u2019", ":,,;.?'")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_BULLET = re.compile(r"(?:(?:[-*+>•·‣▪◦–—]|\(?\d{1,4}[.):])\s*)+")
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4},? "
_CLOCK = r"\d{1,2}:[0-5]\d(?::[0-5]\d)?(?:\s?[ap]\.?m\b\.?)?"
TIME = rf"(?i:[\[(](?:{_DATE})?{_CLOCK}(?:, [\d/.-]{{6,10}})?[\])]|(?:{_DATE})?{_CLOCK})"
"""A message's time, as chat programs put it in a copied line."""
_TIME_FIRST = re.compile(rf"{TIME}(?:\s++|$|(?<=\]))")
_EDITION_ALONE = re.compile(r"\(?2019[.):]")  # It would pass for a line's number.
_STARRED = re.compile(r"(?<![^\s>])(\*{1,3}+)([^\s*][^*]*+)\1")


class Line(NamedTuple):
    number: int
    text: str


def lines_of(source: str | bytes) -> list[Line]:
    if len(source) > MAX_RECORD_BYTES or _size(source) > MAX_RECORD_BYTES:
        raise RecordError(f"a record is at most {MAX_RECORD_BYTES // 1024} KiB")
    text = source if isinstance(source, str) else decoded(source)
    lines = []
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line and (bare := bare_line(line, number)):
            lines.append(Line(number, bare))
    return lines


def _size(source: str | bytes) -> int:
    return len(source.encode(errors="surrogatepass") if isinstance(source, str) else source)


def bare_line(line: str, number: int | None = None) -> str:
    """A line's own words: empty if it has none."""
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


def decoded(data: bytes) -> str:
    encodings = [encoding for mark, encoding in _BYTE_ORDER_MARKS if data.startswith(mark)][:1]
    if not encodings and data.count(0) > len(data) // 8:
        encodings = ["utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise RecordError("this is not text in UTF-8, UTF-16 or Windows-1252")
