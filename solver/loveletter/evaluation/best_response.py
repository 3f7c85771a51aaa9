"""Exact best responses to a fixed policy, from its answers in every position or every history."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import combinations_with_replacement, count
from typing import Any, NamedTuple

import numpy as np

from loveletter.bots.programs import Hand, PositionProgram
from loveletter.bots.protocols import Policy, PolicyError, Position, PositionPolicy, ask, ask_at
from loveletter.engines.exact import (
    BUST,
    NO_CARD,
    NOBODY,
    RIVAL,
    SELF,
    Array,
    Graph,
    Played,
    SetUp,
    copy_rows,
    fields_at,
    first_position,
    history_of,
    lane_cards,
    list_positions,
    locate,
    one_node_each,
    rules_of,
    untrained,
)
from loveletter.evaluation.tree import Walk, after_set_up, estimate_histories
from loveletter.kernels.simd import Floats, zero_rows
from loveletter.rules import Card, Edition, Move, Play, Round, View

# --- Filling a graph with the answers of a `PositionPolicy`.

_TWO_ANSWERS = (
    "the bot gave two different answers to the same question, so it has no exact figure: "
    "to play at random, answer with probabilities"
)

_TARGETS = {NOBODY: None, RIVAL: Position.RIVAL, SELF: Position.ME}
_POSITIONS_AT_ONCE, _POSITIONS_A_REPORT = 200, 10
_FIRST_POSITIONS, _TIMES_AT_FIRST, _AGAIN_ONE_IN = 300, 4, 8
_LEADS = 256  # A lead is one signed byte, and a negative one counts from the end of a row.


class PositionAnswers:
    """Asks about each position once, since set-ups have most of theirs in common.

    It asks again for each lead only where the bot looked at the lead, as a program always may.
    Some questions are repeated, to catch a bot that rolls its own dice: the opening ones, on which
    most depends, and a sample of the rest. Without a bot, it gives uniform play.
    """

    def __init__(self, bot: PositionPolicy | None, set_ups: list[SetUp]) -> None:
        self._bot, self._game, decks = bot, set_ups[0].game, [set_up.deck for set_up in set_ups]
        self._positions = list_positions(rules_of(self._game), decks, complete=True)
        self._answers = untrained(self._positions)
        self._first_rows = self._answers.graph.nodes["first_row"]
        self._moves = self._positions.moves[["card", "target", "guess", "kept"]]
        self._first_moves = self._positions.at["first_move"]
        self._move_counts = self._positions.at["moves"]
        self._asked = np.zeros((len(self._positions.at), _LEADS), np.bool_)
        self._minds_lead = np.full(len(self._positions.at), isinstance(bot, PositionProgram))
        self._by_lead: dict[tuple[int, int], Floats] = {}  # where they differ from no lead's
        self._varies = np.zeros(len(self._positions.at), np.bool_)

    def play(self, set_up: SetUp, progress: Callable[[float], None]) -> Played:
        """`progress` is often given the share of this set-up's questions, and may raise to stop."""
        root = first_position(self._positions, set_up.deck)
        graph, reached = one_node_each(self._answers, root, with_leads=False)
        with_leads = cache(lambda: one_node_each(self._answers, root, with_leads=True))

        def unasked() -> list[tuple[int, int]]:
            places = [(index, 0) for index in reached[~self._asked[reached, 0]].tolist()]
            if self._minds_lead[reached].any():
                finer, origins = with_leads()
                leads = finer.nodes["lead"]
                due = self._minds_lead[origins] & (leads != 0) & ~self._asked[origins, leads]
                places += zip(origins[due].tolist(), leads[due].tolist(), strict=True)
            return places

        while self._bot is not None and (places := unasked()):
            try:
                self._ask_all(places, progress)
            except _Failure as failure:
                error, (index, lead), hand = failure.args
                position = Position(*fields_at(self._game, int(self._positions.keys[index]), lead))
                view = _example_view(set_up, with_leads()[0], index, lead, hand)
                cause = f"{PolicyError.of(error).cause} (holding {hand[0]} and {hand[1]})"
                raise PolicyError(cause if view else f"{cause} at {position}").at(view) from error
        return self._played(*(with_leads() if self._varies[reached].any() else (graph, reached)))

    def _played(self, graph: Graph, reached: Array) -> Played:
        policy, own_rows = zero_rows(graph.rows), graph.nodes["first_row"].copy()
        copy_rows(graph, self._answers.policy, self._first_rows[reached], policy, own_rows)
        for index, row, _, lead in graph.nodes[self._varies[reached]].tolist():
            if (rows := self._by_lead.get((index, lead))) is not None:
                policy[row : row + len(rows)] = rows
        return Played(graph, policy)

    def _ask_all(self, places: list[tuple[int, int]], progress: Callable[[float], None]) -> None:
        """A place is a position and a lead. Each position comes first with no lead."""
        for start in range(0, len(places), _POSITIONS_AT_ONCE):
            questions = []
            for number, place in enumerate(places[start : start + _POSITIONS_AT_ONCE], start):
                is_sampled = number % _AGAIN_ONE_IN == 0
                times = _TIMES_AT_FIRST if number < _FIRST_POSITIONS else 1 + is_sampled
                questions += [self._question(*place)] * times
            for number, rows in enumerate(self._rows(questions)):
                self._keep(questions[number], rows)
                if number % _POSITIONS_A_REPORT == 0:
                    progress(start / len(places))

    def _question(self, index: int, lead: int) -> "_Question":
        first = self._first_moves[index]
        moves = self._moves[first : first + self._move_counts[index]].tolist()
        layout = _layout(self._game.edition, tuple(moves))
        position = Position(*fields_at(self._game, int(self._positions.keys[index]), lead))
        watched = position if self._minds_lead[index] else _Watched(position)
        return _Question((index, lead), watched, layout)

    def _rows(self, questions: Sequence["_Question"]) -> Iterator[Floats]:
        bot, asked = self._bot, [(each.position, each.layout.hands) for each in questions]
        assert bot is not None
        if isinstance(bot, PositionProgram):
            mixes = bot.choose_ahead(asked)
        else:
            mixes = (ask_at(bot, position, hand) for position, hands in asked for hand in hands)
        for place, _, (hands, lanes, row_of, forced) in questions:
            rows = forced.copy()
            for hand, (low, high) in zip(hands, lanes, strict=True):
                try:
                    mix = next(mixes)
                except (Exception, SystemExit) as error:
                    raise _Failure(error, place, hand) from error
                for move, share in mix.items():
                    row, card = row_of[move]
                    rows[row, high if card == low else low] += share
            yield rows

    def _keep(self, question: "_Question", rows: Floats) -> None:
        index, lead = place = question.place
        usual = self._answers.policy[self._first_rows[index] :][: len(rows)]
        if self._asked[place]:
            _check_same(question, self._by_lead.get(place, usual), rows)
        elif lead == 0:
            usual[:] = rows
        elif usual.tobytes() != rows.tobytes():
            self._by_lead[place], self._varies[index] = rows, True
        self._asked[place] = True
        if "lead" in vars(question.position):
            self._minds_lead[index] = True


