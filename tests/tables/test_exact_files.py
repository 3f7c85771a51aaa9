import json
import random
import shutil
from pathlib import Path

import numba
import numpy as np
import pytest
import safetensors.numpy

from loveletter import Game, Round, Solutions, advise, exploitability
from loveletter.engines import container
from loveletter.engines.container import TableError
from loveletter.engines.exact import files
from loveletter.engines.exact.core.codec import encode
from loveletter.engines.exact.core.range_coder import (
    ODDS,
    code_number,
    is_spent,
    reader,
    writer,
    written,
)
from loveletter.engines.exact.core.response import bracket_of
from loveletter.engines.exact.core.served import Outlook, serve
from loveletter.engines.exact.core.strategy import policy_of
from loveletter.engines.exact.set_ups import SetUp
from loveletter.engines.sampled.files import network_file
from loveletter.engines.store import BUNDLED
from tests.exact.cases import small_game

SAMPLES = Path(__file__).parent / "version-1"
NAME = "exact/21101001.safetensors"


@pytest.fixture
def path(tmp_path):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    return tmp_path / NAME


def repacked(version=1, kind="exact table", header=(), **arrays):
    """The sample with changes, and with a checksum that is right again."""
    contents = files.read_exact_table(SAMPLES / NAME).contents
    stored = {"code": contents.array("code", np.uint8)}
    return container.pack(kind, version, contents.header | dict(header), stored | arrays, preset=0)


@pytest.mark.parametrize("deck", ["2,1,1,0,1,0,0,1", "2,1,1,1,1,1,1,1"])
def test_a_table_of_format_version_1_still_earns_its_certificate(deck):
    stated = files.read_exact_table(
        SAMPLES / f"exact/{deck.replace(',', '')}.safetensors"
    ).certificate
    found = exploitability("table", small_game(deck), solutions=Solutions(SAMPLES))
    assert (found.lower, found.upper) == pytest.approx(stated, abs=1e-6)
    assert found.exploitability_pp < 0.05


def test_a_table_of_format_version_2_still_earns_its_certificate():
    game, solutions = (
        small_game("2,1,0,1,1,0,1,1", "batman"),
        Solutions(SAMPLES.with_name("version-2")),
    )
    (stated,) = solutions.catalogue().exact
    found = exploitability("table", game, solutions=solutions)
    assert (found.lower, found.upper) == pytest.approx(stated.certificate, abs=1e-6)
    assert found.exploitability_pp < 0.05
    assert 0.5 < solutions.for_game(game).match_odds.shares[0, 0][0] < 0.6


def test_random_numbers_are_read_as_they_were_written():
    rng = random.Random(0)
    numbers = [rng.choice([0, 0, 0, 0, 0, 0, 1, rng.randrange(1000)]) for _ in range(5000)]

    @numba.njit
    def code_all(coder, odds, numbers):
        return [code_number(coder, odds, number, 0, 999) for number in numbers]

    coder = writer(room=20_000)
    code_all(coder, np.zeros(1024, ODDS), np.array(numbers))
    data = written(coder)
    coder = reader(data)
    assert code_all(coder, np.zeros(1024, ODDS), np.zeros(5000, np.int64)) == numbers
    assert is_spent(coder)
    assert len(data) < 5000 * 3 / 8  # their entropy is 2.3 bits each, and a plain code takes 10


