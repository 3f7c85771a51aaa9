"""The steps that take a few questions: a snapshot, and a skipped ending."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from loveletter.cli.output import report_error
from loveletter.cli.sessions.dialogue import ask, is_interactive
from loveletter.coach.play.following import Following
from loveletter.coach.play.following.steps import SetUp
from loveletter.errors import LoveLetterError
from loveletter.records import RecordError, parse_cards
from loveletter.records.table_lines import players_in
from loveletter.records.words import Cast
from loveletter.rules import Card, Holds, RuleError, Seat, Snapshot
from loveletter.rules.steps import Bet, Mark, Protect, Step
from loveletter.rules.wording import who, whose

Value = TypeVar("Value")


def skip(following: Following) -> Following:
    if following.log.has_result:
        raise RuleError("the round is over")
    asker = _Asker(following)
    winners = asker.players("Who won the round (several, or nobody)? ")
    others = asker.players("Who got any other token since the last line (Enter for nobody)? ")
    winners = [*dict.fromkeys(winners)]
    gains = [[*winners, *others].count(seat) for seat in range(following.log.game.players)]
    return following.skipped(winners, gains)


def table(following: Following) -> Following:
    """It takes the place of any turns that have been told of the round."""
    log, asker = following.log, _Asker(following)
    if log.has_result:
        raise RuleError("this round is over: type round first")
    piles = [asker.cards(f"{whose(name)} discards, oldest first: ") for name in log.names]

    def doing(kind: type[Step], cards: Sequence[Card]) -> list[Card]:
        return [card for card in cards if log.game.action[card].has(kind)]

    out = asker.players("Who is out (Enter for nobody)? ") if len(piles) > 2 else []
    standing = [seat for seat in range(len(piles)) if seat not in out]
    mover = asker.player("Whose turn is it? ", needed=True)
    protected = []
    if any(doing(Protect, piles[seat]) for seat in standing if seat != mover):
        protected = asker.players("Who is protected (Enter for nobody)? ")
    last = max(standing, key=lambda seat: (seat - (mover or 0)) % len(piles), default=0)
    marked = None
    if marks := doing(Mark, piles[last][-1:]):
        marked = asker.player(f"Whom did {whose(log.names[last])} {marks[0]} mark? ")
    bets = [
        (seat, backed)
        for seat, name in enumerate(log.names)
        for card in doing(Bet, piles[seat][: -1 if seat in out else None])
        if (backed := asker.player(f"Whom does {whose(name)} {card} back? ")) is not None
    ]
    known = [
        Holds(seat, card)
        for seat in asker.players("Whose card do you know (Enter for nobody)? ")
        if seat != following.seat
        for card in asker.cards(f"{who(log.names[seat], 'holds')}: ")
    ]
    snapshot = Snapshot(tuple(piles), frozenset(out), frozenset(protected), marked, tuple(bets))
    return following.set_up_anew(SetUp(log.face_up, mover, snapshot, (*known,)), keeps_turns=False)


class _Asker:
    def __init__(self, following: Following) -> None:
        self._cast = Cast(following.log.names, following.seat)
        self._edition = following.log.game.edition

    def cards(self, prompt: str) -> tuple[Card, ...]:
        return _asked(prompt, lambda text: parse_cards(text, self._edition) if text else ())

    def players(self, prompt: str) -> list[Seat]:
        return _asked(prompt, lambda text: [*players_in(text, self._cast)])

    def player(self, prompt: str, *, needed: bool = False) -> Seat | None:
        def read(text: str) -> Seat | None:
            seats = [*players_in(text, self._cast)]
            if len(seats) > 1 or (needed and not seats):
                raise RecordError(f"name one of {', '.join(self._cast.names)}")
            return seats[0] if seats else None

        return _asked(prompt, read)


def _asked(prompt: str, read: Callable[[str], Value]) -> Value:
    """A person is asked again after a slip, and can type `cancel`."""
    while (text := ask(prompt[0].upper() + prompt[1:], aside=True)).casefold() != "cancel":
        try:
            return read(text)
        except LoveLetterError as error:
            if not is_interactive():
                raise
            report_error(error)
    raise LoveLetterError("cancelled, and nothing has changed")
