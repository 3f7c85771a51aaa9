"""The hands that the player to move can hold, to someone who has watched the table follow it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from loveletter._cancelling import check_cancelled
from loveletter.engines.sampled.beliefs import Reader, known, read_enough
from loveletter.engines.sampled.core.cards import Numbers
from loveletter.engines.sampled.seating import Seating
from loveletter.kernels.rows import Floats
from loveletter.rules import Card, Move, Play, Return, Round, Seat, View
from loveletter.rules.moves import busting, cards_named, lacks_look
from loveletter.rules.turn import Turn

ONLOOKER: Seat = -1

_DEALS, _MOST_MOVES = 2000, 100_000
_VIEWS, _FEWEST_VIEWS = 100, 2  # shared among the hands by their chances, and for each besides


class Holding(NamedTuple):
    chance: float
    standard_error: float
    views: list[View]
    """Equally likely ways to have come by the hand, with all that was seen in private."""


def in_public(view: View) -> View:
    """What the player and every rival who is still in all know. It is nobody's view."""
    rivals = [seat for seat in view.board.survivors if seat != view.seat]
    witness = rivals[0] if len(rivals) == 1 else ONLOOKER
    return replace(
        view,
        seat=ONLOOKER,
        dealt=None,
        drawn=None,
        turns=tuple(turn.seen_by(view.game, witness) for turn in view.turns),
        earlier=(),
        snapshot=view.snapshot and view.snapshot.seen_by(ONLOOKER),
    )


def sampled_holdings(view: View, network: Floats) -> dict[tuple[Card, ...], Holding]:
    """Everyone's moves are read as the `network`'s."""
    seating = Seating.of(view)
    public = in_public(view := seating.view(view))
    reader = Reader(public, known(network), np.ones((view.game.players, 1)), 0)
    reading = read_enough([reader], _DEALS, _MOST_MOVES)
    shares: dict[tuple[Card, ...], Numbers] = {}
    for place, state in enumerate(reading.states):
        for hand, share in _hands_in(view, state):
            if hand not in shares:
                shares[hand] = np.zeros(len(reading.states))
            shares[hand][place] += share
    weights = reading.weights * sum(shares.values())
    weights /= weights.sum()
    # Every hand draws its deals by the same lots, so that few have to be replayed.
    lots, replayed = np.random.default_rng(0).exponential(size=len(weights)), dict[int, View]()

    def view_with(hand: tuple[Card, ...], place: int) -> View:
        if place not in replayed:
            check_cancelled()
            replayed[place] = seating.back.view(_replayed(view, public, reading.states[place]))
        found = replayed[place]
        if view.choice:
            return found
        held = view.game.cards[reading.states[place]["hand"][view.seat]]
        return replace(found, drawn=hand[hand[0] == held])

    holdings = {}
    for hand, by_deal in shares.items():
        if chance := float(weights @ by_deal):
            odds = weights * by_deal / lots
            count = min(_FEWEST_VIEWS + int(_VIEWS * chance), np.count_nonzero(odds))
            views = [view_with(hand, place) for place in np.argsort(-odds)[:count].tolist()]
            error = float(np.linalg.norm(weights * (by_deal - chance)))
            holdings[hand] = Holding(chance, error, views)
    return holdings


def _hands_in(view: View, state: Any) -> Iterator[tuple[tuple[Card, ...], float]]:
    """No move has depended on the cards that nobody has drawn, so the draw is any of them."""
    game, deck = view.game, state["deck"][: state["bottom"]].tolist()
    if state["out"][view.seat]:  # by their draw, which the real one did not do
        return
    held = game.cards[state["hand"][view.seat]]
    if view.choice:
        returned = deck[len(deck) + 1 - len(view.hand) :]
        yield game.sorted((held, *(game.cards[card] for card in returned))), 1.0
        return
    drawn, shuffled = state["top"] - 1, len(deck) - sum(len(turn.returned) for turn in view.turns)
    pool = [*deck[drawn:shuffled], state["face_down"]] if drawn < shuffled else [deck[drawn]]
    hands = [(held, game.cards[card]) for card in pool]
    if game.can_bust:
        hands = [hand for hand in hands if not busting(game, hand)]
    for hand in dict.fromkeys(hands):
        yield game.sorted(hand), hands.count(hand) / len(hands)


def _replayed(view: View, public: View, state: Any) -> View:
    """The player's view, had the cards been those of `state`."""
    game = view.game
    cards = [game.cards[card] for card in state["deck"][: state["bottom"]]]
    shuffled = len(cards) - sum(len(turn.returned) for turn in view.turns)
    round = Round.stacked(
        game,
        [*view.face_up, *cards[:shuffled], game.cards[state["face_down"]]],
        names=view.names,
        starter=view.starter,
        tokens=view.tokens,
        snapshot=public.snapshot,
    )
    returned = iter(cards[shuffled:])  # Each takes a new slot.
    for turn in public.turns:
        for _, move in turn.moves:
            round = round.apply(_in_full(round, turn, move))
        if turn.returned and not (view.is_returning and turn is public.turns[-1]):
            round = round.apply(Return(tuple(next(returned) for _ in turn.returned)))
    return round.view(view.seat)


def _in_full(round: Round, turn: Turn, move: Move) -> Move:
    """A forgotten guess is taken as the first that misses, and a forgotten look as the first."""
    if not isinstance(move, Play):
        return move
    if lacks_look(round.game, turn.seat, move):
        return replace(move, look=move.target)
    if not turn.is_forgotten:
        return move
    (theirs,) = round.hands[move.targets[0]]
    return next(
        play
        for play in round.legal_moves
        if isinstance(play, Play)
        and (play.card, play.target) == (move.card, move.target)
        and theirs not in cards_named(round.game, play)
    )
