import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest

from loveletter import advise
from loveletter.bots.built_in import counting
from loveletter.engines import container
from loveletter.engines.container import TableError
from loveletter.engines.deductions import mended
from loveletter.engines.sampled import files
from loveletter.engines.sampled.core.layout import NETWORK, READER
from loveletter.engines.sampled.core.network import initial_weights, sharpened
from loveletter.engines.sampled.solution import CompiledPolicy, SampledSolution
from loveletter.engines.sampled.training import train
from loveletter.engines.store import BUNDLED, NoTableError, Store
from loveletter.evaluation import arena
from loveletter.records import read_record
from loveletter.rules import Game, Round
from loveletter.rules.editions import EDITIONS
from tests.sampled.games import erratic, name_of, random_rounds

SAMPLES = Path(__file__).parent / "samples"
GAME = Game("2019", 3)
LAYOUT = files.describe_layout(NETWORK, GAME)
WEIGHTS = files.pack_network(initial_weights(0), NETWORK, GAME).astype(np.float16)
HEADER = {"edition": "2019", "players": 3, "deck": GAME.deck, "face_up": 0}
HEADER |= {"rounds": 7, "steps": 1, "layout": LAYOUT}
EVERY_SAMPLED_GAME = [
    Game(name, players, face_up=0 if name == "classic" else None)
    for name, edition in EDITIONS.items()
    for players in edition.tokens_to_win
]
SIXTEEN = (0, 5, 2, 2, 2, 2, 0, 1, 1, 1)
VARIANTS = [
    *(Game(name, face_up=0) for name in ("2019", "hobbit", "batman", "kanai")),
    *(Game("2019", players, SIXTEEN) for players in (3, 4)),
    Game("2019", 3, ties="discards"),
    Game("classic", 4, ties="all"),
]


def forge(path, header, weights=WEIGHTS, version=3):
    path.parent.mkdir(parents=True, exist_ok=True)
    arrays = {"weights": weights}
    header = {key: it for key, it in (HEADER | header).items() if it is not ...}
    path.write_bytes(container.pack("sampled table", version, header, arrays, preset=0))
    return path


def old_table(folder, rounds):
    weights = container.read(SAMPLES / "table-1.safetensors", "sampled table", 1).array(
        "weights", "f2"
    )
    return forge(folder / files.network_file(GAME), {"rounds": rounds, "layout": ...}, weights, 1)


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_table_keeps_every_weight_that_its_edition_uses(tmp_path, edition):
    game = Game(edition, max(EDITIONS[edition].tokens_to_win))
    weights = erratic(game).table.weights.astype(np.float16).astype(np.float32)
    files.write(tmp_path / "table", game, weights, 9, 3)
    table = files.read(tmp_path / "table")
    assert (table.game, table.rounds, table.steps) == (game, 9, 3)
    for round in random_rounds(game, 3):
        view = round.view(round.to_move)
        assert CompiledPolicy(table.weights).choose(view) == CompiledPolicy(weights).choose(view)


def test_the_best_trained_is_served_and_an_old_table_counts_for_1000_steps_at_most(tmp_path):
    folders = [tmp_path / name for name in "abc"]
    for folder, steps in zip(folders, (5, 9, 7), strict=True):
        forge(folder / files.network_file(GAME), {"steps": steps})
    assert files.find_sampled_table(Store(tuple(folders)), GAME).steps == 9
    old_table(folders[0], rounds=10**12)
    assert files.find_sampled_table(Store(tuple(folders)), GAME).steps == 1000
    forge(folders[1] / files.network_file(GAME), {"steps": 1001})
    assert files.find_sampled_table(Store(tuple(folders)), GAME).steps == 1001


def test_a_table_with_no_reader_counts_for_5000_steps_at_most(tmp_path):
    assert files.read(forge(tmp_path / "old", {"steps": 10**6}, version=2)).steps == 5000
    assert files.read(forge(tmp_path / "new", {"steps": 10**6})).steps == 10**6


def test_a_variant_has_its_own_table_or_its_editions_whichever_is_better_trained(tmp_path):
    variant, store = Game("2019", 3, SIXTEEN, ties="nobody"), Store((tmp_path,))
    forge(tmp_path / files.network_file(GAME), {"steps": 9})
    for own, served in ((5, 9), (12, 12)):
        forge(tmp_path / files.network_file(variant), {"steps": own, "deck": SIXTEEN})
        table = files.find_sampled_table(store, variant)
        assert (table.game, table.steps) == (variant, served)
    with pytest.raises(NoTableError, match="--deck 1,5,2"):
        files.find_sampled_table(store, Game("2019", 3, (1, *SIXTEEN[1:])))


def test_training_on_from_an_old_table_gains_no_rank_from_its_rounds(tmp_path):
    old_table(tmp_path, rounds=10**12)
    assert train(GAME, tmp_path, rounds=10**12 + 1).steps == 1001


