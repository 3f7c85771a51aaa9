"""Crib sheets: that their words are what their bot does, and that it plays well."""

import json
import re

import pytest

from loveletter import Game, Solutions, arena, crib_sheet, read_record
from loveletter.coach.crib.sheets import CribSheet, Measured, Priced, work_out_sheet
from loveletter.rules import EDITIONS

SMALL = Game(deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=0)
TABLE = "edition: 2019\nplayers: me, Bo, Cy\n"
CHANCELLOR = "I hold Chancellor; I draw Guard; I play Chancellor; I draw King, Priest"
SEEN = "I hold Priest; I draw Baron; I play Priest on Bo; Bo shows King; Bo plays Spy; Cy plays Spy"


def played(lines, *maxims):
    view = read_record(TABLE + lines.replace("; ", "\n")).view()
    sheet = CribSheet(view.game, Measured(1, False, tuple(Priced(*it, 0, 0, 1) for it in maxims)))
    return {move.text(view.names) for move in sheet.choose(view)}


@pytest.mark.parametrize(
    ("lines", "maxims", "moves"),
    [
        ("I hold Handmaid; I draw Spy", [("otherwise", "")], {"Spy"}),
        ("I hold Handmaid; I draw Spy", [("Handmaid", "play"), ("otherwise", "")], {"Handmaid"}),
        ("I hold Handmaid; I draw Spy", [("otherwise", ""), ("Handmaid", "play")], {"Spy"}),
        ("I hold Prince; I draw Princess", [("Princess", "")], {"Prince on Bo", "Prince on Cy"}),
        (f"{SEEN}; I draw Guard", [("sure hit", "")], {"Guard on Bo naming King"}),
        (f"{SEEN}; I draw Prince", [("Baron", "from 5"), ("Baron loses", "")], {"Baron on Cy"}),
        ("I hold Baron; I draw Handmaid", [("Baron", "only from 5")], {"Handmaid"}),
        ("I hold Baron; I draw Prince", [("Baron", "only from 5")], {"Baron on Bo", "Baron on Cy"}),
        (
            CHANCELLOR,
            [("Chancellor keep", "Guard"), ("Chancellor order", "low")],
            {"return King, Priest"},
        ),
        ("starter: Cy; I hold King; Cy plays Spy; I draw Spy", [("Spy contest", "play")], {"Spy"}),
    ],
)
def test_the_bot_does_what_the_rules_say_and_the_earlier_rule_decides(lines, maxims, moves):
    assert played(lines, *maxims) == moves


@pytest.mark.parametrize("edition", EDITIONS)
def test_every_table_size_has_a_short_sheet(edition):
    for players in EDITIONS[edition].tokens_to_win:
        rules = crib_sheet(Game(edition, players)).rules
        assert 4 <= len(rules) <= 15
        assert rules[-1].text.startswith("Otherwise")
        bounded = re.findall(r"(?:Play|Hold) ([\w ]+?)(?: back)? if your other card", str(rules))
        assert len(bounded) == len(set(bounded))
        assert all(rule.cost_pp > -2 * rule.standard_error_pp for rule in rules)


@pytest.mark.parametrize("players", [2, 4])
def test_2019s_sheet_covers_its_new_cards_and_beats_the_casual_player(players):
    sheet = crib_sheet(game := Game("2019", players))
    topics = {line.topic for line in sheet.measured.lines}
    assert {"Chancellor keep", "Chancellor order", "Spy contest"} <= topics
    ours, *_ = arena([sheet, *["casual"] * (players - 1)], game, rounds=2000, seed=1).scores
    assert ours.return_pp > 3 * ours.return_error_pp


@pytest.mark.parametrize("game", [SMALL, Game(players=3)], ids=["exact", "sampled"])
def test_a_sheet_that_is_worked_out_finds_that_the_princess_must_stay(game, small_tables):
    solutions = Solutions(small_tables) if game == SMALL else None
    sheet = work_out_sheet(game, 200, solutions=solutions)
    assert (rule := sheet.rules[0]).text.startswith("Never play the Princess")
    assert rule.cost_pp > 5 * rule.standard_error_pp > 0
    assert sheet.measured.is_against_the_solver == (game == SMALL)


def test_the_command_prints_a_sheet_or_writes_a_page(cli, tmp_path):
    game, rules = ("--edition", "2019", "--players", 4), crib_sheet(Game("2019", 4)).rules
    assert "The 2019 edition for 4 players" in cli("crib", *game).out
    assert json.loads(cli("crib", *game, "--json").out)["rules"] == [it._asdict() for it in rules]
    cli("crib", *game, "--html", page := tmp_path / "crib.html")
    assert page.read_text().count("<li>") == len(rules)
    (record := tmp_path / "game.txt").write_text("mine")
    assert (cli("crib", "--html", record).code, record.read_text()) == (2, "mine")
    assert "--rounds 2000" in cli("crib", "--deck", "2,1,1,0,1,0,0,1", "--face-up", "none").err
