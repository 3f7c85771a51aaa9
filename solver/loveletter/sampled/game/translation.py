"""Games and moves, from the form that the rules give them to that of the kernels."""

from collections import Counter
from collections.abc import Callable, Sequence

from loveletter.rules import Card, Effect, Game, Move, Return
from loveletter.sampled.game import state
from loveletter.sampled.game.moves import move_of

_EFFECTS = {
    Effect.BONUS: state.SPY,
    Effect.GUESS: state.GUARD,
    Effect.LOOK: state.PRIEST,
    Effect.COMPARE: state.BARON,
    Effect.PROTECT: state.HANDMAID,
    Effect.REDRAW: state.PRINCE,
    Effect.EXCHANGE: state.CHANCELLOR,
    Effect.TRADE: state.KING,
    Effect.FORCED: state.COUNTESS,
    Effect.LOSE: state.PRINCESS,
}


def describe(rules: state.Rules, game: Game, face_up: Sequence[Card]) -> None:
    kinds = len(game.cards)
    rules.players, rules.kinds, rules.face_up = game.players, kinds, game.face_up
    rules.discards_break_ties = game.edition.discards_break_ties
    rules.effect[:kinds] = [_EFFECTS[game.effect[card]] for card in game.cards]
    rules.card_with[rules.effect[:kinds]] = range(kinds)
    rules.value[:kinds] = [game.value[card] for card in game.cards]
    rules.copies[:kinds] = game.deck
    rules.fixed_face_up[:kinds] = [face_up.count(card) for card in game.cards]


def encode_card(game: Game, card: Card | None) -> int:
    return state.NONE if card is None else game.index[card]


def encode_move(game: Game, move: Move, hand: Sequence[Card] = ()) -> int:
    """`hand` is needed for a return, which is told by the card that it keeps."""
    if isinstance(move, Return):
        (kept,) = Counter(hand) - Counter(move.cards)
        return _pack(game.index[kept], state.NONE, game.index[move.cards[0]])
    target = state.NONE if move.target is None else move.target
    return _pack(game.index[move.card], target, encode_card(game, move.guess))


_pack: Callable[[int, int, int], int] = move_of.py_func  # type: ignore[attr-defined]
