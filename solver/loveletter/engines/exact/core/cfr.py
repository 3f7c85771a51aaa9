"""Counterfactual regret minimisation: a graph swept down and up, on any number of threads."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from loveletter.engines.exact.core import packing
from loveletter.engines.exact.core.flow import (
    MOVES_ROWS,
    after_draw,
    arrive,
    of_move,
    of_moves,
    push,
)
from loveletter.engines.exact.core.graph import Graph, by_hand, normalise
from loveletter.engines.exact.core.moves import MAX_MOVES
from loveletter.engines.exact.core.packing import NO_CARD, SHOWDOWN, Array, Record, has
from loveletter.engines.exact.core.positions import Positions, deals
from loveletter.kernels.atomic import count_up, read
from loveletter.kernels.simd import (
    Floats,
    Matrix,
    Vecs,
    entries,
    greater,
    if_positive,
    in_lanes,
    in_rows,
    matrices,
    only,
    prefetch,
    scratch,
    splat,
    sum_rows,
    vectors,
    vmax,
    vsum,
    zero_rows,
)
from loveletter.kernels.unsigned import hot_kernel, inline

# --- How play enters a graph: the reach of its root.
# In re-solving the rival has a say in that. Each of their cards may stay out and take its bound,
# and learns by regret matching whether to. So a card that could beat its bound enters more and
# more, until the mover's policy holds it down.

_MINE = 0  # the mover's range
_ALWAYS, _CHOOSING = 1, 2  # the two parts of the rival's
_BOUND = 3  # the rival's worth of staying out
_GOING_IN, _STAYING_OUT, _ENTERS = 4, 5, 6  # their regrets, and their policy
_ENTERED, _WEIGHT = 7, 8  # a weighted sum of their ranges in each sweep
_ROWS = 9


class Entry(NamedTuple):
    rows: Floats  # each by card

    def forget_who_entered(self) -> None:
        self.rows[[_ENTERED, _WEIGHT]] = 0


def entry_of(mine: Floats | float, theirs: Floats | float) -> Entry:
    """The rival has no choice."""
    rows = zero_rows(_ROWS)
    rows[_MINE], rows[_ALWAYS] = mine, theirs
    return Entry(rows)


def with_bounds(entry: Entry, choosing: Floats, bounds: Floats) -> Entry:
    rows = entry.rows.copy()
    rows[_CHOOSING], rows[_BOUND], rows[_ENTERS] = choosing, bounds, 0.5
    return Entry(rows)


def entered(entry: Entry) -> Floats:
    """The rival's range, averaged as their policy is."""
    theirs: Floats = entry.rows[_ENTERED] / entry.rows[_WEIGHT]
    return theirs


@inline
def enter(entry: Entry, at: Record, ways: Matrix, weight: float) -> Matrix:
    """The root's cell, with a flow of one in all."""
    rows = vectors(entry.rows)
    theirs, mine = rows[_ALWAYS] + rows[_CHOOSING] * rows[_ENTERS], in_lanes(rows[_MINE])
    theirs /= vsum(sum_rows(entries(mine * ways, at.hands)) * theirs)
    rows[_ENTERED] += theirs * weight
    rows[_WEIGHT] += weight
    return mine * theirs


@inline
def reconsider(entry: Entry, root: Matrix) -> None:
    """One step of regret matching on whether to enter, from the worth of the root's cell."""
    rows = vectors(entry.rows)
    gain = sum_rows(root * in_lanes(rows[_MINE])) - rows[_BOUND]
    rows[_GOING_IN] = vmax(rows[_GOING_IN] + gain - gain * rows[_ENTERS], 0)
    rows[_STAYING_OUT] = vmax(rows[_STAYING_OUT] - gain * rows[_ENTERS], 0)
    total = rows[_GOING_IN] + rows[_STAYING_OUT]
    rows[_ENTERS] = if_positive(total, rows[_GOING_IN] / total, rows[_ENTERS])


