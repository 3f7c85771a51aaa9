import json
import sys
from collections import Counter

import pytest
from open_spiel.python.policy import TabularPolicy
from pyarrow import parquet

from examples.calibration import calibration
from loveletter import Game, LoveLetterError, Round, Solutions, read_record
from loveletter.export import from_every_history, turn_of, write_rows
from loveletter.openspiel import load

SMALL = "--deck", "2,1,1,0,1,0,0,1", "--face-up", "none"
TINY = "--deck", "1,0,2,2,0,0,0,1", "--face-up", "none", "--policy", "counting", "--no-values"
GAME = Game(deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=0)


@pytest.fixture
def export(cli, tmp_path):
    def run(*options, name="rows.jsonl"):
        outcome = cli("export", tmp_path / name, *options, "--json")
        assert outcome.code == 0, outcome.err
        if name.endswith(".parquet"):
            rows = parquet.read_table(tmp_path / name).to_pylist()
        else:
            rows = [json.loads(line) for line in (tmp_path / name).read_text().splitlines()]
        assert json.loads(outcome.out)["rows"] == len(rows)
        return rows

    return run


def test_a_row_has_the_solutions_numbers_for_its_record(export, small_tables):
    solution = Solutions(small_tables).for_game(GAME)
    rows = export(*SMALL, "--tables", small_tables, "--rounds", 30, "--seed", 1)
    assert {row["round"] for row in rows} == set(range(1, 31))
    for row in rows:
        view = read_record(row["record"]).view()
        analysis = solution.analyse(view)
        assert row["moves"] == [
            {
                "text": each.move.text(view.names),
                "probability": pytest.approx(each.probability),
                "win": each.win,
                "value_pp": each.value_pp,
                "standard_error_pp": None,
            }
            for each in analysis.moves
        ]
        believed = {each["card"]: each["belief"] for each in row["beliefs"] if each["belief"]}
        assert believed == analysis.beliefs[1 - view.seat]
        assert sum(each["held"] for each in row["beliefs"]) == 1
        assert row["played"] in [move["text"] for move in row["moves"] if move["probability"]]
        assert row["return"] == 2 * row["won"] - 1


def test_the_results_bear_out_the_values_and_beliefs(export, small_tables, tmp_path):
    rows = export(*SMALL, "--tables", small_tables, "--rounds", 400, "--seed", 1)
    played = [(m["win"], r["won"]) for r in rows for m in r["moves"] if m["text"] == r["played"]]
    assert all(won == 1 for win, won in played if win > 0.99999)
    assert sum(won - win for win, won in played) / len(played) == pytest.approx(0, abs=0.04)
    bins = calibration(tmp_path / "rows.jsonl")
    assert len(bins) > 2
    for believed, held, cases in bins:
        assert held == pytest.approx(believed, abs=1.5 / cases**0.5)


@pytest.mark.parametrize(
    "options",
    [
        ("--players", 3, "--rounds", 1, "--policy", "counting"),
        ("--edition", 2019, "--players", 4, "--rounds", 10, "--no-values"),
        ("--face-up", "Guard,Priest,Handmaid", "--depth", 1),
    ],
)
def test_parquet_has_the_same_rows_as_json_lines(export, options):
    rows = export(*options, "--seed", 1, name="rows.parquet")
    assert [row | {"view": json.loads(row["view"])} for row in rows] == export(
        *options, "--seed", 1
    )


def test_a_full_depth_lists_each_of_openspiels_information_states_once(export):
    rows = export(*TINY, "--depth", 9)
    states = TabularPolicy(load(Game(deck=(1, 0, 2, 2, 0, 0, 0, 1), face_up=0))).states
    assert len({row["record"] for row in rows}) == len(rows) == len(states)
    assert any(row["reach"] == 0 for row in rows)
    shallow = export(*TINY, "--depth", 2)
    assert shallow == [row for row in rows if row["turn"] <= 2]


def test_a_chancellors_return_belongs_to_its_turn(export):
    game = *TINY, "--edition", 2019, "--deck", "2,0,0,0,1,0,2,0,0,1"
    deep = export(*game, "--depth", 9)
    for depth in (1, 2):
        rows = export(*game, "--depth", depth)
        assert rows == [row for row in deep if row["turn"] <= depth]
        assert any(r["moves"][0]["text"].startswith("return") for r in rows if r["turn"] == depth)


def test_reach_is_how_often_self_play_comes_to_a_history(export):
    histories = export(*TINY, "--depth", 9)
    seen = Counter(row["record"] for row in export(*TINY, "--rounds", 500, "--seed", 1))
    assert sum(row["reach"] for row in histories if row["turn"] == 1) == pytest.approx(1)
    for row in histories:
        expected = 500 * row["reach"]
        assert abs(seen[row["record"]] - expected) <= 5 * expected**0.5 + 2 * (expected > 0)


def test_a_failure_leaves_the_old_file_and_no_other(tmp_path):
    def rows():
        yield {"turn": 1}
        raise LoveLetterError("the bot failed")

    for path in (tmp_path / "old.jsonl", tmp_path / "old.parquet"):
        path.write_text("old")
        with pytest.raises(LoveLetterError, match="the bot failed"):
            write_rows(path, {"turn": int}, rows())
        assert path.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rows.csv", "must end in .jsonl or .parquet"),
        ("rows.parquet", "`parquet` extra"),
        ("rows.jsonl --rounds 1 --depth 1", "not both"),
        ("rows.jsonl --depth 1 --players 3", "only for two players"),
        ("rows.jsonl --depth 6", "give a smaller depth"),
        ("rows.jsonl --deck 1,1,1,1,1,0,0,0 --face-up none", "loveletter solve"),
    ],
)
def test_bad_input_is_explained(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    run = cli("export", *arguments.split())
    assert run.code == 2
    assert message in run.err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("depth", [1, 2])
def test_every_history_has_the_answers_that_are_made_out_of_turn(depth):
    game = Game("premium", 2, {"Priest": 3, "Bishop": 2})

    class Anything:
        def choose(self, view):
            return dict.fromkeys(view.legal_moves, 1 / len(view.legal_moves))

    def views(round):
        if round.is_over or len(round.turns) - bool(round.choice) >= depth:
            return set()
        if round.awaits_card:
            return set().union(*(views(round.deal(card)) for card in round.chances))
        later = (views(round.apply(move)) for move in round.legal_moves)
        return {round.view(round.to_move)}.union(*later)

    found = [each.view for each in from_every_history(Anything(), game, (), depth, lambda _: None)]
    assert Counter(found) == Counter(views(Round.undealt(game)))
    assert {turn_of(view) for view in found if view.choice} == {1, depth}
