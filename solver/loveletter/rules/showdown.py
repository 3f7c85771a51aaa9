"""Who can have won a round whose last cards are not all known."""

from collections.abc import Iterator

from loveletter.rules.board import Board
from loveletter.rules.deals import Deals
from loveletter.rules.game import Seat


def possible_winners(board: Board, deals: Deals) -> set[tuple[Seat, ...]]:
    """Each set of winners that some deal gives."""
    if not board.is_showdown:
        return {board.survivors}
    hands = {seat: card for seat in board.survivors if (card := deals.known(seat))}
    if len(hands) == len(board.survivors):
        return {board.winners(hands)}
    strengths = {board.strength(s, card) for s in board.survivors for card in deals.options(s)}
    return {
        winners
        for best in strengths
        for winners in _those_who_equal(best, board, deals, board.survivors)
        if winners
    }


def _those_who_equal(
    best: tuple[int, int], board: Board, deals: Deals, seats: tuple[Seat, ...]
) -> Iterator[tuple[Seat, ...]]:
    """Which of `seats` can have the strength `best`, while all the others have less."""
    if not seats:
        yield ()
        return
    seat, cards = seats[0], board.game.cards
    weaker = [card for card in cards if board.strength(seat, card) < best]
    equal = [card for card in cards if board.strength(seat, card) == best]
    for winner, allowed in (((), weaker), ((seat,), equal)):
        narrowed = deals.copy()
        if narrowed.require_any(seat, allowed):
            for others in _those_who_equal(best, board, narrowed, seats[1:]):
                yield (*winner, *others)
