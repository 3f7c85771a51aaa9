import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from loveletter.evaluation import arena
from loveletter.policies.bots import counting
from loveletter.policies.sampled import SampledSolution
from loveletter.records import read_record
from loveletter.rules import Game
from loveletter.sampled.players.network import initial_weights
from loveletter.solving.sampled import train
from loveletter.tables import container, sampled
from loveletter.tables.container import TableError
from loveletter.tables.store import BUNDLED, Store
from tests.sampled.games import BUNDLED_GAMES, name_of

GAME = Game("2019", 3)
WEIGHTS = initial_weights(0).astype(np.float16)
HEADER = {"edition": "2019", "players": 3, "deck": GAME.deck, "face_up": 0, "rounds": 7}


def test_a_table_reads_back_and_the_longest_trained_is_served(tmp_path):
    folders = [tmp_path / name for name in "abc"]
    for folder, rounds in zip(folders, (5, 9, 7), strict=True):
        sampled.write(folder / sampled.file_name(GAME), GAME, WEIGHTS * rounds, rounds)
    table = sampled.find(Store(tuple(folders)), GAME)
    assert (table.game, table.rounds) == (GAME, 9)
    assert (table.weights == WEIGHTS * 9).all()


@pytest.mark.parametrize(
    ("header", "weights", "message"),
    [
        ({}, WEIGHTS[:-1], "wrong shape"),
        ({}, WEIGHTS.astype(np.float32), "cannot be read"),
        ({}, WEIGHTS + np.float16("nan"), "out of range"),
        ({"players": 9}, WEIGHTS, "2 to 6 players"),
        ({"players": "3"}, WEIGHTS, "players is not a count"),
        ({"players": 4}, WEIGHTS, "another game"),
        ({"deck": [1.5] * 10}, WEIGHTS, "not a list of counts"),
        ({"edition": None}, WEIGHTS, "which game"),
        ({"rounds": -1}, WEIGHTS, "rounds is not a count"),
    ],
)
def test_a_bad_table_with_a_good_checksum_is_refused_by_name(tmp_path, header, weights, message):
    path = tmp_path / "forged"
    path.write_bytes(container.pack("sampled table", 1, HEADER | header, {"weights": weights}))
    with pytest.raises(TableError, match=f"forged.*{message}"):
        sampled.read(path, GAME)


@pytest.mark.parametrize("game", BUNDLED_GAMES, ids=name_of)
def test_a_bundled_table_beats_the_counting_bot(game):
    seats = [SampledSolution.load(game, Store((BUNDLED,))), *[counting] * (game.players - 1)]
    score = arena.play(game, seats, 20_000, seed=0).scores[0]
    assert score.return_pp > 3 * score.return_error_pp


SAMPLES = Path(__file__).parent / "samples"


def test_a_table_of_format_1_still_plays_as_it_did():
    """Its weights repeat a short pattern, so the file is tiny and every feature matters."""
    solution = SampledSolution(sampled.read(SAMPLES / "table-1.safetensors"))
    for case in json.loads((SAMPLES / "table-1.json").read_text()):
        view = read_record("\n".join(case["record"])).view(case["player"])
        mix = {move.text(view.names): share for move, share in solution.choose(view).items()}
        assert mix == pytest.approx(case["policy"], abs=1e-3)


def test_training_goes_on_from_a_checkpoint_of_format_1(tmp_path):
    (tmp_path / "sampled").mkdir()
    shutil.copy(SAMPLES / "checkpoint-1.safetensors", tmp_path / sampled.checkpoint_name(GAME))
    assert 1000 < train(GAME, tmp_path, rounds=1001).rounds < 2000