class _Layout(NamedTuple):
    hands: list[Hand]
    lanes: list[tuple[int, int]]
    """Of each hand's cards."""
    row_of: dict[Move, tuple[int, int]]
    """Each move's row, and the lane of its card."""
    forced: Floats
    """The policy of the hands that put their holder out, about which nobody is asked."""


class _Question(NamedTuple):
    place: tuple[int, int]
    position: Position
    layout: _Layout


class _Failure(Exception):
    """What went wrong, at which place, and with which hand."""


class _Watched(Position):
    """A position that gets its `lead` only when that is first read."""

    def __init__(self, position: Position) -> None:
        fields = dict(vars(position))
        vars(self).update(_lead=fields.pop("lead"), **fields)

    def __getattr__(self, name: str) -> Any:
        if name != "lead":
            raise AttributeError(f"a Position has no attribute {name!r}")
        return vars(self).setdefault("lead", vars(self)["_lead"])


def _check_same(question: _Question, before: Floats, now: Floats) -> None:
    if before.tobytes() == now.tobytes():
        return
    for row, kept in np.argwhere(abs(before - now) > 1e-6).tolist():
        layout, card = question.layout, dict(question.layout.row_of.values())[row]
        hand = layout.hands[layout.lanes.index((min(card, kept), max(card, kept)))]
        raise _Failure(PolicyError(_TWO_ANSWERS), question.place, hand)


