import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from loveletter import Solutions, exploitability
from loveletter.exact.positions import list_positions
from loveletter.exact.response import certify
from loveletter.exact.strategy import policy_of
from loveletter.exact.streams import encode
from loveletter.exact.values import evaluate
from loveletter.tables import container, exact
from loveletter.tables.container import TableError
from tests.exact.cases import small_game

SAMPLES = Path(__file__).parent / "version-1"
NAME = "exact/21101001.safetensors"
TYPES = {"leads": np.int8, "links": np.uint8, "choices": np.uint8}


@pytest.fixture
def path(tmp_path):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    return tmp_path / NAME


def repacked(version=1, kind="exact table", header=(), **arrays):
    """The sample with changes, and with a checksum that is right again."""
    contents = exact.read(SAMPLES / NAME).contents
    stored = {name: contents.array(name, dtype) for name, dtype in TYPES.items()}
    return container.pack(kind, version, contents.header | dict(header), stored | arrays, preset=0)


def test_a_table_of_format_version_1_still_earns_its_certificate():
    stated = exact.read(SAMPLES / NAME).certificate
    found = exploitability("table", small_game("2,1,1,0,1,0,0,1"), solutions=Solutions(SAMPLES))
    assert (found.lower, found.upper) == pytest.approx(stated, abs=1e-6)
    assert found.exploitability_pp < 0.01


def test_a_table_written_again_plays_the_same():
    table = exact.read(SAMPLES / NAME)
    positions = list_positions([table.set_up.deck])
    data = exact.to_bytes(table.set_up, encode(table.strategy(positions)), table.certificate, 0)
    again = exact.from_bytes(data, "again").strategy(positions)
    assert certify(again.graph, policy_of(again), is_table=True) == pytest.approx(table.certificate)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda _: b"", "is not a Love Letter table"),
        (lambda _: b"Ann holds Baron\n" * 9, "is not a Love Letter table"),
        (lambda _: safetensors.numpy.save({"w": np.ones(3)}), "is not a Love Letter table"),
        (lambda data: data[:-10], "cut short"),
        (lambda data: data[:-10] + bytes([data[-10] ^ 1]) + data[-9:], "checksum"),
        (lambda data: data.replace(b'lower\\": 0.55', b'lower\\": 0.56'), "checksum"),
        (lambda _: repacked(version=2), "format version 2.*upgrade"),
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
        exact.read(path)
    assert str(path) in str(refusal.value)


def test_damage_under_a_right_checksum_is_refused_or_harmless():
    """The tests run with bounds checking, so a kernel that strayed would raise IndexError."""
    rng, sample = random.Random(0), exact.read(SAMPLES / NAME)
    positions, refused = list_positions([sample.set_up.deck]), 0
    for _ in range(400):
        name = rng.choice(list(TYPES))
        data = bytearray(sample.contents.array(name, TYPES[name]).tobytes())
        start = rng.randrange(len(data))
        values = [0, 1, 2, 3, 16, 17, 127, 128, 255]
        data[start : start + rng.choice([0, 1, 1, 1, 50])] = rng.choices(values, k=rng.randrange(3))
        table = exact.from_bytes(repacked(**{name: np.frombuffer(data, TYPES[name])}), "mutant")
        try:
            strategy = table.strategy(positions)
        except TableError:
            refused += 1
            continue
        evaluate(strategy)
        lower, upper = certify(strategy.graph, policy_of(strategy), is_table=True)
        assert lower - 1e-6 <= 0.553240741 <= upper + 1e-6
    assert 200 < refused < 400


def test_verify_names_a_damaged_table_and_list_keeps_the_others(cli, small_tables, tmp_path):
    shutil.copytree(small_tables, tmp_path, dirs_exist_ok=True)
    assert cli("tables", "verify", "--tables", tmp_path).code == 0
    (tmp_path / NAME).write_bytes(repacked(links=np.zeros(3, np.uint8)))
    run = cli("tables", "verify", "--tables", tmp_path)
    assert run.code == 1
    assert f"{NAME} is damaged: its edges do not fit" in run.err
    assert "5 of 6 tables are sound" in run.out

    (tmp_path / NAME).write_bytes(b"")
    listed = json.loads(cli("tables", "list", "--tables", tmp_path, "--json").out)
    assert [len(game["set_ups"]) for game in listed["games"]] == [5]
    assert len(listed["damaged"]) == 1
    assert "5 of 5" in cli("tables", "list", "--set-ups", "--tables", tmp_path).out
