"""The last card played in a log, and who has a part in it."""

from dataclasses import dataclass

from loveletter.rules import Answer, Discards, Event, IsOut, Keeps, Plays, RoundLog, Seat
from loveletter.rules.steps import Action, Compare, Exchange, Look, Redraw, Step, Swap


@dataclass(frozen=True)
class LastTurn:
    play: Plays | None
    """It has no target if it was wasted on a protected player, who has no part in it."""
    since: tuple[Event, ...]
    """The events after the play."""
    action: Action

    @staticmethod
    def of(log: RoundLog) -> "LastTurn":
        events = log.events
        for at in reversed(range(len(events))):
            if isinstance(play := events[at], Plays):
                if log.last_play_is_wasted:
                    play = Plays(play.seat, play.card)
                return LastTurn(play, events[at + 1 :], log.game.action[play.card])
        return LastTurn(None, (), Action())

    def has_told(self, *kinds: type[Event]) -> bool:
        return any(isinstance(event, kinds) for event in self.since)

    def does(self, kind: type[Step]) -> bool:
        """Whether the card has such a step, and found any target that it needs."""
        return self.action.has(kind) and not (self.action.aim and self.target is None)

    @property
    def target(self) -> Seat | None:
        return self.play.target if self.play else None

    def is_exchange_by(self, seat: Seat) -> bool:
        return self.play is not None and self.play.seat == seat and self.does(Exchange)

    def pair(self, kind: type[Compare | Swap]) -> tuple[Seat, ...]:
        """The two who compare or trade, if the card has them do that."""
        if not (self.play and self.does(kind)):
            return ()
        return (self.play.seat, *self.play.move.targets)[-2:]

    def shown_to(self, seat: Seat) -> tuple[Seat, ...]:
        """Those whose cards `seat` sees."""
        if seat in (pair := self.pair(Compare) or self.pair(Swap)):
            return tuple(other for other in pair if other != seat)
        if not (self.play and self.play.seat == seat and self.does(Look)):
            return ()
        return self.play.move.targets if self.play.look is None else (self.play.look,)

    @property
    def offers_a_choice(self) -> bool:
        """Whether a hit leaves it to the target to keep or discard."""
        return self.does(Redraw) and Redraw() not in self.action.steps

    def answer_in(self, event: Event) -> Answer | None:
        """The target's decision, if `event` is the first to tell it."""
        is_open = self.offers_a_choice and not self.has_told(Keeps, Discards, IsOut)
        if is_open and event.seat == self.target and isinstance(event, Keeps | Discards | IsOut):
            return Answer(discards=not isinstance(event, Keeps))
        return None
