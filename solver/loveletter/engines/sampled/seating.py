"""Seats counted from the player, so that it cannot matter who is listed first."""

import functools
from dataclasses import fields, replace
from typing import Any, NamedTuple, TypeVar

from loveletter.rules import Move, Play, Seat, Snapshot, Turn, View
from loveletter.rules.board import Board
from loveletter.rules.facts import Fact

_Item = TypeVar("_Item")
_Fact = TypeVar("_Fact", bound=Fact)
_SEAT_FIELDS = ("seat", "other", "viewer")


class Seating(NamedTuple):
    """It renumbers the seats, so that `first` becomes seat 0."""

    first: Seat
    players: int

    @staticmethod
    def of(view: View) -> "Seating":
        return Seating(view.seat, view.game.players)

    @property
    def back(self) -> "Seating":
        return Seating(self.seat(0), self.players)

    def seat(self, seat: Seat) -> Seat:
        return (seat - self.first) % self.players

    def move(self, move: Move) -> Move:
        return self._play(move) if self.first and isinstance(move, Play) else move

    def view(self, view: View) -> View:
        """Its `earlier` views stay as they are."""
        if not self.first:
            return view
        starter = self.seat(view.starter)
        snapshot = view.snapshot and self._snapshot(view.snapshot)
        turns = tuple(map(self._turn, view.turns))
        start = Board.at_start(view.game, starter, snapshot)
        return replace(
            view,
            names=self._by_seat(view.names),
            seat=self.seat(view.seat),
            starter=starter,
            tokens=self._by_seat(view.tokens),
            turns=turns,
            showdown=self._by_seat(view.showdown),
            winners=tuple(sorted(map(self.seat, view.winners))),
            snapshot=snapshot,
            _board=functools.reduce(Board.after, turns, start),
        )

    def _by_seat(self, items: tuple[_Item, ...]) -> tuple[_Item, ...]:
        return items[self.first :] + items[: self.first]

    def _play(self, play: Play) -> Play:
        target, second, *_ = *sorted(map(self.seat, play.targets)), None, None
        look = None if play.look is None else self.seat(play.look)
        return Play(play.card, target, play.guess, play.number, second, look)

    def _turn(self, turn: Turn) -> Turn:
        facts = tuple(map(self._fact, turn.facts))
        return Turn(self.seat(turn.seat), self._play(turn.play), turn.drew, turn.kept, facts)

    def _fact(self, fact: _Fact) -> _Fact:
        names = (each.name for each in fields(fact) if each.name in _SEAT_FIELDS)
        seats: dict[str, Any] = {name: self.seat(getattr(fact, name)) for name in names}
        return replace(fact, **seats)

    def _snapshot(self, snapshot: Snapshot) -> Snapshot:
        return Snapshot(
            self._by_seat(snapshot.piles),
            frozenset(map(self.seat, snapshot.out)),
            frozenset(map(self.seat, snapshot.protected)),
            None if snapshot.marked is None else self.seat(snapshot.marked),
            tuple((self.seat(seat), self.seat(other)) for seat, other in snapshot.bets),
            tuple(sorted(map(self._fact, snapshot.known), key=lambda saw: saw.seat)),
        )