# --- Counterfactual regret minimisation on a span of a graph's nodes: the way down, and the way up.

_AHEAD = 2

PART = np.dtype(
    [
        # On the way down:
        ("guided", "?"),  # the seat's moves count by the guide, and not by its policy
        ("slip", "f4"),  # added to each move's probability, so that what follows is trained too
        ("weight", "f4"),  # with which its play is added to its average
        # On the way up:
        ("learns", "?"),  # what each move would have gained is added to its regret
        ("keep_gain", "f4"),  # the share that is then kept of a regret above zero
        ("keep_loss", "f4"),
    ],
    align=True,
)
"""What one seat does in one sweep of the graph."""


class Training(NamedTuple):
    """Nodes that have the same row share their regrets, policy and average."""

    rows: Array  # each node's first row in `regret`, `policy` and `average`
    regret: Floats
    policy: Floats
    average: Floats
    guide_rows: Array  # each node's first row in `guide`
    guide: Floats
    cells: Floats  # reach on the way down, and worth on the way up
    shared: Array  # the (position, first row) of the rows that nodes share, in order
    sharing_seat: int
    gains: Floats  # of the shared rows, summed over their nodes


@inline
def descend(graph: Graph, training: Training, parts: Array, first: int, end: int) -> None:
    """Passes these nodes' reach on to their children."""
    positions, cells = graph.positions, training.cells
    average, arrived = vectors(training.average), scratch(16)
    for index in range(first, end):
        node = graph.nodes[index]
        at = positions.at[node.position]
        part = parts[at.seat]
        if at.total == SHOWDOWN + 1 and part.weight == 0:
            continue
        if index + _AHEAD < end:
            _look_ahead(graph, training, index + _AHEAD, parts, True)
        policy = vectors(training.guide if part.guided else training.policy)
        row = training.guide_rows[index] if part.guided else training.rows[index]
        arrive(matrices(cells)[index], at, arrived)
        flow, held, child = in_rows(0), splat(0), node.first_child
        for i in range(at.moves):
            move = positions.moves[at.first_move + i]
            if move.opens:
                flow = after_draw(arrived, move)
            if part.weight > 0:
                if move.opens:
                    held = sum_rows(flow * deals(positions, move.deck)) * part.weight
                average[row + i] += policy[row + i] * held
            share = policy[row + i] + only(part.slip, move.kept)
            if not move.final and greater(share, 0):
                push(graph, move, flow * share, child, cells)
            child += move.edges


@inline
def ascend(graph: Graph, training: Training, parts: Array, first: int, end: int) -> None:
    """Turns these nodes' reach into worth. A node learns at once, and is worth what it now plays.

    Shared rows only add up their gains, and are left for the caller to `learn`.
    """
    positions, cells, policy = graph.positions, training.cells, vectors(training.policy)
    worths, gains = scratch(MOVES_ROWS), scratch(MAX_MOVES)
    last, settled = graph.nodes[end - 1], 0  # the final moves whose worth is still in `worths`
    for index in range(end - 1, first - 1, -1):
        if index - _AHEAD >= first:
            _look_ahead(graph, training, index - _AHEAD, parts, False)
        node, row = graph.nodes[index], training.rows[index]
        at, child = positions.at[node.position], node.first_child
        part = parts[at.seat]
        if node.position != last.position or node.lead != last.lead:
            last, settled = node, 0
        for i in range(at.moves):
            move = positions.moves[at.first_move + i]
            if not has(settled, i) and (part.learns or greater(policy[row + i], 0)):
                matrices(worths)[i] = of_move(graph, move, node.lead, child, cells)
                settled |= move.final << i
            child += move.edges
        if part.learns:
            _weigh_moves(positions, at, matrices(cells)[index], worths, policy, row, gains)
            if at.seat == training.sharing_seat:
                for i in range(at.moves):
                    vectors(training.gains)[row + i] += gains[i]
            else:
                learn(positions, at, training, row, gains, 0, part)
        matrices(cells)[index] = of_moves(positions, at, worths, policy, row)


