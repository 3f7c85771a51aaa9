import numpy as np
import pytest

from loveletter.bots.built_in import uniform
from loveletter.engines.runner import open_runner
from loveletter.engines.sampled import files
from loveletter.engines.sampled.core.learning import rounds_per_step
from loveletter.engines.sampled.solution import SampledSolution
from loveletter.engines.sampled.training import train
from loveletter.errors import LoveLetterError
from loveletter.evaluation import arena
from loveletter.evaluation.searcher import responders_gain, subject_of
from loveletter.rules import Game

GAME = Game("classic", 3, (2, 1, 1, 1, 1, 0, 0, 1))
STEP = rounds_per_step(GAME)

# From tests/cases/small-decks.tsv.
SMALL = Game(deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=0)
UNIFORM_EXPLOITABILITY_PP = 24.7100970


class Stop(Exception):
    pass


def stop(_):
    raise Stop


def edge_over_uniform(table):
    return arena.play(GAME, [SampledSolution(table), uniform, uniform], 6000, seed=0).scores[0].win


def test_a_stopped_run_resumes_to_the_very_table_of_an_unbroken_one(tmp_path):
    whole = train(GAME, tmp_path / "whole", rounds=210 * STEP)
    with pytest.raises(Stop):
        train(GAME, tmp_path / "broken", rounds=210 * STEP, progress=stop)
    reports = []
    resumed = train(GAME, tmp_path / "broken", rounds=210 * STEP, progress=reports.append)
    assert resumed.digest == whole.digest
    assert [report.rounds for report in reports] == [210 * STEP]
    assert edge_over_uniform(whole) > 0.45


def test_training_goes_on_from_a_table_alone_and_never_back(tmp_path):
    first = train(GAME, tmp_path, rounds=30 * STEP)
    (tmp_path / files.checkpoint_name(GAME)).unlink()
    assert train(GAME, tmp_path, rounds=1).digest == first.digest
    second = train(GAME, tmp_path, rounds=31 * STEP)
    assert second.rounds == 31 * STEP
    assert 0 < np.abs(second.weights - first.weights).max() < 0.01


def test_a_damaged_checkpoint_says_what_to_do(tmp_path):
    train(GAME, tmp_path, rounds=1)
    (tmp_path / files.checkpoint_name(GAME)).write_bytes(b"half a checkpoint")
    with pytest.raises(LoveLetterError, match=r"checkpoint.*remove it"):
        train(GAME, tmp_path, rounds=2 * STEP)


def test_a_time_budget_ends_training_after_a_stage(tmp_path):
    reports = []
    table = train(GAME, tmp_path, seconds=1e-6, progress=reports.append)
    assert [(report.rounds, report.target) for report in reports] == [(table.rounds, None)]
    with pytest.raises(LoveLetterError, match="positive"):
        train(GAME, tmp_path, seconds=0)


def test_a_dask_cluster_shares_the_training(tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {
        "processes": False,
        "protocol": "tcp",
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        open_runner(scheduler=cluster.scheduler_address) as runner,
    ):
        table = train(GAME, tmp_path, rounds=280 * STEP, runner=runner)
    assert table.rounds == 280 * STEP
    assert edge_over_uniform(table) > 0.45


def test_self_play_on_a_small_deck_is_far_harder_to_exploit_than_random_play(tmp_path):
    solution = SampledSolution(train(SMALL, tmp_path, rounds=400 * rounds_per_step(SMALL)))
    bound = responders_gain(subject_of(SMALL, solution), effort=0.1, seed=0)
    # Another processor rounds otherwise, which is as good as another seed: those give 0 to 3.3.
    assert bound.exploitability_pp < UNIFORM_EXPLOITABILITY_PP / 4


class UniformInPython:
    def choose(self, view):
        return dict.fromkeys(view.legal_moves, 1 / len(view.legal_moves))


@pytest.mark.parametrize("policy", [uniform, UniformInPython()], ids=["compiled", "python"])
def test_the_responder_finds_nearly_all_of_a_known_exploitability_and_no_more(policy):
    shares = []
    bound = responders_gain(
        subject_of(SMALL, policy, effort=0.075, seed=0), effort=0.15, seed=0, progress=shares.append
    )
    noise = 3 * bound.standard_error_pp
    assert -0.5 - noise < bound.gain_pp - UNIFORM_EXPLOITABILITY_PP < noise
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)


def test_the_responder_can_be_cancelled():
    with pytest.raises(Stop):
        responders_gain(subject_of(GAME, uniform), progress=stop)