def test_a_table_written_again_plays_the_same():
    table = files.read_exact_table(SAMPLES / NAME)
    positions = table.set_up.positions()
    encoded = encode(table.strategy(positions))
    data = files.to_bytes(table.set_up, encoded, table.certificate, Outlook(0), 0)
    again = files.from_bytes(data, "again").strategy(positions)
    assert bracket_of(again.graph, policy_of(again), is_table=True) == pytest.approx(
        table.certificate
    )


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda _: b"", "is not a Love Letter table"),
        (lambda _: b"Ann holds Baron\n" * 9, "is not a Love Letter table"),
        (lambda _: safetensors.numpy.save({"w": np.ones(3)}), "is not a Love Letter table"),
        (lambda data: data[:-10], "cut short"),
        (lambda data: data[:-10] + bytes([data[-10] ^ 1]) + data[-9:], "checksum"),
        (lambda data: data.replace(b'lower\\": 0.55', b'lower\\": 0.56'), "checksum"),
        (lambda _: repacked(version=3), "format version 3.*upgrade"),
        (lambda _: repacked(kind="sampled table"), "holds a 'sampled table'"),
        (lambda _: repacked(header={"players": 3}), "header"),
        (lambda _: repacked(header={"face_up": ["Spy"]}), "header"),
        (lambda _: repacked(header={"face_up": ["King"]}), "header"),
        (lambda _: repacked(header={"lower": float("nan")}), "header"),
        (lambda _: repacked(header={"face_up": ["Guard"]}), "holds another set-up"),
    ],
)
def test_a_bad_file_is_refused_by_name(path, spoil, cause):
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(TableError, match=cause) as refusal:
        files.read_exact_table(path)
    assert str(path) in str(refusal.value)


def test_damage_under_a_right_checksum_is_refused_or_harmless():
    """The tests run with bounds checking, so a kernel that strayed would raise IndexError."""
    rng, sample = random.Random(0), files.read_exact_table(SAMPLES / NAME)
    positions, refused = sample.set_up.positions(), 0
    for _ in range(400):
        data = bytearray(sample.contents.array("code", np.uint8).tobytes())
        # A change garbles all that follows it, so late ones are the likeliest to be accepted.
        start = len(data) - 1 - int(len(data) * rng.random() ** 3)
        data[start : start + rng.choice([0, 1, 1, 1, 50])] = rng.randbytes(rng.choice([0, 1, 1, 2]))
        nodes = sample.nodes + rng.choice([0] * 20 + [-1, 1, -sample.nodes, 10**6, 10**12])
        mutant = repacked(header={"nodes": nodes}, code=np.frombuffer(data, np.uint8))
        table = files.from_bytes(mutant, "mutant")
        try:
            strategy = table.strategy(positions)
        except TableError:
            refused += 1
            continue
        serve(strategy)
        lower, upper = bracket_of(strategy.graph, policy_of(strategy), is_table=True)
        assert lower - 1e-6 <= 0.553240741 <= upper + 1e-6
    assert 200 < refused < 400


def test_verify_names_a_damaged_table_and_list_keeps_the_others(cli, small_tables, tmp_path):
    shutil.copytree(small_tables, tmp_path, dirs_exist_ok=True)
    assert cli("tables", "verify", "--tables", tmp_path).code == 0
    (tmp_path / NAME).write_bytes(repacked(code=np.zeros(3, np.uint8)))
    run = cli("tables", "verify", "--tables", tmp_path)
    assert run.code == 1
    assert f"{NAME} is damaged: its edges do not fit" in run.err
    assert "5 of 6 tables are sound" in run.out

    (tmp_path / NAME).write_bytes(b"")
    listed = json.loads(cli("tables", "list", "--tables", tmp_path, "--json").out)
    assert [len(game["set_ups"]) for game in listed["games"]] == [5]
    assert len(listed["damaged"]) == 1
    assert "5 of 5" in cli("tables", "list", "--set-ups", "--tables", tmp_path).out


@pytest.mark.parametrize("game", [Game(), Game(players=3)], ids=["exact", "sampled"])
def test_a_damaged_table_of_your_own_gives_way_to_the_bundled_one(game, tmp_path, monkeypatch):
    monkeypatch.setenv("LOVELETTER_HOME", str(tmp_path))
    view = Round.shuffled(game, 0).view(0)
    name = SetUp(game, view.face_up).file_name if game.face_up else network_file(game)
    (path := tmp_path / "tables" / name).parent.mkdir(parents=True)
    path.write_bytes((BUNDLED / name).read_bytes()[:900])
    sound, advice = (advise(view, solutions=each) for each in (Solutions(BUNDLED), Solutions()))
    assert (advice.moves, advice.certified) == (sound.moves, sound.certified)
    (note,) = advice.notes
    assert name in note
    assert "`loveletter tables verify`" in note
    assert str(tmp_path) not in note
