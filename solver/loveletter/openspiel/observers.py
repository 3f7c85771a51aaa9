"""A view as OpenSpiel's strings and tensors. They read the view alone, so they cannot leak."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from loveletter.openspiel.state import LoveLetterState
from loveletter.records import event_text
from loveletter.rules import Card, Game, Round, Seat, Turn, View

Tensor = NDArray[np.float32]

_TURN_CARDS = ("drew", "kept", "seen", "discarded", "revealed")


def most_turns(game: Game) -> int:
    return sum(game.deck) - game.face_up - game.players - 1


def turn_shapes(game: Game) -> dict[str, tuple[int, ...]]:
    """The pieces of a history: a row for each turn, and the showdown."""
    cards, seats, turns = len(game.cards), game.players, most_turns(game)
    return {
        **dict.fromkeys(("mover", "target", "out"), (turns, seats)),
        **dict.fromkeys(("played", "guess", "extra", *_TURN_CARDS), (turns, cards)),
        **({"returned": (turns, 2, cards)} if Card.CHANCELLOR in game.cards else {}),
        "showdown": (seats, cards),
    }


def table_shapes(game: Game) -> dict[str, tuple[int, ...]]:
    seats = dict.fromkeys(("to_move", "out", "protected"), (game.players,))
    return {**seats, "discards": (game.players, len(game.cards))}


def seat_text(table: View | Round, seat: Seat) -> str:
    state = " (out)" if seat in table.out else " (protected)" * (seat in table.protected)
    discards = listed(table.game.sorted(table.discards[seat]))
    return f"{table.names[seat]}{state}: discarded {discards}"


def to_move_text(table: View | Round) -> str:
    return f"to move: {'nobody' if table.to_move is None else table.names[table.to_move]}"


def listed(cards: Iterable[Card]) -> str:
    return ", ".join(cards) or "none"


class Observer:
    """The part that all share. `dict` names the pieces of the flat `tensor`."""

    def __init__(self, game: Game, **shapes: tuple[int, ...]) -> None:
        self._index = game.index
        self.tensor: Tensor = np.zeros(sum(map(math.prod, shapes.values())), np.float32)
        self.dict: dict[str, Tensor] = {}
        start = 0
        for name, shape in shapes.items():
            self.dict[name] = self.tensor[start : start + math.prod(shape)].reshape(shape)
            start += math.prod(shape)

    def _count(self, row: Tensor, cards: Iterable[Card | None]) -> None:
        for card in cards:
            if card:
                row[self._index[card]] += 1

    def _fill_turns(self, turns: Iterable[Turn], showdown: Iterable[Card | None]) -> None:
        pieces = self.dict
        for row, turn in enumerate(turns):
            play = turn.play
            for name, seat in (("mover", turn.seat), ("target", play.target), ("out", turn.out)):
                if seat is not None:
                    pieces[name][row, seat] = 1
            self._count(pieces["played"][row], [play.card])
            self._count(pieces["guess"][row], [play.guess])
            self._count(pieces["extra"][row], turn.extra)
            for name in _TURN_CARDS:
                self._count(pieces[name][row], [getattr(turn, name)])
            for place, card in enumerate(turn.returned):
                self._count(pieces["returned"][row, place], [card])
        for seat, card in enumerate(showdown):
            self._count(pieces["showdown"][seat], [card])

    def _fill_table(self, table: View | Round) -> None:
        pieces = self.dict
        for seat in range(table.game.players):
            pieces["to_move"][seat] = seat == table.to_move
            pieces["out"][seat] = seat in table.out
            pieces["protected"][seat] = seat in table.protected
            self._count(pieces["discards"][seat], table.discards[seat])


class HandObserver(Observer):
    """One player's cards, and nothing that is public."""

    def __init__(self, game: Game) -> None:
        super().__init__(game, player=(game.players,), hand=(len(game.cards),))

    def set_from(self, state: LoveLetterState, player: int) -> None:
        self.tensor.fill(0)
        self.dict["player"][player] = 1
        self._count(self.dict["hand"], state.round.view(player).hand)

    def string_from(self, state: LoveLetterState, player: int) -> str:
        view = state.round.view(player)
        return f"me: {view.name}\nhand: {listed(view.hand)}"


class _PlayerObserver(Observer):
    def __init__(self, game: Game, **pieces: tuple[int, ...]) -> None:
        cards = (len(game.cards),)
        super().__init__(game, player=(game.players,), face_up=cards, hand=cards, **pieces)

    def set_from(self, state: LoveLetterState, player: int) -> None:
        view = state.round.view(player)
        self.tensor.fill(0)
        self.dict["player"][player] = 1
        self._count(self.dict["face_up"], view.face_up)
        self._count(self.dict["hand"], view.hand)
        self._fill(view)

    def string_from(self, state: LoveLetterState, player: int) -> str:
        view = state.round.view(player)
        lines = [f"me: {view.name}", f"face up: {listed(view.face_up)}", *self._lines(view)]
        return "\n".join(lines)

    def _fill(self, view: View) -> None:
        raise NotImplementedError

    def _lines(self, view: View) -> Iterable[str]:
        raise NotImplementedError


class HistoryObserver(_PlayerObserver):
    """The information state: all that the player has seen, with one row for each turn."""

    def __init__(self, game: Game) -> None:
        super().__init__(game, dealt=(len(game.cards),), **turn_shapes(game))

    def _fill(self, view: View) -> None:
        self._count(self.dict["dealt"], [view.dealt])
        self._fill_turns(view.turns, view.showdown)

    def _lines(self, view: View) -> Iterable[str]:
        return [event_text(event, view.names) for event in view.events()]


class TableObserver(_PlayerObserver):
    """The observation: the table as it is now, and the cards that each player can hold."""

    def __init__(self, game: Game) -> None:
        possible = game.players, len(game.cards)
        shapes = table_shapes(game)
        super().__init__(game, **shapes, possible=possible, deck_size=(most_turns(game),))

    def _fill(self, view: View) -> None:
        self._fill_table(view)
        self.dict["deck_size"][view.deck_size] = 1
        for seat in range(view.game.players):
            self._count(self.dict["possible"][seat], _possible(view, seat))

    def _lines(self, view: View) -> Iterable[str]:
        yield f"hand: {listed(view.hand)}"
        yield f"deck: {view.deck_size}"
        yield to_move_text(view)
        for seat in range(view.game.players):
            yield f"{seat_text(view, seat)}; can hold {listed(_possible(view, seat))}"


def _possible(view: View, seat: int) -> tuple[Card, ...]:
    return view.possible_cards(seat) if view.dealt else ()
