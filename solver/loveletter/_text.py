"""Users' text, made safe to print."""

import re

JOINERS = "\u200c\u200d"
"""Python does not count these as printable, but they spell names in some scripts, and emoji."""

_ESCAPE = re.compile(r"\\(?:u(200[cd])|.)")


def printable(text: str) -> str:
    """`text` with its control characters spelled out, apart from line breaks."""
    return "".join(c if c.isprintable() or c in f"\n{JOINERS}" else ascii(c)[1:-1] for c in text)


def quoted(text: str, most: int = 40) -> str:
    """The start of `text`, in quotation marks and on one line."""
    escaped = repr(text if len(text) <= most else f"{text[:most]}…")
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[0], escaped)
