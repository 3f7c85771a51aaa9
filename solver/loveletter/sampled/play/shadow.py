"""A round that is played by the rules, and followed move by move in the simulator."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from loveletter.rules import Move, Return, Round
from loveletter.sampled.game.moves import list_moves
from loveletter.sampled.game.simulator import play, take_up
from loveletter.sampled.game.state import State
from loveletter.sampled.game.translation import encode_move
from loveletter.sampled.play.rollouts import workspace
from loveletter.sampled.players.lineup import Lineup
from loveletter.sampled.players.network import follow_network


class Shadow:
    """It starts from a stacked round in which nobody has moved, and has every card in its place."""

    def __init__(self, round: Round) -> None:
        game, work = round.game, workspace(round.game)
        cards = [game.index[card] for card in (*round.deal_order, *round.undrawn)]
        *deck, face_down = cards[game.face_up :]
        self.round, self._state, self._decision = round, work.state, work.decision
        state = self._state
        state.deck[: len(deck)], state.bottom, state.face_down = deck, len(deck), face_down
        take_up(state, round.starter)

    def state(self) -> NDArray[Any]:
        """A copy, as an array of one."""
        return np.frombuffer(bytearray(np.asarray(self._state).tobytes()), State.dtype())

    def code_of(self, move: Move) -> int:
        round = self.round
        return encode_move(round.game, move, round.hands[round.to_move or 0])

    def options(self) -> list[int]:
        """The place of each legal move in the simulator's own list."""
        list_moves(self._state, self._decision)
        listed = self._decision.moves[: self._decision.count].tolist()
        return [listed.index(self.code_of(move)) for move in self.round.legal_moves]

    def mix_of(self, lineup: Lineup) -> dict[Move, float]:
        """What the lineup's first network would play."""
        options = self.options()
        follow_network(lineup.networks[0], self._state, self._decision)
        shares = zip(self.round.legal_moves, self._decision.policy[options].tolist(), strict=True)
        return {move: share for move, share in shares if share}

    def apply(self, move: Move) -> None:
        play(self._state, self.code_of(move))
        self.round = self.round.apply(move)

    def redealt(self, state: Any) -> tuple["Shadow", list[Move]]:
        """The start of this round with the hidden cards of a `State`, and the moves up to it."""
        round, game = self.round, self.round.game
        slots = iter([game.cards[card] for card in state["deck"][: state["bottom"]]])
        deck = itertools.islice(slots, len(game.all_cards) - game.face_up - 1)
        cards = [*round.face_up, *deck, game.cards[state["face_down"]]]
        # A card that is put back takes a new slot.
        moves = [
            Return(tuple(itertools.islice(slots, len(m.cards)))) if isinstance(m, Return) else m
            for m in round.moves
        ]
        return Shadow(Round.stacked(game, cards, starter=round.starter)), moves
