"""Sweeping a graph down and up, on any number of threads, with the same result.

A task is the nodes that have the same unseen cards. Two such decks lead to a common node only if
one becomes the other by changing a single card, which changes the sum of its cards modulo 8. So on
the way down, the tasks of one size and one such sum are a wave whose members can run at once. On
the way up all the tasks of one size are. Threads take tasks in order, and wait only between waves.
"""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from loveletter.exact.game import keys
from loveletter.exact.game.cards import Array, Record
from loveletter.exact.game.positions import deals
from loveletter.exact.graph.nodes import Graph
from loveletter.exact.train.cfr import PART, Training, ascend, descend, learn
from loveletter.exact.train.entry import Entry, enter, entry_of, reconsider
from loveletter.kernels.atomic import count_up, read
from loveletter.kernels.simd import in_rows, matrices, splat, vectors
from loveletter.kernels.unsigned import hot_kernel, inline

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

    copies = keys.copies_in(graph.positions.keys[position[first]])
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
