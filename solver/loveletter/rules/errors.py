"""What the rules refuse."""

import re

from loveletter.errors import LoveLetterError

_YOU = re.compile(r"\bYou(?:'s| (?:does|is|has|was|holds|draws|shows|gets|returns|discards))\b")
_IRREGULAR = {
    "You's": "your",
    "You does": "you do",
    "You is": "you are",
    "You was": "you were",
    "You has": "you have",
}


def addressed(message: str) -> str:
    """A message about a player who is called You, in the second person."""
    message = re.sub(r"\bYou's(?=,|$)", "yours", message)
    return _YOU.sub(lambda found: _IRREGULAR.get(found[0], found[0].lower()[:-1]), message)


class RuleError(LoveLetterError):
    """A game, move or event that the rules do not allow.

    `index` is the place of the offending event in its round, where an event is to blame.
    """

    def __init__(self, message: str, index: int | None = None) -> None:
        super().__init__(message)
        self.index = index


class IncompleteError(RuleError):
    """The events are possible, but leave out something that is needed and does not follow."""
