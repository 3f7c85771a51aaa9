"""A score, as in `Ann 3, Bo 5`."""

import re
from collections.abc import Iterator

from loveletter.records.errors import RecordError, at_line
from loveletter.records.lines import Line
from loveletter.records.words import Cast

_SCORE = re.compile(
    r"(.+?)(?<![\s:=])[\s:=]++(\d++)(?:\stokens?)?"
    r"(?:\s*+[,;]\s*+(?:and\s++)?|\s++(?:and|[-–—/|])\s++|\.?$)",
    re.IGNORECASE,
)


def names_in_score(text: str) -> list[str]:
    return [name for name, _ in _entries(text)]


def score_in(text: str, cast: Cast) -> tuple[int, ...]:
    """The tokens of each seat. A player who is left out has none."""
    scores = _by_seat(text, cast)
    return tuple(scores.get(seat, 0) for seat in range(len(cast.names)))


def corrected(text: str, tokens: tuple[int, ...], cast: Cast) -> tuple[int, ...]:
    """`tokens`, with those that `text` gives in their place."""
    scores = _by_seat(text, cast)
    return tuple(scores.get(seat, count) for seat, count in enumerate(tokens))


def check_score(line: Line, tokens: tuple[int, ...], cast: Cast) -> None:
    """A score after the first round's header confirms what follows from the rounds."""
    try:
        if any(tokens[seat] != count for seat, count in _by_seat(line.text, cast).items()):
            score = ", ".join(f"{name} {n}" for name, n in zip(cast.names, tokens, strict=True))
            raise RecordError(f"by the lines above, the score is {score}")
    except RecordError as error:
        raise at_line(line.number, error) from None


def _by_seat(text: str, cast: Cast) -> dict[int, int]:
    scores = [(cast.seat_of(name), count) for name, count in _entries(text)]
    if len(dict(scores)) < len(scores):
        raise RecordError("a player's tokens are given twice")
    return dict(scores)


def _entries(text: str) -> Iterator[tuple[str, int]]:
    while text:
        score = _SCORE.match(text)
        if not score:
            raise RecordError("tokens are written like 'tokens: Ann 3, Bo 5'")
        yield score[1], int(score[2])
        text = text[score.end() :]
