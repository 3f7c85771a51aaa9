"""What to say of each seat and of a result, on the terminal and on the web alike."""

from collections.abc import Iterator, Sequence

from loveletter.coach.wording import listed
from loveletter.rules import Card, RoundLog, Seat, View
from loveletter.rules.steps import Consolation, ShowdownBonus


def known_hand(view: View, seat: Seat) -> tuple[Card, ...]:
    """The viewer's own cards, or a rival's if the viewer is certain of it."""
    cards = view.hand if seat == view.seat else view.possible_cards(seat)
    return cards if seat == view.seat or len(cards) == 1 else ()


def states_of(table: View | RoundLog, seat: Seat, viewer: Seat) -> Iterator[str]:
    """Each thing that is in force for a seat, in a word or a few."""
    is_in, traits = seat not in table.out, [table.game.trait[c] for c in table.discards[seat]]
    if not is_in:
        yield "out"
    if is_in and not table.is_over:
        yield from ["protected"] * (seat in table.protected)
        yield from ["marked"] * (seat == table.marked)
        yield from ["a token if put out"] * any(isinstance(t, Consolation) for t in traits)
    if is_in and (bonus := sum(t.points for t in traits if isinstance(t, ShowdownBonus))):
        yield f"+{bonus} at the showdown"
    for bet in table.bets:
        if bet.seat == seat and bet.other not in table.out:
            yield f"backs {'you' if bet.other == viewer else table.names[bet.other]}"


def result_of(log: RoundLog, viewer: Seat) -> str:
    """Who won the round, or else the match. It is empty until the log tells."""
    champions = log.match_winners
    if not log.has_result:
        return ""
    if len(champions) > 1 and log.game.edition.has_play_off:
        return f"{_named(log.names, champions, viewer)} go to a play-off"
    if champions:
        return match_result(log.names, champions, viewer)
    return f"{_named(log.names, log.winners, viewer)} won the round"


def match_result(
    names: Sequence[str], winners: Sequence[Seat], viewer: Seat, *, by_play_off: bool = False
) -> str:
    return f"{_named(names, winners, viewer)} won the {'play-off and the ' * by_play_off}match"


def _named(names: Sequence[str], seats: Sequence[Seat], viewer: Seat) -> str:
    others = [names[seat] for seat in seats if seat != viewer]
    return listed(["You"] * (viewer in seats) + others or ["Nobody"])
