"""A round as OpenSpiel's strings and tensors, for a player or for an onlooker."""

import math
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from loveletter.openspiel.state import LoveLetterState
from loveletter.records import event_text
from loveletter.rules import (
    Card,
    Choice,
    ChoiceKind,
    Event,
    Game,
    Round,
    Seat,
    Shows,
    Turn,
    View,
    Wins,
)
from loveletter.rules.events import events_of
from loveletter.rules.facts import Among, Chose, Discarded, Out, Reason, Saw, Swapped
from loveletter.rules.steps import Bet, Exchange, Mark, Naming, Step

# --- A view as OpenSpiel's strings and tensors. They read the view alone, so they cannot leak.

Tensor = NDArray[np.float32]
Shapes: TypeAlias = dict[str, tuple[int, ...]]

_TURN_CARDS = ("played", "guess", "extra", "drew", "kept", "seen", "discarded", "revealed")


def most_turns(game: Game) -> int:
    return sum(game.deck) - game.face_up - game.players - 1


def turn_shapes(game: Game) -> Shapes:
    """The pieces of a history: a row for each turn, and the showdown."""
    cards, seats, turns = len(game.cards), game.players, most_turns(game)
    aims = [action.aim for action in game.action.values() if action.aim]
    shapes: Shapes = dict.fromkeys(("mover", "target", "out"), (turns, seats))
    shapes |= dict.fromkeys(_TURN_CARDS, (turns, cards))
    if _has(game, Exchange):
        shapes["returned"] = turns, 2, cards
    if any(aim.names is Naming.NUMBER for aim in aims):
        shapes["number"] = turns, max(game.value.values()) + 1
    if any(2 in aim.sizes for aim in aims):
        shapes |= dict.fromkeys(("second", "look"), (turns, seats))
        shapes |= dict.fromkeys(("pair_seen", "pair_traded"), (turns, 2, cards))
    if game.has_answers:
        shapes |= {"hit": (turns,), "answer": (turns, 2)}
    return shapes | {"showdown": (seats, cards)}


def table_shapes(game: Game) -> Shapes:
    seats = game.players
    shapes: Shapes = dict.fromkeys(("to_move", "out", "protected"), (seats,))
    shapes["discards"] = seats, len(game.cards)
    if _has(game, Mark):
        shapes["marked"] = (seats,)
    if _has(game, Bet):
        shapes["bets"] = seats, seats
    if game.has_answers:
        shapes["answering"] = (seats,)
    if game.pays_in_mid_round:
        shapes["tokens"] = (seats,)
    return shapes


def seat_text(table: View | Round, seat: Seat) -> str:
    names, tokens = table.names, _tokens(table, seat)
    states = [
        *["out"] * (seat in table.out),
        *["protected"] * (seat in table.protected and seat not in table.out),
        *["marked"] * (seat == table.marked),
        *["to keep or discard"] * _is_answering(table, seat),
        *(f"backs {names[bet.other]}" for bet in table.bets if bet.seat == seat),
        *[f"earned {tokens}"] * (tokens > 0 and table.game.pays_in_mid_round),
    ]
    state = f" ({', '.join(states)})" if states else ""
    return f"{names[seat]}{state}: discarded {listed(table.game.sorted(table.discards[seat]))}"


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
            places = {"mover": turn.seat, "target": play.target, "out": turn.out}
            places |= {"number": play.number, "second": play.second, "look": play.look}
            for name, place in places.items():
                if place is not None:
                    pieces[name][row, place] = 1
            cards = {"played": play.card, "guess": play.guess, "drew": turn.drew, "kept": turn.kept}
            for name, card in cards.items():
                self._count(pieces[name][row], [card])
            self._count(pieces["extra"][row], turn.extra)
            for order, card in enumerate(turn.returned):
                self._count(pieces["returned"][row, order], [card])
            self._fill_facts(row, turn)
        for seat, card in enumerate(showdown):
            self._count(pieces["showdown"][seat], [card])

    def _fill_facts(self, row: int, turn: Turn) -> None:
        pieces, targets = self.dict, turn.play.targets
        for fact in turn.facts:
            match fact:
                case Saw() if len(targets) == 2:
                    self._count(pieces["pair_seen"][row, targets.index(fact.seat)], [fact.card])
                case Swapped() if len(targets) == 2:
                    self._count(pieces["pair_traded"][row, 0], [fact.gave])
                    self._count(pieces["pair_traded"][row, 1], [fact.got])
                case Saw() if fact.seat != turn.seat:
                    self._count(pieces["seen"][row], [fact.card])
                case Swapped():
                    self._count(pieces["seen"][row], [fact.got])
                case Discarded():
                    self._count(pieces["discarded"][row], [fact.card])
                case Out():
                    self._count(pieces["revealed"][row], [fact.card])
                case Among(reason=Reason.HIT) if "hit" in pieces:
                    pieces["hit"][row] = 1
                case Chose(discards=bool() as discards):
                    pieces["answer"][row, int(discards)] = 1

    def _fill_table(self, table: View | Round) -> None:
        pieces = self.dict
        for seat in range(table.game.players):
            pieces["to_move"][seat] = seat == table.to_move
            pieces["out"][seat] = seat in table.out
            pieces["protected"][seat] = seat in table.protected
            self._count(pieces["discards"][seat], table.discards[seat])
            if _is_answering(table, seat):
                pieces["answering"][seat] = 1
            if "tokens" in pieces:
                pieces["tokens"][seat] = _tokens(table, seat)
        if table.marked is not None:
            pieces["marked"][table.marked] = 1
        for bet in table.bets:
            pieces["bets"][bet.seat, bet.other] += 1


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