@lru_cache(maxsize=1 << 14)
def _layout(edition: Edition, moves: tuple[tuple[int, int, int, int], ...]) -> _Layout:
    cards, forced = lane_cards(edition), np.zeros((len(moves), 8), np.float32)
    row_of: dict[Move, tuple[int, int]] = {}
    lanes: set[tuple[int, int]] = set()
    for row, (card, target, guess, kept) in enumerate(moves):
        if target == BUST:
            forced[row] = kept >> np.arange(8) & 1
            continue
        row_of |= dict.fromkeys(_plays(edition, card, target, guess), (row, card))
        lanes |= _hands(card, kept)
    hands = [(cards[low], cards[high]) for low, high in sorted(lanes)]
    return _Layout(hands, sorted(lanes), row_of, forced)


@cache
def _plays(edition: Edition, card: int, target: int, guess: int) -> list[Play]:
    """All the guesses of cards that have no lane are one move."""
    cards = lane_cards(edition)
    spare = [row.card for row in edition.table if row.card not in cards]
    names: list[Card | None] = [None, *spare] if guess == NO_CARD else [cards[guess]]
    return [Play(cards[card], _TARGETS[target], named) for named in names]


@cache
def _hands(card: int, kept: int) -> frozenset[tuple[int, int]]:
    pairs = combinations_with_replacement(range(8), 2)
    return frozenset((a, b) for a, b in pairs if card in (a, b) and kept >> a + b - card & 1)


# --- A real history that leads to a position, for showing it as a record.


def _example_view(
    set_up: SetUp, graph: Graph, position: int, lead: int, hand: tuple[Card, Card]
) -> View | None:
    """A view of `hand` there, with the nearest lead that `graph` has. None if no deal fits."""
    path, tried = _path(graph, position, lead), set()

    def search(round: Round) -> View | None:
        if round.awaits_card:
            after = map(round.deal, round.chances)
        elif (seat := round.to_move) is None:
            return None
        else:
            view, turn = round.view(seat), len(round.turns)
            reached = locate(graph.positions.rules, path[0][0], history_of(view))
            if reached != path[turn] or (key := (turn, view.hand, round.hands[1 - seat])) in tried:
                return None
            if turn == len(path) - 1:
                return view if view.hand == hand else None
            tried.add(key)
            after = map(round.apply, round.legal_moves)
        return next(filter(None, map(search, after)), None)

    return search(after_set_up(set_up.game, set_up.face_up))


def _path(graph: Graph, position: int, lead: int) -> list[tuple[int, int]]:
    """The key and lead of each turn, from the first."""
    nodes = graph.nodes
    there = np.flatnonzero(nodes["position"] == position)
    path = [there[abs(nodes["lead"][there].astype(int) - lead).argmin()]]
    while path[-1]:
        edge = (graph.children == path[-1]).argmax()
        path.append(np.searchsorted(nodes["first_child"], edge, "right") - 1)
    turns = nodes[path[::-1]]
    keys = graph.positions.keys[turns["position"]]
    return list(zip(keys.tolist(), turns["lead"].tolist(), strict=True))


# --- Exact best responses to any fixed policy, in games small enough to walk.

MAX_HISTORIES = 1_000_000


def best_returns(
    policy: Policy, set_ups: Sequence[SetUp], progress: Callable[[float], None]
) -> list[list[float]] | None:
    """By set-up, each seat's best return among rivals who play `policy`. None if too large."""
    starts = [after_set_up(set_up.game, set_up.face_up) for set_up in set_ups]
    if (histories := estimate_histories(starts)) > MAX_HISTORIES:
        return None
    seats, steps = range(starts[0].game.players), count()

    def on_history() -> None:
        progress(min(0.99, next(steps) / histories / len(seats)))

    returns = []
    for start in starts:
        rivals = cache(partial(_fixed_mix, policy))
        returns.append([Walk(s, rivals, on_history).best_return([(start, 1.0)]) for s in seats])
    return returns


def _fixed_mix(policy: Policy, view: View) -> dict[Move, float]:
    mix, again = ask(policy, view), ask(policy, view)
    if not all(math.isclose(mix.get(m, 0), again.get(m, 0), abs_tol=1e-6) for m in mix | again):
        raise PolicyError(f"{_TWO_ANSWERS}, from what the player knows alone").at(view)
    return mix
