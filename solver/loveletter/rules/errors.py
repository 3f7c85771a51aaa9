"""What the rules refuse."""

from loveletter.errors import LoveLetterError


class RuleError(LoveLetterError):
    """A game, move or event that the rules do not allow.

    `index` is the place of the offending event in its round, where an event is to blame.
    """

    def __init__(self, message: str, index: int | None = None) -> None:
        super().__init__(message)
        self.index = index


class IncompleteError(RuleError):
    """The events are possible, but leave out something that is needed and does not follow."""
