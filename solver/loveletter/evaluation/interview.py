"""Filling a graph with the answers of a `PositionPolicy`."""

from collections.abc import Callable
from functools import cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from loveletter.exact.cards import NO_CARD, Array
from loveletter.exact.graph import copy_rows
from loveletter.exact.moves import NOBODY, RIVAL, SELF
from loveletter.exact.positions import first_position, list_positions
from loveletter.exact.simd import Floats, zero_rows
from loveletter.exact.training import Played, one_node_each, untrained
from loveletter.policies.history import CARDS, position_at
from loveletter.policies.position import Position
from loveletter.policies.protocols import PolicyError, PositionPolicy, checked_mix
from loveletter.rules import Card, Play
from loveletter.tables.exact import SetUp

_TARGETS = {NOBODY: None, RIVAL: Position.RIVAL, SELF: Position.ME}


class Interview:
    """Asks about each position once, since set-ups have most of theirs in common.

    It asks again for each lead only where the bot looked at the lead. Without a bot, it gives
    uniform play.
    """

    def __init__(self, bot: PositionPolicy | None, set_ups: list[SetUp]) -> None:
        self._bot = bot
        self._positions = list_positions((set_up.deck for set_up in set_ups), complete=True)
        self._answers = untrained(self._positions)
        self._asked = np.full(len(self._positions.at), bot is None)
        self._minds_lead = np.zeros(len(self._positions.at), np.bool_)
        self._by_lead: dict[tuple[int, int], Floats] = {}

    def play(self, set_up: SetUp, keep_alive: Callable[[], None]) -> Played:
        """`keep_alive` is called often, and may raise to stop."""
        root = first_position(self._positions, set_up.deck)
        graph, reached = one_node_each(self._answers, root, with_leads=False)
        first_rows = self._answers.graph.nodes["first_row"]
        for index in reached[~self._asked[reached]].tolist():
            rows, self._minds_lead[index] = self._ask(index, 0)
            self._answers.policy[first_rows[index] :][: len(rows)] = rows
            self._asked[index] = True
            keep_alive()
        if self._minds_lead[reached].any():
            graph, reached = one_node_each(self._answers, root, with_leads=True)
        policy = zero_rows(graph.rows)
        own_rows = graph.nodes["first_row"].copy()
        copy_rows(graph, self._answers.policy, first_rows[reached], policy, own_rows)
        again = self._minds_lead[reached] & (graph.nodes["lead"] != 0)
        for index, row, _, lead in graph.nodes[again].tolist():
            if (index, lead) not in self._by_lead:
                self._by_lead[index, lead], _ = self._ask(index, lead)
                keep_alive()
            rows = self._by_lead[index, lead]
            policy[row : row + len(rows)] = rows
        return Played(graph, policy)

    def _ask(self, index: int, lead: int) -> tuple[Floats, bool]:
        """The rows of one position, and whether the bot looked at the lead."""
        assert self._bot is not None
        at = self._positions.at[index]
        moves: Array = self._positions.moves[at["first_move"] :][: at["moves"]]
        listed = moves[["card", "target", "guess", "kept"]].tolist()
        row_of = {
            _play(card, target, guess): i for i, (card, target, guess, _) in enumerate(listed)
        }
        hands = set().union(*(_hands(card, kept) for card, _, _, kept in listed))
        position = _Watched(position_at(int(self._positions.keys[index]), lead))
        rows = np.zeros((len(listed), 8), np.float32)
        for low, high in sorted(hands):
            hand = CARDS[low], CARDS[high]
            try:
                mix = checked_mix(self._bot.choose_at(position, hand), position.legal_moves(hand))
            except Exception as error:
                cause = error if isinstance(error, PolicyError) else f"the bot raised {error!r}"
                raise PolicyError(
                    f"{cause}, holding {hand[0]} and {hand[1]} at {position}"
                ) from error
            for move, share in mix.items():
                assert isinstance(move, Play)
                rows[row_of[move], high if move.card == hand[0] else low] = share
        return rows, "lead" in vars(position)


class _Watched(Position):
    """A position that gets its `lead` only when that is first read."""

    def __init__(self, position: Position) -> None:
        fields = dict(vars(position))
        vars(self).update(_lead=fields.pop("lead"), **fields)

    def __getattr__(self, name: str) -> Any:
        if name != "lead":
            raise AttributeError(f"a Position has no attribute {name!r}")
        return vars(self).setdefault("lead", vars(self)["_lead"])


@cache
def _play(card: int, target: int, guess: int) -> Play:
    named: Card | None = None if guess == NO_CARD else CARDS[guess]
    return Play(CARDS[card], _TARGETS[target], named)


@cache
def _hands(card: int, kept: int) -> frozenset[tuple[int, int]]:
    pairs = combinations_with_replacement(range(8), 2)
    return frozenset((a, b) for a, b in pairs if card in (a, b) and kept >> a + b - card & 1)