@inline
def _weigh_moves(
    positions: Positions, at: Record, cell: Matrix, worths: Vecs, policy: Vecs, row: int, out: Vecs
) -> None:
    """Finds what each move would have gained over the policy."""
    arrived, expected = scratch(16), scratch(8)
    arrive(cell, at, arrived)
    matrices(expected)[0] = flow = in_rows(0)
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        if move.opens:
            flow = after_draw(arrived, move)
        out[i] = sum_rows(flow * matrices(worths)[i])
        expected[move.card] += policy[row + i] * out[i]
    matrices(expected)[0] = by_hand(matrices(expected)[0])
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        out[i] = only(out[i] - expected[move.card], move.kept)


@inline
def learn(
    positions: Positions,
    at: Record,
    training: Training,
    row: int,
    gains: Vecs,
    first_gain: int,
    part: Record,
) -> None:
    """Adds a node's gains to its regrets, and plays in proportion to those above zero."""
    regret, weights = vectors(training.regret), scratch(MAX_MOVES)
    for i in range(at.moves):
        total = regret[row + i] + gains[first_gain + i]
        regret[row + i] = total = total * if_positive(total, part.keep_gain, part.keep_loss)
        weights[i] = vmax(total, 0)
    normalise(positions, at, weights, vectors(training.policy), row)


@inline
def _look_ahead(graph: Graph, training: Training, index: int, parts: Array, down: bool) -> None:
    """Starts to load what a node will need. Waiting for memory is otherwise most of the time."""
    positions, node, cells = graph.positions, graph.nodes[index], training.cells
    at, row = positions.at[node.position], training.rows[index]
    part = parts[at.seat]
    prefetch(matrices(cells), index, 4)
    if down and part.guided:
        prefetch(vectors(training.guide), training.guide_rows[index], 4)
    else:
        prefetch(vectors(training.policy), row, 4)
    if part.weight > 0 if down else part.learns:
        prefetch(vectors(training.average if down else training.regret), row, 4)
    if node.position != graph.nodes[index - 1 if down else index + 1].position:
        prefetch(positions.moves, at.first_move, 4)
        prefetch(positions.edges, at.first_edge, 6)
    for j in range(at.edges if at.total > SHOWDOWN + 1 else 0):
        child = graph.children[node.first_child + j]
        shown = positions.edges[at.first_edge + j].rival_shown
        if shown == NO_CARD:
            prefetch(matrices(cells), child, 4)
        else:
            prefetch(vectors(cells), 8 * child + shown, 1)


# --- Sweeping a graph down and up, on any number of threads, with the same result.
# A task is the nodes that have the same unseen cards. Two such decks lead to a common node only if
# one becomes the other by changing a single card, which changes the sum of its cards modulo 8. So
# on the way down, the tasks of one size and one such sum are a wave whose members can run at once.
# On the way up all the tasks of one size are. Threads take tasks in order, and wait only between
# waves.

_CLEAR, _DESCEND, _ASCEND = range(3)
_TASK = np.dtype(
    [
        ("kind", "i8"),
        ("first", "i8"),  # of its nodes
        ("end", "i8"),
        ("first_shared", "i8"),  # of `Training.shared`
        ("end_shared", "i8"),
        ("after", "i8"),  # how many of the sweep's tasks must be done before it starts
    ]
)
_TAKEN, _DONE = 0, 16  # counters, on cache lines of their own
_NO_TASK = -1
_PATIENCE = 200_000  # looks at a counter, after which a thread sleeps
_NODES_PER_THREAD = 5_000


def idle_parts(sweeps: int) -> Array:
    """A PART for each sweep and seat, to be filled in."""
    return np.zeros((sweeps, 2), PART)


