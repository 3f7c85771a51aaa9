"""The events that a player could write down next, for input that offers only what is possible."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from loveletter.rules.editions import Effect
from loveletter.rules.errors import RuleError
from loveletter.rules.events import Draws, Event, Holds, Plays, Returns, Shows
from loveletter.rules.game import Seat, checked_seat
from loveletter.rules.log import RoundLog
from loveletter.rules.moves import plays_of


def next_events(log: RoundLog, seat: Seat) -> tuple[Event, ...]:
    """Every event that can come next in the log that `seat` keeps. Empty when all is told.

    Following them leaves nothing to assume. A Guard or Baron is offered with `nobody_out` if it
    can miss or tie, and without if it can eliminate, in which case an `IsOut` comes next.
    """
    game = log.game
    if checked_seat(game, seat) not in log.followed:
        return _possible(log, (Holds(seat, card) for card in game.cards))
    if outcomes := _awaited(log, seat):
        return outcomes
    log = log.settled()
    if log.to_move is None:
        for survivor in log._board.survivors if log._board.is_showdown else ():
            if len(cards := log._deals.options(survivor)) > 1:
                return _possible(log, (Shows(survivor, card) for card in cards))
        return ()
    movers = (log.to_move,) if log._turns else log.starters
    return tuple(event for mover in movers for event in _turn_events(log, mover, seat))


def next_steps(log: RoundLog, seat: Seat) -> Iterator[tuple[Event, ...]]:
    """Each of `next_events` with each way to finish telling its outcome."""
    for event in next_events(log, seat):
        after = log.then(event)
        if is_in_mid_step(after, seat):
            yield from ((event, *rest) for rest in next_steps(after, seat))
        else:
            yield (event,)


def is_in_mid_step(log: RoundLog, seat: Seat) -> bool:
    """Whether `seat` has more to tell of the last card played, before any choice of their own."""
    return any(not isinstance(event, Returns) for event in _awaited(log, seat))


def _awaited(log: RoundLog, seat: Seat) -> tuple[Event, ...]:
    return _possible(log, log._open.awaited(seat)) if log._open else ()


def _turn_events(log: RoundLog, mover: Seat, seat: Seat) -> Iterator[Event]:
    game = log.game
    if mover == seat and not log._drew:
        yield from _possible(log, (Draws(seat, (card,)) for card in game.cards))
        return
    rivals = log._board._replace(mover=mover).rivals
    for card in game.cards:
        for play in plays_of(game, mover, card, rivals):
            event = Plays(mover, card, play.target, play.guess)
            if (after := _after(log, event)) is None:
                continue
            if play.target is None or game.effect[card] not in (Effect.GUESS, Effect.COMPARE):
                yield event
                continue
            yield from _possible(log, [replace(event, nobody_out=True)])
            if after._open and any(_after(after, out) for out in after._open.awaited(seat)):
                yield event


def _possible(log: RoundLog, events: Iterable[Event]) -> tuple[Event, ...]:
    return tuple(event for event in events if _after(log, event))


def _after(log: RoundLog, event: Event) -> RoundLog | None:
    try:
        return log.then(event)
    except RuleError:
        return None
