import json

import numpy as np
import pytest

from loveletter.bots.built_in import counting
from loveletter.engines.sampled import files
from loveletter.engines.sampled.core.learning import rounds_per_step
from loveletter.engines.sampled.solution import SampledSolution
from loveletter.engines.store import BUNDLED
from loveletter.evaluation import arena
from loveletter.rules import Game

CUSTOM = "--edition", "2019", "--players", 3, "--deck", "1,2,1,1,1,1,2,0,0,1"
RETURNING = """
    edition: 2019
    players: Ann, Bo, Cy
    deck: 1,2,1,1,1,1,2,0,0,1
    Ann holds Chancellor
    Ann draws Guard
    Ann plays Chancellor
    Ann draws Spy, Princess
"""


def test_a_new_game_is_trained_and_then_listed_advised_on_and_measured(cli, tmp_path):
    (record := tmp_path / "record.txt").write_text(RETURNING)
    here = "--tables", tmp_path, "--json"
    refused = cli("advise", record, *here)
    assert refused.code == 2
    assert f"loveletter solve {' '.join(map(str, CUSTOM))} --out" in refused.err

    solved = cli("solve", *CUSTOM, "--rounds", 2000, "--workers", 1, "--out", tmp_path, "--json")
    result = json.loads(solved.out)
    assert (result["exact"], result["exploitability_pp"]) == (False, None)
    (listed,) = json.loads(cli("tables", "list", *here).out)["games"]
    assert listed["rounds"] == result["rounds"] >= 2000
    assert json.loads(cli("tables", "verify", *here).out) == {"files": 1, "damaged": []}

    advice = json.loads(cli("advise", record, *here).out)
    assert (advice["engine"], advice["table_digest"]) == ("sampled", listed["digest"])
    assert len(advice["moves"]) == 6
    for move in advice["moves"]:
        assert move["text"].startswith("return ")
        assert 0 < move["standard_error_pp"] < (1.5 if move["probability"] else 4)
    for move in json.loads(cli("advise", record, "--effort", 4, *here).out)["moves"]:
        is_clearly_worse = move["loss_pp"] > 2 * move["loss_error_pp"] and not move["probability"]
        assert 0 < move["standard_error_pp"] < (2 if is_clearly_worse else 1)

    measure = "exploitability", *CUSTOM, "--effort", 0.01, "--seed", 0
    bound = json.loads(cli(*measure, *here).out)
    assert bound["exact"] is False
    assert bound["standard_error_pp"] > 0
    assert "lower" not in bound
    assert "a sampled lower bound" in cli(*measure, "--tables", tmp_path).out


@pytest.mark.parametrize("named", [False, True], ids=["by default", "from --tables"])
def test_solving_improves_the_bundled_table_and_does_not_start_again(
    cli, tmp_path, monkeypatch, named
):
    monkeypatch.setenv("LOVELETTER_HOME", str(tmp_path))
    game, folder = Game("classic", 3), tmp_path / "tables"
    before = files.read(BUNDLED / files.network_file(game))
    options = ("--out", folder, "--tables", BUNDLED) if named else ()
    assert cli("solve", "--players", 3, "--workers", 1, "--minutes", 1e-6, *options).code == 0
    after = files.read(folder / files.network_file(game))
    assert before.rounds < after.rounds < before.rounds + 1000 * rounds_per_step(game)
    start = before.learner().table
    assert 0 < np.abs(after.weights - start).sum() < 0.01 * np.abs(start).sum()
    seats = [SampledSolution(after), counting, counting]
    assert arena.play(game, seats, 12_000, seed=0).scores[0].win > 1.06 / 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve --players 3 --target 0.5", "leave out --target and any face-up cards"),
        (
            "solve --edition 2019 --face-up Guard,Spy,King",
            "leave out --target and any face-up cards",
        ),
        ("solve --rounds 100 --target 1", "--rounds is given"),
        ("exploitability --players 3 --effort 0", "positive"),
        ("exploitability --players 3 --effort nan", "positive"),
    ],
)
def test_options_that_do_not_fit_the_game_are_refused(cli, arguments, message):
    outcome = cli(*arguments.split())
    assert outcome.code == 2
    assert message in outcome.err
