"""The events that a player could write down next, for input that offers only what is possible."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from loveletter.rules.cards import Card
from loveletter.rules.errors import RuleError
from loveletter.rules.events import Draws, Event, Holds, IsOut, Plays, Returns, Shows
from loveletter.rules.facts import is_miss_or_tie
from loveletter.rules.game import Seat, checked_seat
from loveletter.rules.moves import Play, plays_of, wasted
from loveletter.rules.steps import Busts, Redraw
from loveletter.rules.told.log import RoundLog


def next_events(log: RoundLog, seat: Seat, playing: Card | None = None) -> tuple[Event, ...]:
    """Every event that can come next in the log that `seat` keeps. Empty when all is told.

    Following them leaves nothing to assume. A Guard or Baron is offered with `nobody_out` if it
    can miss or tie, and without if it can eliminate, in which case an `IsOut` comes next. A Bishop
    is offered with `nobody_out` and with `hit`, after which its target `Keeps` or `Discards`.
    With `playing`, no other card's plays are offered.
    """
    game = log.game
    if checked_seat(game, seat) not in log.followed:
        return _possible(log, (Holds(seat, card) for card in game.cards))
    if outcomes := _awaited(log, seat):
        return outcomes
    log = log.settled()
    now = log._tracker
    if log.to_move is None:
        for survivor in now.board.survivors if now.board.is_showdown else ():
            if len(cards := now.deals.options(survivor)) > 1:
                return _possible(log, (Shows(survivor, card) for card in cards))
        return ()
    movers = (log.to_move,) if now.turns else log.starters
    return tuple(event for mover in movers for event in _turn_events(log, mover, seat, playing))


def next_steps(
    log: RoundLog, seat: Seat, playing: Card | None = None
) -> Iterator[tuple[Event, ...]]:
    """Each of `next_events` with each way to finish telling its outcome."""
    for event in next_events(log, seat, playing):
        after = log.then(event)
        if is_in_mid_step(after, seat):
            yield from ((event, *rest) for rest in next_steps(after, seat))
        else:
            yield (event,)


def rivals_cards(log: RoundLog, seat: Seat) -> tuple[Card, ...]:
    """The cards that a rival can play, if one rival's play is all that can come next."""
    game = log.game
    if seat not in log.followed or game.traits(Busts) or _awaited(log, seat) or log.choice:
        return ()
    if (mover := log.to_move) is None or mover == seat or len(log.starters) > 1:
        return ()
    return tuple(c for c in game.cards if any(_turn_events(log.settled(), mover, seat, c)))


def is_in_mid_step(log: RoundLog, seat: Seat) -> bool:
    """Whether `seat` has more to tell of the last card played, before any choice of their own."""
    turn = log._tracker.open
    if turn and turn.awaits_answer and turn.play.target == seat:
        return False
    return any(not isinstance(event, Returns) for event in _awaited(log, seat))


def _awaited(log: RoundLog, seat: Seat) -> tuple[Event, ...]:
    turn = log._tracker.open
    return _possible(log, turn.awaited(seat)) if turn else ()


def _turn_events(log: RoundLog, mover: Seat, seat: Seat, playing: Card | None) -> Iterator[Event]:
    game, now = log.game, log._tracker
    if mover == seat and not now.drew:
        yield from _possible(log, (Draws(seat, (card,)) for card in game.cards))
        return
    board = now.board._replace(mover=mover)
    shielded = [] if (first := board.wasted_on) is None else [first]
    if shielded and mover != seat:  # A rival is seen to choose one, who need not be the first.
        shielded = sorted(board.protected - {mover})
    for card in game.cards if playing is None else [playing]:
        wastes = filter(None, (wasted(game, mover, card, board.rivals, on) for on in shielded))
        plays = *plays_of(game, mover, card, board.rivals, board.marked), *wastes
        for play in dict.fromkeys(plays):
            yield from _ways_to_tell(log, mover, play, seat)
    for card in game.traits(Busts):
        yield from _possible(log, (IsOut(mover, card, other) for other in game.cards))


def _ways_to_tell(log: RoundLog, mover: Seat, play: Play, seat: Seat) -> Iterator[Event]:
    event = Plays.of(mover, play)
    after = _after(log, event)
    if after is None or (turn := after._tracker.open) is None:
        return
    if not any(map(is_miss_or_tie, turn.outcomes)):
        yield event
        return
    yield from _possible(log, [replace(event, nobody_out=True)])
    if log.game.action[play.card].has(Redraw):
        yield from _possible(log, [replace(event, hit=True)])
    elif any(_after(after, out) for out in turn.awaited(seat)):
        yield event


def _possible(log: RoundLog, events: Iterable[Event]) -> tuple[Event, ...]:
    return tuple(event for event in events if _after(log, event))


def _after(log: RoundLog, event: Event) -> RoundLog | None:
    try:
        return log.then(event)
    except RuleError:
        return None
