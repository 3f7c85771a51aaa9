"""Who can have won a round whose last cards are not all known."""

from collections.abc import Collection, Iterator

from loveletter.rules.board import Board
from loveletter.rules.cards import Card
from loveletter.rules.deals import Deals
from loveletter.rules.game import Seat
from loveletter.rules.steps import LosesTo


def possible_winners(board: Board, deals: Deals) -> set[tuple[Seat, ...]]:
    """Each set of winners that some deal gives."""
    if not board.is_showdown:
        return {() if board.is_cut_short else board.survivors}
    hands = {seat: card for seat in board.survivors if (card := deals.known(seat))}
    if len(hands) == len(board.survivors):
        return {board.winners(hands)}
    decisive = [trait.card for trait in board.game.traits(LosesTo).values()]
    return {
        board.after_ties(strongest)
        for shown, case in _cases(board, deals, decisive)
        for best in {board.strength(s, c, shown) for s in board.survivors for c in case.options(s)}
        for strongest in _those_who_equal(best, board, case, shown, board.survivors)
        if strongest
    }


def _cases(board: Board, deals: Deals, cards: list[Card]) -> Iterator[tuple[list[Card], Deals]]:
    """The deals, split by which of `cards` some survivor holds."""
    if not cards:
        yield [], deals
        return
    card, others = cards[0], [other for other in board.game.cards if other != cards[0]]
    for shown, case in _cases(board, deals, cards[1:]):
        absent = case.copy()
        if all(absent.require_any(seat, others) for seat in board.survivors):
            yield shown, absent
        for seat in board.survivors:
            if (held := case.copy()).require(seat, card):
                yield [card, *shown], held


def _those_who_equal(
    best: tuple[int, int],
    board: Board,
    deals: Deals,
    shown: Collection[Card],
    seats: tuple[Seat, ...],
) -> Iterator[tuple[Seat, ...]]:
    """Which of `seats` can have the strength `best`, while all the others have less."""
    if not seats:
        yield ()
        return
    seat = seats[0]
    strengths = {card: board.strength(seat, card, shown) for card in board.game.cards}
    weaker = [card for card, strength in strengths.items() if strength < best]
    equal = [card for card, strength in strengths.items() if strength == best]
    for winner, allowed in (((), weaker), ((seat,), equal)):
        if allowed and (narrowed := deals.copy()).require_any(seat, allowed):
            for others in _those_who_equal(best, board, narrowed, shown, seats[1:]):
                yield (*winner, *others)
