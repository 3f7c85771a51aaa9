"""An OpenSpiel state: a thin shell around an immutable `Round`."""

import functools
import random
from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import Any, TypeVar

import pyspiel

from loveletter.records import write_record
from loveletter.rules import Card, Game, Move, Play, Return, Round, RuleError, View, sample_rounds
from loveletter.rules.moves import ANSWERS, plays_at
from loveletter.rules.steps import Exchange, Guess

# --- Moves as OpenSpiel's action numbers.


class Actions:
    """Every move of an edition and table size: the plays, lowest card first, then the rest.

    Last are the guesses that are wasted on a protected player, and so name nothing.
    """

    def __init__(self, game: Game) -> None:
        moves: list[Move] = [play for card in game.cards for play in _plays(game, card)]
        if any(action.has(Exchange) for action in game.action.values()):
            moves += [Return(cards) for n in (1, 2) for cards in product(game.cards, repeat=n)]
        if game.has_answers:
            moves += ANSWERS
        if game.edition.may_choose_protected and game.players > 2:
            guessers = (card for card in game.cards if game.action[card].has(Guess))
            moves += [Play(card, seat) for card in guessers for seat in range(game.players)]
        self.moves = tuple(moves)
        self.numbers = {move: number for number, move in enumerate(moves)}


actions_of = functools.lru_cache(maxsize=64)(Actions)


def _plays(game: Game, card: Card) -> Iterator[Play]:
    seats, aim = range(game.players), game.action[card].aim
    if not (aim and aim.includes_me and 1 in aim.sizes):  # Such a card always has a target.
        yield Play(card)
    for size in aim.sizes if aim else ():
        for chosen in combinations(seats, size):
            # A player who is one of a pair has no look to choose, so each mover is tried.
            movers = (*chosen, *seats)
            yield from dict.fromkeys(p for me in movers for p in plays_at(game, me, card, chosen))


# --- An OpenSpiel state: a thin shell around an immutable `Round`.

Choice = TypeVar("Choice")

_CHANCE = int(pyspiel.PlayerId.CHANCE)
_TERMINAL = int(pyspiel.PlayerId.TERMINAL)


class LoveLetterState(pyspiel.State):  # type: ignore[misc]
    """A chance outcome is a card's place in `round.game.cards`."""

    def __init__(self, game: Any, round: Round) -> None:
        super().__init__(game)
        self.round = round

    def current_player(self) -> int:
        if self.round.awaits_card:
            return _CHANCE
        seat = self.round.to_move
        return _TERMINAL if seat is None else seat

    def is_terminal(self) -> bool:
        return self.round.is_over

    def returns(self) -> list[float]:
        """A token that is earned in mid-round counts only at the end."""
        round = self.round
        return list(round.returns) if round.is_over else [0.0] * round.game.players

    def chance_outcomes(self) -> list[tuple[int, float]]:
        chances, index = self.round.chances, self.round.game.index
        total = sum(chances.values())
        return [(index[card], copies / total) for card, copies in chances.items()]

    def resample_from_infostate(
        self, player: int, sampler: Callable[[], float]
    ) -> "LoveLetterState":
        """A state that `player` cannot tell from this one, drawn by the chance of its deal."""
        if not self.round.legal_moves:
            raise RuleError("a state is resampled only where a player is to move")
        sample = next(sample_rounds(self.round.view(player), random.Random(sampler())))
        # A rival's Chancellor is complete in the sample, even if it is not yet here.
        return replay(self.get_game(), sample, len(self.round.moves))

    def __str__(self) -> str:
        round = self.round
        if len(round.face_up) < round.game.face_up:
            return f"face up: {', '.join(round.face_up)}"
        return write_record(round)

    def _legal_actions(self, player: int) -> list[int]:
        numbers = actions_of(self.round.game).numbers
        return sorted([numbers[move] for move in self.round.legal_moves])

    def _apply_action(self, action: int) -> None:
        round = self.round
        if round.awaits_card:
            self.round = round.deal(_numbered(round.game.cards, action))
        else:
            self.round = round.apply(_numbered(actions_of(round.game).moves, action))

    def _action_to_string(self, player: int, action: int) -> str:
        game = self.round.game
        if player == _CHANCE:
            return f"deal {_numbered(game.cards, action)}"
        return _numbered(actions_of(game).moves, action).text(self.round.names)


def require_a_history(source: Round | View) -> None:
    if source.snapshot:
        raise RuleError("OpenSpiel's game starts at the deal, so it cannot take up a snapshot")


def replay(game: Any, round: Round, move_count: int | None = None) -> LoveLetterState:
    """The state after the first moves of `round`, and the cards that were dealt after them."""
    start = game.first_round(round.starter)
    state = LoveLetterState(game, start)
    numbers, index = actions_of(round.game).numbers, round.game.index
    cards = (index[card] for card in round.deal_order[len(start.deal_order) :])
    moves = (numbers[move] for move in round.moves[:move_count])
    while (action := next(cards if state.round.awaits_card else moves, None)) is not None:
        state.apply_action(action)
    return state


def _numbered(choices: tuple[Choice, ...], action: int) -> Choice:
    if not 0 <= action < len(choices):
        raise RuleError(f"there is no action {action} here")
    return choices[action]
