"""Threads and processors change how fast the engine runs, and nothing else."""

import itertools
import signal
import threading
import time

import numpy as np
import pytest

from loveletter.engines.exact.core import cfr, response
from loveletter.engines.exact.core.response import bracket_of
from loveletter.engines.exact.core.training import Trainer, at_rest, untrained
from tests.exact.cases import small_positions

DECK = 2, 1, 1, 1, 2, 1, 0, 1


def trained(threads):
    trainer = Trainer(10**6, threads=threads)
    played = trainer.refined(untrained(small_positions(DECK)), 1e-4, 3)
    return trainer.hardened(played, 1e-4, 3, inertia=2)


def test_any_number_of_threads_gives_the_same_policy_and_certificate(monkeypatch):
    monkeypatch.setattr(cfr, "_NODES_PER_THREAD", 1)
    alone, together = trained(threads=1), trained(threads=3)
    assert np.array_equal(alone.policy, together.policy)
    assert bracket_of(*alone, is_table=True) == bracket_of(*together, is_table=True, threads=2)


def test_ctrl_c_ends_a_best_response_that_is_under_way(monkeypatch):
    stopped = []

    def endless(*_, stop, **__):
        if not stopped:
            time.sleep(0.1)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        deadline = time.monotonic() + 60
        while not stop.flag[0] and time.monotonic() < deadline:
            time.sleep(0.01)
        stopped.append(stop.flag[0])
        return np.zeros(8)

    monkeypatch.setattr(response, "best_worth", endless)
    played = untrained(small_positions(DECK))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            bracket_of(*played, is_table=True)
    finally:
        signal.signal(signal.SIGINT, before)
    assert set(stopped) == {True}


def test_no_two_tasks_of_a_wave_add_to_the_same_node():
    played = untrained(small_positions(DECK))
    graph, tasks = played.graph, cfr.Sweeper(played.graph, at_rest(played))._tasks
    first_child = np.append(graph.nodes["first_child"], len(graph.children))
    down = tasks[tasks["kind"] == cfr._DESCEND]
    waves = [list(wave) for _, wave in itertools.groupby(down, lambda task: task["after"])]
    assert max(map(len, waves)) > 4
    for wave in waves:
        spans = (graph.children[first_child[t["first"]] : first_child[t["end"]]] for t in wave)
        children = np.concatenate([np.unique(span) for span in spans])
        assert len(np.unique(children)) == len(children)


@pytest.mark.parametrize("has_avx512", [False, True])
def test_both_ways_to_mask_and_transpose_are_right(has_avx512, monkeypatch):
    import numba

    from loveletter.kernels import simd_llvm
    from loveletter.kernels.simd import entries, matrices, transposed

    monkeypatch.setattr(simd_llvm, "_has_avx512", lambda: has_avx512)

    @numba.njit
    def apply(cells, chosen):
        matrices(cells)[1] = transposed(entries(matrices(cells)[0], chosen))

    rng = np.random.default_rng(0)
    cells, mask = rng.random((2, 8, 8), np.float32), rng.random((8, 8)) < 0.5
    apply(cells, np.packbits(mask, bitorder="little").view(np.int64)[0])
    assert np.array_equal(cells[1], (cells[0] * mask).T)