def test_groups_are_found_by_name_and_one_that_is_left_out_is_zero(tmp_path):
    rows = np.arange(3 * 48, dtype=np.float16).reshape(3, 48)
    table = files.read(forge(tmp_path / "t", {"layout": [["bias", []], ["held", [2]]]}, rows))
    assert (table.weights[NETWORK.places([("held", [2]), ("bias", [])])] == rows[[1, 2, 0]]).all()
    assert table.weights.sum() == rows.sum(dtype=np.float32)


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
        ({"steps": None}, WEIGHTS, "steps is not a count"),
        ({"layout": {"held": [1]}}, WEIGHTS, "not a list of names and shapes"),
        ({"layout": [["luck", []]]}, WEIGHTS, "no group 'luck'"),
        ({"layout": [["held", [10**30]]]}, WEIGHTS, "held has the wrong shape"),
        ({"layout": [["bias", []]] * 2}, WEIGHTS, "named twice"),
    ],
)
def test_a_bad_table_with_a_good_checksum_is_refused_by_name(tmp_path, header, weights, message):
    with pytest.raises(TableError, match=f"forged.*{message}"):
        files.read(forge(tmp_path / "forged", header, weights), GAME)


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    (tmp_path / "huge").write_bytes(bytes(files.MAX_TABLE_BYTES + 1))
    with pytest.raises(TableError, match="over the limit of 4 MiB"):
        files.read(tmp_path / "huge")


def mutated(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = mutated(value[key], rng)
        return value
    return rng.choice([None, True, -1, 0, 1, 3, 2**70, 1.5, "", "bias", [], [[]], [-1], {}])


def test_any_mutation_of_a_header_is_refused_by_name_or_still_plays(tmp_path):
    rng, refused = random.Random(0), 0
    view = next(random_rounds(GAME, 1))
    view = view.view(view.to_move)
    small = HEADER | {"layout": [["held", [2]], ["bias", []], ["plain", [1]]]}
    for _ in range(300):
        header, key = json.loads(json.dumps(small)), rng.choice([*small, *["layout"] * 6])
        header[key] = mutated(header[key], rng)
        try:
            table = files.read(forge(tmp_path / "fuzzed", header, WEIGHTS[:4]), GAME)
        except TableError as error:
            refused += "fuzzed" in str(error)
        else:
            assert sum(SampledSolution(table).choose(view).values()) == pytest.approx(1)
    assert 200 < refused < 300


def has_its_edge(game, policy):
    """Whether one among counting bots takes 1.04 × an even share, by two standard errors."""
    seats = [policy, *[counting] * (game.players - 1)]
    score = arena.play(game, seats, 32_000 if game.players < 5 else 12_000, seed=0).scores[0]
    return score.win - 2 * score.standard_error > 1.04 / game.players


@pytest.mark.parametrize("game", EVERY_SAMPLED_GAME + VARIANTS, ids=name_of)
def test_every_game_has_a_bundled_table_with_its_edge_over_the_counting_bot(game):
    assert has_its_edge(game, SampledSolution.load(game, Store((BUNDLED,))))


@pytest.mark.parametrize("game", VARIANTS, ids=name_of)
def test_a_variant_is_advised_with_no_training_and_no_caveat(game):
    advice = advise(Round.shuffled(game, 0).view(0), seconds=0)
    assert not [note for note in advice.notes if "trained" in note]
    assert sum(move.probability for move in advice.moves) == pytest.approx(1)


def test_that_check_fails_a_table_that_still_beats_the_counting_bot_but_by_much_less():
    game = Game("hobbit", 2)
    blunt = CompiledPolicy(
        sharpened(files.find_sampled_table(Store((BUNDLED,)), game).weights, 0.4)
    )
    score = arena.play(game, [blunt, counting], 16_000, seed=0).scores[0]
    assert score.return_pp > 2 * score.return_error_pp
    assert not has_its_edge(game, blunt)


def test_the_bundled_tables_stay_under_12_mb():
    assert sum(path.stat().st_size for path in (BUNDLED / "sampled").iterdir()) < 12e6


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_table_of_each_format_still_plays_as_it_did(version):
    """Its weights repeat a short pattern, so the file is tiny and every feature matters."""
    solution = SampledSolution(files.read(SAMPLES / f"table-{version}.safetensors"))
    for case in json.loads((SAMPLES / f"table-{version}.json").read_text()):
        view = read_record("\n".join(case["record"])).view(case["player"])
        # With the seats as listed: the solution would first count them from the player.
        chosen = mended(view, CompiledPolicy.choose(solution, view))
        mix = {move.text(view.names): share for move, share in chosen.items()}
        assert mix == pytest.approx(case["policy"], abs=1e-3)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_training_goes_on_from_a_checkpoint_of_each_format(tmp_path, version):
    (tmp_path / "sampled").mkdir()
    checkpoint = tmp_path / files.checkpoint_name(GAME)
    shutil.copy(SAMPLES / f"checkpoint-{version}.safetensors", checkpoint)
    before = files.read_checkpoint(checkpoint, GAME)
    table = train(GAME, tmp_path, rounds=1001)
    assert 1000 < table.rounds < 2000
    assert before.average.any()
    assert table.weights[READER].all()
    stored = [files.pack_network(each, NETWORK, GAME) for each in (table.weights, before.table)]
    assert stored[0] == pytest.approx(stored[1], abs=0.01)
