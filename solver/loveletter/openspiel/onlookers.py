"""Observers who have no seat: the public one, and the one who sees every player's cards."""

from collections.abc import Iterable, Iterator

from loveletter.openspiel.observers import (
    Observer,
    listed,
    seat_text,
    table_shapes,
    to_move_text,
    turn_shapes,
)
from loveletter.openspiel.state import LoveLetterState
from loveletter.records import event_text
from loveletter.rules import Event, Game, Round, Shows, Turn, Wins
from loveletter.rules.telling import events_of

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
