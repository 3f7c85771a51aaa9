"""Mending a network's mix with what the rules alone prove.

The network follows each hand by itself, so it misses longer arguments, such as that a Baron's tie
and one of the two cards give the other.
"""

from collections import defaultdict

from loveletter.rules import Effect, Move, Play, View
from loveletter.rules.moves import without


def mended(view: View, mix: dict[Move, float]) -> dict[Move, float]:
    """`mix` with no certain win passed up, and no guess that cannot hit where another can."""
    if wins := [move for move in view.legal_moves if _wins_at_once(view, move)]:
        return mix if set(mix) <= set(wins) else {wins[0]: 1.0}
    moved: defaultdict[Move, float] = defaultdict(float)
    for move, share in mix.items():
        moved[_with_possible_guess(view, move)] += share
    return dict(moved)


def is_fatal(view: View, move: Move) -> bool:
    """Whether the move puts its own player out, whatever cards the others hold."""
    if not isinstance(move, Play):
        return False
    game, (kept,) = view.game, without(view.hand, move.card)
    match game.effect[move.card]:
        case Effect.REDRAW:
            return move.target == view.seat and game.effect[kept] is Effect.LOSE
        case Effect.COMPARE if move.target is not None:
            return game.value[kept] < game.value[view.possible_cards(move.target)[0]]
    return game.effect[move.card] is Effect.LOSE


def _wins_at_once(view: View, move: Move) -> bool:
    """With a Spy in hand, waiting can be worth a second token."""
    game = view.game
    if not isinstance(move, Play) or move.target is None or move.target == view.seat:
        return False
    (kept,) = without(view.hand, move.card)
    if game.players - len(view.out) > 2 or game.effect[kept] is Effect.BONUS:
        return False
    theirs = view.possible_cards(move.target)
    match game.effect[move.card]:
        case Effect.GUESS:
            return theirs == (move.guess,)
        case Effect.COMPARE:
            return game.value[theirs[-1]] < game.value[kept]
        case Effect.REDRAW:
            return game.effect[theirs[0]] is Effect.LOSE
    return False


def _with_possible_guess(view: View, move: Move) -> Move:
    if not isinstance(move, Play) or move.target is None or move.guess is None:
        return move
    possible = [card for card in view.possible_cards(move.target) if card != move.card]
    if move.guess in possible or not possible:
        return move
    likeliest = max(reversed(possible), key=lambda card: view.unseen[view.game.index[card]])
    return Play(move.card, move.target, likeliest)
