"""A view as OpenSpiel's strings and tensors. They read the view alone, so they cannot leak."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from loveletter.openspiel.state import LoveLetterState
from loveletter.records import event_text
from loveletter.rules import Card, Game, View

Tensor = NDArray[np.float32]


def most_turns(game: Game) -> int:
    return sum(game.deck) - game.face_up - game.players - 1


class Observer:
    """The part that both share. `dict` names the pieces of the flat `tensor`."""

    def __init__(self, game: Game, **pieces: tuple[int, ...]) -> None:
        cards, seats = len(game.cards), game.players
        shapes = {"player": (seats,), "face_up": (cards,), "hand": (cards,), **pieces}
        self._index = game.index
        self.tensor: Tensor = np.zeros(sum(map(math.prod, shapes.values())), np.float32)
        self.dict: dict[str, Tensor] = {}
        start = 0
        for name, shape in shapes.items():
            self.dict[name] = self.tensor[start : start + math.prod(shape)].reshape(shape)
            start += math.prod(shape)

    def set_from(self, state: LoveLetterState, player: int) -> None:
        view = state.round.view(player)
        self.tensor.fill(0)
        self.dict["player"][player] = 1
        self._count(self.dict["face_up"], view.face_up)
        self._count(self.dict["hand"], view.hand)
        self._fill(view)

    def string_from(self, state: LoveLetterState, player: int) -> str:
        view = state.round.view(player)
        lines = [f"me: {view.name}", f"face up: {_listed(view.face_up)}", *self._lines(view)]
        return "\n".join(lines)

    def _fill(self, view: View) -> None:
        raise NotImplementedError

    def _lines(self, view: View) -> Iterable[str]:
        raise NotImplementedError

    def _count(self, row: Tensor, cards: Iterable[Card | None]) -> None:
        for card in cards:
            if card:
                row[self._index[card]] += 1


class HistoryObserver(Observer):
    """The information state: all that the player has seen, with one row for each turn."""

    _TURN_CARDS = ("drew", "kept", "seen", "discarded", "revealed")

    def __init__(self, game: Game) -> None:
        cards, seats, turns = len(game.cards), game.players, most_turns(game)
        super().__init__(
            game,
            dealt=(cards,),
            **dict.fromkeys(("mover", "target", "out"), (turns, seats)),
            **dict.fromkeys(("played", "guess", "extra", *self._TURN_CARDS), (turns, cards)),
            **({"returned": (turns, 2, cards)} if Card.CHANCELLOR in game.cards else {}),
            showdown=(seats, cards),
        )

    def _fill(self, view: View) -> None:
        pieces = self.dict
        self._count(pieces["dealt"], [view.dealt])
        for row, turn in enumerate(view.turns):
            play = turn.play
            for name, seat in (("mover", turn.seat), ("target", play.target), ("out", turn.out)):
                if seat is not None:
                    pieces[name][row, seat] = 1
            self._count(pieces["played"][row], [play.card])
            self._count(pieces["guess"][row], [play.guess])
            self._count(pieces["extra"][row], turn.extra)
            for name in self._TURN_CARDS:
                self._count(pieces[name][row], [getattr(turn, name)])
            for place, card in enumerate(turn.returned):
                self._count(pieces["returned"][row, place], [card])
        for seat, card in enumerate(view.showdown):
            self._count(pieces["showdown"][seat], [card])

    def _lines(self, view: View) -> Iterable[str]:
        return [event_text(event, view.names) for event in view.events()]


class TableObserver(Observer):
    """The observation: the table as it is now, and the cards that each player can hold."""

    def __init__(self, game: Game) -> None:
        cards, seats = len(game.cards), game.players
        super().__init__(
            game,
            **dict.fromkeys(("to_move", "out", "protected"), (seats,)),
            **dict.fromkeys(("discards", "possible"), (seats, cards)),
            deck_size=(most_turns(game),),
        )

    def _fill(self, view: View) -> None:
        pieces = self.dict
        pieces["deck_size"][view.deck_size] = 1
        for seat in range(view.game.players):
            pieces["to_move"][seat] = seat == view.to_move
            pieces["out"][seat] = seat in view.out
            pieces["protected"][seat] = seat in view.protected
            self._count(pieces["discards"][seat], view.discards[seat])
            self._count(pieces["possible"][seat], _possible(view, seat))

    def _lines(self, view: View) -> Iterable[str]:
        yield f"hand: {_listed(view.hand)}"
        yield f"deck: {view.deck_size}"
        yield f"to move: {'nobody' if view.to_move is None else view.names[view.to_move]}"
        for seat, name in enumerate(view.names):
            state = " (out)" if seat in view.out else " (protected)" * (seat in view.protected)
            discards = _listed(view.game.sorted(view.discards[seat]))
            yield f"{name}{state}: discarded {discards}; can hold {_listed(_possible(view, seat))}"


def _possible(view: View, seat: int) -> tuple[Card, ...]:
    return view.possible_cards(seat) if view.dealt else ()


def _listed(cards: Iterable[Card]) -> str:
    return ", ".join(cards) or "none"