class Sweeper:
    def __init__(
        self, graph: Graph, training: Training, threads: int = 1, entry: Entry | None = None
    ) -> None:
        self.graph, self.training, self._entry = graph, training, entry or entry_of(1, 1)
        self._threads = max(1, min(threads, len(graph.nodes) // _NODES_PER_THREAD))
        self._tasks = _list_tasks(graph, training.shared[:, 0])

    def run(self, parts: Array) -> None:
        """A sweep for each row of `parts`. If nobody learns in any, they only go down."""
        tasks = self._tasks
        if not parts["learns"].any():
            tasks = tasks[tasks["kind"] != _ASCEND]
        counters, abandoned = np.zeros(2 * _DONE, np.int64), threading.Event()
        arguments = self.graph, self.training, self._entry, parts, tasks, counters

        def work() -> None:
            task = _work(*arguments, _NO_TASK)
            while task != _NO_TASK and not abandoned.is_set():
                time.sleep(1e-5)
                task = _work(*arguments, task)

        with ThreadPoolExecutor(self._threads) as pool:
            try:
                for _ in range(self._threads - 1):
                    pool.submit(work)
                work()
            except BaseException:
                abandoned.set()
                raise


def _list_tasks(graph: Graph, shared_positions: Array) -> Array:
    position = graph.nodes["position"]
    deck = graph.positions.at["deck"][position]
    first = np.flatnonzero(np.append(True, deck[1:] != deck[:-1]))
    spans = np.zeros(len(first), _TASK)
    spans["first"], spans["end"] = first, np.append(first[1:], len(deck))
    spans["first_shared"] = np.searchsorted(shared_positions, position[first])
    spans["end_shared"] = np.searchsorted(shared_positions, position[spans["end"] - 1], "right")

    copies = packing.copies_in(graph.positions.keys[position[first]])
    size, card_sum = copies.sum(axis=1), copies @ np.arange(8) % 8
    tasks: list[Array] = []
    for kind, wave in ((_CLEAR, 0 * size), (_DESCEND, card_sum - 8 * size), (_ASCEND, size)):
        order = np.lexsort((spans["first"] - spans["end"], wave))  # the largest first
        some = spans[order]
        some["kind"] = kind
        some["after"] = sum(map(len, tasks)) + np.searchsorted(wave[order], wave[order])
        tasks.append(some)
    return np.concatenate(tasks)


@hot_kernel
def _work(
    graph: Graph,
    training: Training,
    entry: Entry,
    parts: Array,
    tasks: Array,
    counters: Array,
    number: int,
) -> int:
    """Runs tasks until none is left, or gives back one that has waited long, to be passed again."""
    if number == _NO_TASK:
        number = count_up(counters, _TAKEN)
    while number < len(parts) * len(tasks):
        sweep = number // len(tasks)
        task, looks = tasks[number - sweep * len(tasks)], 0
        while read(counters, _DONE) < sweep * len(tasks) + task.after:
            looks += 1
            if looks > _PATIENCE:
                return number
        _run(graph, training, entry, parts[sweep], task)
        count_up(counters, _DONE)
        number = count_up(counters, _TAKEN)
    return _NO_TASK


@inline
def _run(graph: Graph, training: Training, entry: Entry, parts: Array, task: Record) -> None:
    positions, cells = graph.positions, matrices(training.cells)
    root = positions.at[graph.nodes[0].position]
    if task.kind == _CLEAR:
        for index in range(task.first, task.end):
            cells[index] = in_rows(0)
        if task.first == 0:
            cells[0] = enter(entry, root, deals(positions, root.deck), parts[1 - root.seat].weight)
    elif task.kind == _DESCEND:
        descend(graph, training, parts, task.first, task.end)
    else:
        ascend(graph, training, parts, task.first, task.end)
        gains = vectors(training.gains)
        for index in range(task.first_shared, task.end_shared):
            at, row = positions.at[training.shared[index, 0]], training.shared[index, 1]
            part = parts[at.seat]
            if part.learns:
                learn(positions, at, training, row, gains, row, part)
                for i in range(at.moves):
                    gains[row + i] = splat(0)
        if task.first == 0 and parts[1 - root.seat].learns:
            reconsider(entry, cells[0])