def _has(game: Game, step: type[Step]) -> bool:
    return any(action.has(step) for action in game.action.values())


def _is_answering(table: View | Round, seat: Seat) -> bool:
    return table.choice == Choice(seat, ChoiceKind.ANSWER)


def _tokens(table: View | Round, seat: Seat) -> int:
    return sum(token.seat == seat for token in table.awards)


def _possible(view: View, seat: int) -> tuple[Card, ...]:
    return view.possible_cards(seat) if view.dealt else ()


# --- Observers who have no seat: the public one, and the one who sees every player's cards.

_NO_SEAT = -1


class _Onlooker(Observer):
    """It is the same for every `player`."""

    def __init__(self, game: Game, sees_hands: bool, **pieces: tuple[int, ...]) -> None:
        cards = len(game.cards)
        hands = {"hands": (game.players, cards)} if sees_hands else {}
        super().__init__(game, face_up=(cards,), deck_size=(sum(game.deck),), **hands, **pieces)
        self._sees_hands = sees_hands

    def set_from(self, state: LoveLetterState, player: int) -> None:
        round = state.round
        self.tensor.fill(0)
        self._count(self.dict["face_up"], round.face_up)
        self.dict["deck_size"][_deck_size(round)] = 1
        for seat, hand in enumerate(round.hands if self._sees_hands else ()):
            self._count(self.dict["hands"][seat], hand)
        self._fill(round)

    def string_from(self, state: LoveLetterState, player: int) -> str:
        round = state.round
        lines = [f"face up: {listed(round.face_up)}", f"deck: {_deck_size(round)}"]
        return "\n".join([*lines, *self._lines(round)])

    def _fill(self, round: Round) -> None:
        raise NotImplementedError

    def _lines(self, round: Round) -> Iterable[str]:
        raise NotImplementedError


class HistoryOnlooker(_Onlooker):
    def __init__(self, game: Game, sees_hands: bool) -> None:
        dealt = {"dealt": (game.players, len(game.cards))} if sees_hands else {}
        super().__init__(game, sees_hands, **dealt, **turn_shapes(game))

    def _fill(self, round: Round) -> None:
        for seat, card in enumerate(round.dealt if self._sees_hands else ()):
            self._count(self.dict["dealt"][seat], [card])
        turns = round.turns if self._sees_hands else _public_turns(round)
        self._fill_turns(turns, round.view(0).showdown)

    def _lines(self, round: Round) -> Iterable[str]:
        events = round.events() if self._sees_hands else _public_events(round)
        return [event_text(event, round.names) for event in events]


class TableOnlooker(_Onlooker):
    def __init__(self, game: Game, sees_hands: bool) -> None:
        super().__init__(game, sees_hands, **table_shapes(game))

    def _fill(self, round: Round) -> None:
        self._fill_table(round)

    def _lines(self, round: Round) -> Iterable[str]:
        yield to_move_text(round)
        for seat, hand in enumerate(round.hands):
            held = f"; holds {listed(round.game.sorted(hand))}" if self._sees_hands else ""
            yield seat_text(round, seat) + held


def _deck_size(round: Round) -> int:
    """The cards that lie in the deck now. A Prince may have taken even the face-down card."""
    return max(0, len(round.undrawn) - 1)


def _public_turns(round: Round) -> list[Turn]:
    return [turn.seen_by(round.game, _NO_SEAT) for turn in round.turns]


def _public_events(round: Round) -> Iterator[Event]:
    for turn in _public_turns(round):
        yield from events_of(turn, _NO_SEAT)
    yield from (Shows(seat, card) for seat, card in enumerate(round.view(0).showdown) if card)
    yield from map(Wins, round.winners)
