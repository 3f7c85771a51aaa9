"""A round as far as it has been told."""

from loveletter.records.clauses import Clause
from loveletter.records.errors import RecordError
from loveletter.records.meaning.last_turn import LastTurn
from loveletter.records.spellings import cards_that
from loveletter.rules import (
    Event,
    RoundLog,
    RuleError,
    Seat,
)
from loveletter.rules.steps import (
    Compare,
    Step,
    Swap,
)
from loveletter.rules.wording import a, listed


class Told:
    """It changes as each clause is taken in."""

    def __init__(self, log: RoundLog) -> None:
        self.log = log
        self.notes: list[str] = []
        """What the last line should be told of."""
        self.before_play: RoundLog | None = None
        self.kept: Clause | None = None
        """What a Chancellor's player is said to keep, until the cards go back."""

    @property
    def turn(self) -> LastTurn:
        return LastTurn.of(self.log)

    def a_card_that(self, *kinds: type[Step]) -> str:
        return listed(cards_that(self.log.game.edition, *kinds) or ["card"], "or")

    def add(self, plain: Event, *otherwise: Event) -> None:
        """Adds the first event that fits. If none does, the refusal is that of the plain one."""
        try:
            self.log = self.log.then(plain)
        except RuleError:
            if not (fitting := next(filter(self.fits, otherwise), None)):
                raise
            self.log = self.log.then(fitting)

    def fits(self, event: Event) -> bool:
        try:
            self.log.then(event)
        except RuleError:
            return False
        return True

    def partner(
        self, seat: Seat, verb: str, kind: type[Compare | Swap], expected: Seat | None = None
    ) -> Seat:
        """The other player of the comparison or trade just made."""
        pair = self.turn.pair(kind)
        if seat in pair and expected in (None, other := sum(pair) - seat):
            return other
        cards = a(self.a_card_that(kind))
        raise RecordError(f"'{verb}' is for the two players of {cards} just played")
